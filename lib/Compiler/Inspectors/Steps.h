/// \file
/// A *kernel* is code whose loop nests can run out of turn, in early entries.
/// Its statements are of these kinds. An inspector has them marked, and the
/// source is edited to match.
#ifndef SHINGLE_COMPILER_INSPECTORS_STEPS_H
#define SHINGLE_COMPILER_INSPECTORS_STEPS_H

#include "Shapes.h"

#include <map>

namespace shingle::compiler {

struct LoopNest {
  struct Level {
    /// The loop, and the same with its directive.
    const ir::Node *Loop, *Whole;
    CountedLoop Header;
  };
  /// Outermost first.
  std::vector<Level> Levels;
  /// Of inspector::NestFlags.
  int Flags = 0;
  /// The variables that pass from one entry to the next, and the arrays that
  /// each iteration sets before it reads them.
  std::vector<const ir::Symbol *> Carried = {}, Scratch = {};
};

struct Step {
  enum class Kind {
    /// Computes local values, and runs again at each entry.
    Replay,
    /// Has an effect, so an early entry passes over it.
    Skip,
    Nest,
    /// Calls a function that may be a kernel too.
    Enter,
    /// A block, a branch or a parallel region, with steps within.
    Group,
    /// A test by which the program may leave the site's time loop. An early
    /// entry then returns.
    Exit,
    /// An early entry can neither run it nor pass over it.
    End
  };
  Kind Form;
  const ir::Node *Statement;
  /// For a nest or a call, and for a group the last within it.
  int Number = -1;
  LoopNest Nest = {};
  const ir::Node *Call = nullptr;
  /// For an End, why.
  std::string Why = {};
};

/// By statement. Those after the last nest or call of a function have none.
using Steps = std::map<const ir::Node *, Step>;

} // namespace shingle::compiler

#endif
