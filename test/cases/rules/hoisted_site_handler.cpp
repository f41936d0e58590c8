// A consumer under a case label is left by an exception, and the handler reads the message.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdexcept>
#include <unistd.h>
#include <vector>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::vector<long> out(10);
  long sum = 0;
  try {
    switch (rep) {
    case 0:
    case 1:
#pragma shingle overlap
      MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
      for (int i = 0; i < n; i++)
        out.at(i) = a[i];
      break;
    }
  } catch (const std::out_of_range &) {
    for (int i = 0; i < n; i++)
      sum += a[i];
  }
  b[0] = sum;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
