// printf reads a wide string beside a %p.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
#include <wchar.h>

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  wchar_t *names = calloc(n, sizeof *names);
  char *text = calloc(n, 16);
  for (int i = 0; i < n; i++)
    names[i] = i % 4 == 3 ? 0 : 'a' + rank;
#pragma shingle overlap
  MPI_Bcast(names, n, MPI_WCHAR, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n / 4; i++)
    snprintf(text + 16 * i, 16, "%ls %p", names + 4 * i, NULL);
  CHECKSUM(text, n * 4);
  CHECKSUM(b, n * ranks);
}
