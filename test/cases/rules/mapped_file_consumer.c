// A broadcast says that a file is complete, and the loop reads it through a mapping.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int fd = open(rep ? "one.bin" : "zero.bin", O_RDWR | O_CREAT, 0600);
  if (ftruncate(fd, n * sizeof *a))
    abort();
  long *map = mmap(NULL, n * sizeof *a, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    usleep(200000);
    for (int i = 0; i < n; i++)
      map[i] = payload(rank, i, rep);
    msync(map, n * sizeof *a, MS_SYNC);
  }
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    b[i] = map[i];
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
