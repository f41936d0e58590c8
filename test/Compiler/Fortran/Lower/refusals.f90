! What lowering has no rule for is refused by its name.
! REQUIRES: fortran
! RUN: mkdir -p %t && cd %t && shingle-rewrite %s -o out.f90 2>&1 | FileCheck %s
module kinds
  use mpi
  implicit none
  type :: bag
    double precision, allocatable :: items(:)
  end type
  double precision, allocatable :: scratch(:)
  double precision :: a(100), b(10, 10)
contains
  subroutine share()
    integer :: code
    call MPI_Bcast(a, 100, MPI_REAL8, 0, MPI_COMM_WORLD, code)
  end subroutine

  subroutine refused(one, other, shapes)
    type(bag) :: one, other
    class(bag) :: shapes(:)
    integer :: i, code
    integer, external :: next

    ! CHECK: :[[@LINE+1]]:{{.*}} may move an array that the site uses [shingle-unknown-write]
    !$shingle overlap
    do i = 1, 100
      allocate (scratch(i))
      a(i) = i
    end do
    call share()

    ! CHECK: :[[@LINE+1]]:{{.*}} to assign to 'one' may allocate memory
    !$shingle overlap
    do i = 1, 100
      one = other
      a(i) = i
    end do
    call share()

    ! CHECK: :[[@LINE+1]]:{{.*}} 'shapes' is a polymorphic array
    !$shingle overlap
    do i = 1, 100
      a(i) = shapes(i)%items(1)
    end do
    call share()

    ! CHECK: :[[@LINE+1]]:{{.*}} may need all of its operands before it stores an element
    !$shingle overlap
    a = a / sum(a)
    call share()

    ! CHECK: :[[@LINE+1]]:{{.*}} a subscript here calls a function that is not pure
    !$shingle overlap writes() reads()
    do i = 1, 10
      a(next(i):10 * i) = 0
    end do
    call share()

    ! CHECK: :[[@LINE+1]]:{{.*}} a jump may enter or leave {{.*}} [shingle-jump]
    !$shingle overlap
    do i = 1, 100
10    a(i) = a(i) / 2
      if (a(i) > 1) goto 10
    end do
    call share()

    ! CHECK: :[[@LINE+1]]:{{.*}} 'b(1, :)' may not be contiguous
    !$shingle overlap
    do i = 1, 10
      b(1, i) = i
    end do
    call MPI_Bcast(b(1, :), 10, MPI_REAL8, 0, MPI_COMM_WORLD, code)

    ! CHECK: :[[@LINE+1]]:{{.*}} the subscripts do not fit 'b', which has 2 dimensions
    !$shingle overlap writes(b(:))
    do i = 1, 100
      call fill(b)
    end do
    call share()
  end subroutine
end module

subroutine two_ways()
  use kinds
  integer :: i
  entry other_way()
  ! CHECK: :[[@LINE+1]]:{{.*}} 'entry'
  !$shingle overlap
  do i = 1, 100
    a(i) = i
  end do
  call share()
end subroutine
