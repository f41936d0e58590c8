! stencil.c in Fortran. Dye diffuses round a ring-shaped channel with absorbing walls, by a
! seven-point stencil. The channel is cut along x, which varies fastest. So a face must be packed
! before it is sent, and every row needs a ghost.
!
!   stencil [SIDE] [STEPS] [LENGTH]
include 'example.inc'

module channels
  use, intrinsic :: iso_fortran_env, only: int64
  use example
  use mpi
  implicit none

  ! A rank has side * side rows of `width` cells, and one more cell all round: a wall in y and z,
  ! and a ghost in x.
  type :: channel
    integer :: side, width, west, east
    real(real64), allocatable :: now(:, :, :), next(:, :, :), outbox(:, :), inbox(:, :)
  end type

contains

  ! Sends the face at `edge` one way, and fills that at `ghost` from the other.
  subroutine shift(c, edge, to, ghost, from)
    type(channel), intent(inout) :: c
    integer, intent(in) :: edge, to, ghost, from
    integer :: code
    c%outbox(:, :) = c%now(edge, 1:c%side, 1:c%side)
    call MPI_Sendrecv(c%outbox, c%side**2, MPI_DOUBLE_PRECISION, to, 0, &
                      c%inbox, c%side**2, MPI_DOUBLE_PRECISION, from, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    c%now(ghost, 1:c%side, 1:c%side) = c%inbox
  end subroutine

  subroutine exchange_faces(c)
    type(channel), intent(inout) :: c
    call shift(c, 1, c%west, c%width + 1, c%east)
    call shift(c, c%width, c%east, 0, c%west)
  end subroutine

  subroutine diffuse(u, next, width, side)
    integer, intent(in) :: width, side
    real(real64), intent(in) :: u(0:width + 1, 0:side + 1, 0:side + 1)
    real(real64), intent(inout) :: next(0:width + 1, 0:side + 1, 0:side + 1)
    integer :: x, y, z
    do z = 1, side
      do y = 1, side
        do x = 1, width
          next(x, y, z) = 0.4d0 * u(x, y, z) + 0.1d0 * (u(x - 1, y, z) + u(x + 1, y, z) + &
                          u(x, y - 1, z) + u(x, y + 1, z) + u(x, y, z - 1) + u(x, y, z + 1))
        end do
      end do
    end do
  end subroutine

  subroutine step(c)
    type(channel), intent(inout) :: c
    real(real64), allocatable :: old(:, :, :)

    !$shingle overlap name(faces)
    call exchange_faces(c)
    call diffuse(c%now, c%next, c%width, c%side)

    call move_alloc(c%now, old)
    call move_alloc(c%next, c%now)
    call move_alloc(old, c%next)
  end subroutine

  type(channel) function create(side, length) result(c)
    integer, intent(in) :: side, length
    integer :: rank, ranks, first, x, y, z
    rank = world_rank()
    ranks = world_size()
    call require(length >= ranks, 'there must be a plane for each rank')
    first = length * rank / ranks
    c%side = side
    c%width = length * (rank + 1) / ranks - first
    c%west = modulo(rank - 1, ranks)
    c%east = modulo(rank + 1, ranks)
    allocate (c%now(0:c%width + 1, 0:side + 1, 0:side + 1), source=0d0)
    allocate (c%next, source=c%now)
    allocate (c%outbox(side, side), c%inbox(side, side))
    do z = 1, side
      do y = 1, side
        do x = 1, c%width
          c%now(x, y, z) = noise(int(z * side + y, int64) * length + first + x)
        end do
      end do
    end do
  end function

end module

program ring
  use channels
  implicit none
  type(channel) :: c
  real(real64) :: start, seconds
  integer :: side, steps, k, code

  call MPI_Init(code)
  side = argument(1, 128, 2000)
  steps = argument(2, 100, 1000000)
  c = create(side, argument(3, 2 * side, 10000))

  start = synchronized_time()
  do k = 1, steps
    call step(c)
  end do
  seconds = synchronized_time() - start

  call report('dye', sum(c%now(1:c%width, :, :)), checksum(c%now, size(c%now)), seconds)
  call MPI_Finalize(code)
end program
