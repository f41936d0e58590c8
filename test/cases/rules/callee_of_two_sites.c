// Sites that need different edits of one function, which has only one text.
// expect: rewritten, refuse conflict, rewritten, refuse conflict, rewritten, rewritten, rewritten, rewritten
// ranks: 2
#include "twice.h"

enum { N = 600 };

static void scale(long *to, const long *from, int n, int stops) {
  for (int i = 0; i < n; i++) {
    if (stops && i == 100)
      break;
    to[i] = 3 * from[i];
  }
}

static void turn(long *send, long *receive, long *u, int n) {
  send[1] = 2;
  MPI_Alltoall(send, n, MPI_LONG, receive, n, MPI_LONG, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    u[i] = receive[i];
}

static void stamp_and_turn(long *send, long *receive, long *u, int n) {
  send[0] = 4;
  turn(send, receive, u, n);
}

// clang-format off
static void both(long *x, long *y, int n) { for (int i = 0; i < n; i++) x[i] *= 3; for (int i = 0; i < n; i++) y[i] *= 5; }
// clang-format on

static void either(long *x, int n, int forward) {
  if (forward)
    for (int i = 0; i < n; i++)
      x[i] += i;
  else
    for (int i = 0; i < n; i++)
      x[i] -= 2 * i;
}

static void sites(long *a, long *b, long *c, int n) {
#pragma shingle overlap
  scale(a, c, n, 0);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
#pragma shingle overlap
  scale(c, b, n, 1);
  MPI_Allgather(c, n, MPI_LONG, a, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);

#pragma shingle overlap
  stamp_and_turn(a, b, c, n);
  for (int i = 0; i < n; i++)
    c[i] *= 3;
#pragma shingle overlap
  turn(c, b, a, n);
  for (int i = 0; i < n; i++)
    a[i] *= 3;
  CHECKSUM(a, n);

#pragma shingle overlap
  both(a, c, n);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
#pragma shingle overlap
  both(c, a, n);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

#pragma shingle overlap
  either(a, n, 1);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
#pragma shingle overlap
  either(b, n, 0);
  MPI_Allgather(b, n, MPI_LONG, a, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
}

static void test(int rep) {
  static long a[N * CASE_MAX_RANKS], b[N * CASE_MAX_RANKS], c[N * CASE_MAX_RANKS];
  for (int i = 0; i < N * ranks; i++)
    a[i] = c[i] = payload(rank, i, rep) % 1000;
  sites(a, b, c, N);
}
