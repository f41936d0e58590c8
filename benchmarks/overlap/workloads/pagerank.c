// PageRank, and the same with the scores sent early into a second vector.
#include EXAMPLE
#include "pipeline.h"
#include "workload.h"

static void produce(void *state, int begin, int end) {
  const struct web *web = state;
  int first = web->firsts[world_rank()];
  for (int i = begin; i < end; i++)
    web->next[first + i] = score(web, i) / web->links_out[first + i];
}

void workload_by_hand(void *state, size_t tile) {
  struct web *web = state;
  int rank = world_rank();
  double *next = web->next;
  run_pipeline((struct pipeline){next + web->firsts[rank],
                                 next + web->firsts[1 - rank], web->mine,
                                 sizeof(double), produce, NULL},
               state, tile);
  web->next = web->share;
  web->share = next;
}

static struct web create_with_second_vector(int pages) {
  require(pages % 2 == 0, "the two ranks must have equal shares");
  struct web web = create(pages);
  free(web.next);
  web.next = allocate(pages, sizeof(double));
  return web;
}

WORKLOAD(struct web, create_with_second_vector(size))
