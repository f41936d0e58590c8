// Repeats the inspection until no call relies on a value that one may change.
#include "Callees.h"

#include "Interpreter.h"
#include "Runtime/Schedule/IntervalIndex.h"

namespace shingle::runtime::exchange {
namespace {

/// No wait hides this inspection, and it is made in each execution.
constexpr int64_t FuelForCall = 1 << 12;
constexpr int MostPasses = 8;

std::string nameOf(const Routine &Stub) {
  return Stub.Body.Operands.front().Text;
}

/// Adds what \p Call does to \p Into, or gives the reason why it cannot. What
/// is in \p Changed may hold any value.
std::string inspectCall(const ListedCall &Call, const AddressSet &Changed,
                        Description::Callees &Into) {
  if (!Call.Stub)
    return "the site's file has not entered its inspectors";
  Interpreter Run(Changed);
  Run.Memory.begin(/*Replayed=*/false);
  Run.Fuel = FuelForCall;
  Run.Coarse = Run.AloneInTeam = true;
  // The rewriter has followed that file's private variables by name alone.
  Run.Barred = Call.Stub->Home;
  std::vector<Range> Given;
  for (const auto &[Value, CopyBytes] : Call.Arguments) {
    Given.push_back(CopyBytes ? Run.Memory.fresh() : Value);
    if (CopyBytes > 0)
      Run.Memory.store(Given.back(), *CopyBytes, Value);
  }
  Run.runPerhaps(*Call.Stub, Given);
  if (Run.halted())
    return Run.Failure.empty() ? nameOf(*Call.Stub) + " cannot be inspected"
                               : Run.Failure;
  if (Run.MovesArray)
    return nameOf(*Call.Stub) + " may move an array that the site uses";

  for (const auto &[Memory, Writes] : Run.Memory.touches()) {
    if (InspectedMemory::isPrivate(Memory.At))
      continue;
    const Interval Hull = Memory.hull();
    const bool IsWild = Hull.Begin < 0 || Hull.End > Horizon;
    if (IsWild && Writes)
      return nameOf(*Call.Stub) + " may write any memory";
    (Writes ? Into.Written : Into.Read).push_back(IsWild ? AllMemory : Hull);
  }
  Run.Memory.noteInputs(Into.Inputs);
  Into.UseFiles |= Run.UsesFiles;
  return "";
}

} // namespace

InspectedCallees inspectCallees(std::span<const ListedCall> Calls) {
  if (anyUnitSharesMemory())
    return {{}, "a callee may use memory that other ranks or a stream share"};
  AddressSet Changed;
  for (int Pass = 0; Pass < MostPasses; ++Pass) {
    Description::Callees Found;
    for (const ListedCall &Each : Calls)
      if (std::string Why = inspectCall(Each, Changed, Found); !Why.empty())
        return {{}, std::move(Why)};
    for (auto *List : {&Found.Read, &Found.Written, &Found.Inputs})
      coalesce(*List);
    if (!anyOverlap(Found.Inputs, Found.Written))
      return {std::move(Found), ""};
    for (const Interval Each : Found.Written)
      Changed.add(Each);
  }
  return {{}, "the callees keep changing what they find their addresses by"};
}

int64_t targetOf(const Routine &Stub) {
  return Stub.Home->Symbols[Stub.Body.Operands.front().Operands.front().A];
}

} // namespace shingle::runtime::exchange
