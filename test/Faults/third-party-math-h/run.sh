#!/bin/bash
# A library's header that happens to be called math.h is not libm. CMake passes imported targets by -isystem.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

mkdir -p include/vec
echo 'void vec_ramp(double *to, int n, double first);' > include/vec/math.h
echo 'void vec_ramp(double *to, int n, double first) { for (int i = 0; i < n; i++) to[i] = first + i; }' > vec.c
cat > a.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <vec/math.h>
static double mine[8 * 256], all[2 * 8 * 256];
int main(int argc, char **argv) {
  double sum = 0;
  MPI_Init(&argc, &argv);
#pragma shingle overlap
  for (int r = 0; r < 8; r++)
    vec_ramp(mine + r * 256, 256, r);
  MPI_Allgather(mine, 8 * 256, MPI_DOUBLE, all, 8 * 256, MPI_DOUBLE, MPI_COMM_WORLD);
  for (int i = 0; i < 2 * 8 * 256; i++)
    sum += all[i];
  printf("%.0f\n", sum);
  return MPI_Finalize();
}
END
timeout 120 mpicc.mpich -isystem include a.c vec.c -o plain || wrong "the control failed"
timeout 120 shingle-cc mpicc.mpich -isystem include a.c vec.c -o marked || wrong "the control failed"
want=$(timeout 120 mpiexec.mpich -n 2 ./plain) || wrong "the control failed"
got=$(SHINGLE_TILE=256 SHINGLE_DEPTH=64 timeout 120 mpiexec.mpich -n 2 ./marked)
[[ $got == "$want" ]] || wrong "got $got for $want"
