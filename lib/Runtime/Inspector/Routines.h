// The inspectors of the objects that the process has loaded. A call leads from
// one to another by the function's real address, so a stale, unrewritten or
// interposed function is simply not found.
#ifndef SHINGLE_RUNTIME_INSPECTOR_ROUTINES_H
#define SHINGLE_RUNTIME_INSPECTOR_ROUTINES_H

#include "Binding.h"
#include "Shared/InspectorCode.h"

#include <cstdint>
#include <deque>
#include <mutex>

namespace shingle::runtime::exchange {

/// An instruction, as the interpreter wants it.
struct Code {
  inspector::Op Op;
  /// For a For: no jump leaves it, and no iteration reads a register that an
  /// earlier one has set. If it holds a loop, it only moves memory.
  bool Sweepable = false;
  /// A For is within it.
  bool HoldsLoop = false;
  int64_t A, B;
  std::vector<Code> Operands = {};
  /// The registers that it may set, for a loop or a step of a kernel.
  std::vector<int> Sets = {};
  const char *Text = "";
};

class Unit;

struct Routine {
  const Unit *Home;
  Code Body;
  int Registers;
};

/// The inspectors of one source file.
class Unit {
public:
  /// \p Lines ends in null. Both arrays must last as long as this is used.
  Unit(const char *const *Lines, const long long *Symbols, Binding In)
      : Symbols(Symbols), In(In), Lines(Lines) {}

  /// Parsed at first use. Empty if the text is damaged.
  const std::deque<Routine> &routines() const;

  const long long *const Symbols;
  const Binding In;

private:
  const char *const *Lines;
  mutable std::once_flag Parsed;
  mutable inspector::Instructions Source;
  mutable std::deque<Routine> Routines;
};

/// Enters a file as it is loaded, and takes it out as it is unloaded.
void addUnit(const char *const *Lines, const long long *Symbols,
             bool SharesMemory, Binding In);
void removeUnit(const long long *Symbols);
/// Changes whenever either is called.
uint64_t unitGeneration();

/// Lets a call of \p Alias, which is no address, lead to \p Function.
void addAlias(int64_t Alias, int64_t Function);

/// Null if the file was not entered.
const Routine *findRoutine(const long long *Symbols, size_t Index);
/// The inspector of the function at \p Address, or null.
const Routine *findRoutine(int64_t Address);

/// Whether some file may let other ranks, or a stream, reach its memory.
bool anyUnitSharesMemory();

} // namespace shingle::runtime::exchange

#endif
