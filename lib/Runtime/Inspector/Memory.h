// The program's memory as an inspector sees it. Nothing is ever written there.
// A store is only noted, and a later load from its place gives the stored value
// or else any.
//
// What the inspected code allocates, or has on its stack, does not exist yet.
// It gets a *private block* at an address that no real memory has.
#ifndef SHINGLE_RUNTIME_INSPECTOR_MEMORY_H
#define SHINGLE_RUNTIME_INSPECTOR_MEMORY_H

#include "AddressSet.h"
#include "Cells.h"
#include "Inputs.h"

#include <functional>
#include <optional>
#include <span>

namespace shingle::runtime::exchange {

/// An access of the inspected code.
struct Touch {
  Extent Memory;
  bool Writes;
};

class InspectedMemory {
public:
  static constexpr int64_t FirstPrivate = int64_t{1} << 61,
                           BlockBytes = int64_t{1} << 36;
  /// The blocks of a kernel's replayed statements come first. They outlast a
  /// piece of code, and so take part in conflicts.
  static constexpr int64_t FirstScratch = FirstPrivate + (BlockBytes << 16),
                           EndOfPrivate = 3 * FirstPrivate;

  static bool isPrivate(const Range &At) {
    return At.Low >= FirstPrivate && At.High < EndOfPrivate &&
           At.Low / BlockBytes == At.High / BlockBytes;
  }
  /// Whether it is in a block that ends with the piece of code that made it.
  static bool isScratch(const Range &At) {
    return At.Low >= FirstScratch && isPrivate(At);
  }
  static Range blockOf(const Range &At) {
    const int64_t First = At.Low / BlockBytes * BlockBytes;
    return {First, First + BlockBytes - BlockBytes / 4};
  }

  /// \p Written is what earlier pieces of code may have changed.
  explicit InspectedMemory(const AddressSet &Written) : Written(Written) {}

  /// Starts a piece of code, and forgets the one before. If \p Replayed, its
  /// blocks and stores are kept for the later pieces.
  void begin(bool Replayed);
  bool replays() const { return Replaying; }
  /// What the piece has touched.
  std::span<const Touch> touches() const { return Touches; }
  /// A long piece hands over its touches and inputs as it goes, by this.
  std::function<void()> Drain;
  void drainIfLong();
  /// Gives \p Into the memory whose contents the piece relied on.
  void noteInputs(InputCollector &Into) const;
  /// The same memory, without contents.
  void noteInputs(AddressSet &Into) const;
  void noteInputs(std::vector<Interval> &Into) const;

  /// Any, once the blocks have run out.
  Range fresh();
  Range load(const Range &At, int64_t Bytes, bool Signed);
  /// The same at a dense address, where the value remembers its table.
  Range loadTable(const Range &At, int64_t Bytes, bool Signed);
  /// Say that each iteration has a segment from \p First up to \p End, as a
  /// row of a compressed matrix does. Gives their union, if each begins where
  /// another ends and none is empty.
  std::optional<Interval> joinSegments(const Range &First,
                                       const Range &End) const;
  void store(const Range &At, int64_t Bytes, const Range &Value);
  void touch(const Range &At, int64_t Bytes, bool Writes);
  /// Touches each address that the table of \p At gives, and not their hull.
  void gather(const Range &At, int64_t Bytes, bool Writes);
  void copy(const Range &To, const Range &From, int64_t Bytes);
  /// Where the program's memory has the original of the bytes at \p At, if they
  /// are private and a copy. Else \p At.
  int64_t originalOf(int64_t At, int64_t Bytes) const;
  bool mayHaveChanged(Interval Memory) const;
  /// What the program's memory holds at present. Any, if it cannot be read.
  static Range loadNow(const Range &At, int64_t Bytes, bool Signed);
  /// Reads the program's memory without a trace, if that is safe.
  bool peek(int64_t At, int64_t Bytes, void *Into);

  /// How sure it is that the code under way runs, and that it runs just once.
  struct Certainty {
    /// It may not run, so its addresses may be wild.
    bool Speculative = false;
    /// A store to the program's memory, or to a block below this, may or may
    /// not take effect.
    int64_t WeakBelow = 0;
    /// Such a store leaves nothing known, so that a loop comes to a fixed
    /// point.
    bool Widens = false;
  } Now;
  /// The program may have left the site's time loop by now. An early entry will
  /// then leave too, so the code counts as certain, but for its addresses.
  bool MayHaveLeft = false;
  bool mayBeWild() const { return Now.Speculative || MayHaveLeft; }
  int64_t nextBlock() const { return NextScratch; }
  int64_t nextKeptBlock() const { return NextKept; }

  /// A sweep evaluates many iterations of a loop at once.
  struct Mark {
    size_t Touches, Loads;
    int64_t NextScratch;
  };
  /// While this is above zero, a mark is in use.
  int Tentative = 0;
  Mark mark() const { return {Touches.size(), Loads.size(), NextScratch}; }
  /// Whether nothing that was loaded since \p Start was also written since.
  bool isInvariantSince(const Mark &Start) const;
  /// Whether no stretch between two of \p Marks writes what another loads or
  /// writes.
  bool areIndependent(std::span<const Mark> Marks) const;
  void rewind(const Mark &Start);
  /// Sums up the loads since \p Start, with their values.
  uint64_t digestSince(const Mark &Start) const;

private:
  struct Loaded {
    Extent Memory;
    Range Value;
    /// It came from the program's memory, and not from a cell.
    bool IsInput, Speculative;
    bool Signed = false;
  };

  Range loadInput(const Extent &Memory, bool Signed);
  bool isReadable(Interval Memory);
  bool isStrong(const Range &At) const {
    return At.known() && At.Low >= Now.WeakBelow;
  }
  Cells &cells() { return Replaying ? Kept : Own; }
  const Cell *cellAt(Interval Memory) const;

  const AddressSet &Written;
  bool Replaying = false;
  Cells Own, Kept;
  int64_t NextKept = FirstPrivate, NextScratch = FirstScratch;

  std::vector<Touch> Touches;
  std::vector<Loaded> Loads;
  /// The piece's writes, scratch blocks aside. A long piece moves them from the
  /// list to the set.
  std::vector<Interval> FewWrites;
  std::unique_ptr<AddressSet> ManyWrites;
  std::unordered_map<int64_t, bool> ReadablePages;
};

} // namespace shingle::runtime::exchange

#endif
