// One thread's executions of one exchange site. The exchange runs as it is
// written, and calls `work` whenever it would wait. That enters the kernel from
// within the waiting call, on the same stack.
#ifndef SHINGLE_RUNTIME_EXCHANGE_TASK_H
#define SHINGLE_RUNTIME_EXCHANGE_TASK_H

#include "ConflictAudit.h"
#include "Governor.h"
#include "Planner.h"

#include <list>

namespace shingle::runtime::exchange {

class Task {
public:
  static Task &of(const Site &Where);
  /// The one whose exchange this thread is in, or null.
  static Task *current() { return Current; }

  explicit Task(const Site &Where) : Where(Where), Policy(Where) {}

  /// Whether the next execution needs nothing of the runtime.
  bool bypasses() { return UnderWay || Current || Policy.bypasses(); }

  /// The arguments of shingle_begin_exchange.
  struct Entry {
    const long long *Symbols;
    int Routine;
    const long long *Frame;
    shingle_interior *Interior;
    const void *Closure;
    /// No variable of the site's function lies below this.
    const void *Stack;
  };
  /// Gives the kernel, or null if nothing runs out of turn.
  const shingle_kernel *begin(const Entry &Given);
  void startExchange();
  void endExchange();
  void finish();

  /// Whether a wait may have anything to do. If not, it should block.
  bool hasWork() const;
  /// Does some, and gives false if there was none.
  bool work();
  /// Does all there is, if the run is to be the same whatever the timing.
  void workIfChecked();

  /// Lasts for one call that waits. Those that it is made of do not count.
  class Wait {
  public:
    explicit Wait(Task &Of) : Of(Of) {
      if (Of.Waits++ == 0)
        Of.WaitBegan = Of.now();
    }
    Wait(const Wait &) = delete;
    ~Wait() {
      if (--Of.Waits == 0)
        Of.Ran.InWaits += Of.now() - Of.WaitBegan;
    }
    /// Makes the call \p Block, for want of work.
    template <class Blocker> int idle(Blocker Block) const {
      const double Before = Of.now();
      const int Code = Block();
      Of.Ran.Idle += Of.now() - Before;
      return Code;
    }

  private:
    Task &Of;
  };

private:
  double now() const { return Timed ? MPI_Wtime() : 0; }
  /// \p Grace is the time that it may take beyond the allowance.
  Inspection inspection(double Grace = 0) const {
    return {*Inspector, Level > 0,
            Policy.allowance() - Ran.PlanningAhead + Grace};
  }
  bool kernelFirst() const {
    return Inspector->Body.A & inspector::KernelFirst;
  }
  const char *findPlan();
  void startPlan();
  void reviewPlan();
  bool prepareToPutOff();
  double extend();
  bool hasWaitedToPlan() const;
  void takePart(const Chunk &Due);
  void runEarly(const Chunk &Due);
  void report() const;

  [[gnu::tls_model("initial-exec")]] static inline thread_local Task *Current =
      nullptr;

  const Site &Where;
  Governor Policy;
  /// The one that was used last comes first.
  std::list<Plan> Plans;
  int StayingSteps = 0;
  /// For making a plan anew that found no work.
  Backoff Retrying{1024};
  /// How long it took to plan the latest chunk.
  double ChunkSeconds = 0;
  const Routine *Inspector = nullptr;
  uint64_t Generation = 0;
  std::vector<Range> Keys;

  // The execution under way.
  bool UnderWay = false, Timed = false;
  Entry From = {};
  int Level = 0;
  Choice Chosen;
  /// Null if nothing runs out of turn.
  Plan *Active = nullptr;
  size_t NextChunk = 0;
  std::vector<NestSchedule *> TakingPart;
  std::unique_ptr<ConflictAudit> Audit;
  Outcome Ran;
  double Began = 0, WaitBegan = 0;
  int Waits = 0;
  const char *Reason = nullptr;
};

} // namespace shingle::runtime::exchange

#endif
