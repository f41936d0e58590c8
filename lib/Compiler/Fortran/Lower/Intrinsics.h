/// \file
/// The intrinsic procedures, by closed lists of their generic names.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_INTRINSICS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_INTRINSICS_H

#include "Context.h"

namespace shingle::compiler::fortran {

/// Whether it is a function whose result depends on its arguments alone.
bool isPureIntrinsic(const std::string &Name);
bool isElementalIntrinsic(const std::string &Name);
/// Whether \p Made asks about an argument, and does not read its value.
bool isInquiry(const Call &Made);

/// \p Result is the expression that the call is, or null for a subroutine's.
Node lowerIntrinsic(Context &C, const Call &Made, const Expr *Result);

} // namespace shingle::compiler::fortran

#endif
