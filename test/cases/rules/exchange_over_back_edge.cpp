// An iteration may run ahead of its step only if that step comes, and finds what it would have
// found. Here the exchange, a destructor or a jump decides otherwise, or a name changes its meaning.
// expect: rewritten, rewritten, rewritten, rewritten, rewritten, refuse no-loop, refuse no-loop, refuse unsupported, refuse loop-form
// ranks: 2 3
#include "ring.h"

#include <initializer_list>

static void add_to(double *sums, double weight) {
  for (int i = 1; i <= CELLS; i++)
    sums[i] += weight * u[own[i] - 1];
}

static void test_reads_ghost() {
  u[0] = 0;
  for (int step = 1; u[0] != 3; step++) {
    add_to(v, step);
    u[CELLS] = step;
#pragma shingle overlap
    trade(u);
  }
}

static int left;
static void exit_reads_what_tail_writes() {
  for (left = 3;;) {
    add_to(v, 1);
#pragma shingle overlap
    trade(u);
    left--;
    if (left == 0)
      break;
  }
}

static void kernel_writes_what_test_reads() {
  for (w[7] = 0; w[7] < 3;) {
    for (int i = 1; i <= CELLS; i++)
      w[i] += 1 + 0 * u[i - 1];
#pragma shingle overlap
    trade(u);
  }
}

static void continues_past_exchange() {
  for (int step = 0; step < 6; step++) {
    add_to(v, step);
    if (step % 3 == 1)
      continue;
#pragma shingle overlap
    trade(u);
  }
}

// The tail sees this iteration's variable, and the kernel the next one's.
static void variable_of_each_iteration() {
  double carried = 1;
  for (int step = 0; step < 4; step++) {
    double weight = carried + step;
    add_to(v, weight);
#pragma shingle overlap
    trade(u);
    carried = 2 * weight;
    if (step == 2)
      CHECKSUM(v, CELLS);
  }
}

static void continues_past_kernel() {
  for (int step = 0; step < 6; step++) {
    if (step % 3 == 1)
      continue;
    add_to(v, step);
#pragma shingle overlap
    trade(u);
  }
}

struct Halving {
  ~Halving() { v[9] /= 2; }
};

static void destructor_ends_iteration() {
  for (int step = 0; step < 3; step++) {
    add_to(v, 1);
    Halving at_end;
#pragma shingle overlap
    trade(u);
  }
}

struct Solver {
  double weight = 2;
  void member_is_hidden() {
    for (int step = 0; step < 3; step++) {
      add_to(v, weight);
      double weight = 5;
      u[1] += weight;
#pragma shingle overlap
      trade(u);
    }
  }
};

static void test_has_effect() {
  for (int steps = 3; steps--;) {
    add_to(v, steps);
#pragma shingle overlap
    trade(u);
  }
}

static void test(int rep) {
  for (auto *each : {test_reads_ghost, exit_reads_what_tail_writes, kernel_writes_what_test_reads,
                     continues_past_exchange, variable_of_each_iteration, continues_past_kernel,
                     destructor_ends_iteration, test_has_effect}) {
    fill(rep);
    each();
    CHECKSUM(v, CELLS);
    CHECKSUM(w, CELLS);
  }
  Solver().member_is_hidden();
  CHECKSUM(v, CELLS);
}
