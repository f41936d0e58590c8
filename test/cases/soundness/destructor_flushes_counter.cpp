// The destructor is interpreted at the declaration, when `used` is 0.
// expect: rewritten
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

struct Writer { long *out; int used; long v; ~Writer() { for (int k = 0; k < used; k++) out[k] = v; } void add(long x) { v += x; used++; } };
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < n / 2; i++) {
    Writer w{a + 2 * i, 0, 0};
    w.add(payload(rank, i, rep)); w.add(1);
  }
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
