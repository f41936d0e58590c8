! Products of the BLAS that consume or produce a message. All sums are exact, so panels show no change.
! expect: overlap
! ranks: 2 3
! flags: -Wl,--no-as-needed -lblas
! REQUIRES: cblas
program panels
  use mpi
  implicit none
  integer, parameter :: m = 10, n = 48, k = 12, pitch = 14
  double precision :: a(pitch, k), c(m, n), every(m * n * 4)
  double precision, allocatable :: b(:, :)
  complex(8) :: x(m, k), y(k, n), z(m, n)
  integer :: rank, ranks, code, rep, i

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  allocate (b(0:pitch - 1, n))
  c = 1
  z = 0
  every = 0
  do rep = 1, 3
    a = reshape([(mod(i + rank, 5), i=1, size(a))], shape(a))
    b(:, :) = reshape([(mod(i * (rank + 2) + rep, 17), i=1, size(b))], shape(b))
    call watch_nothing()
    !$shingle overlap order(any)
    call MPI_Bcast(b, pitch * n, MPI_REAL8, 0, MPI_COMM_WORLD, code)
    call dgemm('N', 'N', m, n, k, 1d0, a, pitch, b, pitch, 1d0, c, m)
    call checksum('consumer', c, size(c))

    b(3, n) = b(3, n) + rank + 1
    call watch_nothing()
    !$shingle overlap order(any)
    call MPI_Bcast(b, pitch * n, MPI_REAL8, ranks - 1, MPI_COMM_WORLD, code)
    call multiply(b, n)
    call checksum('callee', c, size(c))

    ! The right factor is transposed, so its panels are rows.
    call watch(c(m, n))
    !$shingle overlap order(any)
    call dgemm('n', 't', m, n, k, 1d0, a(1, 1), pitch, b(0, 1), n, 3d0, c(1, 1), m)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('producer', every, size(every))

    call watch(c(m - 1, n))
    !$shingle overlap order(any)
    call dgemv('T', 2, m * n / 2, 1d0, b, 2, a, -1, 3d0, c, 2)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('vector', every, size(every))

    x = cmplx(a(:m, :), rep, 8)
    y = cmplx(b(:k - 1, :), rank, 8)
    call watch_nothing()
    !$shingle overlap order(any)
    call MPI_Bcast(y, k * n, MPI_COMPLEX16, 0, MPI_COMM_WORLD, code)
    call zgemm('N', 'N', m, n, k, (1d0, 1d0), x, m, y(:, 1:n), k, (1d0, 0d0), z, m)
    call checksum('complex', real(z) + 3 * aimag(z), size(z))
  end do
  call MPI_Finalize(code)

contains

  subroutine multiply(right, columns)
    double precision, intent(in) :: right(:, :)
    integer, intent(in) :: columns
    call dgemm('T', 'N', m, columns, k, 1d0, a, pitch, right, pitch, 2d0, c, m)
  end subroutine
end program

include 'case.inc'
