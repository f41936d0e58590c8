// A local class hands out the address of the function's static cursor.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  static int cursor;
  struct Access {
    static int *get() { return &cursor; }
  };
  int *position = Access::get();
  cursor = 0;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) {
    b[i] = a[cursor];
    ++*position;
  }
  CHECKSUM(b, n * ranks);
}
