module field
  use mpi
  implicit none
  integer :: nx, ny, rank, ranks
  double precision, allocatable :: now(:, :), next(:, :), gathered(:), going(:), coming(:)
contains
  subroutine prepare(width, height)
    integer, intent(in) :: width, height
    integer :: code
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
    nx = width
    ny = height
    allocate (now(0:nx, ny), next(nx, ny), gathered(nx * ny * ranks), going(ny), coming(ny))
  end subroutine

  subroutine Trade()
    integer :: code
    going(:) = now(nx, :)
    call MPI_Sendrecv(going, ny, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 0, &
                      coming, ny, MPI_DOUBLE_PRECISION, modulo(rank - 1, ranks), 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    now(0, :) = coming
  end subroutine
end module
