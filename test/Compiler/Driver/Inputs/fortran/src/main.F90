#include "sizes.h"
program main
  use mpi
  use field
  implicit none
  include 'steps.inc'
  double precision :: total
  integer :: step, code, unused

  call MPI_Init(code)
  call prepare(WIDTH, HEIGHT)
  do step = 1, steps
    call spread_rows(step)
    !$shingle overlap name(halo)
    call trade()
    call sweep()
  end do
  call MPI_Allreduce(sum(next) + sum(gathered), total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, &
                     MPI_COMM_WORLD, code)
  if (rank == 0) print '(f0.1)', total
  call MPI_Finalize(code)
contains
  subroutine spread_rows(salt)
    integer, intent(in) :: salt
    integer :: i, j
    !$shingle overlap name(gather)
    do j = 1, ny
      do i = 1, nx
        next(i, j) = mod(i * j + rank + salt, 11)
      end do
    end do
    call MPI_Allgather(next, nx * ny, MPI_DOUBLE_PRECISION, &
                       gathered, nx * ny, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)
    now(1:nx, :) = next
  end subroutine
end program
