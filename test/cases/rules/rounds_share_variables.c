// Variables that would hold another round's value, once the passes of rounds interleave.
// expect: refuse not-pipelined
// ranks: 2
#include "twice.h"

enum { N = 100, ROUNDS = 4 };
static long panel[N], sum[N];

static void add(long factor) {
  for (int i = 0; i < N; i++)
    sum[i] = (3 * sum[i] + factor * panel[i]) % 9973;
}

static void test(int rep) {
  long largest = 0, last = 0;
  int root = rep;
  panel[rep] = rank + 1;
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    for (int i = 0; i < N; i++)
      largest += panel[i] = i + k;
    MPI_Bcast(panel, N, MPI_LONG, 0, MPI_COMM_WORLD);
    add(largest);
  }
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    MPI_Bcast(panel, N, MPI_LONG, root, MPI_COMM_WORLD);
    add(k);
    root = (root + 1) % ranks;
  }
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    for (int i = 0; i < N; i++)
      last = panel[i] = i + k;
    MPI_Bcast(panel, N, MPI_LONG, 0, MPI_COMM_WORLD);
    if (k == 2)
      last = -1;
  }
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    panel[0] = rand() % 100;
    MPI_Bcast(panel, N, MPI_LONG, 0, MPI_COMM_WORLD);
    add(rand() % 100);
  }
  sum[0] += last;
  CHECKSUM(sum, N);
}
