! Each site stands where free form leaves no room for more statements, or has a loop of another
! kind. All must overlap, and give what the original gives.
!
! REQUIRES: fortran
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %mpif90 -fopenmp %s -o original && %mpiexec -n 2 ./original > expected
! RUN: shingle-cc --strict %mpif90 -O2 -fopenmp -std=f2008 -Wall -Wextra -Werror %s -o rewritten
! RUN: %overlaps ./rewritten label one_line semicolons named leaves backwards stride wide \
! RUN:   concurrent fused hinted threads pure internal result array strided | diff expected -
module kernels
  implicit none
contains
  pure subroutine fill(n, x, seed)
    integer, intent(in) :: n, seed
    integer, intent(out) :: x(n)
    integer :: i
    do i = 1, n
      x(i) = seed + 3 * i
    end do
  end subroutine

  integer function weigh(n, x)
    integer, intent(in) :: n, x(n)
    integer :: i
    weigh = 0
    do i = 1, n
      weigh = weigh + mod(x(i), 7)
    end do
  end function
end module

program statements
  use kernels
  use mpi_f08
  implicit none
  integer, parameter :: n = 1200
  integer :: a(n), b(n), c(n), grid(4, n / 4)
  ! Generated code must do without these intrinsics.
  integer :: size, max, min, kind
  integer :: rank, i, j, k, step, rounds
  integer(8) :: wide

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, size)
  max = n; min = 1; kind = 2; step = size; rounds = 0; a = 0; c = 5

  !$shingle overlap name(label)
10 do i = min, max
    a(i) = i * kind + rank + rounds
  end do
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(i)
  rounds = rounds + 1
  if (rounds < 2) go to 10

  !$shingle overlap name(one_line)
  do i = 1, n
    a(i) = i - rank
  end do
  if (size > 0) call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD)
  call show(i)

  !$SHINGLE Overlap &  ! a comment
  ! and another
  !$shingle& NAME(Semi&
  !$shingle&colons)
  do i = 1, n; a(i) = 2 * i; end do; call MPI_Bcast(a, n, MPI_INTEGER, 0, MPI_COMM_WORLD); b = a
  call show(i)

  !$shingle overlap name(named)
  rows: do i = 1, n
    a(i) = i
    do j = 1, 3
      if (mod(i, 5) == j) cycle rows
      a(i) = a(i) + j
    end do
  end do rows
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(i)

  !$shingle overlap name(leaves)
  search: do i = 1, n
    if (a(i) > 1100) exit search
    a(i) = -i
  end do search
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(i)

  !$shingle overlap name(backwards)
  do i = n, 2, -1
    a(i) = 7 * i
  end do
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(i)

  !$shingle overlap name(stride)
  do i = 1, n, step
    a(i) = 11 * i
  end do
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(i)

  !$shingle overlap name(wide)
  do wide = 2_8**33, 2_8**33 + n - 1
    a(wide - 2_8**33 + 1) = int(mod(wide, 1000_8))
  end do
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(int(wide - 2_8**33))

  !$shingle overlap name(concurrent)
  do concurrent (i = 1:n, mod(i, 3) > 0)
    a(i) = 13 * i
  end do
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(0)

  !$shingle overlap name(fused)
  block
    do i = 1, n
      c(i) = c(i) + i
    end do
    k = 0
    do i = 1, n
      k = k + 1
      a(k) = c(i)
    end do
  end block
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(k)

  !$shingle overlap name(hinted)
  !GCC$ unroll 4
  do i = 1, n
    a(i) = 17 * i
  end do
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(i)

  !$shingle overlap name(threads)
  !$omp parallel do default(none) num_threads(2) &
  !$omp& shared(a, rank) ! the strip must be shared too
  do i = 1, n
    a(i) = 19 * i + rank
  end do
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(0)

  call fill(n, c, 1)
  !$shingle overlap name(pure)
  call fill(n, a, rank)
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(c(n))

  !$shingle overlap name(internal)
  call double
  call combine
  call show(0)

  a = a + 1
  !$shingle overlap name(result)
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  k = weigh(n, b)
  call show(k)

  !$shingle overlap name(array)
  a = abs(c - 2 * b) + rank
  call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(0)

  grid = 3
  !$shingle overlap name(strided)
  grid(2, :) = c(n:1:-4) + a(:n / 4)
  call MPI_Allreduce(grid, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call show(0)

  call MPI_Finalize()

contains

  subroutine double
    integer :: i
    do i = 1, n
      a(i) = 2 * c(i)
    end do
  end subroutine

  subroutine combine
    call MPI_Allreduce(a, b, n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  end subroutine

  subroutine show(value)
    integer, intent(in) :: value
    integer :: i
    if (rank == 0) print *, value, sum([(int(b(i), 8) * i, i = 1, n)])
  end subroutine
end program
