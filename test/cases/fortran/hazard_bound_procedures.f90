! Calls through objects whose type is not the obvious one: an override in a file that Shingle is not
! told of, two bindings that trade their procedures, and an object that the exchange replaces.
! expect: rewritten
! ranks: 2
! with: hazard_bound_procedures_unlisted.f90
module known
  use mpi
  use fields
  implicit none
  type, extends(method) :: plain
  contains
    procedure :: first => from_own, second => from_ghost
  end type
  type, extends(plain) :: crossed
  contains
    procedure :: first => crossed_first, second => crossed_second
  end type
  type :: holder
    class(method), allocatable :: inner
  end type
  class(method), pointer :: current
  type(plain), target :: one
  type(crossed), target :: other
contains
  subroutine trade(peer)
    integer, intent(in) :: peer
    integer :: code
    call MPI_Sendrecv(u(n, :), n, MPI_REAL8, peer, 1, u(0, :), n, MPI_REAL8, peer, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
  end subroutine

  subroutine trade_and_switch(peer)
    integer, intent(in) :: peer
    call trade(peer)
    current => other
  end subroutine

  subroutine from_own(self)
    class(plain), intent(in) :: self
    v = v + self%weight * u(1:, :)
  end subroutine
  subroutine from_ghost(self)
    class(plain), intent(in) :: self
    v = v - self%weight * u(:n - 1, :)
  end subroutine
  subroutine crossed_first(self)
    class(crossed), intent(in) :: self
    call self%plain%second()
  end subroutine
  subroutine crossed_second(self)
    class(crossed), intent(in) :: self
    call from_own(self)
  end subroutine
end module

program hazards
  use known
  implicit none
  double precision, external :: payload
  type(holder) :: box
  integer :: rank, code, rep, i

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  do rep = 1, 6
    if (allocated(box%inner)) deallocate (box%inner)
    if (mod(rep, 3) == 1) allocate (plain :: box%inner)
    if (mod(rep, 3) == 2) allocate (crossed :: box%inner)
    if (mod(rep, 3) == 0) allocate (stranger :: box%inner)
    u = reshape([(payload(rank, i, rep), i=1, size(u))], shape(u))
    !$shingle overlap name(component)
    call trade(1 - rank)
    call box%inner%first()
    call checksum('component', v, size(v))

    u = u + 1
    current => one
    !$shingle overlap name(switched)
    call trade_and_switch(1 - rank)
    call current%first()
    call checksum('switched', v, size(v))

    u = u + 1
    if (rep > 3) current => one
    !$shingle overlap name(pointer)
    call trade(1 - rank)
    call current%second()
    call checksum('pointer', v, size(v))
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
