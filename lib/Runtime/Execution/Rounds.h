// A site whose loop communicates and then computes. It has the loop's body run
// in passes, so that each round's messages travel during the tail before it:
//
//   probe 0, head 0, | probe 1, head 1, tail 0, | probe 2, head 2, tail 1, ...
//
// A head includes its calls. Those of a head that runs ahead work on copies,
// and are delivered once the tail before them has run. So the calls keep their
// order, and each round's are complete before the next round's begin. Each rank
// decides by itself, round by round, whether to run ahead.
#ifndef SHINGLE_RUNTIME_EXECUTION_ROUNDS_H
#define SHINGLE_RUNTIME_EXECUTION_ROUNDS_H

#include "Runtime/Execution/CarriedValues.h"
#include "Runtime/Execution/Execution.h"
#include "Runtime/Execution/RoundProbe.h"
#include "Runtime/Execution/SecondBuffers.h"

#include <deque>
#include <functional>

namespace shingle::runtime {

class Rounds final : public Execution {
public:
  Rounds(const Site &Where, void *&Slot) : Execution(Where, Slot) {}

  /// Each gives the iterations of a pass.
  shingle_range firstPass();
  shingle_range nextPass();
  /// Whether statements of that SHINGLE_HEAD, _MESSAGES or _TAIL run in this
  /// pass.
  bool runs(int Phase);

  int call(const Call &Fresh) override;
  /// \p Original starts the request as the program would.
  int startRequest(const Call &C, MPI_Request *Request,
                   const std::function<int()> &Original);
  /// Gives whether the program's own wait is still to be made. \p Statuses is
  /// null if they are ignored.
  bool wait(std::span<MPI_Request> Requests, const MPI_Status *Statuses);

private:
  enum class Pass { Whole, Probe, Head, Tail };

  bool wantsDescription() const override { return true; }
  void conclude() override;

  shingle_range begin(Pass Next, int64_t Iteration);
  shingle_range afterProbe();
  shingle_range afterHead(int64_t Iteration);
  shingle_range afterTail();
  bool planAhead();
  PendingCall &decide(const Call &C);
  void startAhead(const Call &Fresh);
  void closeRound();

  Pass Now = Pass::Whole;
  int64_t Round = 0;
  /// The statements of calls that this pass has come to.
  int CallStatements = 0;
  /// Those of the latest round that was probed, and of the one before it.
  RoundProbe Probed, Earlier;
  RequestTokens Tokens;
  CarriedValues Carried;

  /// The latest head runs, or has run, ahead of the tail before it.
  bool Ahead = false;
  std::vector<Snapshot> Saved;
  std::deque<CallCopy> Copies;
  /// The calls of that head.
  std::deque<PendingCall> Made;

  /// For point-to-point calls: the side that this execution takes, and whether
  /// any call has streamed by it.
  std::optional<OrdinaryRace::Turn> Turn;
  bool WorthIt = false;
  const char *WhyInTurn = "it is the first round";
  double TailBegan = 0, TailSeconds = 0, CopySeconds = 0;
};

} // namespace shingle::runtime

#endif
