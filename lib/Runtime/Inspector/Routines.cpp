// Links inspectors, when the first site asks for one.
#include "Routines.h"

#include "Runtime/Mpi/Address.h"
#include "Support/Error.h"

#include <algorithm>
#include <atomic>
#include <dlfcn.h>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

namespace shingle::runtime::exchange {
namespace {

using inspector::Instruction;
using inspector::Op;

bool setsRegister(Op Code) {
  return Code == Op::Set || Code == Op::Call || Code == Op::For ||
         Code == Op::Level;
}

bool iteratesAlone(const Code &Loop, std::set<int64_t> Stale,
                   std::set<int64_t> &Labels);

/// Whether \p Part keeps to itself, within the body of a loop. \p Stale are the
/// registers that still have an earlier iteration's value, and \p Labels are
/// those of the body's own blocks.
bool isSelfContained(const Code &Part, std::set<int64_t> &Stale,
                     std::set<int64_t> &Labels) {
  // An inner loop may not run, and then sets nothing.
  if (Part.Op == Op::For)
    return isSelfContained(Part.Operands[0], Stale, Labels) &&
           iteratesAlone(Part, Stale, Labels);
  if (Part.Op == Op::Level || Part.Op == Op::Loop ||
      (Part.Op == Op::Register && Stale.contains(Part.A)) ||
      (Part.Op == Op::Leave && !Labels.contains(Part.A)))
    return false;
  if (Part.Op == Op::Block)
    Labels.insert(Part.A);
  const bool Branches = Part.Op == Op::If || Part.Op == Op::Switch;
  std::set<int64_t> After = Branches ? std::set<int64_t>() : Stale;
  for (const Code &Each : Part.Operands) {
    std::set<int64_t> InArm = Stale;
    if (!isSelfContained(Each, Branches ? InArm : Stale, Labels))
      return false;
    if (Branches && (&Each != &Part.Operands[0] || Part.Operands.size() != 3 ||
                     Part.Op == Op::Switch))
      After.merge(InArm);
  }
  // A jump may pass over what a block sets.
  if (Branches || Part.Op == Op::Block)
    Stale = std::move(After);
  if (setsRegister(Part.Op))
    Stale.erase(Part.A);
  return true;
}

/// The same for an iteration of a For.
bool iteratesAlone(const Code &Loop, std::set<int64_t> Stale,
                   std::set<int64_t> &Labels) {
  Stale.erase(Loop.A);
  const auto Passes = [&](const Code &Each) {
    return isSelfContained(Each, Stale, Labels);
  };
  const std::vector<Code> &Parts = Loop.Operands;
  return Passes(Parts[3]) && Passes(Parts[1]) && Passes(Parts[2]) &&
         std::all_of(Parts.begin() + 4, Parts.end(), Passes);
}

bool callsOrCommunicates(const Code &Part) {
  return Part.Op == Op::Call || (Part.Op >= Op::Send && Part.Op <= Op::Start) ||
         std::ranges::any_of(Part.Operands, callsOrCommunicates);
}

bool isSweepable(const Code &Loop) {
  std::set<int64_t> Labels;
  return !(Loop.HoldsLoop && callsOrCommunicates(Loop)) &&
         iteratesAlone(Loop, {Loop.Sets.begin(), Loop.Sets.end()}, Labels);
}

Code prepare(const Instruction &From) {
  Code Made{.Op = From.Code, .A = From.A, .B = From.B};
  Made.Text = From.Text.c_str();
  if (setsRegister(From.Code))
    Made.Sets.push_back(static_cast<int>(From.A));
  for (const Instruction &Each : From.Operands) {
    const Code &Part = Made.Operands.emplace_back(prepare(Each));
    Made.Sets.insert(Made.Sets.end(), Part.Sets.begin(), Part.Sets.end());
    Made.HoldsLoop |= Part.HoldsLoop || Part.Op == Op::For;
  }
  std::ranges::sort(Made.Sets);
  Made.Sets.erase(std::unique(Made.Sets.begin(), Made.Sets.end()),
                  Made.Sets.end());
  Made.Sweepable =
      (From.is(Op::For) || From.is(Op::Level)) && isSweepable(Made);
  return Made;
}

int registersOf(const Instruction &Body) {
  int64_t Highest = Body.is(Op::Routine) ? Body.A : 0;
  forEach(Body, [&](const Instruction &Each) {
    if (Each.is(Op::Register) || setsRegister(Each.Code))
      Highest = std::max(Highest, Each.A);
  });
  return static_cast<int>(Highest) + 1;
}

/// A shared library sees an interposed function under its own name for it.
bool isInSameModule(int64_t Function, const void *Data) {
  Dl_info OfFunction, OfData;
  return dladdr(pointerTo(Function), &OfFunction) && dladdr(Data, &OfData) &&
         OfFunction.dli_fbase == OfData.dli_fbase;
}

struct Registry {
  std::mutex Mutex;
  std::map<const long long *, std::unique_ptr<Unit>> Units;
  /// Plans may still point into these.
  std::vector<std::unique_ptr<Unit>> Unloaded;
  std::unordered_map<int64_t, const Routine *> ByAddress;
  std::unordered_map<int64_t, int64_t> Aliases;
  uint64_t Linked = 0;

  void link() {
    ByAddress.clear();
    for (const auto &[Symbols, Each] : Units)
      for (const Routine &Own : Each->routines()) {
        ByAddress[addressOf(&Own)] = &Own;
        if (Own.Body.Op == Op::Routine && Own.Body.B >= 0 &&
            isInSameModule(Symbols[Own.Body.B], Symbols))
          ByAddress.try_emplace(Symbols[Own.Body.B], &Own);
      }
  }
};

/// Never destroyed, since files come and go outside `main`.
Registry &registry() {
  static auto *Only = new Registry;
  return *Only;
}

std::atomic<uint64_t> Generation = 0;
std::atomic<bool> Shares = false;

} // namespace

const std::deque<Routine> &Unit::routines() const {
  std::call_once(Parsed, [this] {
    std::string Text;
    for (const char *const *Line = Lines; *Line; ++Line)
      Text.append(*Line).push_back('\n');
    try {
      Source = inspector::parse(Text);
    } catch (const Error &) {
      return;
    }
    for (const Instruction &Each : Source)
      Routines.push_back({this, prepare(Each), registersOf(Each)});
  });
  return Routines;
}

void addUnit(const char *const *Lines, const long long *Symbols,
             bool SharesMemory, Binding In) {
  const std::lock_guard Lock(registry().Mutex);
  registry().Units[Symbols] = std::make_unique<Unit>(Lines, Symbols, In);
  Shares = Shares || SharesMemory;
  ++Generation;
}

void removeUnit(const long long *Symbols) {
  const std::lock_guard Lock(registry().Mutex);
  if (auto Entry = registry().Units.extract(Symbols))
    registry().Unloaded.push_back(std::move(Entry.mapped()));
  ++Generation;
}

uint64_t unitGeneration() { return Generation; }

void addAlias(int64_t Alias, int64_t Function) {
  const std::lock_guard Lock(registry().Mutex);
  registry().Aliases[Alias] = Function;
}

const Routine *findRoutine(const long long *Symbols, size_t Index) {
  const std::lock_guard Lock(registry().Mutex);
  const auto Found = registry().Units.find(Symbols);
  return Found != registry().Units.end() &&
                 Index < Found->second->routines().size()
             ? &Found->second->routines()[Index]
             : nullptr;
}

const Routine *findRoutine(int64_t Address) {
  Registry &All = registry();
  const std::lock_guard Lock(All.Mutex);
  if (All.Linked != Generation) {
    All.link();
    All.Linked = Generation;
  }
  if (const auto Alias = All.Aliases.find(Address); Alias != All.Aliases.end())
    Address = Alias->second;
  const auto Found = All.ByAddress.find(Address);
  return Found == All.ByAddress.end() ? nullptr : Found->second;
}

bool anyUnitSharesMemory() { return Shares; }

} // namespace shingle::runtime::exchange
