// The stencil example, with a cube for each rank. It is here as the twin of
// stencil.f90; packed.c has the same exchange pipelined by hand.
#include EXAMPLE
#include "workload.h"

static uint64_t digest(const struct channel *c) {
  return checksum(c->now, sizeof(double) * cell(c, 0, 0, c->side + 2));
}

static void destroy(struct channel *c) {
  free(c->now);
  free(c->next);
  free(c->outbox);
  free(c->inbox);
}

WORKLOAD(struct channel, create(size, 2 * size))
