// A variable changes after a closure has copied it, so its name does not tell where the closure writes.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"
#include <utility>

static void test(int rep) {
  int n = 1000;
  long *a = new long[n](), *spare = new long[n](), *b = new long[n * ranks]();
  long *swapped = a, *pointed = a, **to = &pointed, *looped = a;

  auto first = [=](int i) { swapped[i] = payload(rank, i, rep); };
  std::swap(swapped, spare);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    first(i);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  auto second = [=](int i) { pointed[i] += 1; };
  *to = swapped;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    second(i);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  auto third = [=](int i) { looped[i] += 2; };
  for (int round = 0; round < 2; round++) {
#pragma shingle overlap
    for (int i = 0; i < n; i++)
      third(i);
    MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
    CHECKSUM(b, n * ranks);
    looped = swapped;
  }
}
