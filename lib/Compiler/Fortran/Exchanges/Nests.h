/// \file
/// Cuts a nest into the spans of a pass. A level is a `do`, one index of a
/// `do concurrent` or a `forall`, or one dimension of an array assignment.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_NESTS_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_NESTS_H

#include "Compiler/Fortran/Emit/Edits.h"
#include "Compiler/Fortran/Lower/Lowering.h"
#include "Compiler/Inspectors/Steps.h"

namespace shingle::compiler::fortran {

/// The variables that edits need. Their scope may not be the statement's own,
/// so the owner declares them.
struct NewVariables {
  Edits &Out;
  std::set<std::string> Declarations = {};

  /// For one that is set just above \p At, by each thread that comes there.
  std::string add(const std::string &Type, const std::string &Name,
                  const Statement &At);
};

bool canCut(const LoopNest::Level &Own, const Lowering &Lowered);

/// \p Pass is set just above the nest. \p Suffix ends the new names.
void cutNest(const LoopNest &Nest, const std::string &Pass,
             const std::string &Suffix, const Lowering &Lowered,
             NewVariables &Variables, Edits &Out);

} // namespace shingle::compiler::fortran

#endif
