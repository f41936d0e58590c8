// The other file of callees_in_project.c.
#include <mpi.h>

extern long *out, *got;
long *watched, seen;
int bound, which, next_offset(void);
static long harmless;

void look(void) { seen = *watched; }
void spoil(int at) { watched[at]++; }
void shrink(void) { bound = 3000; }
void advance(void) { which = 1; }
void poke(void) { *(which ? watched : &harmless) = 7; }
void note(long *cell) { *cell = 3000; }
void synchronise(void) { MPI_Barrier(MPI_COMM_WORLD); }
void call_back(void) { seen = next_offset(); }

void pack_and_count(long *to, int *count) {
  for (int i = 0; i < 3000; i++)
    to[i] += i;
  *count = 3000;
}

void pack_and_swap(int n) {
  long *spare = got;
  for (int i = 0; i < n; i++)
    spare[i] = out[i] * 3;
  got = out;
  out = spare;
}

void pack_unless(long *to, int n, int skip) {
  if (skip)
    return;
  for (int i = 0; i < n; i++)
    to[i] *= 2;
  to[1] = -2;
}

static void fill(long *to, int n) {
  for (int i = 0; i < n; i++)
    to[i] -= i;
}
void pack_by_helper(long *to, int n) { fill(to, n); }
