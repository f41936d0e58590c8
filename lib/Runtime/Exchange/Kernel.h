// Which iterations of a kernel can run out of turn, in the form that generated
// code reads.
#ifndef SHINGLE_RUNTIME_EXCHANGE_KERNEL_H
#define SHINGLE_RUNTIME_EXCHANGE_KERNEL_H

#include "Prefetch.h"
#include "Runtime/Inspector/Loops.h"

#include <shingle/shingle.h>

#include <pthread.h>

namespace shingle::runtime::exchange {

/// One loop nest, in one call of its function. Its *units* are its rows, or its
/// iterations if it has only one loop.
class NestSchedule : public shingle_pass {
public:
  enum class Form {
    /// One loop, which runs in spans.
    Flat,
    /// The last loop runs in spans, row by row.
    Cut,
    /// Each iteration asks whether it is due.
    Guarded
  };

  NestSchedule(Form Shape, shingle_kernel &Owner, int Step,
               bool Threaded = false);
  /// The one that runs nothing.
  static const NestSchedule &none();

  /// Gives false if it is not as that \p Level was in earlier rows.
  bool setLoop(size_t Level, const Trips &Counted);
  /// Adds the next row, or the next stretch of the one loop. \p Early are
  /// ordinals of the last loop, in order. \p Gaps are for the iterations ahead
  /// of each of those, if any are given.
  void add(const Trips &Last, Interval Covered, std::span<const Interval> Early,
           std::span<const Prefetch> Gaps = {});

  /// For Cut: an iteration of the row to be added next stays.
  void addToRim(std::span<const Touch> Iteration) { Rims.add(Iteration); }

  void prepareEarly(Interval Units);
  /// For all but the early iterations of the units that have run.
  void prepareOwnTurn();
  /// The own turn has come to \p Place in its outer spans.
  void prefetch(const shingle_int *Place) const;

  const Form Shape;
  /// The own turn runs the outermost loop whole, and only the guard skips.
  bool KeepsShares = false;
  shingle_kernel &Owner;
  const int Step;
  const bool Threaded;
  /// In this execution, the units before this have run or are sure to.
  int64_t Done = 0;

  /// Only the thread that runs the site carries variables.
  pthread_t Carrier = {};
  mutable std::vector<std::string> Carried;

private:
  /// The units in one run of the loop at that \p Level.
  int64_t countFrom(size_t Level) const;
  void addRow(const Trips &Last, std::span<const Interval> Early);

  std::vector<Trips> Loops;
  std::vector<unsigned> Rows;
  std::vector<shingle_int> Pool, Outer;
  std::vector<unsigned char> Ahead;
  /// For Flat, all early iterations. For Cut, those of the latest row. For one
  /// guarded loop, the long runs of them.
  std::vector<Interval> Runs;
  /// For the iterations ahead of each run of a lone loop.
  std::vector<Prefetch> Prefetches;
  RimPrefetch Rims;
  Trips LatestLoop = {};
};

} // namespace shingle::runtime::exchange

/// One call of a function whose loops may run out of turn.
struct shingle_kernel { // NOLINT(*-naming)
  struct Step {
    std::unique_ptr<shingle::runtime::exchange::NestSchedule> Nest;
    std::unique_ptr<shingle_kernel> Callee;
  };
  Step &step(size_t Number) {
    Steps.resize(std::max(Steps.size(), Number + 1));
    return Steps[Number];
  }
  const Step *find(size_t Number) const {
    return Number < Steps.size() ? &Steps[Number] : nullptr;
  }

  std::vector<Step> Steps;
  shingle_kernel *Caller = nullptr;
  int StepInCaller = 0;

  /// During an early entry, the step that has its work. Else negative.
  int Due = -1;
  /// Some of its iterations run early in this execution. Otherwise nothing has
  /// checked that the plan still holds for it.
  bool TakesPart = false;
};

#endif
