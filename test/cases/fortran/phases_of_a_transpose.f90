! Two transforms advance with an unpack, although their trip counts differ, they share a work array, and
! timers stand between them. Then rounds, whose calls are in an arm and whose peer is a running counter.
! expect: overlap
! ranks: 2 3
module phases
  use mpi
  implicit none
  integer, parameter :: planes = 24, share = 32
  integer :: rank, ranks, dims(2)
  logical :: timing
contains
  subroutine turn(blocks, landed)
    double precision :: blocks(*), landed(*)
    integer :: code
    call MPI_Alltoall(blocks, planes * share, MPI_REAL8, landed, planes * share, MPI_REAL8, &
                      MPI_COMM_WORLD, code)
    call finish(landed, blocks)
  end subroutine

  subroutine finish(landed, wide)
    double precision :: landed(share, planes, ranks), wide(share * ranks, planes)
    integer :: p, k, i, offset
    if (timing) call timer_start(1)
    do p = 1, ranks
      offset = (p - 1) * share
      do k = 1, planes
        do i = 1, share
          wide(offset + i, k) = landed(i, k, p)
        end do
      end do
    end do
  end subroutine

  subroutine mirror(width, rows, cells, work)
    integer :: width, rows, r, i
    double precision :: cells(width, rows), work(width)
    do r = 1, rows ! the work
      if (timing) call timer_start(2)
      work = cells(:, r)
      do i = 1, width
        cells(i, r) = work(i) + 2 * work(width + 1 - i)
      end do
    end do
  end subroutine
end module

program transposes
  use phases
  implicit none
  double precision, allocatable :: blocks(:), landed(:)
  double precision :: work(8 * share), panel(planes * share), total(planes * share)
  double precision, external :: payload
  integer :: code, rep, i, k, n, root

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  timing = command_argument_count() > 0
  dims = [share * ranks, planes]
  n = planes * share
  allocate (blocks(n * ranks), landed(n * ranks))
  total = 0
  root = 0

  do rep = 1, 2
    blocks = [(payload(rank, i, rep), i = 1, n * ranks)]
    call watch_nothing()
    !$shingle overlap name(turn) private(work)
    call turn(blocks, landed)
    if (timing) call timer_start(3)
    call mirror(dims(1), dims(2), blocks, work)
    call mirror(dims(1) / 4, dims(2) * 4, blocks, work)
    call checksum('blocks', blocks, n * ranks)

    panel = blocks(:n)
    call watch_nothing()
    !$shingle overlap name(rounds)
    do k = 1, 7
      root = mod(root + 1, ranks)
      if (k /= 3) then
        call MPI_Bcast(panel, n, MPI_REAL8, root, MPI_COMM_WORLD, code)
        do i = 1, n
          total(i) = total(i) / 2 + panel(i) * root
        end do
      end if
    end do
    total(1) = total(1) + root
    call checksum('total', total, n)
  end do
  call MPI_Finalize(code)
end program

subroutine timer_start(which)
  integer :: which
  print *, 'timer', which
end subroutine

include 'case.inc'
