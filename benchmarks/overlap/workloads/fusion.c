// One rank sends records of 64 bytes, a message each, and the other keeps them.
#include "example.h"
#include "pipeline.h"
#include "workload.h"

enum { FIELDS = 8 };

struct log {
  int rank, count;
  double (*records)[FIELDS];
};

static void fill(double *record, int i) {
  for (int j = 0; j < FIELDS; j++)
    record[j] = 0.5 * i + j;
}

static void step(struct log *log) {
  if (log->rank == 0) {
#pragma shingle overlap name(send) match(records)
    for (int i = 0; i < log->count; i++) {
      fill(log->records[i], i);
      MPI_Send(log->records[i], FIELDS, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    }
  } else {
#pragma shingle overlap name(receive) match(records)
    for (int i = 0; i < log->count; i++)
      MPI_Recv(log->records[i], FIELDS, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  }
}

static void produce(void *state, int begin, int end) {
  const struct log *log = state;
  for (int i = begin; i < end; i++)
    fill(log->records[i], i);
}

void workload_by_hand(void *state, size_t tile) {
  const struct log *log = state;
  struct pipeline line = {.rows = log->count,
                          .row_bytes = sizeof *log->records};
  if (log->rank == 0)
    line.out = log->records, line.produce = produce;
  else
    line.in = log->records;
  run_pipeline(line, state, tile);
}

static struct log create(int count) {
  return (struct log){world_rank(), count,
                      allocate(count, sizeof(double[FIELDS]))};
}

static uint64_t digest(const struct log *log) {
  return checksum(log->records, sizeof *log->records * log->count);
}

static void destroy(struct log *log) { free(log->records); }

WORKLOAD(struct log, create(size))
