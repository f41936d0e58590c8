! Strided sections are the buffers, and array statements are the kernels: of a whole box, of one
! column within a loop, and of fields in a derived type, through a dummy that has gaps.
! expect: interior
! ranks: 2 3
module fields
  use mpi_f08
  implicit none
  type :: plate
    integer :: nx, ny
    double precision, allocatable :: t(:, :)
  end type
  integer :: west, east
contains
  subroutine trade(u)
    double precision, intent(inout) :: u(0:, :)
    integer :: nx, ny
    nx = size(u, 1) - 2; ny = size(u, 2)
    call MPI_Sendrecv(u(1, :), ny, MPI_REAL8, west, 1, u(nx + 1, :), ny, MPI_REAL8, east, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Sendrecv(u(nx, :), ny, MPI_REAL8, east, 2, u(0, :), ny, MPI_REAL8, west, 2, &
                      comm=MPI_COMM_WORLD, status=MPI_STATUS_IGNORE)
  end subroutine

  subroutine by_columns(u, v)
    double precision, intent(inout) :: u(0:, :), v(:, -1:)
    integer :: j, nx
    nx = size(v, 1)
    !$shingle overlap name(columns)
    call trade(u)
    do j = 1, size(u, 2)
      v(:, j - 2) = u(:nx - 1, j) - 3 * u(2:, j)
    end do
  end subroutine
end module

program sections
  use fields
  implicit none
  double precision, external :: payload
  integer, parameter :: nx = 40, ny = 90
  type(plate) :: old, new
  double precision :: wide(0:2 * nx + 3, ny), v(nx, ny)
  integer :: rank, ranks, rep, i, j

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  west = mod(rank + ranks - 1, ranks); east = mod(rank + 1, ranks)
  allocate (old%t(0:nx + 1, ny), new%t(0:nx + 1, ny), source=0d0)
  new%nx = nx
  do rep = 1, 3
    wide = reshape([(payload(rank, i, rep), i=1, size(wide))], shape(wide))
    call watch_result(v, size(v))
    call by_columns(wide(::2, :), v)
    call checksum('v', v, size(v))

    old%t(1:nx, :) = reshape([((payload(rank, j * nx + i, rep), i=1, nx), j=1, ny)], [nx, ny])
    call watch_result(new%t, size(new%t))
    !$shingle overlap name(box)
    call trade(old%t)
    new%t(1:new%nx, 2:) = old%t(:nx - 1, 2:) + sqrt(old%t(2:, :ny - 1))
    call checksum('new', new%t, size(new%t))
  end do
  call MPI_Finalize()
end program

include 'case.inc'
