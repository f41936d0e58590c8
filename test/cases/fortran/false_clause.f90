! The clause leaves out the column before, which the routine of another file also writes.
! expect: caught
! ranks: 2
! with: external_kernel_scan.f
program false_clause
  use mpi
  implicit none
  integer, parameter :: n = 64, columns = 50
  double precision :: grid(n, 0:columns), every(n, columns, 2)
  integer :: code, rep, j

  call MPI_Init(code)
  do rep = 1, 3
    grid = rep
    !$shingle overlap name(scans) writes(grid(:, j)) reads()
    do j = 1, columns
      call prefix(2 * n, grid(1, j - 1))
    end do
    call MPI_Allgather(grid(1, 1), n * columns, MPI_REAL8, every, n * columns, MPI_REAL8, &
                       MPI_COMM_WORLD, code)
    call checksum('every', every, size(every))
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
