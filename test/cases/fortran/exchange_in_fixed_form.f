! FORTRAN 77: the fields are in COMMON, the exchange and the kernel are
! external subroutines with implicit types, and two loops end on one
! label. The requests are persistent, and were made long before.
! expect: interior
! ranks: 2 3
! flags: -std=legacy
      PROGRAM OLD
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      INCLUDE 'mpif.h'
      PARAMETER (NX = 30, NY = 200)
      COMMON /GRID/ U(0:NX+1, NY), V(NX, NY)
      COMMON /WIRE/ GO(NY, 2), COME(NY, 2), IREQ(4)
      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD, ME, IERR)
      CALL MPI_COMM_SIZE(MPI_COMM_WORLD, NP, IERR)
      DO 10 K = 1, 2
         CALL MPI_RECV_INIT(COME(1, K), NY, MPI_REAL8,
     &      MOD(ME + NP + 2*K - 3, NP), K, MPI_COMM_WORLD, IREQ(K), IE)
         CALL MPI_SEND_INIT(GO(1, K), NY, MPI_REAL8,
     &      MOD(ME + NP + 2*K - 3, NP), 3 - K, MPI_COMM_WORLD,
     &      IREQ(K + 2), IE)
   10 CONTINUE
      DO 30 IREP = 1, 3
         DO 20 J = 1, NY
         DO 20 I = 1, NX
   20    U(I, J) = PAYLOAD(ME, J * NX + I, IREP)
         CALL WATCH_RESULT(V, NX * NY)
c$shingle overlap name(sides)
         CALL SWAP
         CALL RELAX(0.5D0)
         CALL CHECKSUM('v', V, NX * NY)
   30 CONTINUE
      DO 40 K = 1, 4
   40 CALL MPI_REQUEST_FREE(IREQ(K), IERR)
      CALL MPI_FINALIZE(IERR)
      END
C
      SUBROUTINE SWAP
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      INCLUDE 'mpif.h'
      PARAMETER (NX = 30, NY = 200)
      COMMON /GRID/ U(0:NX+1, NY), V(NX, NY)
      COMMON /WIRE/ GO(NY, 2), COME(NY, 2), IREQ(4)
      INTEGER ISTAT(MPI_STATUS_SIZE, 4)
      DO 10 J = 1, NY
         GO(J, 1) = U(1, J)
   10    GO(J, 2) = U(NX, J)
      CALL MPI_STARTALL(4, IREQ, IERR)
      CALL MPI_WAITALL(4, IREQ, ISTAT, IERR)
      DO 20 J = 1, NY
         U(0, J) = COME(J, 1)
   20    U(NX + 1, J) = COME(J, 2)
      END
C
      SUBROUTINE RELAX(W)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (NX = 30, NY = 200)
      COMMON /GRID/ U(0:NX+1, NY), V(NX, NY)
      DO 10 J = 1, NY
      DO 10 I = 1, NX
         V(I, J) = W * U(I - 1, J) + U(I, J) + 4 * U(I + 1, J)
   10 CONTINUE
      RETURN
      END
C
      INCLUDE 'case.inc'
