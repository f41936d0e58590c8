// A read through a string_view is not recorded.
// expect: refuse unknown-read
// ranks: 2
// flags: -std=c++20
#include "case.h"
#include <string>
#include <string_view>

static int rank, ranks;

static void test(int rep) {
  int n = 8000; char *text = (char *)calloc(n, 1); long *h = (long *)calloc(n, 8);
  if (rank == 0) for (int i = 0; i < n; i++) text[i] = 'a' + (i + rep) % 26;
#pragma shingle overlap
  MPI_Bcast(text, n, MPI_CHAR, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n / 8; i++) {
    std::string word(std::string_view(text + 8 * i, 8));
    h[i] = word[0];
  }
  CHECKSUM(h, n);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}
