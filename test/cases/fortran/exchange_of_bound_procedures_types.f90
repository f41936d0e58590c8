! Part of exchange_of_bound_procedures.f90: a type that does not know all of its extensions.
module solvers
  use mpi
  implicit none
  private
  integer, parameter :: nx = 40, ny = 100

  type, abstract, public :: solver
    integer :: peer = 0
    double precision, allocatable :: u(:, :), v(:, :)
  contains
    procedure :: begin, step, twice_removed
    procedure :: trade => trade_columns
    procedure(sweeping), deferred :: sweep
    generic :: relax => sweep
  end type

  type, extends(solver), public :: westward
  contains
    procedure :: sweep => from_west
  end type

  abstract interface
    subroutine sweeping(self, weight)
      import
      class(solver), intent(inout) :: self
      double precision, intent(in) :: weight
    end subroutine
  end interface

contains

  subroutine begin(self, rank)
    class(solver), intent(inout) :: self
    integer, intent(in) :: rank
    integer :: i
    self%peer = 1 - rank
    allocate (self%u(0:nx + 1, ny), self%v(nx, ny), source=0d0)
    self%u(:, :) = reshape([(1d4 * rank + i, i=1, size(self%u))], shape(self%u))
  end subroutine

  subroutine trade_columns(self)
    class(solver), intent(inout) :: self
    integer :: code
    call MPI_Sendrecv(self%u(nx, :), ny, MPI_REAL8, self%peer, 1, self%u(0, :), ny, MPI_REAL8, &
                      self%peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    call MPI_Sendrecv(self%u(1, :), ny, MPI_REAL8, self%peer, 2, self%u(nx + 1, :), ny, MPI_REAL8, &
                      self%peer, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
  end subroutine

  subroutine step(self, weight)
    class(solver), intent(inout) :: self
    double precision, intent(in) :: weight
    !$shingle overlap name(dummy)
    call self%trade()
    call self%sweep(weight)
  end subroutine

  subroutine twice_removed(self)
    class(solver), intent(inout) :: self
    call self%sweep(3d0)
  end subroutine

  subroutine from_west(self, weight)
    class(westward), intent(inout) :: self
    double precision, intent(in) :: weight
    integer :: i, j
    do j = 1, ny
      do i = 1, nx
        self%v(i, j) = self%v(i, j) - weight * self%u(i - 1, j)
      end do
    end do
  end subroutine
end module
