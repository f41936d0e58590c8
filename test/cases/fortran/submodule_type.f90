! Part of submodule.f90: the type, and the interfaces of its procedures.
module grids
  implicit none
  private
  type, public :: field
    double precision, allocatable :: u(:, :), v(:, :)
    integer, private :: peer
  contains
    procedure :: trade, sweep
    procedure, private :: unpack
  end type
  interface field
    module procedure make
  end interface
  interface
    module subroutine trade(self)
      class(field), intent(inout) :: self
    end subroutine
    module subroutine sweep(self)
      class(field), intent(inout) :: self
    end subroutine
  end interface
contains
  type(field) function make(rank)
    integer, intent(in) :: rank
    integer :: i
    make%peer = 1 - rank
    allocate (make%u(0:50, 50), make%v(50, 50), source=0d0)
    make%u(:, :) = reshape([(rank * 1d4 + i, i=1, 51 * 50)], [51, 50])
  end function

  subroutine unpack(self, ghosts)
    class(field), intent(inout) :: self
    double precision, intent(in) :: ghosts(50)
    self%u(0, :) = ghosts
  end subroutine
end module
