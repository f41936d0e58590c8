! Kernels written with do concurrent, with forall, and as an assignment to a whole allocatable.
! The sites are in an internal procedure, whose host does not declare the indices.
! expect: interior
! ranks: 2
program concurrent
  use mpi
  implicit none
  double precision, external :: payload
  integer, parameter :: nx = 30, ny = 24, nz = 10
  double precision :: u(0:nx, ny, nz), v(0:nx, ny, nz)
  integer :: rank, code, rep

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  v = 0
  do rep = 1, 3
    call advance(rep)
  end do
  call MPI_Finalize(code)

contains

  subroutine trade
    call MPI_Sendrecv(u(nx, :, :), ny * nz, MPI_REAL8, 1 - rank, 1, u(0, :, :), ny * nz, &
                      MPI_REAL8, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
  end subroutine

  subroutine fill(salt)
    integer, intent(in) :: salt
    integer :: m
    u = reshape([(payload(rank, m, salt), m=1, size(u))], shape(u))
  end subroutine

  subroutine advance(back)
    integer, intent(in) :: back
    double precision, allocatable :: whole(:, :, :)
    integer :: i, j, k, stride

    call fill(1)
    call watch_result(v, size(v))
    !$shingle overlap name(box)
    call trade
    do concurrent (i=1:nx, j=ny:1:-1, k=1:nz)
      v(i, j, k) = v(i, j, k) + u(i - 1, j, k) + back
    end do
    call checksum('box', v, size(v))

    call fill(2)
    stride = 1 + back / 3
    call watch_result(v, size(v))
    !$shingle overlap name(masked)
    call trade
    cells: do concurrent (i=1:nx, j=1:ny:stride, k=1:nz, u(i - 1, j, k) > 0 .and. j /= back)
      if (i == 5) cycle cells
      v(i, j, k) = v(i, j, k) - 2 * u(i - 1, j, k)
    end do cells
    call checksum('masked', v, size(v))

    call fill(3)
    call watch_result(v, size(v))
    !$shingle overlap name(mixed)
    call trade
    do k = 1, nz
      do concurrent (j=1:ny)
        v(1:, j, k) = v(1:, j, k) + 3 * u(:nx - 1, j, k)
      end do
    end do
    call checksum('mixed', v, size(v))

    ! Its inner loop is too short to cut, so each of the outer iterations is early or not.
    call fill(4)
    call watch_result(v, size(v))
    !$shingle overlap name(short)
    call trade
    do concurrent (k=1:2, i=1:nx)
      v(i, :, k) = v(i, :, k) + 5 * u(i - 1, :, k)
    end do
    call checksum('short', v, size(v))

    call fill(5)
    call watch_result(v, size(v))
    !$shingle overlap name(forall)
    call trade
    forall (i=1:nx, j=1:ny, k=1:nz) v(i, j, k) = v(i, j, k) + 7 * u(i - 1, j, k)
    call checksum('forall', v, size(v))

    ! In turn, the target has the right shape twice, has another, and is not allocated.
    allocate (whole(0:nx - 1, ny, nz), source=0d0)
    do k = 1, 4
      call fill(5 + k)
      j = ny - k / 3
      if (k < 3) call watch_result(whole, size(whole))
      if (k == 4) deallocate (whole)
      !$shingle overlap name(whole)
      call trade
      whole = u(:nx - 1, :j, :) + k * u(1:, :j, :)
      call checksum('whole', whole, size(whole))
    end do
    call watch_result(whole, size(whole))
    !$shingle overlap name(update)
    call trade
    whole = whole + u(:nx - 1, :j, :)
    call checksum('update', whole, size(whole))
  end subroutine
end program

include 'case.inc'
