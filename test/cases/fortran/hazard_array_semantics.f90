! An array statement reads all of its right side before it stores, and one that assigns a whole
! allocatable may move it. Cut into strips, each of these three gives another result.
! expect: refuse loop-form, refuse loop-form, rewritten
! ranks: 2 3
program hazard_array_semantics
  use mpi
  implicit none
  double precision, external :: payload
  integer, parameter :: n = 1500
  double precision :: a(n), start(2 * n)
  double precision, allocatable :: grown(:), everyone(:, :)
  integer :: rank, ranks, code, rep, i, p

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  allocate (everyone(n, 0:ranks - 1))

  do rep = 1, 3
    start = [(payload(rank, i, rep), i=1, 2 * n)]
    a = start(:n)
    !$shingle overlap name(shifted)
    a(2:n) = a(1:n - 1)
    call MPI_Allgather(a, n, MPI_REAL8, everyone, n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('shifted', everyone, size(everyone))
    do p = 0, ranks - 1
      call expect(maxval(abs(everyone(:, p) - [(payload(p, max(i - 1, 1), rep), i=1, n)])), 0d0)
    end do

    a = start(:n)
    !$shingle overlap name(reduced)
    a = a - minval(a)
    call MPI_Allgather(a, n, MPI_REAL8, everyone, n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('reduced', everyone, size(everyone))
    call expect(maxval(abs(everyone - spread([(10d0 * i, i=0, n - 1)], 2, ranks))), 0d0)

    if (allocated(grown)) deallocate (grown)
    allocate (grown(rep), source=0d0)
    !$shingle overlap name(moved)
    grown = start(n + 1:) + 1
    call MPI_Allgather(grown, n, MPI_REAL8, everyone, n, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('moved', everyone, size(everyone))
    do p = 0, ranks - 1
      call expect(maxval(abs(everyone(:, p) - [(payload(p, n + i, rep) + 1, i=1, n)])), 0d0)
    end do
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
