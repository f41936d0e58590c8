// Kernels whose results show which thread ran an iteration, or how many threads there are.
// expect: rewritten, rewritten, refuse loop-form, rewritten, rewritten, refuse loop-form, rewritten, rewritten
// ranks: 2
// flags: -fopenmp
#include "ring.h"
#include <omp.h>

// After `nowait`, two static loops of one length still give each thread the same iterations.
static void chained(void) {
#pragma omp for schedule(static) nowait
  for (int i = 1; i <= CELLS; i++) {
    double sum = u[own[i] - 1] + u[own[i] + 1];
    for (int k = 0; k < (i == CELLS ? 20000000 : 0); k++)
      sum = sum * 0.999999 + 1e-7;
    v[i] = sum;
  }
#pragma omp for schedule(static)
  for (int i = 1; i <= CELLS; i++)
    w[i] = 100 * v[i] + omp_get_thread_num();
}

static void chained_in_own_region(void) {
#pragma omp parallel
  {
#pragma omp for schedule(static) nowait
    for (int i = 1; i <= CELLS; i++) {
      double sum = u[own[i] - 1] - u[own[i] + 1];
      for (int k = 0; k < (i == CELLS ? 20000000 : 0); k++)
        sum = sum * 0.999999 + 1e-7;
      v[i] = sum;
    }
#pragma omp for schedule(static)
    for (int i = 1; i <= CELLS; i++)
      w[i] += 100 * v[i] + omp_get_thread_num();
  }
}

static void count_for_each_thread(void) {
  int count = 0;
#pragma omp for schedule(static)
  for (int i = 1; i <= CELLS; i++)
    count += u[own[i] - 1] > 50;
  w[omp_get_thread_num()] += count;
}

static int total;
static void count_for_all(void) {
  int count = 0;
#pragma omp barrier
#pragma omp for schedule(static)
  for (int i = 1; i <= CELLS; i++)
    count += u[own[i] - 1] > 50;
#pragma omp atomic
  total += count;
}

static void scale_by_team(void) {
#pragma omp for
  for (int i = 1; i <= CELLS; i++)
    v[i] += u[own[i] - 1] * omp_get_num_threads();
}

static void scale_by_table(void) {
  const double factor[1] = {omp_get_num_threads()};
#pragma omp for
  for (int i = 1; i <= CELLS; i++)
    v[i] += u[own[i] - 1] * factor[0];
}

static void team_trade(void) {
#pragma omp master
  trade(u);
#pragma omp barrier
}

// Only the master's copy of the array changes.
static void trade_and_mark(void) {
  int at[1] = {100};
#pragma omp master
  {
    trade(u);
    at[0] = 900;
  }
#pragma omp barrier
#pragma omp atomic
  u[at[0]] += 1;
#pragma omp barrier
}

static void wait_and_trade(void) {
#pragma omp barrier
  team_trade();
}

static void test(int rep) {
  fill(rep);
#pragma omp parallel
  {
#pragma shingle overlap
    team_trade();
    chained();
  }
  {
#pragma shingle overlap
    trade(u);
    chained_in_own_region();
  }
#pragma omp parallel
  {
#pragma shingle overlap
    team_trade();
    count_for_each_thread();
  }
#pragma omp parallel
  {
#pragma shingle overlap
    team_trade();
    count_for_all();
  }
#pragma omp parallel
  {
#pragma shingle overlap
    team_trade();
    scale_by_team();
  }
#pragma omp parallel
  {
#pragma shingle overlap
    team_trade();
    scale_by_table();
  }
#pragma omp parallel
  {
#pragma shingle overlap
    trade_and_mark();
    count_for_all();
#pragma omp for
    for (int i = 1; i <= CELLS; i++)
      v[i] += u[own[i]];
  }
  double factor = 1;
#pragma omp parallel
  {
    // The master is at the site before this thread has set the variable.
    if (omp_get_thread_num() == 1) {
      for (double until = omp_get_wtime() + 0.05; omp_get_wtime() < until;) {
      }
      factor = 4;
    }
#pragma shingle overlap
    wait_and_trade();
#pragma omp for
    for (int i = 1; i <= CELLS; i++)
      v[i] += u[own[i] + 1] * factor;
  }
  CHECKSUM(v, CELLS);
  CHECKSUM(w, CELLS);
  CHECKSUM(&total, 1);
}
