// A site whose work comes before its calls. It opens their streams early, so
// that tiles leave while the loop runs.
//
// In a chain, the consumer before it has the work, and the consumer after it
// takes over the calls once they are made.
#ifndef SHINGLE_RUNTIME_EXECUTION_PRODUCER_H
#define SHINGLE_RUNTIME_EXECUTION_PRODUCER_H

#include "Runtime/Execution/Execution.h"
#include "Runtime/Execution/Handover.h"

namespace shingle::runtime {

class Consumer;

class Producer final : public Execution {
public:
  Producer(const Site &Where, void *&Slot) : Execution(Where, Slot) {}

  /// Finishes the execution with the last call that was expected, or else the
  /// last wait does.
  int call(const Call &Fresh) override;
  const char *fallbackReason() const override;
  bool toggleSecondDescription() override;
  void handTo(shingle_site *Handle, int64_t Callee) override {
    Handed.emplace(Handle, Callee);
  }

  /// Opens as many of the expected calls as can start during \p Feeding. The
  /// others run when they are made. Any rank may open none, so this never
  /// blocks on anything but the thread's first pending call.
  void openEarly(SiteWork &Feeding);

private:
  bool wantsDescription() const override;
  std::span<const PendingCall> callsBeforeInvariants() const override;
  void afterDescription() override;
  SiteWork *consumingWork() override;
  void finishIfDone() override;
  void conclude() override;

  Consumer *later() const;
  std::vector<CallBuffers> resolveExpected(SiteWork &Feeding);
  bool openOne(PendingCall &Next, CallBuffers Data, SiteWork &Feeding,
               const Backlog &Before);

  std::optional<Handover> Handed;
};

} // namespace shingle::runtime

#endif
