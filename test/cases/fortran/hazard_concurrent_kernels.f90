! Concurrent loops whose results would show another order: a sum over two indices, whose order is
! gfortran's to choose; a forall that reads what it writes; and a mask that the exchange decides.
! expect: refuse loop-form, refuse no-loop, rewritten, rewritten
! ranks: 2
program hazards
  use mpi
  implicit none
  double precision, external :: payload
  integer, parameter :: n = 40
  double precision :: u(0:n, n), v(n, n), total
  integer :: rank, code, rep, i, j

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  v = 0
  do rep = 1, 3
    u = reshape([(payload(rank, i, rep) / 7, i=1, size(u))], shape(u))
    total = 0
    !$shingle overlap
    call trade
    do concurrent (j=1:n, i=1:n)
      total = total + u(i - 1, j)
    end do
    call checksum('total', [total], 1)

    !$shingle overlap
    call trade
    forall (i=1:n, j=1:n) u(i, j) = u(i - 1, j) + 1
    call checksum('shifted', u, size(u))

    u(0, :) = -1
    !$shingle overlap
    call trade
    do concurrent (i=1:n, j=1:n, u(merge(0, i, j > n / 2), j) > 0)
      v(i, j) = v(i, j) + rep
    end do
    call checksum('masked', v, size(v))

    ! The indices are the loop's own.
    i = 7
    j = 9
    u(0, :) = -1
    !$shingle overlap
    call trade
    do concurrent (i=1:n:rep, j=rep:n)
      v(i, j) = v(i, j) + u(i - 1, j)
    end do
    call checksum('strided', [v + i + j], size(v))
  end do
  call MPI_Finalize(code)

contains

  subroutine trade
    call MPI_Sendrecv(u(n, :), n, MPI_REAL8, 1 - rank, 1, u(0, :), n, MPI_REAL8, 1 - rank, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
  end subroutine
end program

include 'case.inc'
