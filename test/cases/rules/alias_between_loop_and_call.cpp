// An argument's template argument is an alias that is declared after the loop.
// expect: rewritten
// ranks: 2
#include "twice.h"

template <class T> MPI_Datatype mpi_type() { return MPI_LONG; }

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep) + 5;
  using Cell = long;
  MPI_Allgather(a, n, mpi_type<Cell>(), b, n, mpi_type<Cell>(), MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
