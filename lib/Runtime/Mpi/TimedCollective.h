// A collective that blocks its caller, but not the thread's streams.
#ifndef SHINGLE_RUNTIME_MPI_TIMEDCOLLECTIVE_H
#define SHINGLE_RUNTIME_MPI_TIMEDCOLLECTIVE_H

#include "Runtime/Mpi/Progress.h"

namespace shingle::runtime {

/// Starts one non-blocking collective, and waits for it as Progress::waitUntil
/// does.
class TimedCollective : Client {
public:
  template <class Starter>
  TimedCollective(const Site &Who, std::optional<double> Patience,
                  Starter Start) {
    post({}, Start);
    Progress::ofThisThread().waitUntil([this] { return InFlight == 0; }, Who,
                                       Patience);
  }

  int error() const { return Error; }
};

} // namespace shingle::runtime

#endif
