/// \file
/// Makes nodes at the place that is being lowered. Arithmetic on constants is
/// folded, so that a subscript is no longer than a person would write it.
///
/// A node that has no effect may be made a part of several others within one
/// statement, as an array's extent is.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_BUILDER_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_BUILDER_H

#include "Compiler/IR/Module.h"

#include <map>

namespace shingle::compiler::fortran {

using Node = const ir::Node *;

class Builder {
public:
  explicit Builder(ir::Module &Out);

  Node statement(ir::NodeKind Kind) { return Out.make(std::move(Kind), At); }
  Node value(ir::NodeKind Kind, const ir::Type *Ty) {
    return Out.make(std::move(Kind), At, Ty);
  }
  Node object(ir::NodeKind Kind, const ir::Type *Ty) {
    return Out.make(std::move(Kind), At, Ty, /*Designates=*/true);
  }

  const ir::Type *pointerTo(const ir::Type *Element);
  const ir::Type *referenceTo(const ir::Type *Element);

  Node variable(const ir::Symbol *Named);
  /// A value stays as it is.
  Node load(Node Object);
  Node addressOf(Node Object);
  Node deref(Node Pointer);
  Node member(Node Object, const ir::Field *Selected);
  Node temporary(Node Value);
  /// The same address, as a pointer to \p Element.
  Node retype(Node Pointer, const ir::Type *Element);
  Node null(const ir::Type *Pointer);
  /// A pointer to a new array, which unlike what `malloc` gives is never null.
  Node allocate(const ir::Type *Element);
  /// What a Let or a call around it has made of \p Evaluated.
  Node bound(Node Evaluated);
  /// A node of its own, with the same value.
  Node alias(Node Value);
  Node unknown(const ir::Type *Ty, ir::Nodes Operands = {});
  /// As an assignment converts.
  Node convert(Node Value, const ir::Type *Ty);

  // These compute in 64 bits. A truth is 0 or 1.

  Node integer(int64_t Value, const ir::Type *Ty = nullptr);
  Node wide(Node Integer) { return convert(Integer, Long); }
  Node binary(ir::BinaryOp Op, Node Left, Node Right);
  Node add(Node Left, Node Right);
  Node subtract(Node Left, Node Right);
  Node multiply(Node Left, Node Right);
  Node notNegative(Node Value);
  Node truth(Node Pointer);
  Node negation(Node Truth);
  Node choice(Node Test, Node Then, Node Else);
  /// The one of \p Values that \p Index counts to, from 0.
  Node choiceAmong(Node Index, const ir::Nodes &Values);

  Node assign(Node Target, Node Value);
  Node declare(const ir::Symbol *Named, Node Value = nullptr);
  Node block(ir::Nodes Statements);
  Node branch(Node Test, Node Then, Node Else = nullptr);
  /// An expression with the value of its last step, or none if that is a
  /// statement. Null steps are left out.
  Node sequence(ir::Nodes Steps);
  Node let(ir::Nodes Values, Node Body);
  /// Runs \p Then if \p Test holds, which it should not. Null if it cannot.
  Node rarely(Node Test, Node Then);

  /// An expression of type \p Ty, or else a statement, that no site can run.
  Node unsupported(std::string Message, std::string Remedy,
                   const ir::Type *Ty = nullptr, ir::Nodes Within = {});

  ir::Module &Out;
  const ir::Type *const Void, *const Long, *const Byte;
  Location At = 0;

private:
  const ir::Type *leadingTo(ir::TypeKind Kind, const ir::Type *Element);

  std::map<std::pair<ir::TypeKind, const ir::Type *>, const ir::Type *> Derived;
};

/// The value of \p N, which may be null, if it is a literal.
std::optional<int64_t> literalOf(Node N);

} // namespace shingle::compiler::fortran

#endif
