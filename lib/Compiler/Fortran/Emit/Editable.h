/// \file
/// Where Edits can go. Each function refuses with the cause and a remedy.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_EDITABLE_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_EDITABLE_H

#include "Compiler/Fortran/Syntax/Program.h"
#include "Compiler/IR/Refusal.h"

namespace shingle::compiler::fortran {

/// The procedures that added code may call.
enum class NewCode { Any, Pure };

/// Whether the names of \p In are sure to have their true types. \p At is
/// blamed if there is no better place.
std::optional<Refusal> checkDeclarations(const Scope &In, Location At);

/// Whether the procedure of \p In can get declarations, and code at its entry.
std::optional<Refusal> checkEditable(const Sources &Text, const Scope &In);

/// That, and whether calls can go around \p Edited.
std::optional<Refusal> checkEditable(const Sources &Text,
                                     const Statement &Edited,
                                     NewCode Added = NewCode::Any);

} // namespace shingle::compiler::fortran

#endif
