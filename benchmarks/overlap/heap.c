// Prints how many bytes of heap the steps of a workload add on rank 0: the most
// after any step, and what is left after the last.
//
//   heap SIZE STEPS
#include "../../examples/example.h"
#include "workload.h"

#include <malloc.h>

static long heap_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return (long)(heap.uordblks + heap.hblkhd);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  void *state = workload_create(argument(argc, argv, 1, 0, INT32_MAX), 1);
  // This lets MPI allocate what it needs for such messages.
  workload_by_hand(state, 0);
  long before = heap_in_use(), most = 0, last = 0;
  for (int s = argument(argc, argv, 2, 0, INT32_MAX); s > 0; s--) {
    workload_step(state);
    last = heap_in_use() - before;
    most = last > most ? last : most;
  }
  if (world_rank() == 0)
    printf("%ld %ld\n", most, last);
  workload_destroy(state);
  MPI_Finalize();
  return 0;
}
