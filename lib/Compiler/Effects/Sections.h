/// \file
/// The array sections of clauses. `writes` and `reads` say what an external
/// call does, and `private` and `bounds` speak of all the work.
#ifndef SHINGLE_COMPILER_EFFECTS_SECTIONS_H
#define SHINGLE_COMPILER_EFFECTS_SECTIONS_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

/// Makes the accesses of the clauses, for the call at \p At that \p Name words.
/// Refuses the site if they do not describe that call. Where there are none,
/// \p Otherwise ends the remedy.
void applySections(Context &C, Location At, const std::string &Name,
                   const std::string &Otherwise);

/// Fills in Effects::Private and Bounds, where the region begins.
void noteSections(Context &C);

} // namespace shingle::compiler

#endif
