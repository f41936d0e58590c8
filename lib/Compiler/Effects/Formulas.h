/// \file
/// Terms are of integers, yet a bound may be computed in floating point, as in
/// `i < (int)round(length / dx)`. Such a *formula* becomes one atom in the
/// user's own words. Its operands are the values that it reads, which are not
/// printed but get the same run-time checks as any other.
#ifndef SHINGLE_COMPILER_EFFECTS_FORMULAS_H
#define SHINGLE_COMPILER_EFFECTS_FORMULAS_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

// Both take a node that has just been evaluated, and give nothing if it is of
// another form.

/// For a conversion or a call that makes an integer of a formula.
std::optional<Term> roundedValue(Context &C, const ir::Node *N);

/// For a comparison of an integer variable with a formula, as in `i < n * 0.5`.
std::optional<Term> compareWithFormula(Context &C, const ir::Node *N);

} // namespace shingle::compiler

#endif
