// One loop of rounds serves both directions of a transpose, so its calls and unpacks stand in the arms
// of an `if`. It finds its peers by a running counter and small tables, and has output for debugging.
// expect: early
// ranks: 2 3
#include "case.h"

typedef struct {
  int rank, ranks, edge, verbose;
  long *narrow, *wide;
} Plan;

static void find_peers(const Plan *plan, int ahead, int peers[2]) {
  peers[0] = (plan->rank + ahead) % plan->ranks;
  peers[1] = (plan->rank + plan->ranks - ahead) % plan->ranks;
}

static void turn_over(const long *from, long *to, Plan *plan, int forward) {
  int edge = plan->edge, block = edge * edge, width = edge * plan->ranks, ahead = -1;
#pragma shingle overlap name(rounds) bounds(from[0:edge * width], to[0:edge * width])
  for (int round = 0; round < plan->ranks; round++) {
    int peers[2], start[2];
    ahead++;
    find_peers(plan, ahead, peers);
    for (int side = 0; side < 2; side++)
      start[side] = peers[side] * edge;
    if (plan->verbose)
      fprintf(stderr, "round %d goes to %d\n", round, peers[0]);
    if (forward) {
      for (int r = 0; r < edge; r++)
        for (int c = 0; c < edge; c++)
          plan->narrow[r * edge + c] = from[r * width + start[0] + c];
      MPI_Sendrecv(plan->narrow, block, MPI_LONG, peers[0], 0, plan->wide, block, MPI_LONG, peers[1], 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      for (int r = 0; r < edge; r++)
        for (int c = 0; c < edge; c++)
          to[r * width + start[1] + c] = plan->wide[c * edge + r];
    } else {
      for (int r = 0; r < edge; r++)
        for (int c = 0; c < edge; c++)
          plan->wide[c * edge + r] = from[r * width + start[0] + c];
      MPI_Sendrecv(plan->wide, block, MPI_LONG, peers[0], 0, plan->narrow, block, MPI_LONG, peers[1], 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      for (int r = 0; r < edge; r++)
        for (int c = 0; c < edge; c++)
          to[r * width + start[1] + c] = plan->narrow[r * edge + c];
    }
    if (plan->verbose)
      fprintf(stderr, "round %d is over\n", round);
  }
}

int main(int argc, char **argv) {
  Plan plan = {.edge = 40, .verbose = argc > 1};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &plan.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &plan.ranks);
  int block = plan.edge * plan.edge, cells = block * plan.ranks;
  plan.narrow = calloc(block, sizeof(long)), plan.wide = calloc(block, sizeof(long));
  long *from = calloc(cells, sizeof *from), *to = calloc(cells, sizeof *to);
  for (int rep = 0; rep < 4; rep++) {
    for (int i = 0; i < cells; i++)
      from[i] = payload(plan.rank, i, rep);
    WATCH(&to[(plan.rank + 1) * plan.edge - 1]); // The first round unpacks this.
    turn_over(from, to, &plan, rep % 2);
    CHECKSUM(to, cells);
  }
  MPI_Finalize();
  return 0;
}
