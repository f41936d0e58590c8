// A unique_ptr frees the send buffer while the stream still reads it: SIGSEGV.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++20
#include "case.h"
#include <memory>

static int rank, ranks;

static void test(int rep) {
  int n = 40000; long *a = new long[n], *b = (long *)calloc(n * ranks, 8), s = 0;
  for (int i = 0; i < n; i++) a[i] = payload(rank, i, rep);
#pragma shingle overlap
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  { std::unique_ptr<long[]> done(a); }
  for (int i = 0; i < n * ranks; i++) s += b[i];
  CHECKSUM(&s, 1);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}
