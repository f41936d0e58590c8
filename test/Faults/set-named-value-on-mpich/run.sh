#!/bin/bash
# MPICH takes an algorithm's name from the environment, and reads it back as a number.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <mpi.h>
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  return MPI_Finalize();
}
END
timeout 120 mpicc.mpich a.c -o a || wrong "the control failed"
timeout 120 shingle-profile --set MPIR_CVAR_BCAST_INTRA_ALGORITHM=binomial -- mpiexec.mpich -n 1 ./a > log 2>&1 || wrong "the control failed"
! grep 'binomial  *1  *not applied' log || wrong "a setting that took effect (auto is 0) is reported as not applied"
