! Kernels under OpenMP, in a pure subroutine, in the arms of a select, in a function, and ahead of
! their exchange. One site stands in an associate.
! expect: interior
! ranks: 2
! flags: -fopenmp
module slabs
  use mpi
  implicit none
  integer, parameter :: nx = 24, ny = 20, nz = 12
  integer :: peer, calls = 0
  double precision :: going(ny, nz), coming(ny, nz)
contains
  subroutine trade(u)
    double precision, intent(inout) :: u(0:nx, ny, nz)
    integer :: request, code
    call MPI_Irecv(coming, ny * nz, MPI_REAL8, peer, 1, MPI_COMM_WORLD, request, code)
    going = u(nx, :, :)
    call MPI_Send(going, ny * nz, MPI_REAL8, peer, 1, MPI_COMM_WORLD, code)
    call MPI_Wait(request, MPI_STATUS_IGNORE, code)
    u(0, :, :) = coming
  end subroutine

  subroutine threaded(u, v)
    double precision, intent(in) :: u(0:nx, ny, nz)
    double precision, intent(inout) :: v(0:nx, ny, nz)
    integer :: i, j, k
    calls = calls + 1
    !$omp parallel default(none) shared(u, v) num_threads(2)
    !$omp do
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          v(i, j, k) = u(i - 1, j, k) + 2 * u(i, j, k)
        end do
      end do
    end do
    !$omp end parallel
  end subroutine

  pure subroutine by_case(how, u, v)
    integer, intent(in) :: how
    double precision, intent(in) :: u(0:, :, :)
    double precision, intent(inout) :: v(0:, :, :)
    integer :: i
    select case (how)
    case (1)
      v(1, 1, 1) = v(1, 1, 1) + 1
    case (2, 3)
      rows: do i = 1, nx
        if (i == 5) cycle rows
        v(i, :, :) = v(i, :, :) + u(i - 1, :, :)
      end do rows
    case default
      v(2, 1, 1) = v(2, 1, 1) + 1
    end select
  end subroutine

  integer function negatives(u, v) result(count)
    double precision, intent(in) :: u(0:nx, ny * nz)
    double precision, intent(inout) :: v(0:nx, ny * nz)
    integer :: i, j
    count = 0
    do j = 1, ny * nz
      do i = 1, nx, 2
        v(i, j) = u(i - 1, j) - u(i, j)
        if (v(i, j) < 0) count = count + 1
      end do
    end do
  end function
end module

program threads
  use slabs
  implicit none
  double precision, external :: payload
  double precision :: u(0:nx, ny, nz), v(0:nx, ny, nz)
  integer :: rank, code, level, rep, i, j, k, found

  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  peer = 1 - rank
  v = 0
  do rep = 1, 4
    u = reshape([(payload(rank, i, rep), i=1, size(u))], shape(u))
    !$shingle overlap name(region)
    call trade(u)
    call threaded(u, v)
    call checksum('region', v, size(v))
    call expect(dble(calls), dble(rep))

    !$shingle overlap name(cases)
    call trade(v)
    call by_case(rep, v, u)
    call checksum('cases', u, size(u))

    associate (from => u, layers => nz - 1)
      !$shingle overlap name(counted)
      call trade(from)
      found = negatives(from, v)
      call checksum('counted', [v(:, :, layers), dble(found)], (nx + 1) * ny + 1)
    end associate

    !$shingle overlap name(first)
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          u(i, j, k) = v(i, j, k) / 3
        end do
      end do
    end do
    call trade(u)
    call checksum('first', u, size(u))

    call watch_result(v, size(v))
    !$shingle overlap name(collapsed)
    call trade(u)
    !$omp parallel do collapse(2) default(none) shared(u, v, rep) num_threads(2)
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          v(i, j, k) = u(i - 1, j, k) + rep
        end do
      end do
    end do
    call checksum('collapsed', v, size(v))
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
