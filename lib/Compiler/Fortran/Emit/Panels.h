/// \file
/// Makes a call of the BLAS on one panel of its result. Fortran cannot add to
/// an address, so each array that moves is passed through a pointer of its own
/// type and rank.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_PANELS_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_PANELS_H

#include "Compiler/Fortran/Emit/Edits.h"
#include "Compiler/IR/Nodes.h"

namespace shingle::compiler::fortran {

/// Whether \p Made can be repeated for each panel. \p Lowered is its node, in
/// which findPanelCut has found a cut.
bool canCutPanels(const Call &Made, const ir::Node *Lowered);

/// The call \p Written, for the offsets that the variable \p Strip has.
Lines callOnPanel(const Statement &Written, const ir::Node *Lowered,
                  const std::string &Strip, const Edits &Out);

} // namespace shingle::compiler::fortran

#endif
