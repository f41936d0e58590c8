// Changes what the blocking MPI calls of an unmarked workload do.
#ifndef CALLS_H
#define CALLS_H

enum call_mode {
  AS_WRITTEN,
  NONBLOCKING, // Starts the call's non-blocking form, and waits for it.
  FENCED       // Times the call between two barriers.
};

extern enum call_mode call_mode;
extern double fenced_seconds; // Grows with each fenced call.

#endif
