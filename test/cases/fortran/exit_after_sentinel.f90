! A time loop is left by a one-line `if` that only OpenMP compiles. The site must end with the jump,
! and not ahead of its test.
! expect: interior
! ranks: 2
! flags: -fopenmp
program sentinel
  use mpi
  implicit none
  double precision, external :: payload
  integer, parameter :: n = 3000
  double precision :: u(0:n + 1), v(n)
  integer :: rank, code, step, side, i

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  u = [(payload(rank, i, 1), i=0, n + 1)]
  v = 0
  do step = 1, 6
    v(:) = v(:) + step * u(:n - 1)
    call checksum('v', v, n)
    if (step < 3) call watch_result(v, n)
    !$shingle overlap
    do side = 0, 1
      call MPI_Sendrecv(u(1), 1, MPI_REAL8, 1 - rank, 1, u(side * (n + 1)), 1, MPI_REAL8, 1 - rank, 1, &
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    end do
    !$ if (step == 3) exit
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
