// One parallel region lasts through several sites, whose calls stand under master or single.
// expect: overlap
// ranks: 2
// flags: -fopenmp
#include "case.h"

static int rank, ranks;

static void scale(const long *from, long *to, int n, int by) {
#pragma omp for schedule(static) nowait
  for (int i = 0; i < n; i++)
    to[i] = from[i] * by + rank;
}

static void share(long *mine, long *all, int n) {
#pragma omp single
  MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
}

static void check(const long *array, int count, const long *next) {
#pragma omp barrier
#pragma omp master
  {
    CHECKSUM(array, count);
    if (next)
      WATCH(next);
    else
      WATCH_NOTHING();
  }
#pragma omp barrier
}

static void in_one_region(long *in, long *mine, long *all, int n) {
  long sum = 0;
#pragma omp parallel num_threads(3)
  {
    check(in, n, &mine[n - 1]);
#pragma shingle overlap
    scale(in, mine, n, 3);
#pragma omp barrier
    share(mine, all, n);
    check(all, n * ranks, NULL);

#pragma shingle overlap
#pragma omp master
    MPI_Bcast(in, n, MPI_LONG, 0, MPI_COMM_WORLD);
#pragma omp barrier
    const long first = in[0];
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += mine[i] = in[i] - first;
    check(mine, n, NULL);

#pragma shingle overlap
#pragma omp single
    MPI_Scatter(all, n, MPI_LONG, in, n, MPI_LONG, 0, MPI_COMM_WORLD);
#pragma shingle overlap
#pragma omp for schedule(dynamic)
    for (int i = 0; i < n; i++)
      mine[i] = in[i] + sum;
#pragma omp single
    {
      MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
    }
    check(all, n * ranks, &mine[n - 1]);

#pragma omp master
    {
#pragma shingle overlap
      for (int i = 0; i < n; i++)
        mine[i] += i;
      MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
    }
  }
  CHECKSUM(all, n * ranks);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int n = 500;
  long *in = calloc(n, sizeof *in), *mine = calloc(n, sizeof *mine), *all = calloc(n * ranks, sizeof *all);
  for (int rep = 0; rep < 2; rep++) {
    in_one_region(in, mine, all, n);

    // The site is outside, and the region has two loops.
    WATCH(&mine[n - 1]);
#pragma shingle overlap
#pragma omp parallel num_threads(2)
    {
#pragma omp for
      for (int i = 0; i < n; i++)
        in[i] = payload(rank, i, rep);
#pragma omp for
      for (int i = 0; i < n; i++)
        mine[i] = in[n - 1 - i];
    }
    MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
    CHECKSUM(all, n * ranks);
  }
  MPI_Finalize();
  return 0;
}
