! The generated text: its order, the numbers of the user's lines, and the limit on columns.
!
! REQUIRES: fortran
! RUN: shingle-rewrite %s -o %t.f90 -- %mpi_cflags
! RUN: grep -v '^ *! [A-Z]*[-A-Z]*:' %t.f90 | FileCheck %s
! RUN: grep -v '^ *[#!]' %t.f90 | not grep '.\{101\}'
! RUN: shingle-rewrite --dump=footprints %s -- %mpi_cflags | FileCheck %s --check-prefix=DUMP
! RUN: sed '/^ *!\$shingle/d' %s > %t.plain.f90
! RUN: shingle-rewrite --suggest %t.plain.f90 -- %mpi_cflags 2>&1 | FileCheck %s --check-prefix=HINT
subroutine s(a, b, n, comm)
  use mpi
  integer :: n, comm, ierror
  real :: a(0:n - 1), b(n)
  ! CHECK: include 'shingle/shingle.fi'
  ! CHECK: ! Shingle: overlap name(first) tile(4K)
  ! CHECK-NEXT: call shingle_announce_mpi
  ! CHECK-NEXT: 10 continue
  ! CHECK-NEXT: [[SITE:shingle_site_[0-9]+]] = shingle_site_in(
  ! CHECK: call shingle_expect_bcast([[SITE]],
  ! CHECK: call shingle_loop([[SITE]],
  ! CHECK: call shingle_begin_strips([[STRIP:shingle_strip_[0-9]+]], [[SITE]], 0_8, int(n - 1, 8), 1_8)
  ! CHECK-NEXT: do
  ! CHECK-NEXT: # [[@LINE+7]] "{{.*}}text.f90"
  ! CHECK-NEXT: rows: do i = int([[STRIP]]%from, 4), int([[STRIP]]%to, 4)
  ! CHECK-NEXT: a(i) = sqrt(b(i + 1)) ! It stays as it is.
  ! CHECK-NEXT: end do rows
  ! CHECK-NEXT: call shingle_advance([[STRIP]])
  ! DUMP: loop of n iterations
  !$shingle overlap name(first) tile(4K)
10 rows: do i = 0, n - 1
    a(i) = sqrt(b(i + 1)) ! It stays as it is.
  end do rows
  ! CHECK: if (n > 1) then
  ! CHECK: call shingle_bcast([[SITE]], a, n, MPI_REAL, 0, comm, ierror)
  ! CHECK-NEXT: end if
  if (n > 1) call MPI_Bcast(a, n, MPI_REAL, 0, comm, ierror)
  ! HINT: 'MPI_Bcast' can be overlapped: write '!$shingle overlap' above this

  ! CHECK: if ([[ARRAY:shingle_strip_[0-9]+]]%whole) then
  ! CHECK-NEXT: # [[@LINE+7]] "
  ! CHECK-NEXT: b = 2 * a(n - 1:0:-1)
  ! CHECK-NEXT: else
  ! CHECK: [[ARRAY]]_lower = lbound(b, 1)
  ! CHECK-NEXT: # [[@LINE+3]] "
  ! CHECK-NEXT: b([[ARRAY]]_lower + [[ARRAY]]%from:[[ARRAY]]_lower +
  !$shingle overlap
  b = 2 * a(n - 1:0:-1)
  call MPI_Bcast(b, n, MPI_REAL, 0, comm, ierror)
  if (b(1) < 0) go to 10
end subroutine
