// SUMMA, and the same with two buffers. On two ranks only `wide` travels.
#include EXAMPLE
#include "workload.h"

// No call of MPI can be made during the product, so a panel goes in pieces that
// are small enough to be sent eagerly.
enum { MOST_PIECES = 1024 };

struct transfer {
  double *panel;
  MPI_Request pieces[MOST_PIECES];
  int count;
};

static void start(const struct chain *chain, int k, size_t tile,
                  struct transfer *next) {
  int root = k / chain->height, cells = PANEL * chain->width;
  int piece = (int)(tile / sizeof(double));
  if (piece <= cells / MOST_PIECES)
    piece = cells / MOST_PIECES + 1;
  if (chain->row == root)
    memcpy(next->panel, chain->power + k % chain->height * chain->width,
           sizeof(double) * cells);
  next->count = 0;
  for (int at = 0; at < cells; at += piece) {
    int length = cells - at < piece ? cells - at : piece;
    if (chain->row == root)
      MPI_Isend(next->panel + at, length, MPI_DOUBLE, 1 - root, 0,
                chain->along_column, &next->pieces[next->count++]);
    else
      MPI_Irecv(next->panel + at, length, MPI_DOUBLE, root, 0,
                chain->along_column, &next->pieces[next->count++]);
  }
}

void workload_by_hand(void *state, size_t tile) {
  static struct transfer transfers[2];
  static MPI_Status ignored[MOST_PIECES];
  struct chain *chain = state;
  int n = chain->n, height = chain->height, width = chain->width;
  double *product = chain->product;
  transfers[0].panel = chain->wide;
  if (!transfers[1].panel)
    transfers[1].panel = allocate(PANEL * width, sizeof(double));
  memset(product, 0, sizeof(double) * height * width);
  start(chain, 0, tile, &transfers[0]);
  for (int k = 0; k < n; k += PANEL) {
    struct transfer *now = &transfers[k / PANEL % 2];
    MPI_Waitall(now->count, now->pieces, ignored);
    if (k + PANEL < n)
      start(chain, k + PANEL, tile, &transfers[1 - k / PANEL % 2]);
    for (int i = 0; i < height; i++)
      memcpy(chain->tall + i * PANEL, chain->transition + i * width + k,
             sizeof(double) * PANEL);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, height, width, PANEL,
                1, chain->tall, PANEL, now->panel, width, 1, product, width);
  }
  chain->product = chain->power;
  chain->power = product;
}

WORKLOAD(struct chain, create(size))
