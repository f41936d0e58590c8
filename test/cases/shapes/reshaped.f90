! Fusion through a wrapper, interchange, hoisting, a periodic subscript and rounds, in Fortran.
! expect: overlap
! ranks: 2 3
module shapes
  use mpi
  implicit none
  integer, parameter :: rows = 48, cols = 20
  integer :: rank, ranks
contains
  subroutine pack_and_swap(wide, blocks, landed)
    double precision :: wide(cols * ranks, rows), blocks(cols, rows, ranks), landed(*)
    integer :: p, r, code
    do p = 1, ranks
      do r = 1, rows
        blocks(:, r, p) = wide((p - 1) * cols + 1:p * cols, r)
      end do
    end do
    call MPI_Alltoall(blocks, rows * cols, MPI_REAL8, landed, rows * cols, MPI_REAL8, &
                      MPI_COMM_WORLD, code)
  end subroutine

  subroutine swap_and_unpack(blocks, landed, wide)
    double precision :: blocks(*), landed(cols, rows, ranks), wide(cols * ranks, rows)
    integer :: p, r, c, code
    call MPI_Alltoall(blocks, rows * cols, MPI_REAL8, landed, rows * cols, MPI_REAL8, &
                      MPI_COMM_WORLD, code)
    do p = 1, ranks
      do r = 1, rows
        do c = 1, cols
          wide((p - 1) * cols + c, r) = landed(c, r, p)
        end do
      end do
    end do
  end subroutine
end module

program reshaped
  use shapes
  implicit none
  double precision, allocatable :: wide(:, :), blocks(:), landed(:)
  double precision :: sheet(cols, rows), panel(rows * cols), total(rows * cols)
  integer :: code, rep, r, c, k, n, p, root, sizes(8), places(8)

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  n = rows * cols
  allocate (wide(cols * ranks, rows), blocks(n * ranks), landed(n * ranks), source=1d0)
  total = 0

  do rep = 1, 3
    call watch(wide(cols * ranks, rows))
    !$shingle overlap
    do r = 1, rows
      do c = 1, cols * ranks
        wide(c, r) = wide(c, r) + c + 7 * r + rank
      end do
    end do
    call pack_and_swap(wide, blocks, landed)
    call checksum('packed', landed, n * ranks)

    call watch_nothing()
    !$shingle overlap
    call swap_and_unpack(blocks, landed, wide)
    do r = 1, rows ! the work
      do c = 2, cols * ranks
        wide(c, r) = wide(c, r) - wide(c - 1, r) / 2
      end do
    end do
    call checksum('unpacked', wide, n * ranks)

    call watch(sheet(cols, rows))
    !$shingle overlap
    do c = 1, cols
      do r = 1, rows
        sheet(c, r) = c + 100 * r + rank + rep
      end do
    end do
    do p = 1, ranks
      sizes(p) = n
      places(p) = (p - 1) * n
    end do
    call MPI_Allgatherv(sheet, n, MPI_REAL8, landed, sizes, places, MPI_REAL8, MPI_COMM_WORLD, code)
    call checksum('gathered', landed, n * ranks)

    call watch_nothing()
    !$shingle overlap
    call MPI_Bcast(landed, n, MPI_REAL8, 0, MPI_COMM_WORLD, code)
    do k = 1, n
      panel(k) = landed(k) + landed(mod(k + n - 2, n) + 1)
    end do
    call checksum('periodic', panel, n)

    call watch_nothing()
    !$shingle overlap
    do k = 0, 4
      root = mod(k, ranks)
      if (root == rank) panel = blocks(1:n) + k
      call MPI_Bcast(panel, n, MPI_REAL8, root, MPI_COMM_WORLD, code)
      do r = 1, 3
        do c = 1, n
          total(c) = total(c) / 2 + r * panel(c)
        end do
      end do
    end do
    call checksum('rounds', total, n)
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
