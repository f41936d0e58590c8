// The message is complete before the loop has filled a mapped file.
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
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  if (rank == 0) {
    usleep(100000);
    memcpy(map, a, n * sizeof *a);
  }
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  memcpy(b, map, n * sizeof *b);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
