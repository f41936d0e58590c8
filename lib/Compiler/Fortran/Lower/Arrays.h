/// \file
/// Expressions of arrays, as loops over their elements.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_ARRAYS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_ARRAYS_H

#include "Designators.h"

namespace shingle::compiler::fortran {

/// Some expressions of one shape. It takes them apart into operands, and then
/// makes a nest in which lowerValue and lowerObject give their present
/// elements. So `a(2:n) + abs(b) * sum(c)` has the arrays `a(2:n)` and `b`, and
/// `sum(c)` is evaluated ahead.
class Elementwise {
public:
  explicit Elementwise(Context &C) : C(C) {}

  /// The first array with a known shape gives the nest its own.
  void add(const Expr *E);

  /// Lets no later array decide the shape, even if it is not known yet.
  void keepShape() { Extents = extents(); }

  struct Options {
    /// Runs ahead of the outermost loop, and may give an array its shape.
    Node Setup = nullptr;
    /// See ir::Loop::CutIf.
    Node CutIf = nullptr;
  };
  /// The outermost Loop, which must be within ahead().
  Node nest(const MakeBody &Body, Options How);
  /// \p Code, after the operands that are evaluated only once.
  Node ahead(Node Code) { return C.B.let(Once, Code); }
  /// The whole as an expression, in which no site looks for a loop.
  Node run(const MakeBody &Body) {
    return ahead(C.B.sequence({nest(Body, {})}));
  }

  bool evaluatesAhead() const { return !Once.empty(); }
  bool hasShape() const { return !Extents.empty(); }
  /// Unknown values, unless hasShape().
  ir::Nodes extents() const;
  const View &viewOf(const Expr *Array) const { return Arrays.at(Array); }

  /// The variables that each iteration reads or writes, subscripts included.
  Exprs Variables;
  /// The elemental procedures that it calls, other than intrinsic ones.
  std::vector<const Call *> Calls;
  /// A subscript calls a function, which may read any variable.
  bool Indirect = false;

private:
  void addVariable(const Expr *E);
  bool addList(const Expr *E);
  Node once(Node Value);

  Context &C;
  int Rank = 0;
  ir::Nodes Extents, Once;
  std::map<const Expr *, View> Arrays;
  std::map<const Expr *, std::function<Node(const ir::Nodes &)>> Others;
};

/// Reads or writes each element, with values that are not followed.
Node touchAll(Context &C, const View &Array, bool Writes);
/// The same, for a scalar too. \p E is a variable.
Node touchAll(Context &C, const Expr *E, bool Writes);

/// A copy of the array \p E in new memory, whose values are not followed.
/// \p Made gets the nodes that a Let must evaluate ahead of its use.
View copyOf(Context &C, const Expr *E, ir::Nodes &Made);

} // namespace shingle::compiler::fortran

#endif
