// A callee's static pair hands out the receive buffer.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
#include <utility>

struct Page {
  long cell[2000];
};
static long *front() {
  static std::pair<Page, Page> pages;
  return pages.first.cell;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long *page = front();
  memcpy(page, a, n * sizeof *a);
#pragma shingle overlap
  MPI_Bcast(page, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    b[i] = front()[i];
  CHECKSUM(b, n * ranks);
}
