// What stands between the loop and the call may not move above the loop.
// expect: refuse late-argument, refuse late-argument, refuse late-argument, refuse nothing-early, refuse late-argument
// ranks: 2
#include "twice.h"

enum { N = 300 };
static long a[N], b[2 * N];
static int count, shift;

static void loop_sets_the_length(int *length) {
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = i + rank, *length = N - i % 2;
  int sizes[2] = {count, count}, places[2] = {0, N};
  MPI_Allgatherv(a, sizes[rank], MPI_LONG, b, sizes, places, MPI_LONG, MPI_COMM_WORLD);
}

static void counts_set_what_the_loop_reads(void) {
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = i + shift;
  int sizes[2] = {N, N}, places[2] = {0, N + 0 * shift++};
  MPI_Allgatherv(a, N, MPI_LONG, b, sizes, places, MPI_LONG, MPI_COMM_WORLD);
}

static void counts_hide_a_name(void) {
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = i + shift;
  int shift[2] = {0, N}, sizes[2] = {N, N};
  MPI_Allgatherv(a, N, MPI_LONG, b, sizes, shift, MPI_LONG, MPI_COMM_WORLD);
}

static void gathered_counts_are_read(int *sizes, const int *weights) {
  int mine = N - rank, places[2] = {0, N};
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = i + weights[1];
  MPI_Allgather(&mine, 1, MPI_INT, sizes, 1, MPI_INT, MPI_COMM_WORLD);
  MPI_Allgatherv(a, mine, MPI_LONG, b, sizes, places, MPI_LONG, MPI_COMM_WORLD);
}

#define LENGTH 1
static void macro_changes_between(void) {
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = i + rank;
#undef LENGTH
#define LENGTH N
  int sizes[2] = {LENGTH, LENGTH}, places[2] = {0, N};
  MPI_Allgatherv(a, N, MPI_LONG, b, sizes, places, MPI_LONG, MPI_COMM_WORLD);
}

static void test(int rep) {
  count = rep;
  loop_sets_the_length(&count);
  CHECKSUM(b, 2 * N);
  int sizes[2] = {rep, rep};
  gathered_counts_are_read(sizes, sizes);
  CHECKSUM(b, 2 * N);
  counts_set_what_the_loop_reads();
  CHECKSUM(b, 2 * N);
  counts_hide_a_name();
  CHECKSUM(b, 2 * N);
  macro_changes_between();
  CHECKSUM(b, 2 * N);
}
