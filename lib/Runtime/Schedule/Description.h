// Builds a Work from the describing calls of shingle.h, which has the contract
// of each. Their arguments may be any numbers at all, since they may have been
// computed from stale memory.
#ifndef SHINGLE_RUNTIME_SCHEDULE_DESCRIPTION_H
#define SHINGLE_RUNTIME_SCHEDULE_DESCRIPTION_H

#include "Runtime/Schedule/Cycle.h"
#include "Runtime/Schedule/Work.h"

namespace shingle::runtime {

class Description {
public:
  enum class Use { Write, Read, Invariant, Private };

  /// Empties \p Target, keeping its capacity, and describes into it.
  void open(Work &Target);

  void statement();
  void loop(LoopPart Part);
  void chunk(int64_t Iterations);
  void iteration(int64_t Number);
  void footprint(Use Kind, int64_t Base, int64_t Offset, int64_t Width,
                 int64_t Advance);
  /// The same, with the last three numbers in elements of \p Size bytes.
  void elements(Use Kind, int64_t Base, int64_t Size, int64_t Offset,
                int64_t Width, int64_t Advance);
  void readsAnything();
  void usesFiles() { W->FileSteps = hull(W->FileSteps, Steps); }
  void unlisted(bool OtherAllocations);
  void assigns(int64_t Address, int64_t Width);
  void carries(int64_t Address, int64_t Width);
  void fits(int64_t Low, int64_t High, int64_t Value, int64_t Advance);
  void across(Repeat R);
  /// The stride is in elements of the latest footprint.
  void acrossElements(Repeat R);
  /// These two apply to the latest footprint.
  void cycles(Cycle Turning);
  void accumulates();
  void doubt(const char *Why);

  /// Makes the latest footprint the origin of an indexed access. The other
  /// three add to that access.
  void indexed(int64_t Scale, int64_t Bias);
  void indexOperation(IndexedAccess::Operation What, int64_t Operand);
  void indexFits(Bounds Sum, int64_t Addend);
  void indices(int64_t Size, bool Signed);

  /// What functions of other files do, at any step.
  struct Callees {
    std::vector<Interval> Read, Written;
    /// What they find their addresses by.
    std::vector<Interval> Inputs;
    bool UseFiles = false;
  };
  void callees(const Callees &Found);

  /// This describes a function, which \p Caller calls before its statements.
  void calledFrom(const Work &Caller);

  /// Enters an open invariant as it stands. `across` may still repeat it.
  void showOpenInvariant();

  /// Doubts if the work, so far, may write any of \p Invariants.
  void checkInvariants(std::span<const Footprint> Invariants);

  /// Leaves the work complete, or in doubt.
  void close();

private:
  struct Draft {
    Use Kind;
    int64_t Base, Offset, Width, Advance;
    std::optional<Cycle> Cycles = {};
    bool Accumulates = false;
  };
  struct RangeCheck {
    int64_t Low, High, Value, Advance;
  };

  /// Ends the latest footprint or range check, which `across` may have grown.
  void flush();
  void add(const Draft &D);
  void add(const Draft &D, const Arc &Piece, int64_t Base, Step First);
  void verify(const RangeCheck &C);
  IndexedAccess *latestIndexed();

  Work *W = nullptr;
  Interval Steps; ///< Of the footprints that follow.
  int Loop = -1;  ///< The open loop, if any.
  int Statements = 0;
  std::optional<Draft> OpenFootprint;
  std::optional<RangeCheck> OpenCheck;
  std::vector<Repeat> Repeats;
  int64_t ElementSize = 1; ///< Of the open footprint.
  bool CalleesHaveInputs = false;
};

} // namespace shingle::runtime

#endif
