// Old C uses one counter for all its loops, and may set it beside a sum. Its last value then shows
// only if something reads it before setting it, as the second function does.
// expect: rewritten, refuse not-pipelined
// ranks: 2
#include "twice.h"

enum { N = 100, ROUNDS = 4 };
static long panel[N], sum[N];

static void set_first(void) {
  int i, k;
  long carry;
#pragma shingle overlap
  for (k = 0; k < ROUNDS; k++) {
    for (i = 0; i < N; i++)
      panel[i] = i + k;
    MPI_Bcast(panel, N, MPI_LONG, 0, MPI_COMM_WORLD);
    for (carry = 0, i = 0; i < N / 2; i++)
      sum[i] = (3 * sum[i] + (carry += panel[i])) % 9973;
  }
  for (carry = 0, i = 1; i < N; i++)
    sum[i] += carry++;
}

static void read_first(void) {
  int i, k;
  long carry;
#pragma shingle overlap
  for (k = 0; k < ROUNDS; k++) {
    for (i = 0; i < N; i++)
      panel[i] = i + k;
    MPI_Bcast(panel, N, MPI_LONG, 0, MPI_COMM_WORLD);
    for (carry = 0, i = 0; i < N / 2; i++)
      sum[i] = (3 * sum[i] + (carry += panel[i])) % 9973;
  }
  for (carry = i, i = 1; i < N; i++)
    sum[i] += carry++;
}

static void test(int rep) {
  sum[rep] = rank;
  set_first();
  read_first();
  CHECKSUM(sum, N);
}
