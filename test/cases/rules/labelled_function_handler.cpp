// A function with a label catches an exception from its consumer.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdexcept>
#include <vector>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::vector<long> out(10);
  long sum = 0;
  if (n < 0)
    goto done;
  try {
#pragma shingle overlap
    MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
    for (int i = 0; i < n; i++)
      out.at(i) = a[i];
  } catch (const std::out_of_range &) {
    for (int i = 0; i < n; i++)
      sum += a[i];
  }
done:
  b[0] = sum;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
