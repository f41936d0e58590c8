! A procedure of another file that looks like a timer points the consumer's array at the message.
! expect: rewritten
! ranks: 2 3
! project: rule_callee_moves_array_parts.f90
program rule_callee_moves_array
  use mpi
  use views
  implicit none
  double precision, external :: payload
  double precision :: own(n), got(n)
  integer :: code, rank, rep, i, lap

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  do rep = 1, 3
    own = [(payload(rank, i, rep), i=1, n)]
    call view(0)
    lap = rep
    !$shingle overlap
    call MPI_Allgather(own, n, MPI_REAL8, whole, n, MPI_REAL8, MPI_COMM_WORLD, code)
    call count_lap(lap)
    call view(1)
    do i = 1, n
      got(i) = seen(i) + lap
    end do
    call checksum('got', got, n)
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
