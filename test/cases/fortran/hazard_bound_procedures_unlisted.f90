! Part of hazard_bound_procedures.f90: an extension whose kernel reads only ghost cells.
module fields
  implicit none
  integer, parameter :: n = 40
  double precision :: u(0:n, n), v(n, n) = 0
  type, abstract :: method
    double precision :: weight = 2
  contains
    procedure(kernel), deferred :: first, second
  end type
  type, extends(method) :: stranger
  contains
    procedure :: first => all_ghosts, second => all_ghosts
  end type
  abstract interface
    subroutine kernel(self)
      import
      class(method), intent(in) :: self
    end subroutine
  end interface
contains
  subroutine all_ghosts(self)
    class(stranger), intent(in) :: self
    v = v + self%weight * spread(u(0, :), 1, n)
  end subroutine
end module
