! Time loops that end in the exchange. No work may run ahead of a step that never comes: one loop
! changes the variable that gave its bound, one is left by a jump, and one tests a ghost cell.
! expect: interior, interior, rewritten
! ranks: 2 3
program next_step
  use mpi
  implicit none
  double precision, external :: payload
  integer, parameter :: n = 3000
  double precision :: u(0:n + 1), v(n), change
  integer :: rank, ranks, code, steps, step, i

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  u = [(payload(rank, i, 1), i=0, n + 1)]
  v = 0

  steps = 7
  do step = 1, steps, 2
    do i = 1, n
      v(i) = v(i) + u(i - 1) + step * u(i + 1)
    end do
    call checksum('v', v, n)
    steps = 20 - 6 * step
    if (step < 7) call watch_result(v, n)
    !$shingle overlap
    call trade(u, rank, ranks)
  end do
  call checksum('counted', v, n)

  step = 0
  do while (step < 100)
    step = step + 1
    v(:) = v(:) + u(:n - 1) * step
    call checksum('v', v, n)
    change = 1d0 / step
    if (change >= 0.3d0) call watch_result(v, n)
    !$shingle overlap
    call trade(u, rank, ranks)
    if (change < 0.3d0) then
      if (rank == 0) print *, 'converged', step
      goto 10
    end if
  end do
10 call checksum('converged', v, n)

  u(0) = 0
  step = 0
  do while (u(0) < 3)
    v(:) = v(:) + u(2:)
    step = step + 1
    u(n) = step
    !$shingle overlap
    call trade(u, rank, ranks)
  end do
  call checksum('by a ghost', v, n)
  call MPI_Finalize(code)
end program

subroutine trade(u, rank, ranks)
  use mpi
  implicit none
  integer, parameter :: n = 3000
  double precision :: u(0:n + 1)
  integer, intent(in) :: rank, ranks
  integer :: west, east, code
  west = mod(rank + ranks - 1, ranks); east = mod(rank + 1, ranks)
  call MPI_Sendrecv(u(1), 1, MPI_REAL8, west, 1, u(n + 1), 1, MPI_REAL8, east, 1, &
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
  call MPI_Sendrecv(u(n), 1, MPI_REAL8, east, 2, u(0), 1, MPI_REAL8, west, 2, &
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
end subroutine

include 'case.inc'
