! The other file of rule_callee_moves_array.f90.
module views
  implicit none
  integer, parameter :: n = 4000
  double precision, target :: whole(3 * n) = 0, spare(n) = 1
  double precision, pointer :: seen(:)
contains
  subroutine view(which)
    integer, intent(in) :: which
    seen => spare
    if (which == 1) seen => whole(n + 1:2 * n)
  end subroutine
end module

subroutine count_lap(lap)
  integer :: lap
  lap = lap + 1
end subroutine
