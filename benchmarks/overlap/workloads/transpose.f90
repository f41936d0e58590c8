! The transpose example in Fortran.
module workload
  use, intrinsic :: iso_c_binding
  use plates, only: state => plate, sized => create, step, checksum
  implicit none
contains
  include 'glue.inc'

  integer(c_int64_t) function digest(s)
    type(state), intent(in) :: s
    digest = checksum(s%heat, size(s%heat))
  end function
end module
