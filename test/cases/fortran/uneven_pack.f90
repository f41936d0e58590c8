! A transform, and then a pack with one running counter and a width that differs from peer to peer.
! expect: overlap
! ranks: 2 3
program uneven_pack
  use mpi
  implicit none
  integer, parameter :: lines = 64
  integer :: share(0:7), first(0:7), sizes(0:7), places(0:7), wanted(0:7), into(0:7)
  double precision, allocatable :: sheet(:, :), packed(:), landed(:)
  double precision, external :: payload
  integer :: rank, ranks, code, rep, width, p, r, c, k

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  width = 0
  do p = 0, ranks - 1
    share(p) = 30 + 7 * p
    first(p) = width
    width = width + share(p)
    sizes(p) = lines * share(p)
    places(p) = lines * first(p)
    wanted(p) = lines * (30 + 7 * rank)
    into(p) = p * wanted(p)
  end do
  allocate (sheet(width, lines), packed(width * lines), landed(ranks * sizes(rank)))

  do rep = 1, 3
    sheet = payload(rank, 1, rep)
    call watch(sheet(width, lines))
    !$shingle overlap
    do r = 1, lines ! the work
      do c = 1, width
        sheet(c, r) = sheet(c, r) + 1000 * r + c
      end do
    end do
    k = 0
    do p = 0, ranks - 1
      do r = 1, lines
        do c = 1, share(p)
          k = k + 1
          packed(k) = sheet(first(p) + c, r)
        end do
      end do
    end do
    call MPI_Alltoallv(packed, sizes, places, MPI_REAL8, landed, wanted, into, MPI_REAL8, &
                       MPI_COMM_WORLD, code)
    call checksum('landed', landed, size(landed))
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
