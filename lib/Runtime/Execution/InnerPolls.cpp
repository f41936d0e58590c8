// A poll starts no tile and delivers no copy, so it may come at any point of
// the work.
#include "Runtime/Execution/InnerPolls.h"

#include "Runtime/Execution/RuntimeEntry.h"

namespace shingle::runtime {

/// Read in each iteration of some loops, whoever calls them.
[[gnu::tls_model("initial-exec")]] static thread_local struct {
  bool Allowed = false;
  double Next = 0;
} InnerPolls;

void allowInnerPolls(bool Allowed) { InnerPolls.Allowed = Allowed; }

void pollFromInnerLoop() {
  constexpr double Period = 50e-6;
  if (!InnerPolls.Allowed || MPI_Wtime() < InnerPolls.Next)
    return;
  const RuntimeEntry Here;
  Progress &All = Progress::ofThisThread();
  All.poll();
  InnerPolls = {All.busy(), MPI_Wtime() + Period};
}

} // namespace shingle::runtime
