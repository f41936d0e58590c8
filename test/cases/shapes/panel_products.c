// Products of the BLAS that consume or produce a message. All sums are exact, so panels show no change.
// expect: overlap
// ranks: 2 3
// flags: -Wl,--no-as-needed -lblas
// REQUIRES: cblas
#include "twice.h"

#include <cblas.h>

enum { M = 48, N = 10, K = 12, PITCH = 14 };
static double a[M * PITCH], b[M * PITCH], c[M * PITCH], all[CASE_MAX_RANKS * M * PITCH];

static void multiply_columns(int n) {
  cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, N, n, K, 1, b, PITCH, a, PITCH, 2, c, N);
}

static void test(int rep) {
  for (int i = 0; i < M * PITCH; i++)
    a[i] = (i * (rank + 2) + rep) % 17, b[i] = (i + rank) % 5;
  WATCH_NOTHING();
#pragma shingle overlap order(any)
  MPI_Bcast(a, M * PITCH, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, K, 1, a, PITCH, b, N, 1, c, PITCH);
  CHECKSUM(c, M * PITCH);

  a[M * PITCH - 3] += rank + 1;
  WATCH_NOTHING();
#pragma shingle overlap order(any)
  MPI_Bcast(a, M * PITCH, MPI_DOUBLE, ranks - 1, MPI_COMM_WORLD);
  multiply_columns(M);
  CHECKSUM(c, M * PITCH);

  // The left factor is transposed, so its panels are columns.
  WATCH(&c[M * N - 1]);
#pragma shingle overlap order(any)
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, M, N, K, 1, a, M, b, N, 3, c, N);
  MPI_Allgather(c, M * N, MPI_DOUBLE, all, M * N, MPI_DOUBLE, MPI_COMM_WORLD);
  CHECKSUM(all, ranks * M * N);

  WATCH(&c[2 * (M * 6 - 1)]);
#pragma shingle overlap order(any)
  cblas_dgemv(CblasRowMajor, CblasNoTrans, M * 6, 2, 1, a, 2, b, -1, 3, c, 2);
  MPI_Allgather(c, M * 12, MPI_DOUBLE, all, M * 12, MPI_DOUBLE, MPI_COMM_WORLD);
  CHECKSUM(all, ranks * M * 12);

  // One product consumes a message and produces another.
  WATCH(&c[M * N - 1]);
#pragma shingle overlap order(any)
  MPI_Bcast(a, M * PITCH, MPI_DOUBLE, 0, MPI_COMM_WORLD);
#pragma shingle overlap order(any)
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, K, 1, a, PITCH, b, N, 2, c, N);
  MPI_Allgather(c, M * N, MPI_DOUBLE, all, M * N, MPI_DOUBLE, MPI_COMM_WORLD);
  CHECKSUM(all, ranks * M * N);
}
