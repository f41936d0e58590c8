! Everything is contained in the main program, so the site cannot contain its own interior. The
! kernel has a scratch array, a local constant and a sum, and its callers swap the two fields.
! expect: interior
! ranks: 2 3
program internal
  use mpi
  implicit none
  double precision, external :: payload
  integer :: nx, ny, rank, ranks, west, east, code, rep, i, j
  double precision, allocatable :: a(:, :), b(:, :), going(:, :), coming(:, :)

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  west = mod(rank + ranks - 1, ranks); east = mod(rank + 1, ranks)
  nx = 50; ny = 120
  allocate (a(0:nx + 1, ny), b(0:nx + 1, ny), going(ny, 2), coming(ny, 2), source=0d0)
  a(1:nx, :) = reshape([((payload(rank, j * nx + i, 1), i=1, nx), j=1, ny)], [nx, ny])
  do rep = 1, 2
    call advance(a, b, 0.5d0)
    call advance(b, a, 0.25d0 * rep)
  end do
  call MPI_Finalize(code)

contains

  subroutine advance(old, new, weight)
    use, intrinsic :: iso_fortran_env, only: wp => real64
    real(wp), intent(inout) :: old(0:nx + 1, ny), new(0:nx + 1, ny)
    real(wp), intent(in) :: weight
    integer, parameter :: reach = 1
    real(wp), parameter :: third = 1.0_wp / (2 * reach + 1)
    real(wp) :: near(-reach:reach), scale
    integer :: i, j, s, odd

    scale = 2 * weight
    odd = 7
    call watch_result(new, size(new))
    !$shingle overlap name(sides)
    call refresh(old)
    do j = 1, ny
      do i = nx, 1, -1
        do s = -reach, reach
          near(s) = old(i + s, j)
        end do
        new(i, j) = scale * third * (near(-1) + near(0) + 0.5_wp * near(1))
        odd = odd + iand(i + j, 1)
      end do
    end do
    call checksum('new', new, size(new))
    call expect(dble(odd), dble(7 + nx * ny / 2))
  end subroutine

  subroutine refresh(u)
    double precision, intent(inout) :: u(0:nx + 1, ny)
    integer :: requests(4), status(MPI_STATUS_SIZE), code, done, k
    integer, save :: tag = 3

    requests = MPI_REQUEST_NULL
    call MPI_Irecv(coming(1, 1), ny, MPI_REAL8, west, tag, MPI_COMM_WORLD, requests(1), code)
    call MPI_Irecv(coming(1, 2), ny, MPI_REAL8, east, tag + 1, MPI_COMM_WORLD, requests(2), code)
    going(:, 1) = u(1, :)
    going(:, 2) = u(nx, :)
    call MPI_Isend(going(1, 1), ny, MPI_REAL8, west, tag + 1, MPI_COMM_WORLD, requests(3), code)
    call MPI_Isend(going(1, 2), ny, MPI_REAL8, east, tag, MPI_COMM_WORLD, requests(4), code)
    do k = 1, 4
      call MPI_Waitany(4, requests, done, status, code)
      if (done < 1 .or. done > 4) error stop
    end do
    u(0, :) = coming(:, 1)
    u(nx + 1, :) = coming(:, 2)
  end subroutine
end program

include 'case.inc'
