// A switch picks the loop, and the pragma is on the switch, in its arms, or on a call ahead of it.
// expect: overlap
// ranks: 3
#include "twice.h"

enum scheme { PLAIN, SHIFTED = 4, MIRRORED, NONE };

static void run(enum scheme how, long *a, long *b, int n, int rep) {
  WATCH(how == MIRRORED ? &a[0] : &a[n - 1]);
#pragma shingle overlap
  switch (how) {
  case PLAIN:
  case SHIFTED:
    for (int i = 0; i < n; i++)
      a[i] = payload(rank, i + how, rep);
    break;
  case NONE:
    break;
  default: {
    for (int i = 0; i < n; i++)
      a[n - 1 - i] = payload(rank, i, rep);
  }
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  WATCH(&a[n - 1]);
  switch (how) {
  case PLAIN: {
#pragma shingle overlap
    for (int i = 0; i < n; i++)
      a[i] += 1;
    break;
  }
  default:
#pragma shingle overlap
    for (int i = 0; i < n; i++)
      a[i] += 2;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  switch ((how + rank) % 3) {
  case 0:
    for (int i = 0; i < n; i++)
      b[i] = a[i] + 1;
    break;
  case 1:
    for (int i = 1; i < n; i++)
      b[i] = a[i] - a[i - 1];
    break;
  default:
    b[0] = a[n - 1];
  }
  CHECKSUM(b, n);
}

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (enum scheme how = SHIFTED; how <= NONE; how++)
    run(how, a, b, n, rep);
  run(PLAIN, a, b, n, rep);
}
