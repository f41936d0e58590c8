// A handler sees how far a reordered loop got before a noreturn function threw.
// expect: rewritten
// ranks: 2
// with: fail_elsewhere.cpp
#include "twice.h"

[[noreturn]] void fail(const char *why);

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  try {
#pragma shingle overlap
    MPI_Sendrecv(a + n - 1, 1, MPI_LONG, 1 - rank, 0, a, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = 1; i < n; i++) {
      if (i == 1500)
        fail("bad cell");
      b[i] = a[i - 1];
    }
  } catch (const char *) {
    b[0] = -1;
  }
  CHECKSUM(b, n * ranks);
}
