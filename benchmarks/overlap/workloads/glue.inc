! workload.h for a Fortran example, whose type is known here as `state`.
subroutine workload_step(address) bind(c)
  type(c_ptr), value :: address
  type(state), pointer :: s
  call c_f_pointer(address, s)
  call step(s)
end subroutine

type(c_ptr) function workload_create(extent, effort) bind(c)
  integer(c_int), value :: extent, effort
  type(state), pointer :: s
  allocate (s)
  s = sized(extent)
  workload_create = c_loc(s)
end function

integer(c_int64_t) function workload_digest(address) bind(c)
  type(c_ptr), value :: address
  type(state), pointer :: s
  call c_f_pointer(address, s)
  workload_digest = digest(s)
end function

subroutine workload_destroy(address) bind(c)
  type(c_ptr), value :: address
  type(state), pointer :: s
  call c_f_pointer(address, s)
  deallocate (s)
end subroutine
