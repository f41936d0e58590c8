! A bound that is rounded from reals, and a "select case" whose unused arm would step by zero.
! expect: overlap
! ranks: 2
program bounds
  use mpi
  implicit none
  integer, parameter :: n = 1000
  integer :: rank, ranks, code, rep, i, step
  double precision :: length, dx, mine(n), every(n * 16)
  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  length = 10
  dx = 0.01d0
  do rep = 1, 2
    call watch(mine(n))
    !$shingle overlap
    do i = 1, nint(length / dx)
      mine(i) = rank + i * dx + rep
    end do
    call MPI_Allgather(mine, n, MPI_DOUBLE_PRECISION, every, n, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)
    call checksum('every', every, n * ranks)

    step = command_argument_count()
    call watch(mine(n))
    !$shingle overlap
    select case (step)
    case (0)
      do i = 1, n
        mine(i) = mine(i) + 1
      end do
    case default
      do i = 1, n, step
        mine(i) = 0
      end do
    end select
    call MPI_Allgather(mine, n, MPI_DOUBLE_PRECISION, every, n, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)
    call checksum('every', every, n * ranks)
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
