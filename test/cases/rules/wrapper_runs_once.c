// A wrapper that is fused with a loop does more than pack and unpack, and has another caller.
// expect: rewritten
// ranks: 2 3
#include "twice.h"

enum { N = 200 };
static long a[N], b[N], c[N], turns;

static void scaled_after_call(int factor) {
  turns++;
  MPI_Bcast(a, N, MPI_LONG, 0, MPI_COMM_WORLD);
  factor++;
  for (int i = 0; i < N; i++)
    b[i] = a[i] * factor;
}

static void counted(int skip) {
  if (skip)
    return;
  turns += rand() % 7;
  MPI_Bcast(a, N, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++)
    b[i] = a[i];
}

static void packed(void) {
  for (int i = 0; i < N; i++)
    a[i] = c[i];
  MPI_Bcast(a, N, MPI_LONG, 0, MPI_COMM_WORLD);
  c[N - 1] += turns++;
}

static void test(int rep) {
  for (int i = 0; i < N; i++)
    a[i] = payload(rank, i, rep) % 1000;
#pragma shingle overlap
  scaled_after_call(2);
  for (int i = 0; i < N; i++)
    c[i] = 3 * c[i] + b[i];
  a[N - 1] += rank + 1;
#pragma shingle overlap
  counted(rep);
  for (int i = 0; i < N; i++)
    c[i] = 3 * c[i] + b[i];
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    c[i] = (5 * c[i] + rank) % 9973;
  packed();
  packed();
  c[0] += turns;
  CHECKSUM(a, N);
  CHECKSUM(c, N);
}
