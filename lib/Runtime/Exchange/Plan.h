// What the inspectors have found for one site and one state of the program. A
// plan is made a chunk at a time, while the exchange waits anyway, and is used
// again for as long as its inputs are the same.
#ifndef SHINGLE_RUNTIME_EXCHANGE_PLAN_H
#define SHINGLE_RUNTIME_EXCHANGE_PLAN_H

#include "Kernel.h"
#include "Precedence.h"

namespace shingle::runtime::exchange {

/// All that a part of a plan relies on, beyond the parts before it.
struct Premises {
  Inputs Memory;
  MpiInputs Mpi;

  bool hold() const { return Memory.unchanged() && Mpi.unchanged(); }
};

/// The work of one early entry: short enough for messages to keep moving.
struct Chunk {
  Premises Given;
  NestSchedule *Nest;
  Interval Units;
  bool HasWork;
};

/// Puts off what has not helped of late, for longer each time.
class Backoff {
public:
  explicit Backoff(int Longest) : Longest(Longest) {}

  bool due() { return std::exchange(Wait, std::max(Wait - 1, 0)) == 0; }
  void note(bool Helped) {
    Wait = Helped ? 0 : Span;
    Span = Helped ? 1 : std::min(2 * Span, Longest);
    HasHelped |= Helped;
  }
  bool hasHelped() const { return HasHelped; }

private:
  int Longest, Wait = 0, Span = 1;
  bool HasHelped = false;
};

/// What has paid so far, in the search of one nest for iterations that move.
struct Experience {
  /// To try two iterations at once, to try one again without hulls, and to
  /// slice a whole row.
  Backoff Widening{1024}, Refining{32}, Slicing{1024};
};

/// Where the making of a plan has got to.
struct Frontier {
  explicit Frontier(bool KernelFirst) : Order(KernelFirst) {}

  Precedence Order;
  /// The steps that have been dealt with, counted in the order in which they
  /// run, and the ordinals of the next iteration in the nest after those.
  int Steps = 0;
  std::vector<int64_t> Iteration;
  Experience InNest;
};

struct Plan {
  std::vector<Range> Keys;
  /// Of the exchange's footprint.
  Premises Given;
  int64_t Bytes = 0;

  shingle_kernel Root;
  std::vector<Chunk> Chunks;
  /// Null once the plan is complete, or long enough.
  std::unique_ptr<Frontier> Open;
  /// Nests among so many first steps stay where they are.
  int StayingSteps = 0;
  /// Why it has no more work than it has.
  std::string Limit;
  /// It must not be used again.
  bool Stale = false;
  /// It is stale because the time for making it ran out.
  bool CutShort = false;
  /// Only for the audit: what the exchange may touch.
  std::unique_ptr<Touched> Declared;

  bool hasWork() const { return std::ranges::any_of(Chunks, &Chunk::HasWork); }

  /// Notes whether an execution came to the last chunk. The frontier is most of
  /// a plan's memory, so a plan that is long enough for its waits gives it up.
  /// If the waits then outgrow the plan, it goes stale.
  void noteUse(bool RanOut) {
    constexpr int Convincing = 24;
    if (!Open && !Shortened)
      return;
    Spared = std::clamp(Spared + (RanOut ? -1 : 1), 0, Convincing);
    Stale |= Shortened && Spared == 0;
    if (Spared == Convincing) {
      Open.reset();
      Shortened = true;
    }
  }

private:
  /// By how many, of late, the executions that left chunks unused are ahead of
  /// those that did not.
  int Spared = 0;
  bool Shortened = false;
};

} // namespace shingle::runtime::exchange

#endif
