! The compiler copies a buffer that is not contiguous into a temporary that lives for one call. An
! early copy is stale, and a late receive lands in freed memory. Only rank 1 has a stride at the
! second site, and all ranks must still agree on the protocol.
! expect: refuse unsupported, rewritten
! ranks: 2 3
program hazard_strided_buffers
  use mpi
  implicit none
  double precision, external :: payload
  integer, parameter :: n = 1200
  double precision, allocatable :: mine(:, :), everyone(:, :), twice(:)
  integer :: rank, ranks, code, rep, i, step

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  allocate (mine(3, n), everyone(3, n * ranks), twice(2 * n), source=-1d0)
  step = merge(2, 1, rank == 1)

  do rep = 1, 3
    !$shingle overlap name(rows)
    do i = 1, n
      mine(2, i) = payload(rank, i, rep)
    end do
    call MPI_Allgather(mine(2, :), n, MPI_DOUBLE_PRECISION, &
                       everyone(3, :), n, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)
    call checksum('everyone', everyone, size(everyone))
    do i = 0, n * ranks - 1
      call expect(everyone(3, i + 1), payload(i / n, mod(i, n) + 1, rep))
      call expect(everyone(2, i + 1), -1d0)
    end do

    if (rank == 0) twice(:n) = everyone(3, :n)
    call spread_and_read(twice(:n * step:step))
  end do
  call MPI_Finalize(code)

contains

  subroutine spread_and_read(x)
    double precision, intent(inout) :: x(:)
    double precision :: y(n)
    integer :: i

    !$shingle overlap name(dummy)
    call MPI_Bcast(x, n, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, code)
    do i = 1, n
      y(i) = x(i) + 1
    end do
    call checksum('y', y, n)
    call expect(maxval(abs(y - [(payload(0, i, rep) + 1, i=1, n)])), 0d0)
  end subroutine
end program

include 'case.inc'
