! Products of the BLAS whose panels would give another result: a factor that is read from the
! result, an array that is copied for the call, one that has gaps on some ranks, and no columns.
! expect: rewritten, refuse loop-form, refuse loop-form, rewritten, refuse no-loop, rewritten
! ranks: 2 3
! flags: -Wl,--no-as-needed -lblas
! REQUIRES: cblas
program hazards
  use mpi
  implicit none
  interface
    subroutine dgemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
      character :: transa, transb
      integer :: m, n, k, lda, ldb, ldc
      double precision :: alpha, beta, a(lda, *), b(ldb, *), c(ldc, *)
    end subroutine
  end interface
  integer, parameter :: m = 10, n = 48
  double precision :: a(m, m), b(m, n), c(m, n), wide(2 * m, n), every(m * n * 4)
  double precision, allocatable :: halves(:, :)
  integer :: rank, code, rep, i, columns
  character :: how

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  every = 0
  do rep = 1, 3
    a = reshape([(mod(i + rank, 5), i=1, size(a))], shape(a))
    b = reshape([(mod(i * (rank + 2) + rep, 7), i=1, size(b))], shape(b))
    wide = reshape([(mod(i + rep, 11), i=1, size(wide))], shape(wide))
    halves = reshape([(mod(i, 13), i=1, m * n * (rank + 1))], [m * (rank + 1), n])
    c = rep
    !$shingle overlap order(any)
    call dgemm('N', 'N', m, n, m, 2 * c(1, 1), a, m, b, m, 1d0, c, m)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('factor', every, size(every))

    !$shingle overlap order(any)
    call dgemm('N', 'N', m, n, m, 1d0, (c(:, :m)), m, b, m, 1d0, c, m)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('copy', every, size(every))

    !$shingle overlap order(any)
    call dgemm('N', 'N', m, n, m, 1d0, a, m, wide(::2, :), m, 1d0, c, m)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('strided', every, size(every))

    call shaped(halves(::rank + 1, :))
    call checksum('gaps', every, size(every))

    columns = merge(0, n - rep, rank == 0)
    !$shingle overlap order(any)
    call dgemm(n=columns, m=m, k=m, transa='N', transb='N', alpha=1d0, a=a, lda=m, b=b, ldb=m, &
               beta=1d0, c=c, ldc=m)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('empty', every, size(every))

    how = merge('N', 'T', rep == 2)
    !$shingle overlap order(any)
    call dgemm('N', how, m, m, m, 1d0, a, m, b, m, 1d0, c, m)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('either', every, size(every))
  end do
  call MPI_Finalize(code)

contains

  subroutine shaped(right)
    double precision, intent(in) :: right(:, :)
    !$shingle overlap order(any)
    call dgemm('N', 'N', m, n, m, 1d0, a, m, right, m, 1d0, c, m)
    call MPI_Allgather(c, m * n, MPI_REAL8, every, m * n, MPI_REAL8, MPI_COMM_WORLD, code)
  end subroutine
end program

include 'case.inc'
