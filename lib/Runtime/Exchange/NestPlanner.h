// Sorts the iterations of a loop nest into those that move and those that stay.
//
// A stretch of the last loop is tried at once, with a dense range for its
// counter, and halved if it conflicts. The row before gives the first guess, so
// a row of a stencil takes three tries: one end, the middle, the other. In a
// lone loop, the stretches before give it, if they repeat.
//
// A row whose addresses are linear in the counter is evaluated only once, and
// each try takes a *slice* of that.
#ifndef SHINGLE_RUNTIME_EXCHANGE_NESTPLANNER_H
#define SHINGLE_RUNTIME_EXCHANGE_NESTPLANNER_H

#include "Plan.h"

namespace shingle::runtime::exchange {

class NestPlanner {
public:
  struct Terms {
    /// Iterations may pass those that stay, as `order(any)` allows.
    bool AnyOrder;
    /// Ends a stretch of replayed code, and gives whether that is sound.
    std::function<bool()> Settle;
  };

  NestPlanner(Interpreter &Run, Frontier &At, InputCollector &Inputs,
              const Code &Nest, NestSchedule &Into, Terms Given);

  enum class Outcome {
    /// A chunk is full, and the frontier says where to go on.
    Paused,
    Finished,
    /// Nothing after these units can move.
    Stopped
  };
  Outcome plan();

  /// What has been added to the schedule.
  Interval Units;
  bool HasWork = false;
  /// Why the planning stopped, or why iterations stayed.
  std::string Why;

private:
  bool level(const Code &Loop, size_t Depth, int64_t Row);
  bool lastLevel(const Code &Loop, const Trips &Counted, Interval &Covered);
  int64_t guess(int64_t At, int64_t Latest);
  int64_t guessFromPeriod(int64_t First) const;
  bool evaluate(const Code &Loop, const Trips &Counted, Interval Stretch,
                bool Coarse);
  void evaluateRow(const Code &Loop, const Trips &Counted);
  void slice(const Trips &Counted, Interval Stretch);
  /// Of the latest try.
  std::span<const Touch> touches() const {
    return Sliced ? Slice : Run.Memory.touches();
  }
  bool moves(const Code &Loop, const Trips &Counted, Interval Stretch);
  bool keep();
  bool stop(std::string Reason);

  Interpreter &Run;
  Frontier &At;
  InputCollector &Inputs;
  const Code &Nest;
  NestSchedule &Into;
  const Terms Given;

  /// The early iterations of this row, and of the one before.
  std::vector<Interval> Early, Before;
  /// For a lone loop: the iterations ahead of each stretch in Early, and those
  /// since the last.
  std::vector<Prefetch> Gaps;
  Prefetch Gap;
  /// If Sliced, what this row touches, and the latest try's part of that.
  bool Sliced = false;
  std::vector<Touch> WholeRow, Slice;
  /// What the headers of the loops under way have read.
  std::vector<Extent> Headers;
  /// The accesses of the chunk so far, and how many make it full.
  int64_t Work = 0, Enough;
  Outcome Result = Outcome::Finished;
};

} // namespace shingle::runtime::exchange

#endif
