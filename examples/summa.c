// Raises a Markov chain's transition matrix to a power by SUMMA. The ranks form
// a grid, and each holds one block of every matrix. For each panel, its owners
// broadcast a few columns along the rows of the grid and as many rows along its
// columns. Every rank then adds their product to its block.
//
//   summa [SIDE] [PRODUCTS]
#include "example.h"

#include <cblas.h>
#include <string.h>

enum { PANEL = 64 };

struct chain {
  int n, height, width; // Of the whole matrix, and of a block.
  int row, column;      // This rank's place in the grid.
  MPI_Comm along_row, along_column;
  double *transition, *power, *product, *tall, *wide;
};

static void step(struct chain *chain) {
  int n = chain->n, height = chain->height, width = chain->width;
  double *power = chain->power, *product = chain->product;
  double *tall = chain->tall, *wide = chain->wide;
  memset(product, 0, sizeof(double) * height * width);
#pragma shingle overlap name(panels)
  for (int k = 0; k < n; k += PANEL) {
    if (chain->column == k / width)
      for (int i = 0; i < height; i++)
        memcpy(tall + i * PANEL, chain->transition + i * width + k % width,
               sizeof(double) * PANEL);
    MPI_Bcast(tall, height * PANEL, MPI_DOUBLE, k / width, chain->along_row);
    if (chain->row == k / height)
      memcpy(wide, power + k % height * width, sizeof(double) * PANEL * width);
    MPI_Bcast(wide, PANEL * width, MPI_DOUBLE, k / height, chain->along_column);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, height, width, PANEL,
                1, tall, PANEL, wide, width, 1, product, width);
  }
  chain->power = product;
  chain->product = power;
}

// The size is rounded up, so that each block holds whole panels.
static struct chain create(int size) {
  int rank, ranks, shape[2] = {0, 0};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, shape);
  int unit = ranks * PANEL, n = (size + unit - 1) / unit * unit;
  struct chain chain = {.n = n,
                        .height = n / shape[0],
                        .width = n / shape[1],
                        .row = rank / shape[1],
                        .column = rank % shape[1]};
  MPI_Comm_split(MPI_COMM_WORLD, chain.row, rank, &chain.along_row);
  MPI_Comm_split(MPI_COMM_WORLD, chain.column, rank, &chain.along_column);
  int height = chain.height, width = chain.width;
  chain.transition = allocate(height * width, sizeof(double));
  chain.power = allocate(height * width, sizeof(double));
  chain.product = allocate(height * width, sizeof(double));
  chain.tall = allocate(height * PANEL, sizeof(double));
  chain.wide = allocate(PANEL * width, sizeof(double));
  for (int i = 0; i < height; i++) {
    int first = (chain.row * height + i) * n;
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += noise(first + j);
    for (int j = 0; j < width; j++)
      chain.transition[i * width + j] =
          noise(first + chain.column * width + j) / sum;
  }
  memcpy(chain.power, chain.transition, sizeof(double) * height * width);
  return chain;
}

static uint64_t digest(const struct chain *chain) {
  return checksum(chain->power, sizeof(double) * chain->height * chain->width);
}

static void destroy(struct chain *chain) {
  MPI_Comm_free(&chain->along_row);
  MPI_Comm_free(&chain->along_column);
  free(chain->transition);
  free(chain->power);
  free(chain->product);
  free(chain->tall);
  free(chain->wide);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct chain chain = create(argument(argc, argv, 1, 1024, 40000));
  int products = argument(argc, argv, 2, 24, 1000000);

  double start = synchronized_time();
  for (int s = 0; s < products; s++)
    step(&chain);
  double seconds = synchronized_time() - start;

  // The trace tends to 1 as the chain forgets where it started.
  double trace = 0;
  for (int i = 0; i < chain.height; i++) {
    int j = chain.row * chain.height + i - chain.column * chain.width;
    if (j >= 0 && j < chain.width)
      trace += chain.power[i * chain.width + j];
  }
  report("trace", trace, digest(&chain), seconds);
  destroy(&chain);
  MPI_Finalize();
  return 0;
}
