// Rounds whose variables run on from one to the next, or whose work stands in the arms of an `if`.
// expect: rewritten, rewritten, rewritten, refuse not-pipelined, refuse not-pipelined, refuse not-pipelined
// ranks: 2 3
#include "twice.h"

enum { N = 100, ROUNDS = 6 };
static long panel[N], sum[N];

static void add(long factor) {
  for (int i = 0; i < N; i++)
    sum[i] = (3 * sum[i] + factor * panel[i]) % 9973;
}

// Each pass must see its own round's counters, and the last values must remain.
static void counters(int rep) {
  int row = rep, column = 0, latest = -1;
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    if (column == 1)
      row++, column = 0;
    else
      column++;
    if (k % 4 == 0)
      latest = k;
    for (int i = 0; i < N; i++)
      panel[i] = i + row + rank;
    MPI_Bcast(panel, N, MPI_LONG, row % ranks, MPI_COMM_WORLD);
    add(10 * row + column);
  }
  sum[0] += 100 * row + 10 * column + latest;
}

// The third round receives what the fourth one's counter is read from, so the rest run as written.
static void doubt_midway(const int *steps, int *landing) {
  int at = 0;
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    at = (at + steps[0]) % 5;
    MPI_Bcast(landing + (k != 2), 1, MPI_INT, 0, MPI_COMM_WORLD);
    add(at);
  }
  sum[1] += at;
}

// One arm's work writes what the next round sends, and the output may be on.
static void arms(int verbose) {
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    if (verbose)
      printf("before %d: %ld\n", k, sum[2]);
    if (k % 3 == 0) {
      MPI_Bcast(panel, N, MPI_LONG, 0, MPI_COMM_WORLD);
      for (int i = 0; i < N; i++)
        panel[i] += sum[i] + rank;
    } else if (k % 3 == 1) {
      MPI_Bcast(panel, N, MPI_LONG, 1, MPI_COMM_WORLD);
      add(k);
    } else {
      add(2);
    }
    if (verbose)
      printf("after %d: %ld\n", k, sum[2]);
  }
}

static void refused(void) {
  int turn = 0, set = 0;
  register int root = 0;
  // The work decides which arm the next round takes.
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    if (turn % 2 == 0) {
      MPI_Bcast(panel, N, MPI_LONG, 0, MPI_COMM_WORLD);
      add(k);
    }
    turn += k;
  }
  // Only one arm sets the variable, so the other reads what an earlier round's work left.
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    if (k % 2 == 0) {
      set = 0;
      MPI_Bcast(panel, N, MPI_LONG, set, MPI_COMM_WORLD);
      add(set += 1);
    } else {
      MPI_Bcast(panel, N, MPI_LONG, set, MPI_COMM_WORLD);
    }
  }
  // The runtime cannot be given this variable's address.
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    root = (root + 1) % ranks;
    MPI_Bcast(panel, N, MPI_LONG, root, MPI_COMM_WORLD);
    add(k);
  }
}

static void test(int rep) {
  int steps[2] = {rank + 2, rep};
  counters(rep);
  doubt_midway(steps, steps);
  arms(rep == 1 && rank == 0);
  refused();
  CHECKSUM(sum, N);
}
