// Raises a Markov chain's transition matrix to a power, with a panel multiply
// on CBLAS. All matrices are cut by rows, and each rank in turn broadcasts its
// panel of the right-hand factor.
//
//   matmul [SIDE] [PRODUCTS]
#include "example.h"

#include <cblas.h>
#include <string.h>

enum { SLAB = 24 }; // The rows of a panel that one call of BLAS takes.

struct chain {
  int n, rank, ranks, rows;
  double *transition, *power, *product, *panel;
};

// c += a * b, for a of rows x rows within rows x n, and b and c of rows x n.
static void multiply(int rows, int n, const double *a, const double *b,
                     double *c) {
  for (int k = 0; k < rows; k += SLAB)
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, n, SLAB, 1,
                a + k, n, b + k * n, n, 1, c, n);
}

// power = transition * power
static void step(struct chain *chain) {
  int n = chain->n, rows = chain->rows;
  double *power = chain->power, *product = chain->product;

  memset(product, 0, sizeof(double) * rows * n);
  for (int owner = 0; owner < chain->ranks; owner++) {
    double *panel = owner == chain->rank ? power : chain->panel;
#pragma shingle overlap name(panel)
    MPI_Bcast(panel, rows * n, MPI_DOUBLE, owner, MPI_COMM_WORLD);
    multiply(rows, n, chain->transition + owner * rows, panel, product);
  }
  chain->power = product;
  chain->product = power;
}

static struct chain create(int n) {
  int rank = world_rank(), ranks = world_size(), rows = n / ranks;
  require(n % (SLAB * ranks) == 0,
          "the side must be a multiple of 24 times the number of ranks");
  struct chain chain = {.n = n, .rank = rank, .ranks = ranks, .rows = rows};
  chain.transition = allocate(rows * n, sizeof(double));
  chain.power = allocate(rows * n, sizeof(double));
  chain.product = allocate(rows * n, sizeof(double));
  chain.panel = allocate(rows * n, sizeof(double));
  for (int i = 0; i < rows; i++) {
    double *row = chain.transition + i * n;
    for (int j = 0; j < n; j++)
      row[j] = noise((rank * rows + i) * n + j);
    cblas_dscal(n, 1 / cblas_dasum(n, row, 1), row, 1);
  }
  memcpy(chain.power, chain.transition, sizeof(double) * rows * n);
  return chain;
}

static uint64_t digest(const struct chain *chain) {
  return checksum(chain->power, sizeof(double) * chain->rows * chain->n);
}

static void destroy(struct chain *chain) {
  free(chain->transition);
  free(chain->power);
  free(chain->product);
  free(chain->panel);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct chain chain = create(argument(argc, argv, 1, 864, 40000));
  int products = argument(argc, argv, 2, 24, 1000000);

  double start = synchronized_time();
  for (int s = 0; s < products; s++)
    step(&chain);
  double seconds = synchronized_time() - start;

  // The trace tends to 1 as the chain forgets where it started.
  double trace = 0;
  for (int i = 0; i < chain.rows; i++)
    trace += chain.power[i * chain.n + chain.rank * chain.rows + i];
  report("trace", trace, digest(&chain), seconds);
  destroy(&chain);
  MPI_Finalize();
  return 0;
}
