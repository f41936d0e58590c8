// A flame spreads over a square plate, solved one direction at a time: each
// step diffuses and burns along the rows, and then transposes the plate.
//
//   transpose [SIDE] [STEPS]
#include "example.h"

#include <math.h>

// The chemistry is stiff, so it takes several steps for each one of diffusion.
enum { SUBSTEPS = 5 };

struct plate {
  int n, ranks, rows; // Each rank has `rows` rows of n cells.
  double *heat, *send, *recv;
};

static double diffuse(const double *row, int x, int n) {
  double left = x > 0 ? row[x - 1] : row[x];
  double right = x < n - 1 ? row[x + 1] : row[x];
  return row[x] + 0.25 * (left - 2 * row[x] + right);
}

// Fuel, of which 1 - heat is left, burns at the Arrhenius rate.
static double burn(double heat) {
  for (int k = 0; k < SUBSTEPS; k++)
    heat += 0.05 * (1 - heat) * exp(8 * (heat - 1));
  return heat;
}

static void step(struct plate *plate) {
  int n = plate->n, ranks = plate->ranks, rows = plate->rows;
  double *heat = plate->heat, *send = plate->send, *recv = plate->recv;

#pragma shingle overlap name(transpose)
  for (int i = 0; i < rows; i++)
    for (int p = 0; p < ranks; p++)
      for (int j = 0; j < rows; j++)
        send[(p * rows + i) * rows + j] =
            burn(diffuse(heat + i * n, p * rows + j, n));
  MPI_Alltoall(send, rows * rows, MPI_DOUBLE, recv, rows * rows, MPI_DOUBLE,
               MPI_COMM_WORLD);

  for (int i = 0; i < rows; i++)
    for (int x = 0; x < n; x++)
      heat[i * n + x] = recv[x * rows + i];
}

static struct plate create(int n) {
  int ranks = world_size(), rows = n / ranks, first = world_rank() * rows;
  require(n % ranks == 0, "the side must be a multiple of the number of ranks");
  struct plate plate = {.n = n, .ranks = ranks, .rows = rows};
  plate.heat = allocate(rows * n, sizeof(double));
  plate.send = allocate(rows * n, sizeof(double));
  plate.recv = allocate(rows * n, sizeof(double));
  for (int i = 0; i < rows; i++)
    for (int x = 0; x < n; x++) {
      double dx = (double)x / n - 0.4, dy = (double)(first + i) / n - 0.55;
      plate.heat[i * n + x] = 1 / (1 + 50 * (dx * dx + dy * dy));
    }
  return plate;
}

static uint64_t digest(const struct plate *plate) {
  return checksum(plate->heat, sizeof(double) * plate->rows * plate->n);
}

static void destroy(struct plate *plate) {
  free(plate->heat);
  free(plate->send);
  free(plate->recv);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct plate plate = create(argument(argc, argv, 1, 1440, 40000));
  int steps = argument(argc, argv, 2, 24, 1000000);

  double start = synchronized_time();
  for (int s = 0; s < steps; s++)
    step(&plate);
  double seconds = synchronized_time() - start;

  double sum = 0;
  for (int i = 0; i < plate.rows * plate.n; i++)
    sum += plate.heat[i];
  report("burnt", sum / plate.n / plate.n, digest(&plate), seconds);
  destroy(&plate);
  MPI_Finalize();
  return 0;
}
