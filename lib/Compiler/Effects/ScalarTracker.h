/// \file
/// Notes each use of a slot, for the loop or the intervening code that makes
/// it.
#ifndef SHINGLE_COMPILER_EFFECTS_SCALARTRACKER_H
#define SHINGLE_COMPILER_EFFECTS_SCALARTRACKER_H

#include "Compiler/Effects/Machine.h"
#include "Compiler/Effects/ScalarUses.h"

namespace shingle::compiler {

class ScalarTracker {
public:
  /// The slots that some code writes, that it makes, and that it reads while
  /// they are not among State::Defined.
  struct Changes {
    std::set<SlotId> Written, Created, Exposed;
  };

  /// Gathers the changes from its construction to its end. They also count for
  /// any watch around it.
  class Watch : public Changes {
  public:
    explicit Watch(ScalarTracker &Tracker);
    Watch(const Watch &) = delete;
    ~Watch();

  private:
    Changes *&Innermost;
    Changes *Outer;
  };

  explicit ScalarTracker(const Machine &Run);

  /// The record for the code under way. Null in a dry run, and in code that
  /// strips do not affect.
  SlotUse *current();

  void noteCreated(SlotId Id);
  void noteRead(SlotId Id);
  /// A read of the slot's value, and not only of the memory that it is in.
  void noteLoaded(const Slot &Part);
  void noteWritten(const Slot &Part);

  /// Whether the slot may no longer hold what it held where the region begins.
  bool isModified(SlotId Id) const { return Modified.contains(Id); }
  void noteModified(SlotId Id) { Modified.insert(Id); }

  ScalarUses Uses;
  /// The side of the shared loop that a parallel region's own code is on, while
  /// that code is under way.
  SlotUse *BesideLoop = nullptr;

private:
  SlotUse *currentFor(SlotId Used);

  const Machine &Run;
  Changes *Watching = nullptr;
  std::set<SlotId> Modified;
};

} // namespace shingle::compiler

#endif
