#include "digest.h"

enum { N = 400 };
static long u[N + 1], v[N];
static int column[N];
static double seconds;

// No stream can take the place of a site that is refused.
static void exchange(void) {
  MPI_Request request;
  long cell = u[3];
  MPI_Issend(&cell, 1, MPI_LONG, right, 0, world, &request);
  MPI_Recv(u + N, 1, MPI_LONG, left, 0, world, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void reduction(void) {
  long sum = 5, all;
#pragma shingle overlap name(reduction)
  exchange();
#pragma omp parallel for reduction(+ : sum) num_threads(2)
  for (int i = 0; i < N; i++)
    sum += u[column[i]];
  MPI_Allreduce(&sum, &all, 1, MPI_LONG, MPI_SUM, world);
  v[0] += all;
}

static void team(long factor) {
#pragma omp parallel num_threads(2)
  {
#pragma shingle overlap name(firstprivate)
#pragma omp master
    exchange();
#pragma omp barrier
#pragma omp for firstprivate(factor)
    for (int i = 0; i < N; i++)
      v[i] += factor * u[column[i]];
  }
}

static void length(int width) {
#pragma shingle overlap name(length)
  exchange();
  long (*rows)[width] = (long (*)[width])v;
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 50; j++)
      rows[i][j] += u[column[i * 50 + j]];
}

static void timed(void) {
  double start;
  start = MPI_Wtime();
  for (int i = 0; i < N; i++)
    v[i] += u[column[i]];
  seconds += MPI_Wtime() - start;
}

#ifdef REFUSED
void team_sum(void) {
  long sum = 0;
#pragma omp parallel num_threads(2)
  {
#pragma shingle overlap
#pragma omp master
    exchange();
#pragma omp barrier
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += u[column[i]];
  }
  v[1] += sum;
}

void late_length(int width) {
#pragma shingle overlap
  {
    exchange();
    width *= 2;
  }
  long (*rows)[width] = (long (*)[width])v;
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 50; j++)
      rows[i][j] += u[column[i * 50 + j]];
}

#ifdef __clang__
#define TUNED __attribute__((optnone))
#else
#define TUNED __attribute__((optimize("O3")))
#endif
TUNED void tuned(void) {
#pragma shingle overlap
  exchange();
  for (int i = 0; i < N; i++)
    v[i] += u[column[i]];
}

void scopes(void) {
  enum { K = 2 };
  for (int step = 0; step < K; step++) {
    enum { K = 3 };
#pragma shingle overlap
    exchange();
    for (int i = 0; i < N; i++)
      v[i] += K * u[column[i]];
  }
}
#endif

static void run(void) {
  for (int i = 0; i < N; i++)
    column[i] = i == N / 2 ? N : i * 7 % N;
  for (int step = 0; step < 2; step++) {
    for (int i = 0; i < N; i++)
      u[i] = v[i] % 1009 + i + rank;
    reduction();
    team(ranks);
    length(50);
#pragma shingle overlap name(timed)
    exchange();
    timed();
    digest("v", v, N);
  }
}
