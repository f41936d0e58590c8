// PageRank on a random web, by power iteration. Each rank scores its own pages
// and gathers what all pages pass on, into the vector that the loop reads.
//
//   pagerank [PAGES] [ITERATIONS]
#include "example.h"

static const double DAMPING = 0.85;

struct web {
  int pages, mine;
  int *counts, *firsts; // Each rank's pages.
  int *start, *source;  // The links into this rank's pages, as sparse rows.
  int *links_out;       // For every page.
  double *share;        // What each page passes along each of its links.
  double *next;         // The same for this rank's pages, a step later.
};

static double score(const struct web *web, int page) {
  double sum = 0;
  for (int k = web->start[page]; k < web->start[page + 1]; k++)
    sum += web->share[web->source[k]];
  return (1 - DAMPING) / web->pages + DAMPING * sum;
}

static void step(struct web *web) {
  const int *links_out = web->links_out + web->firsts[world_rank()];

#pragma shingle overlap name(scores)
  for (int i = 0; i < web->mine; i++)
    web->next[i] = score(web, i) / links_out[i];
  MPI_Allgatherv(web->next, web->mine, MPI_DOUBLE, web->share, web->counts,
                 web->firsts, MPI_DOUBLE, MPI_COMM_WORLD);
}

// Links each page from the one before it, so that none is a dead end, and from
// others at random.
static void link_pages(struct web *web, int first) {
  enum { MOST_LINKS = 100 };
  web->start = allocate(web->mine + 1, sizeof(int));
  web->source = allocate(web->mine, MOST_LINKS * sizeof(int));
  web->links_out = allocate(web->pages, sizeof(int));
  int links = 0;
  for (int i = 0; i < web->mine; i++) {
    uint64_t key = (uint64_t)(first + i) * MOST_LINKS;
    web->source[links++] = (first + i + web->pages - 1) % web->pages;
    for (int k = (int)(noise(key) * MOST_LINKS); k > 0; k--)
      web->source[links++] = (int)(noise(key + k) * web->pages);
    web->start[i + 1] = links;
  }
  for (int k = 0; k < links; k++)
    web->links_out[web->source[k]]++;
  MPI_Allreduce(MPI_IN_PLACE, web->links_out, web->pages, MPI_INT, MPI_SUM,
                MPI_COMM_WORLD);
}

static struct web create(int pages) {
  int rank = world_rank(), ranks = world_size();
  require(pages >= ranks, "there must be a page for each rank");
  struct web web = {.pages = pages};
  web.counts = allocate(ranks, sizeof(int));
  web.firsts = allocate(ranks, sizeof(int));
  for (int p = 0, first = 0; p < ranks; first += web.counts[p++]) {
    web.firsts[p] = first;
    web.counts[p] = pages / ranks + (p < pages % ranks);
  }
  web.mine = web.counts[rank];
  link_pages(&web, web.firsts[rank]);
  web.share = allocate(pages, sizeof(double));
  web.next = allocate(web.mine, sizeof(double));
  for (int i = 0; i < pages; i++)
    web.share[i] = 1.0 / pages / web.links_out[i];
  return web;
}

static uint64_t digest(const struct web *web) {
  return checksum(web->share, sizeof(double) * web->pages);
}

static void destroy(struct web *web) {
  free(web->counts);
  free(web->firsts);
  free(web->start);
  free(web->source);
  free(web->links_out);
  free(web->share);
  free(web->next);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct web web = create(argument(argc, argv, 1, 250000, 20000000));
  int iterations = argument(argc, argv, 2, 50, 1000000);

  double start = synchronized_time();
  for (int s = 0; s < iterations; s++)
    step(&web);
  double seconds = synchronized_time() - start;

  double total = 0; // The scores are probabilities, which add up to 1.
  for (int i = 0; i < web.mine; i++)
    total += score(&web, i);
  report("total", total, digest(&web), seconds);
  destroy(&web);
  MPI_Finalize();
  return 0;
}
