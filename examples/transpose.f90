! transpose.c in Fortran. A flame spreads over a square plate, solved one direction at a time: each
! step diffuses and burns along the rows, and then transposes the plate.
!
!   transpose [SIDE] [STEPS]
include 'example.inc'

module plates
  use example
  use mpi
  implicit none

  ! The chemistry is stiff, so it takes several steps for each one of diffusion.
  integer, parameter :: substeps = 5

  ! Each rank has `rows` rows of n cells. Row i is heat(:, i).
  type :: plate
    integer :: n, ranks, rows
    real(real64), allocatable :: heat(:, :), send(:, :, :), recv(:, :, :)
  end type

contains

  pure real(real64) function diffuse(row, x, n)
    integer, intent(in) :: x, n
    real(real64), intent(in) :: row(n)
    diffuse = row(x) + 0.25d0 * (row(max(x - 1, 1)) - 2 * row(x) + row(min(x + 1, n)))
  end function

  ! Fuel, of which 1 - heat is left, burns at the Arrhenius rate.
  pure real(real64) function burn(start) result(heat)
    real(real64), intent(in) :: start
    integer :: k
    heat = start
    do k = 1, substeps
      heat = heat + 0.05d0 * (1 - heat) * exp(8 * (heat - 1))
    end do
  end function

  subroutine step(s)
    type(plate), intent(inout) :: s
    integer :: i, j, p, code

    !$shingle overlap name(transpose)
    do i = 1, s%rows
      do p = 0, s%ranks - 1
        do j = 1, s%rows
          s%send(j, i, p) = burn(diffuse(s%heat(:, i), p * s%rows + j, s%n))
        end do
      end do
    end do
    call MPI_Alltoall(s%send, s%rows**2, MPI_DOUBLE_PRECISION, &
                      s%recv, s%rows**2, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)

    do i = 1, s%rows
      do p = 0, s%ranks - 1
        s%heat(p * s%rows + 1:(p + 1) * s%rows, i) = s%recv(i, :, p)
      end do
    end do
  end subroutine

  type(plate) function create(n) result(s)
    integer, intent(in) :: n
    real(real64) :: dx, dy
    integer :: first, i, x
    s%n = n
    s%ranks = world_size()
    s%rows = n / s%ranks
    call require(mod(n, s%ranks) == 0, 'the side must be a multiple of the number of ranks')
    allocate (s%heat(n, s%rows))
    allocate (s%send(s%rows, s%rows, 0:s%ranks - 1), source=0d0)
    allocate (s%recv, source=s%send)
    first = world_rank() * s%rows
    do i = 1, s%rows
      do x = 1, n
        dx = real(x - 1, real64) / n - 0.4d0
        dy = real(first + i - 1, real64) / n - 0.55d0
        s%heat(x, i) = 1 / (1 + 50 * (dx * dx + dy * dy))
      end do
    end do
  end function

end module

program flame
  use plates
  implicit none
  type(plate) :: s
  real(real64) :: start, seconds
  integer :: steps, k, code

  call MPI_Init(code)
  s = create(argument(1, 1440, 40000))
  steps = argument(2, 24, 1000000)

  start = synchronized_time()
  do k = 1, steps
    call step(s)
  end do
  seconds = synchronized_time() - start

  call report('burnt', sum(s%heat) / s%n / s%n, checksum(s%heat, size(s%heat)), seconds)
  call MPI_Finalize(code)
end program
