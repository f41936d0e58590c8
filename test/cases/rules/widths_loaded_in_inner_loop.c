// A counter's step is loaded only within an inner loop, and rank 0 has no table. A small sum, whose datatype is
// the program's own macro, stands between.
// expect: rewritten, rewritten, refuse unknown-write
// ranks: 2 3
#include "twice.h"

#define VALUE MPI_LONG

enum { N = 600 };

struct layout {
  int lines, width[3];
};

static void pack(long *a, long *b, const int *width, int lines, const struct layout *own, int peers) {
  int k = 0;
  long sum = 0, total = 0;
#pragma shingle overlap
  for (int p = 0; p < 3; p++)
    for (int i = 0; i < lines; i++)
      for (int j = 0; j < width[p]; j++)
        sum += a[k++] = b[i + j] % 1000 + p;
  MPI_Allreduce(&sum, &total, 1, VALUE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(a, b, N, VALUE, MPI_SUM, MPI_COMM_WORLD);

  k = 0;
#pragma shingle overlap
  for (int p = 0; p < peers; p++)
    for (int i = 0; i < own->lines; i++)
      for (int j = 0; j < own->width[p]; j++)
        a[k++] = b[i + j] + total;
  MPI_Allreduce(a, b, N, VALUE, MPI_SUM, MPI_COMM_WORLD);

  k = 0;
#pragma shingle overlap
  for (int p = 0; p < peers; p++)
    for (int i = 0; i < 9 * p; i++)
      for (int j = 0; j < width[p - 1]; j++)
        a[k++] = b[i + j] + 1;
  MPI_Allreduce(a, b, N, VALUE, MPI_SUM, MPI_COMM_WORLD);
}

static void test(int rep) {
  static long a[N], b[N];
  const struct layout own = {100, {2, 0, 4}};
  for (int i = 0; i < N; i++)
    b[i] = payload(rank, i, rep);
  pack(a, b, rank ? own.width : NULL, rank ? own.lines : 0, rank ? &own : NULL, rank ? 3 : 0);
  CHECKSUM(b, N);
}
