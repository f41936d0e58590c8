// A failing dynamic_cast leaves a reordered loop.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <typeinfo>

struct Shape {
  virtual ~Shape() {}
};
struct Disc : Shape {};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Shape plain;
  Shape *shape = &plain;
  try {
#pragma shingle overlap
    MPI_Sendrecv(a + n - 1, 1, MPI_LONG, 1 - rank, 0, a, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = 1; i < n; i++) {
      if (i == 1500)
        (void)dynamic_cast<Disc &>(*shape);
      b[i] = a[i - 1];
    }
  } catch (std::bad_cast &) {
    b[0] = -1;
  }
  CHECKSUM(b, n * ranks);
}
