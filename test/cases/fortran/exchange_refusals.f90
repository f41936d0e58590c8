! Exchanges that cannot be sites in Fortran: a jump may leave one, and the copy of the other's
! kernel could not be given a string.
! expect: refuse jump, refuse unsupported
! ranks: 2
program refusals
  use mpi
  implicit none
  integer, parameter :: n = 100
  double precision :: u(0:n, n) = 1, v(n, n) = 0
  integer :: rank, code

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call leaving
  call with_text('four')
  call checksum('v', v, size(v))
  call MPI_Finalize(code)

contains

  subroutine trade
    call MPI_Sendrecv(u(n, :), n, MPI_REAL8, 1 - rank, 1, u(0, :), n, MPI_REAL8, 1 - rank, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
  end subroutine

  subroutine leaving
    integer :: side
    !$shingle overlap
    do side = 1, 2
      call trade
      if (code /= MPI_SUCCESS) return
    end do
    v = v + u(:n - 1, :)
  end subroutine

  subroutine with_text(word)
    character(*), intent(in) :: word
    integer :: j
    !$shingle overlap
    call trade
    do j = 1, n
      v(:, j) = v(:, j) + ichar(word(1:1)) * u(:n - 1, j)
    end do
  end subroutine
end program

include 'case.inc'
