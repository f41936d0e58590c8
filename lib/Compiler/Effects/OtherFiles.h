/// \file
/// What the project shows of a function in another file. It decides only
/// verdicts: the runtime goes by the object that was really linked.
#ifndef SHINGLE_COMPILER_EFFECTS_OTHERFILES_H
#define SHINGLE_COMPILER_EFFECTS_OTHERFILES_H

#include "Compiler/IR/Entities.h"

namespace shingle::compiler {

struct ExternalFunction {
  /// Why its inspector cannot say what it touches, to follow "it". Empty if it
  /// can.
  std::string Obstacle = {};
  /// For each parameter, whether an address or a branch may depend on it.
  std::vector<bool> Matters = {};
  /// The loop with which it can feed its caller's message. If there is none,
  /// the line is 0, and there may be a reason.
  FilePosition Loop = {};
  bool LoopCopies = false;
  std::string WhyNoLoop = {};
};

/// Gives nothing if the project lacks the function, or the caller cannot name
/// it to the runtime. It is empty if there is no project.
using OtherFiles = std::function<std::optional<ExternalFunction>(
    const ir::Function &Caller, const ir::Function &Callee)>;

} // namespace shingle::compiler

#endif
