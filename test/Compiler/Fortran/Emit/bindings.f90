! Sentinels, statuses, requests, arrays of counts and datatypes, in each of MPI's three bindings.
!
! REQUIRES: fortran
! DEFINE: %{binding} =
! DEFINE: %{check} = shingle-cc --strict %mpif90 -cpp -D%{binding} -O2 -flto %s -o rewritten && \
! DEFINE:   env SHINGLE_CHECK=1 %overlaps ./rewritten in_place counts typed halo matched | count 0
! RUN: rm -rf %t && mkdir %t && cd %t
! REDEFINE: %{binding} = HEADER -fallow-argument-mismatch -w
! RUN: %{check}
! REDEFINE: %{binding} = MODULE -fallow-argument-mismatch -w
! RUN: %{check}
! REDEFINE: %{binding} = F08
! RUN: %{check}
#ifdef F08
#define HANDLE(kind) type(kind)
#define STATUS(name) type(MPI_Status) :: name
#define TAG_OF(name) name%MPI_TAG
#else
#define HANDLE(kind) integer
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define TAG_OF(name) name(MPI_TAG)
#endif

module binding
#if defined(F08)
  use mpi_f08
#elif defined(MODULE)
  use mpi
#else
  include 'mpif.h'
#endif
contains
  subroutine receive(x, n, from)
    integer :: n, from, code
    real(8) :: x(n)
    STATUS(unread)
    call MPI_Recv(x, n, MPI_REAL8, from, 3, MPI_COMM_WORLD, unread, code)
  end subroutine
end module

program bindings
  use binding
  implicit none
  integer, parameter :: n = 1000
  real(8) :: a(n), b(2 * n), total
  integer :: rank, other, code, i, counts(2), starts(2), length
  HANDLE(MPI_Datatype) :: alternate
  HANDLE(MPI_Request) :: requests(2)
  STATUS(status)

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  other = 1 - rank

  code = -1
  !$shingle overlap name(in_place)
  do i = 1, n
    a(i) = i + rank
  end do
  call MPI_Allreduce(MPI_IN_PLACE, a, n, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, code)
  call require(code == MPI_SUCCESS .and. all(a == [(2 * i + 1, i = 1, n)]))

  counts = [n, n / 2]
  starts = [n, 0]
  b = 0
  !$shingle overlap name(counts)
  do i = 1, counts(rank + 1)
    a(i) = i * (rank + 1)
  end do
  call MPI_Allgatherv(a, counts(rank + 1), MPI_REAL8, b, counts, starts, MPI_REAL8, &
                      MPI_COMM_WORLD, code)
  call require(b(n / 2) == n .and. b(n / 2 + 1) == 0 .and. b(2 * n) == n)

  call MPI_Type_vector(n, 1, 2, MPI_REAL8, alternate, code)
  call MPI_Type_commit(alternate, code)
  b = -1
  !$shingle overlap name(typed)
  do i = 1, n
    b(2 * i - 1) = i * (1 - rank)
  end do
  call MPI_Bcast(b, 1, alternate, 0, MPI_COMM_WORLD, code)
  call require(all(b(1::2) == [(i, i = 1, n)]) .and. all(b(2::2) == -1))
  call MPI_Type_free(alternate, code)

  a = rank + 1
  !$shingle overlap name(halo)
  call MPI_Irecv(b(n + 1), n, MPI_REAL8, other, 1, MPI_COMM_WORLD, requests(1), code)
  call MPI_Isend(a, n, MPI_REAL8, other, 1, MPI_COMM_WORLD, requests(2), code)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, code)
  do i = 1, 2 * n
    b(i) = b(i) + 1
  end do
  call require(all(b(n + 1:) == other + 2) .and. requests(1) == MPI_REQUEST_NULL)

  total = 0
  if (rank == 0) then
    !$shingle overlap name(matched) match(column)
    do i = 1, n
      a(i) = i
    end do
    call MPI_Send(a, n, MPI_REAL8, 1, 2, MPI_COMM_WORLD, code)
    !$shingle overlap match(wrapped)
    call MPI_Send(a, n, MPI_REAL8, 1, 3, MPI_COMM_WORLD, code)
    !$shingle overlap match(small)
    do i = 1, n
      call MPI_Send(a(i), 1, MPI_REAL8, 1, 4, MPI_COMM_WORLD, code)
    end do
  else
    call MPI_Probe(0, 2, MPI_COMM_WORLD, status, code)
    call MPI_Get_count(status, MPI_REAL8, length, code)
    call require(length == n)
    !$shingle overlap match(column)
    call MPI_Recv(b, n, MPI_REAL8, 0, MPI_ANY_TAG, MPI_COMM_WORLD, status, code)
    do i = 1, n
      total = total + b(i)
    end do
    call require(TAG_OF(status) == 2)
    !$shingle overlap match(wrapped)
    call receive(a, n, 0)
    do i = 1, n
      total = total + a(i)
    end do
    !$shingle overlap match(small)
    do i = 1, n
      call MPI_Recv(b(n + i), 1, MPI_REAL8, 0, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    end do
    call require(total + sum(b(n + 1:)) == 3 * n * (n + 1) / 2)
  end if
  call MPI_Finalize(code)

contains

  subroutine require(holds)
    logical, intent(in) :: holds
    integer, save :: checks = 0
    checks = checks + 1
    if (.not. holds) print *, 'check', checks, 'fails on rank', rank
  end subroutine
end program
