! Part of submodule.f90: the exchange and the kernel.
#define SIDE 50
submodule(grids) bodies
  use mpi_f08
  implicit none
contains
  module procedure trade
    double precision :: going(SIDE), coming(SIDE)
    going = self%u(SIDE, :)
    call MPI_Sendrecv(going, SIDE, MPI_REAL8, self%peer, 1, coming, SIDE, MPI_REAL8, self%peer, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call self%unpack(coming)
  end procedure

  module procedure sweep
    integer :: i, j
    do concurrent (i=1:SIDE, j=1:SIDE)
      self%v(i, j) = self%v(i, j) + self%u(i - 1, j)
    end do
  end procedure
end submodule
