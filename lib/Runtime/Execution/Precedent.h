// Lets a consumer skip its planning when an execution is like an earlier one,
// as the steps of a time loop are. Equal work may run in the same order, and an
// equal call beside it may use the same stream again.
//
// Each is checked on its own, so an execution may part from its precedent at
// any call.
#ifndef SHINGLE_RUNTIME_EXECUTION_PRECEDENT_H
#define SHINGLE_RUNTIME_EXECUTION_PRECEDENT_H

#include "Runtime/Execution/PendingCall.h"

namespace shingle::runtime {

class Precedent {
public:
  /// Takes the one that this thread has for such work at \p Where, or makes a
  /// new one. Null if the work is too large to keep.
  static std::unique_ptr<Precedent> take(const Site &Where,
                                         const Work &Described);
  /// Hands it back, after the execution that made the calls \p Done and ran
  /// its work as \p Ran. It takes their streams.
  static void giveBack(const Site &Where, std::unique_ptr<Precedent> Used,
                       const Work &Ran, std::span<PendingCall> Done);

  explicit Precedent(Work Described) : Described(std::move(Described)) {}

  /// Whether it has an order and streams, and no call has differed of late.
  bool holds() const { return !Streams.empty(); }
  /// Puts work that is as described into the order in which it ran, unless it
  /// is in that order already.
  void reorder(Work &W) const;
  /// The stream of call \p Number, if that was like \p Next and came at the
  /// same step. The call has then passed its checks against the work.
  std::unique_ptr<Stream> streamFor(size_t Number, const PendingCall &Next,
                                    Step Now);

  /// That of the latest execution's StripScheduler.
  Step Pace = 1;

private:
  void keep(const Work &Ran, std::span<PendingCall> Done);
  void lapse();

  const Work Described;
  std::vector<Access> Reordered;
  Order Runs;
  std::vector<std::unique_ptr<Stream>> Streams;
  /// So many more executions plan for themselves, since the calls vary.
  int Lapsed = 0;
};

} // namespace shingle::runtime

#endif
