C     The kernel, in fixed form.
      SUBROUTINE SWEEP
      USE FIELD
      DO 10 J = 1, NY
      DO 10 I = 1, NX
         NEXT(I, J) = NOW(I - 1, J) + 2 * NOW(I, J)
   10 CONTINUE
      END
