! The timers and the pack of tally_and_pack.f90.
module parts
  use mpi, only: MPI_Wtime
  implicit none
  double precision, private :: spent(2) = 0
contains
  subroutine clock_on(which)
    integer, intent(in) :: which
    spent(which) = spent(which) - MPI_Wtime()
  end subroutine

  subroutine clock_off(which)
    integer, intent(in) :: which
    spent(which) = spent(which) + MPI_Wtime()
  end subroutine

  subroutine collect(n, chosen, from, to)
    integer, intent(in) :: n, chosen(:)
    double precision, intent(in) :: from(:)
    double precision, intent(out) :: to(n)
    integer :: i
    do i = 1, n
      to(i) = 2 * from(chosen(i))
    end do
  end subroutine
end module
