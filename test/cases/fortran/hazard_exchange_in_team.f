! Sites in a parallel region whose results would show a plan made from
! the master's private values, or an iteration on another thread.
! expect: rewritten, refuse loop-form, refuse openmp, refuse openmp, refuse openmp
! ranks: 2
! flags: -fopenmp
      module ring
      use mpi
      parameter (n = 400)
      double precision u(0:n), v(n), w(n)
      integer peer, shift
      contains
      subroutine trade
      integer code
c$omp master
      call MPI_Sendrecv(u(n), 1, MPI_REAL8, peer, 1, u(0), 1, MPI_REAL8,
     &    peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
c$omp end master
c$omp barrier
      end subroutine
      end module

      program hazards
      use ring
      use omp_lib
      double precision payload, total
      integer code, rank, rep, own(n)
      call MPI_Init_thread(MPI_THREAD_FUNNELED, level, code)
      call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
      peer = 1 - rank
      own = [(i, i = 1, n)]
      v = 0
      w = 0
      total = 0
      do 90 rep = 1, 3
      u = [(payload(rank, i, rep), i = 0, n)]

c     Each loop gives a thread the same iterations as before.
c$omp parallel
c$shingle overlap
      call trade
c$omp do schedule(static)
      do 10 i = 1, n
        v(i) = v(i) + u(own(i) - 1)
   10 continue
c$omp end do nowait
c$omp do schedule(static)
      do 20 i = 1, n
        w(i) = w(i) + 2 * v(i) + omp_get_thread_num()
   20 continue
c$omp end parallel

c     No clause says that k is private. Only the second thread's
c     iterations read the ghost cell.
      u(0) = -1
c$omp parallel
      do k = 1, omp_get_thread_num() * n
      end do
c$shingle overlap
      call trade
c$omp do schedule(static)
      do i = 1, n
        v(i) = v(i) + u(max(own(i) - k + 1, 0))
      end do
c$omp end parallel

c     The module's own variable stays 0.
      u(0) = -2
c$omp parallel private(shift)
      shift = n
c$shingle overlap
c$omp master
      call MPI_Sendrecv(u(n), 1, MPI_REAL8, peer, 1, u(shift / 2), 1,
     &    MPI_REAL8, peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
c$omp end master
c$omp barrier
c$omp do
      do i = 1, n
        w(i) = w(i) + u(own(i) - 1)
      end do
c$omp end parallel

c$omp parallel
c$shingle overlap
      call trade
c$omp do schedule(static) reduction(max:total)
      do i = 1, n
        total = max(total, u(own(i) - 1))
      end do
c$omp end parallel

c     Every thread runs the whole loop.
c$omp parallel private(j)
c$shingle overlap
      call trade
      do i = 1, n
        j = nint(u(own(i) - 1))
        if (j == -7) v(i) = 0
      end do
c$omp end parallel

      call checksum('v', v, n)
      call checksum('w', w, n)
      call checksum('total', [total], 1)
   90 continue
      call MPI_Finalize(code)
      end

      include 'case.inc'
