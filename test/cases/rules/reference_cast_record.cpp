// Records are stored into a byte buffer through a reference cast.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct Rec {
  long x, y, z;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  unsigned char *raw = (unsigned char *)calloc(n, sizeof(long));
#pragma shingle overlap
  for (int i = 0; i < n / 3; i++)
    reinterpret_cast<Rec &>(raw[i * sizeof(Rec)]) = Rec{payload(rank, i, rep), i + 1, i + 2};
  MPI_Allgather(raw, n * 8, MPI_BYTE, b, n * 8, MPI_BYTE, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
