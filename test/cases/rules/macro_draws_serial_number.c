// A macro that increments a global hides what the iterations carry.
// expect: rewritten
// ranks: 2
#include "twice.h"

static long last_id;
#define NEW_ID (++last_id)

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, 1 - rank, 0, a, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  for (int i = 1; i < n; i++)
    b[i] = a[i - 1] + NEW_ID;
  CHECKSUM(b, n * ranks);
}
