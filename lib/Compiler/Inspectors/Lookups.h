/// \file
/// Bounds for a subscript that is computed from floating-point data, as in
///
///     int k = (int)(sqrt(square) * table->scale);
///     if (k > table->last) k = table->last;
///     return table->values[k];
///
/// An inspector does not compute such data. But `k` is not negative unless
/// `scale` is, and the test caps it. So for the values that lead to such a
/// *lookup*, an inspector follows the signs of the reals, and narrows the
/// integers by the tests on them.
///
/// The *sign* of a real is a range that holds 0. If it holds nothing below, the
/// real is not negative or is a NaN, whose conversion is undefined.
#ifndef SHINGLE_COMPILER_INSPECTORS_LOOKUPS_H
#define SHINGLE_COMPILER_INSPECTORS_LOOKUPS_H

#include "Shapes.h"
#include "Shared/InspectorCode.h"

#include <optional>

namespace shingle::compiler {

struct Translation;

/// What leads to the lookups of one function, in tables of unknown length.
struct Lookups {
  explicit Lookups(const ir::Function *Function);

  /// The reals that are assigned to variables, and the conversions.
  std::set<const ir::Node *> Values;
  /// The integer variables that hold what was converted.
  Symbols Subscripts;
};

/// The sign or the range of \p N, if it leads to a lookup. It must be taken
/// before \p N is evaluated.
std::optional<inspector::Instruction> boundForLookup(Translation &T,
                                                     const ir::Node *N);

/// Whether \p Test compares a variable that leads to a lookup.
bool capsLookup(Translation &T, const ir::Node *Test);
/// Narrows that variable, if there is one, in the arm where \p Test \p Holds.
void narrowLookup(Translation &T, const ir::Node *Test, bool Holds);

} // namespace shingle::compiler

#endif
