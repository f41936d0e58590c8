// A message passes down a line of ranks: unchanged, changed on the way, and overwritten once it has
// been sent on.
// expect: overlap
// ranks: 3 4
#include "twice.h"

enum { N = 600 };
static long cells[2 * N], seen[N];
static int before, after;
#define WORLD MPI_COMM_WORLD

static void fill(int rep) {
  for (int i = 0; i < 2 * N; i++)
    cells[i] = payload(rank, i, rep);
}

// The message is shorter than the buffer, and each rank has its own datatype.
static void unchanged(void) {
  MPI_Datatype type;
  MPI_Type_create_resized(MPI_LONG, 0, (1 + rank % 2) * sizeof(long), &type);
  MPI_Type_commit(&type);
  WATCH_NOTHING();
#pragma shingle overlap match(plain)
  MPI_Recv(cells, N, type, before, 0, WORLD, MPI_STATUS_IGNORE);
#pragma shingle overlap match(plain)
  MPI_Send(cells, N - 50 + rank, type, after, 0, WORLD);
  CHECKSUM(cells, 2 * N);
  MPI_Type_free(&type);
}

static void changed(void) {
  WATCH(&cells[N - 1]);
#pragma shingle overlap match(changed)
  MPI_Recv(cells, N, MPI_LONG, before, 1, WORLD, MPI_STATUS_IGNORE);
#pragma shingle overlap match(changed)
  for (int i = 0; i < N; i++)
    cells[i] += rank + 1;
  MPI_Send(cells, N, MPI_LONG, after, 1, WORLD);
  CHECKSUM(cells, N);
}

static void overwritten(void) {
  WATCH_NOTHING();
  if (rank > 0) {
#pragma shingle overlap match(used)
    MPI_Recv(cells, N, MPI_LONG, rank - 1, 2, WORLD, MPI_STATUS_IGNORE);
  }
  if (rank + 1 < ranks)
#pragma shingle overlap match(used)
    MPI_Send(cells, N, MPI_LONG, rank + 1, 2, WORLD);
  for (int i = 0; i < N; i++) { // the work
    seen[i] = cells[i];
    cells[i] = -1;
  }
  CHECKSUM(seen, N);
}

static void test(int rep) {
  before = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  after = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  fill(rep);
  unchanged();
  fill(rep + 2);
  changed();
  fill(rep + 4);
  overwritten();
}
