// A write to a map's element is put down to the map's header.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++20
#include "case.h"
#include <map>

static int rank, ranks;

struct Field { long cell[1000]; };
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  std::map<int, Field> fields; a = fields[0].cell;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    fields[0].cell[i] = payload(rank, i, rep);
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
