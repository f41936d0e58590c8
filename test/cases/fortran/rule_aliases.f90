! Two names for one piece of memory: dummies that overlap, a common block with two layouts, an
! equivalence, and pointers with a stride or a span. Arrays may also be absent or not allocated.
! expect: rewritten, rewritten, rewritten, rewritten, rewritten, refuse unknown-write, rewritten
! ranks: 2
! flags: -fcheck=pointer
module aliases
  use mpi
  implicit none
  integer, parameter :: n = 400
  integer :: rank, ranks, code
  double precision, allocatable :: everyone(:, :)
contains
  subroutine share(a)
    double precision :: a(*)
    call MPI_Allgather(a, n, MPI_REAL8, everyone, n, MPI_REAL8, MPI_COMM_WORLD, code)
  end subroutine

  subroutine show(name)
    character(*), intent(in) :: name
    call checksum(name, everyone, size(everyone))
  end subroutine

  ! gfortran loads the factor once.
  subroutine multiply(x, factor)
    double precision :: x(n), factor
    !$shingle overlap name(scaled)
    x = x * factor
    call share(x)
  end subroutine

  ! gfortran copies by memmove.
  subroutine copy(to, from)
    double precision :: to(n), from(n)
    !$shingle overlap name(copied)
    to = from
    call share(to)
  end subroutine

  subroutine weigh(a, weights)
    double precision :: a(:)
    double precision, optional :: weights(0:)
    integer :: i
    !$shingle overlap name(weighed)
    do i = 1, size(a)
      a(i) = i
      if (present(weights)) a(i) = a(i) * weights(i - 1)
    end do
    call MPI_Allgather(a, size(a), MPI_REAL8, everyone, n, MPI_REAL8, MPI_COMM_WORLD, code)
  end subroutine

  subroutine go_back(i)
    integer, intent(in) :: i
    double precision :: head(10), halves(n / 2 - 5, 2)
    integer :: counted
    common /shared/ head, halves, counted
    if (i > 50 .and. i <= n / 2) halves(i - 50, 1) = halves(i - 50, 1) + counted
  end subroutine

  subroutine share_storage()
    double precision :: line(n), low(n), high(n)
    integer :: k, i
    common /shared/ line, k
    equivalence (low(5), high(1))
    k = 0
    !$shingle overlap name(common)
    do i = 1, n
      k = k + 1
      line(k) = i
      call go_back(i)
    end do
    call share(line)
    call show('common')

    high = 3
    !$shingle overlap name(equivalent)
    do i = 1, n
      low(i) = i
      high(n + 1 - i) = high(n + 1 - i) + 1
    end do
    call share(low)
    call show('equivalent')
  end subroutine

  subroutine share_scalar(a)
    double precision :: a(n)
    integer :: i, here, there
    equivalence (here, there)
    !$shingle overlap name(renamed)
    do i = 1, n
      here = i
      there = n + 1 - i
      a(here) = i
    end do
    call share(a)
    call show('renamed')
  end subroutine
end module

program rule_aliases
  use aliases
  implicit none
  type cell
    integer :: kind
    double precision :: mass
  end type
  type(cell), target :: cells(n)
  double precision, target :: a(2 * n)
  double precision, allocatable :: never(:)
  double precision, pointer :: masses(:), back(:), one
  integer :: rep, i

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  allocate (everyone(n, ranks))
  if (ranks > n) allocate (never(n), source=0d0)

  do rep = 1, 2
    a = [(i + rank + 1, i=1, 2 * n)]
    masses => cells%mass
    masses = a(:n)
    one => a(1)
    call multiply(a, one)
    call show('scaled')
    back => a(1:n)
    call copy(a(3), back)
    call show('copied')
    call weigh(a(:n))
    call show('unweighed')
    call weigh(a(1:2 * n:2), masses)
    call show('weighed')
    call share_storage()
    call share_scalar(a)

    back(2:) => a(n:1:-1)
    !$shingle overlap name(pointers)
    do i = 2, n + 1
      back(i) = masses(i - 1) + i
      if (back(i) < 0) back(i) = never(i - 1)
    end do
    call share(a)
    call show('pointers')
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
