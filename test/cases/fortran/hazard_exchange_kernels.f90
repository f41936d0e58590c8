! Kernels that an early entry could spoil. Each follows the same exchange, and must give the result
! that it gives in its own turn.
! expect: rewritten
! ranks: 2
module kernels
  use mpi
  implicit none
  integer, parameter :: n = 600
  integer :: peer, last
  double precision, allocatable :: edge(:)
  type :: tally
    double precision :: cells(n) = 1
  end type
contains
  subroutine trade(u)
    double precision :: u(0:n)
    integer :: request, code, width
    width = 1
    call MPI_Irecv(u(0), width, MPI_REAL8, peer, 1, MPI_COMM_WORLD, request, code)
    call pack_edge
    call MPI_Send(edge, width, MPI_REAL8, peer, 1, MPI_COMM_WORLD, code)
    call MPI_Wait(request, MPI_STATUS_IGNORE, code)
  contains
    subroutine pack_edge
      integer :: i
      do i = 1, width
        edge(i) = u(n + 1 - i)
      end do
    end subroutine
  end subroutine

  subroutine with_scratch(u, v, m)
    integer :: m, i
    double precision :: u(0:m), v(0:m), automatic(m)
    double precision, allocatable :: heap(:)
    allocate (heap(m))
    do i = 1, m
      heap(i) = u(i - 1)
    end do
    automatic = 2 * u(1:)
    do i = 1, m
      v(i) = heap(m + 1 - i) + automatic(i)
    end do
  end subroutine

  subroutine moving_bound(u, v)
    double precision :: u(0:n), v(0:n)
    integer :: i
    do i = 1, last
      v(i) = v(i) + u(i - 1)
      if (i == n / 2) last = 10
    end do
  end subroutine

  subroutine shifted(u, v, extra)
    double precision :: u(0:n), v(0:n)
    double precision, optional :: extra(n)
    integer :: i
    do i = 1, n
      v(i) = (u(i - 1) + u(i)) / 2
      if (present(extra)) extra(i) = v(i)
    end do
  end subroutine

  subroutine scaled(u, v, by)
    double precision :: u(0:n), v(0:n), by
    v(1:) = (v(1:) + u(n - 1:0:-1)) / by
  end subroutine

  subroutine reset(u, t)
    double precision :: u(0:n)
    type(tally), intent(out) :: t
    integer :: i
    do i = 1, n
      t%cells(i) = t%cells(i) + u(i - 1)
    end do
  end subroutine

  subroutine counting(u, v)
    double precision :: u(0:n), v(0:n)
    integer :: i, calls = 0
    calls = calls + 1
    do i = 1, n
      v(i) = u(i - 1) + calls
    end do
    v(0) = i
  end subroutine
end module

program hazards
  use kernels
  implicit none
  double precision, external :: payload
  double precision, target :: a(0:n), b(0:n)
  double precision :: whole(0:2 * n), half(0:n), total
  equivalence (whole(1), half(0))
  double precision, pointer, contiguous :: p(:), q(:), spare(:)
  double precision, allocatable :: grown(:)
  type(tally) :: t
  integer :: rank, code, rep, i

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  peer = 1 - rank
  p => a; q => b
  b = 0
  do rep = 1, 4
    a = [(payload(rank, i, rep), i=0, n)]
    whole = [(payload(rank, i, rep), i=0, 2 * n)]
    if (allocated(edge)) deallocate (edge)
    allocate (edge(rep * 1000))
    last = n
    !$shingle overlap name(scratch)
    call trade(a)
    call with_scratch(a, b, n)
    call checksum('scratch', b, n + 1)
    !$shingle overlap name(bound)
    call trade(a)
    call moving_bound(a, b)
    call checksum('bound', b, n + 1)
    !$shingle overlap name(swapped)
    call trade(p)
    call shifted(p, q)
    spare => p; p => q; q => spare
    call checksum('swapped', p, n + 1)
    !$shingle overlap name(optional)
    call trade(a)
    call shifted(a, b, whole)
    call checksum('optional', whole, n)
    !$shingle overlap name(equivalent)
    call trade(half)
    do i = 1, n
      whole(i + 1) = half(i - 1) / 2 + whole(i + 1)
    end do
    call checksum('equivalent', whole, 2 * n + 1)
    !$shingle overlap name(divisor)
    call trade(a)
    call scaled(a, b, b(n / 2))
    call checksum('divisor', b, n + 1)
    !$shingle overlap name(defaults)
    call trade(a)
    call reset(a, t)
    call checksum('defaults', t%cells, n)
    !$shingle overlap name(saved)
    call trade(a)
    call counting(a, b)
    call checksum('saved', b, n + 1)
    !$shingle overlap name(overlapping)
    call trade(a)
    a(1:) = a(:n - 1) + 1
    where (a > 1d7) b = a
    call checksum('overlapping', a + b, n + 1)
    !$shingle overlap name(moved)
    call trade(a)
    grown = a(:n - rep) + 1
    call checksum('moved', grown, size(grown))
    total = 0
    !$shingle overlap name(sum)
    call trade(a)
    do i = n, 0, -1
      total = total + a(i) / 3
    end do
    call checksum('sum', [total], 1)
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
