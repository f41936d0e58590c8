// One site of each role. A folder beside this holds what each release made of it.
#include "twice.h"

enum { N = 2000 };

static void fill(long *to, int rep) {
  for (int i = 0; i < N; i++)
    to[i] = payload(rank, i, rep);
}

static void test(int rep) {
  static long a[N], b[2 * N], c[2 * N];
  const int other = 1 - rank;
#pragma shingle overlap name(producer)
  fill(a, rep);
#pragma shingle overlap name(consumer)
  MPI_Allgather(a, N, MPI_LONG, b, N, MPI_LONG, MPI_COMM_WORLD);
  for (int i = 0; i < 2 * N; i++)
    c[i] = 3 * b[i];
  CHECKSUM(c, 2 * N);

  MPI_Request requests[2];
#pragma shingle overlap name(halo)
  MPI_Irecv(a, 1, MPI_LONG, other, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(a + N - 1, 1, MPI_LONG, other, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  for (int i = 1; i < N; i++)
    c[i] = a[i - 1] + a[i];
  CHECKSUM(c, N);

  if (rank == 0) {
#pragma shingle overlap name(batches) match(cells)
    for (int i = 0; i < N; i++)
      MPI_Send(a + i, 1, MPI_LONG, 1, 1, MPI_COMM_WORLD);
  } else {
#pragma shingle overlap match(cells)
    for (int i = 0; i < N; i++)
      MPI_Recv(b + i, 1, MPI_LONG, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  CHECKSUM(b, N);
}
