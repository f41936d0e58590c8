#!/bin/bash
# Offloaded loops are to be refused. In strips, each copyout would overwrite the whole array on a device.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <mpi.h>
long mine[4096], all[4 * 4096];
void exchange(void) {
#pragma shingle overlap
  for (int i = 0; i < 4096; i++)
    mine[i] = i;
  MPI_Allgather(mine, 4096, MPI_LONG, all, 4096, MPI_LONG, MPI_COMM_WORLD);
}
END
sed -i 's/^  for (int i/#pragma acc parallel loop copyout(mine[0:4096]) async(1)\n&/; s/^  MPI_Allgather/#pragma acc wait(1)\n&/' a.c
timeout 120 mpicc.mpich -fopenacc -c a.c || wrong "the control failed"
timeout 120 shingle-cc --remarks mpicc.mpich -fopenacc -c a.c || wrong "the compile failed"
! nm a.o | grep -q shingle_first_range || wrong "an asynchronous OpenACC loop was cut into strips"
