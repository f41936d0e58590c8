/// \file
/// Variables, and their components, elements and sections.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_DESIGNATORS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_DESIGNATORS_H

#include "Views.h"

namespace shingle::compiler::fortran {

/// The scalar that the variable \p E designates.
Node lowerObject(Context &C, const Expr *E);
/// The variable or the component itself, which may be a descriptor.
Node lowerStorage(Context &C, const Expr *Whole);
/// \p E is a variable, and an array.
View lowerView(Context &C, const Expr *E);

} // namespace shingle::compiler::fortran

#endif
