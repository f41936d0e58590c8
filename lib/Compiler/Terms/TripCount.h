/// \file
/// How many iterations a loop runs, from its test.
#ifndef SHINGLE_COMPILER_TERMS_TRIPCOUNT_H
#define SHINGLE_COMPILER_TERMS_TRIPCOUNT_H

#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

/// The number of iterations for which \p Comparison holds, if it is linear in
/// the counter \p Loop and comes to fail. With `k` for that counter, the test
/// `first + k < n` gives `n - first`. A count below zero means none.
///
/// The result assumes what it needs of values that may wrap. \p EndsEarly says
/// that the body may leave the loop, which then need never reach its bound. A
/// step must be positive only where \p Reached is 1, and not 0.
std::optional<Term> tripCount(const Atom &Comparison, Counter Loop,
                              bool EndsEarly, const Term &Reached = 1);

} // namespace shingle::compiler

#endif
