! The time loop is one parallel region, in which the master communicates. The kernel is in the
! site or in a subroutine, or calls an internal function. Each region has another default clause.
! expect: interior
! ranks: 2
! flags: -fopenmp
module plane
  use mpi
  implicit none
  integer, parameter :: nx = 48, ny = 100
  integer :: peer, negatives = 0
  double precision :: going(ny), coming(ny)
contains
  subroutine trade(u)
    double precision, intent(inout) :: u(0:nx, ny)
    integer :: j, code
    !$omp do
    do j = 1, ny
      going(j) = u(nx, j)
    end do
    !$omp master
    call MPI_Sendrecv(going, ny, MPI_REAL8, peer, 1, coming, ny, MPI_REAL8, peer, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    u(0, :) = coming
    !$omp end master
    !$omp barrier
  end subroutine

  subroutine difference(u, v)
    double precision, intent(in) :: u(0:, :)
    double precision, intent(inout) :: v(0:, :)
    integer :: i, j, mine
    mine = 0
    !$omp do schedule(static)
    do j = 1, ny
      do i = 1, nx
        v(i, j) = v(i, j) + u(i - 1, j) - u(i, j)
        if (v(i, j) < 0) mine = mine + 1
      end do
    end do
    !$omp end do nowait
    !$omp atomic
    negatives = negatives + mine
    !$omp barrier
  end subroutine

  subroutine in_the_site(u, v, width)
    integer, intent(in) :: width
    double precision, allocatable, intent(inout) :: u(:, :)
    double precision, intent(inout) :: v(0:width, ny)
    double precision :: weight
    integer :: step, i, j, code, requests(2), statuses(MPI_STATUS_SIZE, 2)
    weight = 0.5d0
    !$omp parallel default(none) shared(u, v, width, weight, peer, going, coming) &
    !$omp& private(code, requests, statuses)
    do step = 1, 3
      !$omp master
      call watch_result(v, size(v))
      !$omp end master
      !$shingle overlap name(inline)
      !$omp master
      going = u(width, :)
      call MPI_Irecv(coming, ny, MPI_REAL8, peer, step, MPI_COMM_WORLD, requests(1), code)
      call MPI_Isend(going, ny, MPI_REAL8, peer, step, MPI_COMM_WORLD, requests(2), code)
      call MPI_Waitall(2, requests, statuses, code)
      u(0, :) = coming
      !$omp end master
      !$omp barrier
      !$omp do firstprivate(weight)
      do j = 1, ny
        do i = 1, width
          v(i, j) = weight * u(i - 1, j) + u(i, j) + step
        end do
      end do
      !$omp master
      call checksum('inline', v, size(v))
      u(:, :) = v
      !$omp end master
      !$omp barrier
    end do
    !$omp end parallel
  end subroutine

  subroutine by_host(u, v, shift)
    double precision, intent(inout) :: u(0:nx, ny), v(0:nx, ny)
    integer, intent(in) :: shift
    integer :: i, j
    call watch_result(v, size(v))
    !$omp parallel default(private) shared(u, v)
    !$shingle overlap name(hosted)
    call trade(u)
    !$omp do collapse(2)
    do j = 1, ny
      do i = 1, nx
        v(i, j) = u(left(i), j) + 3 * u(i, j)
      end do
    end do
    !$omp end parallel
    call checksum('hosted', v, size(v))
  contains
    integer function left(i)
      integer, intent(in) :: i
      left = i - shift
    end function
  end subroutine
end module

program team
  use plane
  implicit none
  double precision, external :: payload
  double precision, allocatable :: u(:, :), v(:, :)
  integer :: rank, code, level, step, i

  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  peer = 1 - rank
  allocate (u(0:nx, ny), v(0:nx, ny), source=0d0)
  u(:, :) = reshape([(payload(rank, mod(i * i, 977), 1), i=1, size(u))], shape(u))
  !$omp parallel
  do step = 1, 4
    !$omp master
    call watch_result(v, size(v))
    !$omp end master
    !$shingle overlap name(called)
    call trade(u)
    call difference(u, v)
    !$omp master
    call checksum('called', v, size(v))
    call checksum('negatives', [dble(negatives)], 1)
    !$omp end master
    !$omp barrier
  end do
  !$omp end parallel
  call in_the_site(u, v, nx)
  do step = 1, 3
    u = u + step
    call by_host(u, v, 1)
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
