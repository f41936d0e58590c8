// An object of the loop's header writes the message when it ends.
// expect: refuse loop-form
// ranks: 2
#include "twice.h"

struct Cursor {
  long *first;
  int i;
  ~Cursor() { first[0] = i; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int i = 0;
#pragma shingle overlap
  for (Cursor c = {a, 77}; i < n; i++)
    a[i] = payload(rank, i, rep) + 5;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
