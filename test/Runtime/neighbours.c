// Each neighbourhood collective gives the bytes that the original call gives, on
// topologies with repeated, missing and one-way links.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=100 SHINGLE_DEPTH=1 %mpiexec_sync -n 2 %t
// RUN: env SHINGLE_TILE=700 SHINGLE_CHECK=1 %mpiexec -n 3 %t
// RUN: env SHINGLE_TILE=whole %mpiexec -n 3 %t
#include "Inputs/harness.h"

enum { N = 120, MOST = 6, LENGTH = 2 * N * MOST };
enum { ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW, OPS };

static int counts[MOST], places[MOST];
static MPI_Aint addresses[MOST];
static MPI_Datatype out_types[MOST], in_types[MOST];

#define PERFORM(F, op, s, r)                                                   \
  switch (op) {                                                                \
  case ALLGATHER:                                                              \
    F(allgather, s, N, out_types[rank], r, N, in_types[rank]);                 \
    break;                                                                     \
  case ALLGATHERV:                                                             \
    F(allgatherv, s, N - 3, MPI_LONG, r, counts, places, MPI_LONG);            \
    break;                                                                     \
  case ALLTOALL:                                                               \
    F(alltoall, s, N, out_types[rank], r, N, in_types[rank]);                  \
    break;                                                                     \
  case ALLTOALLV:                                                              \
    F(alltoallv, s, counts, places, MPI_LONG, r, counts, places, MPI_LONG);    \
    break;                                                                     \
  default:                                                                     \
    F(alltoallw, s, counts, addresses, out_types, r, counts, addresses,        \
      in_types);                                                               \
  }
#define ORIGINAL(name, ...) MPI_Neighbor_##name(__VA_ARGS__, comm)
#define EXPECTED(name, ...)                                                    \
  shingle_expect_neighbor_##name(&producer, __VA_ARGS__, comm)
#define STREAMED(name, ...)                                                    \
  EXPECT(!shingle_neighbor_##name(&producer, __VA_ARGS__, comm))

// One rank in turn falls back.
static void compare(MPI_Comm comm, int op) {
  long *send = cells(LENGTH), *recv = cells(LENGTH), *wanted = cells(LENGTH);
  SITE(producer, PRODUCER, "producer");
  if (rank != op % ranks)
    PERFORM(EXPECTED, op, send, recv);
  DESCRIBE_SWEEP(writes, producer, send, LENGTH);
  STRIPS(producer, i, LENGTH)
  send[i] = payload(rank, i, op);
  PERFORM(STREAMED, op, send, recv);
  PERFORM(ORIGINAL, op, send, wanted);
  EXPECT(!memcmp(recv, wanted, LENGTH * sizeof(long)));
  free(send), free(recv), free(wanted);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_LONG, 0, 2 * sizeof(long), &spaced);
  MPI_Type_commit(&spaced);
  for (int link = 0; link < MOST; link++) {
    counts[link] = N - 3;
    places[link] = 2 * N * (MOST - 1 - link);
    addresses[link] = places[link] * sizeof(long);
    out_types[link] = link % 2 ? spaced : MPI_LONG;
    in_types[link] = link % 3 ? MPI_LONG : spaced;
  }

  MPI_Comm comms[4];
  MPI_Cart_create(WORLD, 2, (int[]){ranks, 1}, (int[]){1, 1}, 0, &comms[0]);
  MPI_Cart_create(WORLD, 1, &ranks, (int[]){0}, 0, &comms[1]);
  // Rank 0 has three links to rank 1, and any other rank has none.
  int weights[] = {1, 1, 1};
  MPI_Dist_graph_create_adjacent(WORLD, 3 * (rank == 1), (int[]){0, 0, 0},
                                 weights, 3 * (rank == 0), (int[]){1, 1, 1},
                                 weights, MPI_INFO_NULL, 0, &comms[2]);
  // A star about rank 0.
  MPI_Graph_create(WORLD, ranks, (int[]){ranks - 1, ranks, ranks + 1},
                   ranks == 2 ? (int[]){1, 0} : (int[]){1, 2, 0, 0}, 0,
                   &comms[3]);
  for (int c = 0; c < 4; c++) {
    // The w-form of MPICH 4.0 mixes up the numbers of links in and out.
    for (int op = 0; op < (c == 2 ? ALLTOALLW : OPS); op++) {
      snprintf(context, sizeof context, "topology %d, op %d", c, op);
      compare(comms[c], op);
    }
    MPI_Comm_free(&comms[c]);
  }
  MPI_Type_free(&spaced);
  MPI_Finalize();
}
