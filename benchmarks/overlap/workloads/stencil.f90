! The stencil example in Fortran, with a cube for each rank.
module workload
  use, intrinsic :: iso_c_binding
  use channels, only: state => channel, create, step, checksum
  implicit none
contains
  include 'glue.inc'

  type(state) function sized(side)
    integer, intent(in) :: side
    sized = create(side, 2 * side)
  end function

  integer(c_int64_t) function digest(s)
    type(state), intent(in) :: s
    digest = checksum(s%now, size(s%now))
  end function
end module
