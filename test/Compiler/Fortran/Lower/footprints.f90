! What a site touches, in terms of what can be asked where it stands.
! REQUIRES: fortran
! RUN: mkdir -p %t && cd %t && shingle-rewrite -q --dump=footprints %s | FileCheck %s
module settings
  integer :: shift
end module

subroutine put(a, i)
  use settings
  double precision :: a(*)
  a(i + shift) = i
end subroutine

subroutine sites(a, grid, n, m, alpha)
  use mpi
  implicit none
  integer :: n, m, i, j, code
  double precision :: a(n, 0:*), grid(:, :), alpha
  double precision, allocatable, save :: kept(:)

  ! CHECK-LABEL: site shape
  ! CHECK: writes a at 0, 8 bytes, step 8, m times (ubound(a, 1, 8) - lbound(a, 1, 8) + 1) * 8 apart
  !$shingle overlap name(shape) order(any)
  do i = 1, n
    a(i, 0:m - 1) = i
  end do
  call MPI_Bcast(a, n * m, MPI_REAL8, 0, MPI_COMM_WORLD, code)

  ! CHECK-LABEL: site imported
  ! CHECK: depends on shingle_use_1
  ! CHECK: writes a at shingle_use_1 * 8, 8 bytes, step 8
  !$shingle overlap name(imported)
  do i = 1, n
    call put(a, i)
  end do
  call MPI_Bcast(a, n, MPI_REAL8, 0, MPI_COMM_WORLD, code)

  ! CHECK-LABEL: site clause
  ! CHECK: writes a at 8, max(m - 1, 0) * 8 bytes, step (ubound(a, 1, 8) - lbound(a, 1, 8) + 1) * 8
  !$shingle overlap name(clause) writes(a(2:m, j)) reads()
  do j = 0, 9
    call transform(m, a(2, j))
  end do
  call MPI_Bcast(a, 10 * n, MPI_REAL8, 0, MPI_COMM_WORLD, code)

  ! CHECK-LABEL: site blas
  ! CHECK: writes kept at -lbound(kept, 1) * 8 + 8, 8 bytes, step 8, m times 80 apart
  !$shingle overlap name(blas)
  do j = 1, 10
    call dscal(m, alpha, kept(j), 10)
  end do
  call MPI_Bcast(kept, 10 * m, MPI_REAL8, 0, MPI_COMM_WORLD, code)

  ! CHECK-LABEL: site gaps
  ! CHECK: fits {{.*}}shingle_step(grid, 2_8){{.*}} in [0, 0]
  !$shingle overlap name(gaps)
  grid = 0
  call MPI_Bcast(grid, size(grid), MPI_REAL8, 0, MPI_COMM_WORLD, code)
end subroutine
