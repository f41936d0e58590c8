// A site whose calls come before its work. They return at once, and each tile
// is completed just before the first iteration that needs it.
//
// In a chain, the producer before it makes the calls, and its work also feeds
// the producer after it.
#ifndef SHINGLE_RUNTIME_EXECUTION_CONSUMER_H
#define SHINGLE_RUNTIME_EXECUTION_CONSUMER_H

#include "Runtime/Execution/Execution.h"
#include "Runtime/Execution/Precedent.h"
#include "Runtime/Execution/RequestTable.h"

namespace shingle::runtime {

class Producer;

class Consumer final : public Execution {
public:
  Consumer(const Site &Where, void *&Slot) : Execution(Where, Slot) {}

  int call(const Call &Fresh) override;
  bool toggleSecondDescription() override;
  /// Takes the call that the producer before it has just issued.
  void takeOverLatest(CallList &From, Account &FromTiming,
                      const char *FallbackReason);

  // MPI_Isend and MPI_Irecv start as they always did. It is the wait that turns
  // their requests into streams, and so puts it off. As with `call`, an error
  // finishes the execution.

  /// Starts the non-blocking form of \p C, a send or a receive.
  int startRequest(const Call &C, MPI_Request *Request);
  int wait(MPI_Request *Request, MPI_Status *Status);
  int waitAll(std::span<MPI_Request> Requests, MPI_Status *Statuses);

private:
  bool wantsDescription() const override;
  std::span<const PendingCall> callsBeforeInvariants() const override;
  void beforeDescription() override;
  void afterDescription() override;
  void beforeLoop() override;
  void afterDecision(PendingCall &Next) override;
  bool repeat(PendingCall &Next) override;
  SiteWork *consumingWork() override { return &Job; }
  void conclude() override;

  Producer *later() const;
  std::unique_ptr<Stream> formerStream(size_t Number, const PendingCall &Next);
  /// \p Statuses is null if they are ignored. \p Rest makes the original call,
  /// for the requests that are not put off.
  template <class Waiter>
  int deferWait(std::span<MPI_Request> Requests, MPI_Status *Statuses,
                Waiter Rest);

  RequestTable Started;
  std::unique_ptr<Precedent> Before;
  std::optional<OrdinaryRace::Turn> Turn;
  bool LoopBegan = false;
};

} // namespace shingle::runtime

#endif
