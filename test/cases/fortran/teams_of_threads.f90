! An orphaned "omp do" and one in the program's own region, with calls under master and single.
! expect: overlap
! ranks: 2
! flags: -fopenmp
module steps
  use mpi
  implicit none
contains
  subroutine share(mine, every, n, rank, rep)
    integer, intent(in) :: n, rank, rep
    double precision :: mine(n), every(*)
    integer :: i, code
    !$shingle overlap
    !$omp do
    do i = 1, n
      mine(i) = rank * 1d7 + i * 1d1 + rep
    end do
    !$omp end do
    !$omp single
    call MPI_Allgather(mine, n, MPI_DOUBLE_PRECISION, every, n, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)
    !$omp end single
  end subroutine

  subroutine double(from, to)
    double precision :: from(:), to(:)
    integer :: i
    !$omp do schedule(static)
    do i = 1, size(from)
      to(i) = 2 * from(i)
    end do
    !$omp end do nowait
  end subroutine
end module

program teams
  use steps
  implicit none
  integer, parameter :: n = 500
  integer :: rank, ranks, code, rep, i, own
  double precision, allocatable :: mine(:), other(:), every(:)
  call MPI_Init_thread(MPI_THREAD_SERIALIZED, i, code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  allocate (mine(n), other(n), every(n * ranks))
  do rep = 1, 2
    ! Each thread passes its own copy of the repetition.
    call watch(mine(n))
    !$omp parallel num_threads(3) private(own)
    own = rep
    call share(mine, every, n, rank, own)
    !$omp end parallel
    call checksum('every', every, n * ranks)

    call watch_nothing()
    !$omp parallel num_threads(2) default(shared)
    !$shingle overlap
    !$omp master
    call MPI_Bcast(mine, n, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, code)
    !$omp end master
    !$omp barrier
    !$omp do
    do i = 1, n
      other(i) = mine(i) + rank
    end do
    !$omp end parallel
    call checksum('other', other, n)

    call watch(mine(n))
    !$shingle overlap
    !$omp parallel num_threads(2)
    call double(other, mine)
    !$omp end parallel
    call MPI_Allgather(mine, n, MPI_DOUBLE_PRECISION, every, n, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)
    call checksum('every', every, n * ranks)
  end do
  call MPI_Finalize(code)
end program

include 'case.inc'
