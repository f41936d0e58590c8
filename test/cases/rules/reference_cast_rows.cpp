// A consumer reads rows of a byte message through a reference cast.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct Row {
  long cell[100];
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  char *raw = (char *)a;
#pragma shingle overlap
  MPI_Bcast(raw, n * 8, MPI_BYTE, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 20; i++) {
    Row copy = reinterpret_cast<const Row &>(raw[i * sizeof(Row)]);
    b[i] = copy.cell[99];
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
