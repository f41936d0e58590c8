// A callee's static map hands out the send buffer.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"
#include <map>
#include <vector>

static std::vector<long> &buffer(int id) {
  static std::map<int, std::vector<long>> pool;
  return pool[id];
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  buffer(0).assign(n, 0);
  long *send = buffer(0).data();
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    buffer(0)[i] = payload(rank, i, rep) + 5;
  MPI_Allgather(send, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
