! What Flang's tree or a module file does not say outright: where a labelled `end do` is, that two
! names of a compiled module share storage, and that the module hides an intrinsic.
! expect: rewritten, rewritten, rewritten, refuse unsupported
! with: rule_reading_module.f90
! ranks: 2
program rule_reading
  use mpi
  use storage, only: n, front, back, fill
  implicit none
  double precision :: total(n)
  integer :: rank, code, i

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)

  call fill(front, rank)
  !$shingle overlap name(labelled)
  do 10 i = -1, n - 2
    if (mod(i, 3) == 0) goto 10
    front(i + 2) = front(i + 2) * i
10 end do
  call MPI_Allreduce(front, total, n, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, code)
  call checksum('labelled', total, n)
  call expect(dble(i), dble(n - 1))

  !$shingle overlap name(equivalent)
  do i = 1, n
    front(i) = i + rank
    if (i > n - 100) back(n + 1 - i) = -i
  end do
  call MPI_Allreduce(front, total, n, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, code)
  call checksum('equivalent', total, n)

  associate (last => min(n, n + rank))
    !$shingle overlap name(associated)
    do i = 1, last
      front(n + 1 - i) = i * rank
    end do
    call MPI_Allreduce(front, total, n, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, code)
  end associate
  call checksum('associated', total, n)

  call hidden()
  call MPI_Finalize(code)
end program

! Generated code would ask for the bounds of `cells`.
subroutine hidden()
  use mpi
  use storage
  implicit none
  double precision, allocatable :: cells(:)
  double precision :: total(n)
  integer :: code, i

  allocate (cells(-1:n - 2))
  !$shingle overlap name(hidden)
  do i = -1, n - 2
    cells(i) = i
  end do
  call MPI_Allreduce(cells, total, n, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, code)
  call checksum('hidden', total, n)
end subroutine

include 'case.inc'
