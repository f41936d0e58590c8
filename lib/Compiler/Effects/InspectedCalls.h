/// \file
/// Calls into other files whose accesses the runtime finds out: from the
/// callee's inspector, or from a description that the callee gives itself.
#ifndef SHINGLE_COMPILER_EFFECTS_INSPECTEDCALLS_H
#define SHINGLE_COMPILER_EFFECTS_INSPECTEDCALLS_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

struct InspectionAttempt {
  /// If the call is left to the runtime: the arguments that lead to slots,
  /// which the callee may change unseen.
  std::optional<std::vector<Value>> Slots = {};
  /// Otherwise, what to add to the remedy.
  std::string Advice = {};
};

/// \p Given are the values of the arguments of \p Cause, and then its object.
InspectionAttempt tryToInspect(Context &C, const ir::Node *Cause,
                               const std::vector<Value> &Given);

} // namespace shingle::compiler

#endif
