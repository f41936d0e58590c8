C Labels, tabs and sequence numbers in fixed form, with CRLF, and in a
C folder whose name is too long for one line and needs quoting.
C
C REQUIRES: fortran
C RUN: rm -rf %t && mkdir -p "%t/the user's \"own\" folder" && cd %t/the*
C RUN: sed 's/$/\r/' %s > labels.f
C RUN: %mpif90 -w labels.f -o original && %mpiexec -n 2 ./original > expected
C RUN: shingle-cc --strict %mpif90 -O2 -std=legacy "$PWD/labels.f" -o rewritten
C RUN: %overlaps ./rewritten inner last shared format | diff expected -
      PROGRAM LABELS
      INCLUDE 'mpif.h'
      PARAMETER (N = 600)
      DIMENSION IA(N, 2), IB(N, 2)
      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD, ME, IERR)
      ITOTAL = 0
      IB = 0
C     The site ends with a loop that shares its end with an outer one.
      DO 10 K = 1, 3
         IA = K + ME
c$shingle overlap                                                       LAB00010
c$shingle+ name(inner)
         CALL MPI_ALLREDUCE(IA, IB, N, MPI_INTEGER, MPI_SUM,            LAB00020
     &                      MPI_COMM_WORLD, IERR)                       LAB00030
         DO 10 I = 1, N
            IF (MOD(I, 3) .EQ. 0) GO TO 10
            ITOTAL = ITOTAL + IB(I, 1) * I
   10 CONTINUE
      CALL SHOW(ME, ITOTAL, IB)
C     The call itself ends a loop.
      DO 20 K = 1, 2
*$SHINGLE OVERLAP NAME(LAST)
	 DO 15 I = 1, N
15	    IA(I, K) = I * K
   20 CALL MPI_ALLREDUCE(IA(1, K), IB(1, K), N, MPI_INTEGER, MPI_SUM,
     &                   MPI_COMM_WORLD, IERR)
      CALL SHOW(ME, K, IB)
!$shingle overlap name(shared)
      DO 30 I = 1, N
      DO 30 K = 1, 2
   30 IF (I .NE. K) IA(I, K) = I - K
      CALL MPI_ALLREDUCE(IA, IB, 2 * N, MPI_INTEGER, MPI_SUM,
     &                   MPI_COMM_WORLD, IERR)
      CALL SHOW(ME, I, IB)
C     NEW is first named within the site.
c$shingle overlap name(format)
      CALL MPI_BCAST(IA, N, MPI_INTEGER, 1, MPI_COMM_WORLD, IERR)
   40 FORMAT (I12)
      NEW = 0
      DO 50 I = 1, N
         NEW = NEW + IA(I, 1)
   50 END DO
      IF (ME .EQ. 0) PRINT 40, NEW
      CALL MPI_FINALIZE(IERR)
      END
C
      SUBROUTINE SHOW(ME, IVALUE, IB)
      DIMENSION IB(1200)
      IF (ME .EQ. 0) PRINT *, IVALUE, SUM(IB), IB(17), IB(1100)
      END
