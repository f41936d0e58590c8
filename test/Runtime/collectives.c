// Every collective, in every role, with and without MPI_IN_PLACE and with
// datatypes that differ by rank, gives the bytes that the original call gives.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=100 SHINGLE_DEPTH=1 %mpiexec_sync -n 2 %t
// RUN: env SHINGLE_TILE=1000 SHINGLE_CHECK=1 %mpiexec -n 3 %t 3
// RUN: env SHINGLE_TILE=700 SHINGLE_DEPTH=2 %mpiexec_sync -n 5 %t 7
// RUN: env SHINGLE_TILE=whole %mpiexec -n 3 %t 3
// RUN: env SHINGLE_MODE=off %mpiexec -n 2 %t 5
// RUN: env SHINGLE_MODE=stream %mpiexec -n 1 %t 5
#include "Inputs/harness.h"

enum { N = 240, MOST_RANKS = 80 };
enum op {
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  ALLTOALLW,
  BCAST,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLREDUCE,
  REDUCE,
  SCAN,
  EXSCAN,
  REDUCE_SCATTER,
  REDUCE_SCATTER_BLOCK,
  OPS
};
enum form {
  FORWARD,
  BACKWARD,
  SOME_LATE,
  LATER_BUFFER,
  READS_RESULT,
  CONSUMER,
  CONSUMER_REWRITES,
  CHAIN,
  FORMS
};

struct call {
  enum op op;
  int root, in_place;
  int send_counts[MOST_RANKS], counts[MOST_RANKS], places[MOST_RANKS];
  int offsets[MOST_RANKS];
  MPI_Datatype send_type, type, send_types[MOST_RANKS], types[MOST_RANKS];
  MPI_Op reduction;
};

// One long each: plain, followed by a gap, and one that only MPI can decode.
static MPI_Datatype types[3];
static long length;

static void add_spaced(void *in, void *inout, int *count, MPI_Datatype *type) {
  for (int i = 0; i < *count; i++)
    ((long *)inout)[2 * i] += ((long *)in)[2 * i];
}

// Expands to the call, with names spelled by F.
#define PERFORM(F, c, send, recv)                                              \
  do {                                                                         \
    int at_root = rank == (c)->root,                                           \
        scatters = (c)->op == SCATTER || (c)->op == SCATTERV;                  \
    int rooted = scatters || (c)->op == GATHER || (c)->op == GATHERV ||        \
                 (c)->op == REDUCE;                                            \
    int in_place = (c)->in_place && (at_root || !rooted);                      \
    void *s = in_place && !scatters ? MPI_IN_PLACE : (send);                   \
    void *r = in_place && scatters ? MPI_IN_PLACE : (recv);                    \
    MPI_Datatype st = s == MPI_IN_PLACE || (scatters && !at_root)              \
                          ? MPI_DATATYPE_NULL                                  \
                          : (c)->send_type;                                    \
    MPI_Datatype t = (c)->type;                                                \
    const int *n = (c)->counts, *at = (c)->places;                             \
    switch ((c)->op) {                                                         \
    case ALLGATHER:                                                            \
      F(allgather, Allgather, s, N, st, r, N, t);                              \
      break;                                                                   \
    case ALLGATHERV:                                                           \
      F(allgatherv, Allgatherv, s, n[rank], st, r, n, at, t);                  \
      break;                                                                   \
    case ALLTOALL:                                                             \
      F(alltoall, Alltoall, s, N, st, r, N, t);                                \
      break;                                                                   \
    case ALLTOALLV:                                                            \
      F(alltoallv, Alltoallv, s, (c)->send_counts, at, st, r,                  \
        (c)->send_counts, at, t);                                              \
      break;                                                                   \
    case ALLTOALLW:                                                            \
      F(alltoallw, Alltoallw, s, (c)->send_counts, (c)->offsets,               \
        (c)->send_types, r, (c)->send_counts, (c)->offsets, (c)->types);       \
      break;                                                                   \
    case BCAST:                                                                \
      F(bcast, Bcast, r, N, t, (c)->root);                                     \
      break;                                                                   \
    case GATHER:                                                               \
      F(gather, Gather, s, N, st, r, N, t, (c)->root);                         \
      break;                                                                   \
    case GATHERV:                                                              \
      F(gatherv, Gatherv, s, n[rank], st, r, at_root ? n : NULL, at, t,        \
        (c)->root);                                                            \
      break;                                                                   \
    case SCATTER:                                                              \
      F(scatter, Scatter, s, N, st, r, N, t, (c)->root);                       \
      break;                                                                   \
    case SCATTERV:                                                             \
      F(scatterv, Scatterv, s, at_root ? n : NULL, at, st, r, n[rank], t,      \
        (c)->root);                                                            \
      break;                                                                   \
    case ALLREDUCE:                                                            \
      F(allreduce, Allreduce, s, r, N, t, (c)->reduction);                     \
      break;                                                                   \
    case REDUCE:                                                               \
      F(reduce, Reduce, s, r, N, t, (c)->reduction, (c)->root);                \
      break;                                                                   \
    case SCAN:                                                                 \
      F(scan, Scan, s, r, N, t, (c)->reduction);                               \
      break;                                                                   \
    case EXSCAN:                                                               \
      F(exscan, Exscan, s, r, N, t, (c)->reduction);                           \
      break;                                                                   \
    case REDUCE_SCATTER:                                                       \
      F(reduce_scatter, Reduce_scatter, s, r, n, t, (c)->reduction);           \
      break;                                                                   \
    default:                                                                   \
      F(reduce_scatter_block, Reduce_scatter_block, s, r, N, t,                \
        (c)->reduction);                                                       \
    }                                                                          \
  } while (0)
#define ORIGINAL(lower, upper, ...) MPI_##upper(__VA_ARGS__, WORLD)
#define EXPECTED(lower, upper, ...)                                            \
  shingle_expect_##lower(site, __VA_ARGS__, WORLD)
#define STREAMED(lower, upper, ...)                                            \
  EXPECT(!shingle_##lower(site, __VA_ARGS__, WORLD))

static void expect(shingle_site *site, struct call *c, long *send, void *recv) {
  PERFORM(EXPECTED, c, send, recv);
}

static void call(shingle_site *site, struct call *c, long *send, long *recv) {
  if (site)
    PERFORM(STREAMED, c, send, recv);
  else
    PERFORM(ORIGINAL, c, send, recv);
}

// Runs the program with `sites`, or as it was written.
static void run(struct call *c, enum form form, int sites, long *send,
                long *recv, long *seen) {
  SITE(producer, PRODUCER, "producer");
  SITE(consumer, CONSUMER, "consumer");
  int scatters = c->op == SCATTER || c->op == SCATTERV;
  long *data = (c->in_place && !scatters) || c->op == BCAST ? recv : send;
  int consumes = form >= CONSUMER, produces = !consumes || form == CHAIN;
  for (long i = 0; i < length; i++)
    recv[i] = send[i] = -i;

  if (sites && form == CHAIN)
    shingle_chain(&producer, &consumer);
  if (sites && produces && !(form == SOME_LATE && rank % 2))
    expect(&producer, c, send, form == LATER_BUFFER ? shingle_later() : recv);
  int backward = form == BACKWARD && rank % 2 == 0;
  while (shingle_describing(&producer)) {
    shingle_loop(&producer, length, SHINGLE_REORDERABLE);
    CELLS(writes, producer, backward ? data + length - 1 : data, 1,
          backward ? -1 : 1);
    if (form == READS_RESULT)
      CELLS(reads, producer, recv, length, 0);
  }
  STRIPS(producer, i, length)
  data[backward ? length - 1 - i : i] =
      payload(rank, i, form) + (form == READS_RESULT ? recv[i / 2] % 7 : 0);

  while (sites && consumes && shingle_describing(&consumer)) {
    shingle_statement(&consumer);
    shingle_loop(&consumer, length, SHINGLE_REORDERABLE);
    CELLS(reads, consumer, recv, 1, 1);
    CELLS(writes, consumer, seen, 1, 1);
    if (form != CONSUMER)
      CELLS(writes, consumer, send + length - 1, 1, -1);
  }
  call(!sites ? NULL : produces ? &producer : &consumer, c, send, recv);
  STRIPS(consumer, i, length) {
    seen[i] = recv[i];
    if (form > CONSUMER)
      send[length - 1 - i] = i;
  }
  shingle_finish(&consumer);
  EXPECT(!producer.state_ && !consumer.state_);
}

static void compare(struct call *c, enum form form) {
  long *original = cells(3 * length), *streamed = cells(3 * length);
  run(c, form, 0, original, original + length, original + 2 * length);
  run(c, form, 1, streamed, streamed + length, streamed + 2 * length);
  // In place, a reduce-scatter leaves the rest of its buffer undefined.
  long defined = c->op < REDUCE_SCATTER || !c->in_place ? length
                 : c->op == REDUCE_SCATTER              ? c->counts[rank]
                                                        : N;
  for (int part = 0; part < 3; part++)
    EXPECT(!memcmp(original + part * length, streamed + part * length,
                   defined * sizeof(long)));
  free(original);
  free(streamed);
}

// With an argument k, only every k-th combination runs.
int main(int argc, char **argv) {
  start(&argc, &argv);
  int every = argc > 1 ? atoi(argv[1]) : 1, number = 0;
  length = 2L * ranks * (N + 5);
  types[0] = MPI_LONG;
  MPI_Type_create_resized(MPI_LONG, 0, 2 * sizeof(long), &types[1]);
  MPI_Type_create_darray(2, 0, 1, (int[]){2}, (int[]){MPI_DISTRIBUTE_BLOCK},
                         (int[]){MPI_DISTRIBUTE_DFLT_DARG}, (int[]){2},
                         MPI_ORDER_C, MPI_LONG, &types[2]);
  MPI_Type_commit(&types[1]);
  MPI_Type_commit(&types[2]);
  MPI_Op spaced_sum;
  MPI_Op_create(add_spaced, 1, &spaced_sum);

  struct call c;
  for (int p = 0; p < ranks; p++) {
    c.counts[p] = p == 2 ? 0 : N - p * 37 % N;
    c.send_counts[p] = (p + rank) % 4 == 3 ? 0 : N - (p + rank) * 11 % N;
    c.places[p] = (ranks - 1 - p) * (N + 5);
    c.offsets[p] = 2 * c.places[p] * sizeof(long);
  }
  for (c.op = 0; c.op < OPS; c.op++)
    for (enum form form = 0; form < FORMS; form++)
      for (c.in_place = 0; c.in_place < 2; c.in_place++)
        for (int kind = 0; kind < 4; kind++) {
          if (number++ % every)
            continue;
          int reduces = c.op >= ALLREDUCE;
          c.type = types[reduces || kind == 0 ? kind % 3 : (kind + rank) % 3];
          c.send_type = types[kind == 0 ? 0 : (2 * kind + rank) % 3];
          for (int p = 0; p < ranks; p++) {
            c.types[p] = types[kind * (p + 1) % 3];
            c.send_types[p] = types[kind * (p + rank) % 3];
          }
          c.reduction = c.type == MPI_LONG ? MPI_SUM : spaced_sum;
          // MPICH 4.0 crashes in an in-place reduction to any other root.
          c.root = c.op == REDUCE && c.in_place ? 0 : number / 2 % ranks;
          snprintf(context, sizeof context,
                   "op %d, form %d, in place %d, types %d", c.op, form,
                   c.in_place, kind);
          compare(&c, form);
        }
  MPI_Op_free(&spaced_sum);
  MPI_Type_free(&types[1]);
  MPI_Type_free(&types[2]);
  MPI_Finalize();
}
