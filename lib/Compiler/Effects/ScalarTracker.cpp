/// \file
/// Fills in ScalarUses.
#include "Compiler/Effects/ScalarTracker.h"

#include <utility>

namespace shingle::compiler {
namespace {

/// Whether one of the two is part of the other.
bool overlap(const Slot &Left, const Slot &Right) {
  const auto [Mine, Theirs] = std::ranges::mismatch(Left.Fields, Right.Fields);
  return Left.Id == Right.Id &&
         (Mine == Left.Fields.end() || Theirs == Right.Fields.end());
}

} // namespace

ScalarTracker::Watch::Watch(ScalarTracker &Tracker)
    : Innermost(Tracker.Watching), Outer(std::exchange(Innermost, this)) {}

ScalarTracker::Watch::~Watch() {
  assert(Innermost == this && "watches must nest");
  Innermost = Outer;
  if (Outer) {
    Outer->Written.merge(Written);
    Outer->Created.merge(Created);
    Outer->Exposed.merge(Exposed);
  }
}

ScalarTracker::ScalarTracker(const Machine &Run) : Run(Run) {
  Uses.Loops.resize(Run.Code.Strips.Loops.size());
  Uses.Intervening.resize(Uses.Loops.size() + 1);
}

SlotUse *ScalarTracker::current() {
  if (Run.isDryRun())
    return nullptr;
  if (BesideLoop)
    return BesideLoop;
  if (Run.Where.StripLoop)
    return &Uses.Loops[*Run.Where.StripLoop].Body;
  if (Run.Where.InPrologue)
    return &Uses.Prologue;
  return Run.Where.Repeated ? &Uses.Intervening.at(Run.Where.StripLoopsDone)
                            : nullptr;
}

SlotUse *ScalarTracker::currentFor(SlotId Used) {
  SlotUse *Use = current();
  if (Use && Run.Frames.size() > Run.Where.StripFrame + 1)
    Use->InCallees.insert(Used);
  return Use;
}

void ScalarTracker::noteCreated(SlotId Id) {
  if (Watching)
    Watching->Created.insert(Id);
  SlotUse *Use = current();
  if (Use)
    Use->Made.insert(Id);
  if (Use && Run.Where.Repeated && !Run.Where.StripLoop)
    Use->Written.insert(Id);
}

void ScalarTracker::noteRead(SlotId Id) {
  SlotUse *Use = currentFor(Id);
  if (Run.Now.Defined.contains(Id))
    return;
  if (Use)
    Use->UpwardExposed.insert(Id);
  if (Watching)
    Watching->Exposed.insert(Id);
}

void ScalarTracker::noteLoaded(const Slot &Part) {
  SlotUse *Use = current();
  if (!Use)
    return;
  Use->Loaded.insert(Part.Id);
  if (std::ranges::none_of(
          Use->Stored, [&](const Slot &Each) { return overlap(Each, Part); }))
    Use->LoadedFirst.insert(Part.Id);
}

void ScalarTracker::noteWritten(const Slot &Part) {
  if (Watching)
    Watching->Written.insert(Part.Id);
  Modified.insert(Part.Id);
  SlotUse *Use = currentFor(Part.Id);
  if (!Use)
    return;
  Use->Written.insert(Part.Id);
  if (!Run.Where.InHeader)
    Use->SetInBodies.insert(Part.Id);
  if (std::ranges::count(Use->Stored, Part) == 0)
    Use->Stored.push_back(Part);
}

} // namespace shingle::compiler
