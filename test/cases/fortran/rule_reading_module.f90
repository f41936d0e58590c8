! The module of rule_reading.f90, of which Shingle sees only the compiled file.
module storage
  implicit none
  integer, parameter :: n = 1500
  double precision :: front(n), back(n)
  equivalence (front(101), back(1))
  integer :: lbound = 0

  interface fill
    module procedure fill_reals
  end interface
  private fill_reals

contains

  subroutine fill_reals(cells, value)
    double precision, intent(out) :: cells(:)
    integer, intent(in) :: value
    cells = value + 1
  end subroutine
end module
