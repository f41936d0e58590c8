// A million executions take no more memory than the first fifty thousand.
//
// REQUIRES: slow
// RUN: %mpicc -O2 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: export SHINGLE_TILE=128 SHINGLE_REPORT=- LAUNCH_SECONDS=1800
// RUN: %mpiexec -n 2 %t 2>&1 | FileCheck %s
// CHECK-DAG: producer 1000008 1000008
// CHECK-DAG: consumer 1000008 1000008
#include "Inputs/trial.h"

#include <sys/resource.h>

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  long warm = 0;
  for (int number = 0; number < 1000008; number++) {
    run_trial(nth_trial(number, 32));
    if (number == 50000)
      warm = peak_kib();
  }
  // One allocation lost by each execution of one trial would be 2.5 MB.
  snprintf(context, sizeof context, "%ld KiB, then %ld", warm, peak_kib());
  EXPECT(peak_kib() - warm < 1024);
  MPI_Finalize();
}
