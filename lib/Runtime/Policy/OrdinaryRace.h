// Finds out whether a consumer's point-to-point calls gain by overlap. On a
// short step, or through shared memory, planning may cost more than it hides.
//
// The calls of a halo exchange gain only together, since one that blocks
// completes all before it. So this race is the site's and not each policy's,
// and a whole execution takes one side. Their messages are the program's own
// either way, so each rank decides alone.
#ifndef SHINGLE_RUNTIME_POLICY_ORDINARYRACE_H
#define SHINGLE_RUNTIME_POLICY_ORDINARYRACE_H

#include "Runtime/Policy/Choice.h"
#include "Shared/Learner.h"

#include <array>
#include <map>

namespace shingle::runtime {

class OrdinaryRace {
  struct Heat {
    Learner Judge;
    /// Stays put, since choices point into it.
    std::array<char, 160> Why{};
  };

public:
  /// One execution's part in the race.
  class Turn {
  public:
    /// What becomes of a call whose policy would \p Stream.
    Choice apply(Choice Stream) const;
    /// Takes the time of the execution, work included.
    void finish(double Seconds) const;

  private:
    friend class OrdinaryRace;
    Turn(Heat &Own, bool Streams) : Own(&Own), Streams(Streams) {}

    Heat *Own;
    bool Streams;
  };

  /// Executions race only against those whose first message has the same power
  /// of two of \p Size, as one site may serve all levels of a multigrid. If \p
  /// Explains, the choices say why, for the report.
  Turn next(int64_t Size, bool Explains);

  /// Whether the next execution will block, whatever its size.
  bool blocksNext() const;
  /// Whether, moreover, it need not be timed.
  bool bypassesNext() const { return Bypasses; }
  /// If so, this stands for `next` and `finish`.
  bool countIfBypassed();

private:
  std::map<int, Heat> Heats;
  bool Bypasses = false;
};

} // namespace shingle::runtime

#endif
