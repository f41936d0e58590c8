! Matched requests, forwarding, a collective that is waited for at once, a barrier, and the less
! common operations, through both modules.
! expect: overlap
! ranks: 2 3
program requests
  use mpi
  implicit none
  integer, parameter :: n = 400
  double precision :: mine(3 * n), got(3 * n), seen(n)
  integer :: rank, ranks, left, right, ring, ierror, i, k, rep
  integer :: pending(2), statuses(MPI_STATUS_SIZE, 2), counts(2), types(2)
  integer(MPI_ADDRESS_KIND) :: places(2)
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [ranks], [.true.], .false., ring, ierror)
  call MPI_Cart_shift(ring, 0, 1, left, right, ierror)
  mine = 0
  got = 0
  counts = n
  types = MPI_REAL8
  places = [8 * n, 0]
  do rep = 1, 2
    call watch(mine(n))
    k = 0
    k = k + 1
    call MPI_Irecv(got, n, MPI_REAL8, left, rep, ring, pending(k), ierror)
    !$shingle overlap match(ring)
    do i = 1, n
      mine(i) = rank * 1d6 + i + rep
    end do
    k = k + 1
    call MPI_Isend(mine, n, MPI_REAL8, right, rep, ring, pending(k), ierror)
    call MPI_Waitall(k, pending, statuses, ierror)
    got(1) = got(1) + statuses(MPI_SOURCE, 1) + statuses(MPI_TAG, 1)
    call checksum('requests', got, n)

    call watch_nothing()
    !$shingle overlap
    call MPI_Iscan(mine, got, n, MPI_REAL8, MPI_SUM, ring, pending(1), ierror)
    call MPI_Wait(pending(1), MPI_STATUS_IGNORE, ierror)
    call MPI_Barrier(ring, ierror)
    do i = 1, n
      seen(i) = got(i) + 1
    end do
    call checksum('scan', seen, n)

    call watch(mine(2 * n))
    !$shingle overlap
    do i = 1, 2 * n
      mine(i) = rank * 1d6 - i - rep
    end do
    call MPI_Neighbor_alltoallw(mine, counts, places, types, got, counts, places, types, ring, ierror)
    call checksum('neighbours', got, 2 * n)

    call watch_nothing()
    if (rank > 0) then
      !$shingle overlap match(line)
      call MPI_Recv(mine, n, MPI_REAL8, left, 0, ring, MPI_STATUS_IGNORE, ierror)
    end if
    if (rank + 1 < ranks) then
      !$shingle overlap match(line)
      call MPI_Send(mine, n, MPI_REAL8, right, 0, ring, ierror)
    end if
    do i = 1, n ! the work
      seen(i) = mine(i) + rank
    end do
    call checksum('forwarded', seen, n)

    call modern(mine, got, n, rank, left, right, rep)
  end do
  call MPI_Finalize(ierror)
end program

subroutine modern(mine, got, n, rank, left, right, rep)
  use mpi_f08
  implicit none
  integer, intent(in) :: n, rank, left, right, rep
  double precision :: mine(n), got(n)
  type(MPI_Request) :: pending(2)
  integer :: i
  call watch(mine(n))
  !$shingle overlap match(modern)
  do i = 1, n
    mine(i) = rank * 2d6 + i + rep
  end do
  call MPI_Irecv(got, n, MPI_REAL8, left, 0, MPI_COMM_WORLD, pending(1))
  call MPI_Isend(mine, n, MPI_REAL8, right, 0, MPI_COMM_WORLD, pending(2))
  do i = 1, 2
    call MPI_Wait(pending(i), MPI_STATUS_IGNORE)
  end do
  call checksum('modern', got, n)
end subroutine

include 'case.inc'
