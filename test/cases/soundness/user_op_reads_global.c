// The user's operator runs during the loop, which changes what it reads.
// expect: rewritten
// ranks: 2
#include "case.h"

static int rank, ranks;

static long weight;
static void op(void *in, void *io, int *len, MPI_Datatype *t) { for (int i = 0; i < *len; i++) ((long *)io)[i] = (((long *)io)[i] + ((long *)in)[i]) % weight; }
static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  MPI_Op o; MPI_Op_create(op, 1, &o); weight = 7;
#pragma shingle overlap
  for (int i = 0; i < n; i++) { a[i] = payload(rank, i, rep); weight += 13; }
  MPI_Allreduce(a, b, n, MPI_LONG, o, MPI_COMM_WORLD);
  CHECKSUM(b, n); MPI_Op_free(&o);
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
