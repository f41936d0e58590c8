// Formulas, loggers, switches and algorithms that touch the message where that is easily missed.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <algorithm>
#include <cmath>
#include <cstdarg>

static char line[32];

static void note(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  vsnprintf(line, sizeof line, format, rest);
  va_end(rest);
}

static void test(int rep) {
  int n = 1000;
  long *a = new long[n + 8](), *b = new long[n * ranks]();

  // The bound grows through an alias.
  double length = 50, *alias = &length, *volatile hidden = alias;
  alias = hidden;
#pragma shingle overlap
  for (int i = 0; i < (int)std::round(length / 0.1); i++) {
    a[i] = payload(rank, i, rep);
    *alias = 100;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  // The last iteration is the one that a bound of 998.5 would lose, if it were cut short.
#pragma shingle overlap
  for (int i = 0; i < length * 10 / 1.0015; i++)
    a[i + 1] += i;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  // The source and the target overlap.
#pragma shingle overlap
  std::copy(a, a + n - 3, a + 3);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  // One arm runs on into the next.
#pragma shingle overlap
  switch (rep + rank) {
  case 0:
    for (int i = 0; i < n; i++)
      a[n - 1 - i] += i;
    [[fallthrough]];
  case 1:
    for (int i = 0; i < n; i++)
      a[i] *= 3;
    break;
  default:
    a[0] = 5;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);

  // The logger reads the end of the message in the first iteration.
  char text[4000] = "";
  if (rank == 0)
    memset(text, 'a' + rep, sizeof text - 1);
#pragma shingle overlap
  MPI_Bcast(text, sizeof text, MPI_CHAR, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) {
    note("%s", text + sizeof text - 4);
    a[i] = line[0] + text[i];
  }
  CHECKSUM(a, n);
}
