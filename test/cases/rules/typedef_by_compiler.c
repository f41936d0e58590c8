// A typedef that depends on the compiler decides where an index wraps.
// expect: rewritten
// ranks: 2
#include "twice.h"
#ifdef __clang__
typedef int slot_t;
#else
typedef unsigned char slot_t;
#endif

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    slot_t s = i;
    a[s] = payload(rank, i, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
