// A static lambda keeps the first object's this.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
#include <unistd.h>
struct Solver {
  long *from;
  void run(long *a, long *b, int n) {
    static auto get = [this](int i) { return from[i]; };
#pragma shingle overlap
    MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
    for (int i = 0; i < n; i++)
      b[i] = get(i);
  }
};
static Solver first, second;

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  first.from = a;
  second.from = b;
  first.run(a, b, n);
  for (int i = 0; i < n; i++)
    a[i] += rank + 1;
  if (rank == 0)
    usleep(20000);
  second.run(a, b, n);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
