! An exchange and a kernel that are called through polymorphic objects. The types are in two files,
! and one variable has another type from step to step. Their kernels read different ghost cells.
! expect: interior
! ranks: 2
! project: exchange_of_bound_procedures_types.f90
module leaning
  use solvers
  implicit none
  private
  type, extends(solver), public :: eastward
  contains
    procedure :: sweep => from_east
  end type
  ! It overrides nothing, and no declaration names it.
  type, extends(westward), public :: heir
  end type
contains
  subroutine from_east(self, weight)
    class(eastward), intent(inout) :: self
    double precision, intent(in) :: weight
    self%v(:, :) = self%v + weight * self%u(2:, :)
  end subroutine
end module

program bound
  use mpi
  use solvers
  use leaning
  implicit none
  class(solver), allocatable :: chosen
  type(eastward) :: known
  integer :: rank, code, kind, rep

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call known%begin(rank)
  call known%sweep(1d0)
  do kind = 1, 3
    if (kind == 1) allocate (westward :: chosen)
    if (kind == 2) allocate (eastward :: chosen)
    if (kind == 3) allocate (heir :: chosen)
    call chosen%begin(rank)
    call chosen%step(1d0)
    do rep = 1, 2
      chosen%u = chosen%u + rep
      call watch_result(chosen%v, size(chosen%v))
      !$shingle overlap name(allocated)
      call chosen%trade()
      call chosen%relax(0.5d0 * rep)
      call checksum('allocated', chosen%v, size(chosen%v))

      chosen%u = chosen%u + rep
      call watch_result(chosen%v, size(chosen%v))
      call chosen%step(2d0)
      call checksum('dummy', chosen%v, size(chosen%v))
    end do
    deallocate (chosen)

    known%u = known%u + kind
    call watch_result(known%v, size(known%v))
    !$shingle overlap name(known)
    call known%trade()
    call known%twice_removed()
    call checksum('known', known%v, size(known%v))
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
