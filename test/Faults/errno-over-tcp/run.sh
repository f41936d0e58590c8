#!/bin/bash
# errno is cleared before a loop of libm calls and read after it, with no MPI call of the program's between.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <errno.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
static double mine[40000], all[80000];
int main(int argc, char **argv) {
  int seen;
  MPI_Init(&argc, &argv);
  errno = 0;
#pragma shingle overlap
  for (int i = 0; i < 40000; i++)
    mine[i] = log(1.0 + i);
  seen = errno;
  MPI_Allgather(mine, 40000, MPI_DOUBLE, all, 40000, MPI_DOUBLE, MPI_COMM_WORLD);
  printf("errno %d\n", seen);
  return MPI_Finalize();
}
END
{ timeout 120 mpicc.mpich a.c -lm -o plain && timeout 120 shingle-cc mpicc.mpich a.c -lm -o marked; } ||
  wrong "the control failed"
export MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=lo
want=$(timeout 120 mpiexec.mpich -n 2 stdbuf -oL ./plain | grep ^errno)
[[ $want == $'errno 0\nerrno 0' ]] || wrong "the control failed"
got=$(timeout 120 mpiexec.mpich -n 2 stdbuf -oL ./marked | grep ^errno)
[[ $got == "$want" ]] || wrong "got $got"
