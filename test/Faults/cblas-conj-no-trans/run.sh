#!/bin/bash
# OpenBLAS has a fourth transposition, CblasConjNoTrans (114), which does not transpose.
# REQUIRES: openblas
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <cblas.h>
#include <complex.h>
#include <mpi.h>
#include <stdio.h>
enum { STEPS = 8, M = 128, N = 2 };
static double complex a[M * N], x[STEPS * N], y[STEPS * M], all[2 * STEPS * M];
int main(int argc, char **argv) {
  double complex one = 1, zero = 0, sum = 0;
  MPI_Init(&argc, &argv);
  for (int i = 0; i < M * N; i++)
    a[i] = i + I;
  for (int i = 0; i < STEPS * N; i++)
    x[i] = i + 1;
#pragma shingle overlap
  for (int s = 0; s < STEPS; s++)
    cblas_zgemv(CblasRowMajor, HOW, M, N, &one, a, N, x + s * N, 1, &zero, y + s * M, 1);
  MPI_Allgather(y, STEPS * M, MPI_C_DOUBLE_COMPLEX, all, STEPS * M, MPI_C_DOUBLE_COMPLEX, MPI_COMM_WORLD);
  for (int i = 0; i < 2 * STEPS * M; i++)
    sum += all[i];
  printf("%.0f\n", creal(sum));
  return MPI_Finalize();
}
END
read -ra openblas < <(pkg-config --cflags --libs openblas)
same() {
  timeout 120 mpicc.mpich -DHOW="$1" a.c "${openblas[@]}" -o plain || wrong "the control failed"
  timeout 120 shingle-cc mpicc.mpich -DHOW="$1" a.c "${openblas[@]}" -o marked || wrong "the control failed"
  want=$(timeout 120 mpiexec.mpich -n 2 ./plain) || wrong "the control failed"
  got=$(SHINGLE_TILE=256 SHINGLE_DEPTH=64 timeout 120 mpiexec.mpich -n 2 ./marked)
  [[ $got == "$want" ]]
}
same CblasNoTrans || wrong "the control failed"
same CblasConjNoTrans || wrong "got $got for $want"
