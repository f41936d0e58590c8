// Heat leaves a long bar through its cold edges, by explicit finite
// differences. The bar is cut by rows, and neighbours exchange a row before
// each sweep.
//
//   heat [COLUMNS] [STEPS] [ROWS]
#include "example.h"

// Rows 0 and rows + 1 are ghosts: a neighbour's row, or a cold edge.
struct bar {
  int rows, columns, up, down;
  double *now, *next;
};

static void exchange_ghosts(struct bar *bar) {
  int rows = bar->rows, columns = bar->columns;
  double *u = bar->now;
  MPI_Sendrecv(u + columns, columns, MPI_DOUBLE, bar->up, 0,
               u + (rows + 1) * columns, columns, MPI_DOUBLE, bar->down, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(u + rows * columns, columns, MPI_DOUBLE, bar->down, 1, u,
               columns, MPI_DOUBLE, bar->up, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

static void relax_row(const double *u, double *next, int columns) {
  for (int j = 1; j < columns - 1; j++)
    next[j] = u[j] + 0.2 * (u[j - columns] + u[j + columns] + u[j - 1] +
                            u[j + 1] - 4 * u[j]);
}

static void sweep(struct bar *bar) {
  int columns = bar->columns;
  for (int i = 1; i <= bar->rows; i++)
    relax_row(bar->now + i * columns, bar->next + i * columns, columns);
}

static void swap(struct bar *bar) {
  double *old = bar->now;
  bar->now = bar->next;
  bar->next = old;
}

static void step(struct bar *bar) {
#pragma shingle overlap name(ghosts)
  exchange_ghosts(bar);
  sweep(bar);
  swap(bar);
}

static struct bar create(int columns, int all_rows) {
  int rank = world_rank(), ranks = world_size();
  require(all_rows >= ranks, "there must be a row for each rank");
  int first = all_rows * rank / ranks;
  int rows = all_rows * (rank + 1) / ranks - first;
  struct bar bar = {.rows = rows, .columns = columns};
  bar.up = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  bar.down = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  bar.now = allocate((rows + 2) * columns, sizeof(double));
  bar.next = allocate((rows + 2) * columns, sizeof(double));
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j < columns - 1; j++)
      bar.now[i * columns + j] = noise((first + i) * columns + j);
  return bar;
}

static uint64_t digest(const struct bar *bar) {
  return checksum(bar->now + bar->columns,
                  sizeof(double) * bar->rows * bar->columns);
}

static void destroy(struct bar *bar) {
  free(bar->now);
  free(bar->next);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int columns = argument(argc, argv, 1, 32768, 200000);
  int steps = argument(argc, argv, 2, 200, 1000000);
  struct bar bar = create(columns, argument(argc, argv, 3, 256, 10000));

  double start = synchronized_time();
  for (int s = 0; s < steps; s++)
    step(&bar);
  double seconds = synchronized_time() - start;

  double heat = 0;
  for (int i = columns; i < (bar.rows + 1) * columns; i++)
    heat += bar.now[i];
  report("heat", heat, digest(&bar), seconds);
  destroy(&bar);
  MPI_Finalize();
  return 0;
}
