/// \file
/// Puts a function or a site through translation and slicing.
#include "InspectorSet.h"

#include "Slice.h"
#include "Translation.h"

namespace shingle::compiler {

using inspector::Instruction;
using inspector::Op;

size_t InspectorSet::routineOf(const ir::Function *Defined) {
  const auto [Entry, IsNew] = Indices.try_emplace(Defined, All.size());
  if (!IsNew)
    return Entry->second;
  const size_t Index = Entry->second;
  All.push_back({Defined});
  Translation T(*this, Defined, StepsOf(Defined));
  Instruction Code = translateRoutine(T);
  const bool MayBeData =
      Defined->Result->Bytes > 4 && !Defined->Result->pointee();
  All[Index].Matters = slice(Code, MayBeData);
  if (Defined->Object)
    All[Index].Matters.erase(All[Index].Matters.begin());
  All[Index].Code = std::move(Code);
  All[Index].Does = std::move(T.Does);
  return Index;
}

size_t InspectorSet::addSite(const SiteCode &Site,
                             std::vector<FrameSlot> &Frame) {
  Translation T(*this, functionOf(Site.Exchange.front()), Site.KernelSteps);
  Instruction Code = translateSite(T, Site);
  if (Site.TimeLoop)
    propagateFrame(Code);
  slice(Code, false);
  hoistKeys(Code);
  // Only the slots that are left are in the frame.
  forEach(Code, [&](Instruction &Each) {
    if (!Each.is(Op::Frame))
      return;
    const FrameSlot &Slot = T.Frame[Each.A];
    Each.A = std::ranges::find(Frame, Slot) - Frame.begin();
    if (Each.A == std::ssize(Frame))
      Frame.push_back(Slot);
  });
  All.push_back({nullptr, std::move(Code), std::move(T.Does)});
  return All.size() - 1;
}

size_t InspectorSet::stubFor(const ir::Function &Callee, size_t Arguments) {
  const auto Entry =
      static_cast<int64_t>(entryFor(*Language.addressOf(Callee)));
  const auto Count = static_cast<int64_t>(Arguments);
  Instruction Call{Op::Call,
                   inspector::Result,
                   0,
                   {{Op::Symbol, Entry}},
                   "'" + Callee.Name + "'"};
  for (int64_t I = 1; I <= Count; ++I)
    Call.Operands.push_back(inRegister(I));
  const Instruction Code{Op::Routine, Count, -1, {Call}};
  const size_t Index =
      std::ranges::find(All, Code, &Inspector::Code) - All.begin();
  if (Index == All.size())
    All.push_back({&Callee, Code});
  return Index;
}

Conduct InspectorSet::conductOf(const ir::Nodes &Statements) {
  Translation T(*this, functionOf(Statements.front()), nullptr);
  translateSite(T, {.Exchange = Statements,
                    .Kernel = {},
                    .IsAtHand = [](const ir::Symbol &) { return true; }});
  return std::move(T.Does);
}

std::set<size_t> InspectorSet::closureOf(std::set<size_t> From) const {
  for (std::vector Pending(From.begin(), From.end()); !Pending.empty();) {
    const size_t Next = Pending.back();
    Pending.pop_back();
    for (const size_t Callee : All[Next].Does.Callees)
      if (From.insert(Callee).second)
        Pending.push_back(Callee);
  }
  return From;
}

std::optional<int64_t> InspectorSet::publish(size_t Index) {
  const auto Address = Language.addressOf(*All[Index].Function);
  if (!Address)
    return std::nullopt;
  return All[Index].Address = static_cast<int64_t>(entryFor(*Address));
}

size_t InspectorSet::entryFor(const TableEntry &Wanted) {
  const size_t Index = std::ranges::find(Table, Wanted) - Table.begin();
  if (Index == Table.size())
    Table.push_back(Wanted);
  return Index;
}

InspectorSet::Text InspectorSet::extract(const std::set<size_t> &Roots) const {
  Text Kept;
  for (const size_t Index : closureOf(Roots)) {
    Kept.Indices[Index] = Kept.Routines.size();
    Kept.Routines.push_back(All[Index]);
  }
  std::map<int64_t, int64_t> Entries;
  const auto Renumber = [&](int64_t &Entry) {
    const auto [Known, IsNew] = Entries.try_emplace(Entry, Kept.Table.size());
    if (IsNew)
      Kept.Table.push_back(Table[Entry]);
    Entry = Known->second;
  };
  for (Inspector &Routine : Kept.Routines)
    forEach(Routine.Code, [&](Instruction &Each) {
      if (Each.is(Op::Callee))
        Each.A = static_cast<int64_t>(Kept.Indices.at(Each.A));
      else if (Each.is(Op::Symbol) || Each.is(Op::Static))
        Renumber(Each.A);
      else if (Each.is(Op::Routine) && Routine.Address >= 0)
        Renumber(Each.B = Routine.Address);
    });
  return Kept;
}

} // namespace shingle::compiler
