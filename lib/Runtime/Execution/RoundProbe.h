// What the calls of one round will be. A pass of the loop's body makes them
// with no effect, so that the runtime knows their buffers before the round's
// head has run.
#ifndef SHINGLE_RUNTIME_EXECUTION_ROUNDPROBE_H
#define SHINGLE_RUNTIME_EXECUTION_ROUNDPROBE_H

#include "Runtime/Execution/SiteWork.h"
#include "Runtime/Schedule/Lookahead.h"

namespace shingle::runtime {

/// Handles for requests that the program starts and the runtime carries out.
/// They are inactive persistent requests, so MPI's own waits accept them.
class RequestTokens {
public:
  RequestTokens() = default;
  RequestTokens(const RequestTokens &) = delete;
  RequestTokens &operator=(const RequestTokens &) = delete;
  ~RequestTokens();

  MPI_Request give();
  /// Takes \p Request back and makes it null, if it is one that is out.
  bool take(MPI_Request &Request);
  bool allBack() const { return Out.empty(); }

private:
  std::vector<MPI_Request> Out, Spare;
};

class RoundProbe {
public:
  /// Notes a call that comes before the stretch \p Before of the head. Puts the
  /// work in doubt if its later passes could not be trusted after that call.
  void note(const Call &C, int Before, SiteWork &Job);
  /// Notes that a call or a wait of the round writes these.
  void noteStatuses(std::span<const MPI_Status> Statuses, SiteWork &Job);
  /// Notes why the round can only run in its turn.
  void object(const char *Why) { Obstacle = Obstacle ? Obstacle : Why; }

  /// Null if the calls themselves allow the round to run ahead.
  const char *obstacle() const { return Obstacle; }
  std::span<const RoundMemory> memory() const { return Memory; }

private:
  std::vector<Call> Calls;
  std::vector<RoundMemory> Memory;
  const char *Obstacle = nullptr;
};

} // namespace shingle::runtime

#endif
