// A laser beam in a Kerr medium, by the split-step Fourier method. Each step is
// a distributed 2-D FFT and its inverse, made of FFTW's serial plans and two
// transposes.
//
//   fft [SIDE] [STEPS]
#include "example.h"

#include <complex.h>
#include <fftw3.h>
#include <math.h>

static const double WIDTH = 40, DISTANCE = 0.01; // Of the window, and a step.

enum domain { SPACE, SPECTRUM };

// Between steps, the field is transformed along its rows only.
struct beam {
  int n, ranks, rows, first; // This rank has `rows` rows, from `first` on.
  double complex *field, *send, *recv;
  fftw_plan forward, backward;
};

static double wavenumber(int index, int n) {
  return 2 * M_PI / WIDTH * (index < n / 2 ? index : index - n);
}

// Applies self-focusing in space, or diffraction in the spectrum. Also takes
// out the factor n that a pair of transforms puts in.
static void turn_phases(double complex *row, int y, int n, enum domain domain) {
  double ky = wavenumber(y, n);
  for (int x = 0; x < n; x++) {
    double re = creal(row[x]) / n, im = cimag(row[x]) / n;
    double kx = wavenumber(x, n);
    double angle = domain == SPACE ? DISTANCE * (re * re + im * im)
                                   : -DISTANCE / 2 * (kx * kx + ky * ky);
    row[x] *= (cos(angle) + I * sin(angle)) / n;
  }
}

// Finishes the transform into a domain, acts there, and starts the way back.
static void visit(struct beam *beam, enum domain domain) {
  int n = beam->n, ranks = beam->ranks, rows = beam->rows, first = beam->first;
  double complex *field = beam->field, *send = beam->send, *recv = beam->recv;
  fftw_plan enter = domain == SPACE ? beam->backward : beam->forward;
  fftw_plan leave = domain == SPACE ? beam->forward : beam->backward;

#pragma shingle overlap name(fft) writes(field[i * n : n])                     \
    reads(field[i * n : n])
  {
    for (int i = 0; i < rows; i++) {
      double complex *row = field + i * n;
      fftw_execute_dft(enter, row, row);
      turn_phases(row, first + i, n, domain);
      fftw_execute_dft(leave, row, row);
    }
    for (int i = 0; i < rows; i++)
      for (int p = 0; p < ranks; p++)
        for (int j = 0; j < rows; j++)
          send[(p * rows + i) * rows + j] = field[i * n + p * rows + j];
  }
  MPI_Alltoall(send, rows * rows, MPI_C_DOUBLE_COMPLEX, recv, rows * rows,
               MPI_C_DOUBLE_COMPLEX, MPI_COMM_WORLD);

  for (int i = 0; i < rows; i++)
    for (int x = 0; x < n; x++)
      field[i * n + x] = recv[x * rows + i];
}

static void step(struct beam *beam) {
  visit(beam, SPACE);
  visit(beam, SPECTRUM);
}

static struct beam create(int n) {
  int ranks = world_size(), rows = n / ranks, first = world_rank() * rows;
  require(n % ranks == 0, "the side must be a multiple of the number of ranks");
  struct beam beam = {.n = n, .ranks = ranks, .rows = rows, .first = first};
  double complex *field = beam.field = allocate(rows * n, sizeof *field);
  beam.send = allocate(rows * n, sizeof *field);
  beam.recv = allocate(rows * n, sizeof *field);
  // Measured plans would round differently from run to run.
  beam.forward = fftw_plan_dft_1d(n, field, field, FFTW_FORWARD, FFTW_ESTIMATE);
  beam.backward =
      fftw_plan_dft_1d(n, field, field, FFTW_BACKWARD, FFTW_ESTIMATE);
  for (int i = 0; i < rows; i++) {
    for (int x = 0; x < n; x++) {
      double dx = WIDTH * (x - n / 2) / n, dy = WIDTH * (first + i - n / 2) / n;
      field[i * n + x] = exp(-(dx * dx / 4 + dy * dy / 2));
    }
    fftw_execute_dft(beam.forward, field + i * n, field + i * n);
  }
  return beam;
}

static uint64_t digest(const struct beam *beam) {
  return checksum(beam->field, sizeof *beam->field * beam->rows * beam->n);
}

static void destroy(struct beam *beam) {
  fftw_destroy_plan(beam->forward);
  fftw_destroy_plan(beam->backward);
  free(beam->field);
  free(beam->send);
  free(beam->recv);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct beam beam = create(argument(argc, argv, 1, 720, 40000));
  int steps = argument(argc, argv, 2, 24, 1000000);

  double start = synchronized_time();
  for (int s = 0; s < steps; s++)
    step(&beam);
  double seconds = synchronized_time() - start;

  // The power is conserved, at pi times the square root of 2.
  double sum = 0, cell = WIDTH / beam.n;
  for (int i = 0; i < beam.rows * beam.n; i++)
    sum += creal(beam.field[i] * conj(beam.field[i]));
  report("power", sum * cell * cell / beam.n, digest(&beam), seconds);
  destroy(&beam);
  MPI_Finalize();
  return 0;
}
