// A producer's file is flushed by its destructor, and the message says that it is ready.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <fstream>
#include <unistd.h>
static void produce(long *u, int n, int rep) {
  std::ofstream log;
  if (rank == 0)
    log.open(rep ? "second.txt" : "first.txt");
  for (int i = 0; i < n; i++) {
    u[i] = payload(rank, i, rep);
    log << i << '\n';
  }
  if (rank == 0)
    usleep(100000);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  produce(a, n, rep);
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  std::ifstream in(rep ? "second.txt" : "first.txt");
  for (long v; in >> v;)
    r[0] += v;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
