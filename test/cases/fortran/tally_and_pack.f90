! A histogram after timers and bookkeeping, a lookup in a gathered table, and a pack. The timers
! and the pack are in a module of another file.
! expect: overlap
! ranks: 2 3
! project: tally_and_pack_parts.f90
!
! Each site overlaps, and not only their total.
! RUN: rm -rf %t && mkdir %t && cd %t && cp %s %S/tally_and_pack_parts.f90 %S/../case.inc .
! RUN: shingle-cc --project=. %mpif90 tally_and_pack_parts.f90 tally_and_pack.f90 -o app
! RUN: %overlaps ./app tally lookup pack
program tally_and_pack
  use mpi
  use parts
  implicit none
  integer, parameter :: n = 1500, span = 200
  double precision, external :: payload
  integer, allocatable :: dealt(:), mine(:), take(:), link(:)
  double precision, allocatable :: own(:), whole(:), flow(:), counts(:)
  integer :: code, rank, ranks, rep, i, p, held

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  allocate (dealt(n * ranks), mine(n * ranks), take(ranks), link(n))
  allocate (own(n), whole(n * ranks), flow(n), counts(span))
  take = n
  link = [(mod(i, ranks) * n + i, i=1, n)]
  do rep = 1, 3
    dealt = [(mod(i * (rank + rep), span) + 1, i=1, n * ranks)]
    own = [(payload(rank, i, rep), i=1, n)]
    call watch_nothing()
    call clock_on(1)
    !$shingle overlap name(tally)
    call MPI_Alltoall(dealt, n, MPI_INTEGER, mine, n, MPI_INTEGER, MPI_COMM_WORLD, code)
    call clock_off(1)
    dealt(:span) = 0
    held = 0
    do p = 1, ranks
      held = held + take(p)
    end do
    do i = 1, held ! the work
      dealt(mine(i)) = dealt(mine(i)) + 1
    end do
    counts = dealt(:span)
    call checksum('counts', counts, span)

    call watch_nothing()
    !$shingle overlap name(lookup)
    call MPI_Allgather(own, n, MPI_REAL8, whole, n, MPI_REAL8, MPI_COMM_WORLD, code)
    do i = 1, n ! the work
      flow(i) = whole(link(i))
    end do
    call checksum('flow', flow, n)

    call watch(own(n))
    !$shingle overlap name(pack)
    call collect(n, link, whole, own)
    call MPI_Allgather(own, n, MPI_REAL8, whole, n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('whole', whole, n * ranks)
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
