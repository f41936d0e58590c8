/// \file
/// Fills in Effects.
#include "Compiler/Effects/Recorder.h"

namespace shingle::compiler {

Recorder::Recorder(Machine &Run) : Run(Run) {
  Found.Loops.resize(Run.Code.Strips.Loops.size());
  Found.Fused = Run.Code.Strips.isFused();
  Found.Plain = Run.Code.Plain;
  Found.SharesMemory = Run.Program.Facts.SharedMemory;
  Found.MayInspect = Run.Code.MayInspect;
  Found.Resumes = Run.Code.Earlier;
  Found.Serves = Run.Code.Serves;
  Found.HandsTo = Run.Code.HandsTo;
}

void Recorder::record(Access::Kind Mode, const LValue &Where,
                      std::optional<ByteRange> Exact, Location At, bool Bulk) {
  if (Run.isDryRun())
    return;
  if (Run.Where.Repeated && Mode == Access::Kind::Write)
    Run.refuse(Reason::NotFusable, At,
               "this write would be repeated for each strip",
               "move it out of the block, or into one of its loops");
  if (Run.Where.Repeated && Mode == Access::Kind::Read)
    Mode = Access::Kind::Reread;
  // A run of elements may be empty, and then proves nothing of its pointer.
  if (!Bulk)
    noteRisked(Where.MayTrap, Run.Now.Guards);
  Found.Accesses.push_back(
      {Mode, Run.blame(At), Run.Now.Guards, Where.Base, std::move(Exact),
       Where.Object, Bulk, Run.Where.Iterating, Run.Where.Statement,
       Run.libraryCall() ? Run.libraryCall() : Run.Current});
}

Term Recorder::evaluated(Atom Parts) {
  noteRisked(Parts.MayTrap, Run.Now.Guards);
  return makeAtom(std::move(Parts));
}

bool Recorder::ruleOut(const std::optional<Term> &Condition, Location At,
                       bool Diagnostic) {
  if (!Condition || !Condition->isNameable() ||
      Condition->constant().value_or(0) != 0)
    return false;
  if (!Run.isDryRun())
    Found.RuledOut.push_back(
        {*Condition, Run.Now.Guards, Run.blame(At), Diagnostic});
  return true;
}

void Recorder::hoistCommonTraps(const GuardRef &Then, const GuardRef &Else,
                                const GuardRef &Outside) {
  if (Run.isDryRun())
    return;
  for (const Trap &Risk : Risked[Then])
    if (Risked[Else].contains(Risk))
      noteRisked(Risk, Outside);
}

void Recorder::noteRisked(const Trap &Risk, const GuardRef &Guards) {
  if (!Run.isDryRun() && Risk && Risked[Guards].insert(Risk).second)
    Found.DominatingUses.emplace(Risk, Guards);
}

} // namespace shingle::compiler
