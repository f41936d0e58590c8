! Bounds are fixed as a loop or a procedure is entered, whatever becomes of the variables in them.
! A step may be negative, and jumps may pass several loops.
! expect: rewritten, rewritten, rewritten, rewritten, rewritten, refuse jump
! ranks: 2
! flags: -fcheck=bounds,pointer
module control
  use mpi
  implicit none
  integer, parameter :: n = 400
  integer :: rank, ranks, code
  double precision, allocatable :: send(:, :), recv(:, :), work(:)
contains
  subroutine swap()
    call MPI_Alltoall(send, n, MPI_REAL8, recv, n, MPI_REAL8, MPI_COMM_WORLD, code)
  end subroutine

  subroutine show(name)
    character(*), intent(in) :: name
    call checksum(name, recv, size(recv))
    send = -1
  end subroutine

  subroutine halve(a, m, low)
    integer :: m, low, i, p
    double precision :: a(low:low + m - 1, 0:*)
    m = m / 2
    !$shingle overlap name(shape)
    do i = low, low + 2 * m - 1
      do p = 0, ranks - 1
        a(i, p) = 3 * i + p + rank
      end do
    end do
    call MPI_Alltoall(a, n, MPI_REAL8, recv, n, MPI_REAL8, MPI_COMM_WORLD, code)
  end subroutine
end module

program rule_control
  use control
  implicit none
  integer :: i, p, last, step
  double precision :: twice, x
  twice(x) = 2 * x + rank

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  allocate (send(n, 0:ranks - 1), recv(n, 0:ranks - 1), source=0d0)

  do step = -1, 1, 2
    last = n
    call halve(send, last, -4)
    call show('shape')

    last = n
    !$shingle overlap name(bound)
    do i = 1, last
      last = last - 1
      if (.not. allocated(work)) allocate (work(n))
      work(i) = twice(dble(last))
      send(i, :) = work(i)
    end do
    call swap()
    call show('bound')

    !$shingle overlap name(step)
    do i = merge(1, n, step > 0), merge(n, 1, step > 0), step
      send(i, :) = i + step
    end do
    call swap()
    call show('step')

    !$shingle overlap name(jumps)
    rows: do i = 1, n
      do p = 0, ranks - 1
        send(i, p) = i
        if (mod(i, 3) == p) cycle rows
        if (i > 300) goto 10
        send(i, p) = 2 * send(i, p)
10      continue
      end do
      if (mod(i, 5) == 0) goto 20
      select case (mod(i, 4))
      case (0, 2)
        send(i, 0) = 5
      case (3:)
        cycle
      case default
        send(i, ranks - 1) = 6
      end select
20    send(i, 0) = send(i, 0) + 1
    end do rows
    call swap()
    call show('jumps')

    !$shingle overlap name(scopes)
    do concurrent (i = 1:n)
      associate (row => send(n + 1 - i, :), value => 2d0 * i + rank)
        block
          double precision :: own(ranks)
          double precision, allocatable :: grown(:)
          own = value
          grown = own + 1
          row = grown
        end block
      end associate
    end do
    call swap()
    call show('scopes')

    ! The jump would pass the code that ends the strips.
    !$shingle overlap name(escape)
    do i = 1, n
      if (i > 100) goto 30
      send(i, :) = i
    end do
30  call swap()
    call show('escape')
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
