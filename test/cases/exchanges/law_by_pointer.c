// The kernel is chosen through a pointer, in a file that does not define it, and another choice
// would communicate. Some steps do more, by a period in memory, and a flag tells the kernel so.
// By hand: split the short-ranged law into its inner cells and its two ends.
// expect: interior
// ranks: 2
// project: law_by_pointer_laws.c
#include "law_by_pointer.h"
#include "ring.h"

static void run(struct model *m, int rep) {
  for (int step = 0; step < 3; step++) {
    fill(rep + step);
    WATCH_RESULT(v, CELLS + 2);
#pragma shingle overlap
    if ((step + 1) % m->rebuild_every)
      trade(u);
    else
      MPI_Barrier(MPI_COMM_WORLD);
    m->measures = (step + 1) % m->measure_every == 0;
    m->law(m);
    CHECKSUM(v, CELLS + 2);
  }
}

static void test(int rep) {
  struct model m = {u, v, own, CELLS, 20, 100, 0, ranks > 99 ? long_ranged : short_ranged};
  run(&m, rep);
}
