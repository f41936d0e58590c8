// A closure copies a pointer that is assigned after its declaration, but before the closure is made.
// expect: overlap
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long *out; out = a;
  auto put = [=](int i) { out[i] = payload(rank, i, rep); };
  WATCH(&a[n - 1]);
#pragma shingle overlap
  for (int i = 0; i < n; i++) put(i);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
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
