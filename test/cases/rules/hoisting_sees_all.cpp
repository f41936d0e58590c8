// Each statement after a loop here would change the result if it moved above the loop.
// expect: refuse late-argument, rewritten, rewritten
// ranks: 2
#include "twice.h"

enum { N = 300 };
static long a[N], b[2 * N];

namespace settings {
static int scale = 3;
enum { bias = 5 };
} // namespace settings
using namespace settings;

static void hides_a_name_of_a_namespace() {
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = i * scale + bias;
  int scale = N;
  int bias = N;
  int sizes[2] = {N, N}, places[2] = {0, N};
  MPI_Allgatherv(a, N + scale - bias, MPI_LONG, b, sizes, places, MPI_LONG, MPI_COMM_WORLD);
}

#define SWAP(x, y) t = x; x = y; y = t
static void macro_of_three_statements(int even, int odd) {
  int t;
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = i * even + odd;
  int sizes[2] = {N, N}, places[2] = {0, N};
  SWAP(even, odd);
  MPI_Allgatherv(a, N, MPI_LONG, b, sizes, places, MPI_LONG, MPI_COMM_WORLD);
}

static void packs_through_a_chosen_pointer(int rep) {
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    a[i] = payload(rank, i, rep);
  long *out = (long *)malloc(N * sizeof *out);
  long *spare = (long *)malloc(N * sizeof *out);
  long *to = rep % 2 ? out : spare;
  for (int i = 0; i < N; i++)
    to[i] = a[i];
  out[0] = -7;
  MPI_Allgather(to, N, MPI_LONG, b, N, MPI_LONG, MPI_COMM_WORLD);
  free(out);
  free(spare);
}

static void test(int rep) {
  hides_a_name_of_a_namespace();
  CHECKSUM(b, 2 * N);
  macro_of_three_statements(1, 2);
  CHECKSUM(b, 2 * N);
  packs_through_a_chosen_pointer(rep);
  CHECKSUM(b, 2 * N);
}
