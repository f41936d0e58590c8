// The description calls the accessor on a non-const object, and gets the other overload.
// expect: rewritten
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

class Buffers { long *front, *back; public: Buffers(long *f, long *k) : front(f), back(k) {}
  long &operator()(int i) { return back[i]; }
  const long &operator()(int i) const { return front[i]; } };
static long peek(const Buffers &g, int i) { return g(i); }
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  Buffers g(a, b); if (rank == 0) for (int i = 0; i < n; i++) a[i] = payload(rank, i, rep);
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) g(i) = peek(g, i) + 1;
  CHECKSUM(b, n);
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
