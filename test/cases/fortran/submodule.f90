! An object from a module whose procedures are in a submodule, in a third file. It is renamed, its
! type has a constructor, and one of its procedures has the name of an intrinsic.
! expect: rewritten
! ranks: 2
! flags: -fopenmp
! project: submodule_type.f90 submodule_body.F90
module stepping
  use mpi_f08
  use grids, only: mesh => field
  implicit none
contains
  subroutine double(grid, j, column)
    class(mesh), intent(in) :: grid
    integer, intent(in) :: j
    double precision, intent(out) :: column(50)
    column = 2 * grid%v(:, j)
  end subroutine

  subroutine step(grid, extra)
    class(mesh), intent(inout) :: grid
    double precision, intent(in), optional :: extra(:, :)
    double precision :: mine(50, 50), every(50, 50)
    integer :: j
    !$shingle overlap
    call grid%trade()
    call grid%sweep()

    !$omp parallel
    !$shingle overlap
    !$omp do
    do j = 1, 50
      call double(grid, j, mine(:, j))
    end do
    !$omp master
    call MPI_Allreduce(mine, every, size(mine), MPI_REAL8, MPI_SUM, MPI_COMM_WORLD)
    !$omp end master
    !$omp end parallel
    call checksum('sum', every, size(every))

    grid%u = grid%u + 1
    !$shingle overlap
    call grid%trade()
    do j = 1, 50
      if (present(extra)) grid%v(:, j) = extra(:, j) + grid%u(:49, j)
    end do
  end subroutine
end module

program objects
  use stepping
  implicit none
  type(mesh) :: grid
  double precision :: ones(50, 50) = 1
  integer :: rank, level, rep

  call MPI_Init_thread(MPI_THREAD_FUNNELED, level)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  grid = mesh(rank)
  do rep = 1, 3
    call step(grid, ones)
    call step(grid)
  end do
  call MPI_Finalize()
end program

include 'case.inc'
