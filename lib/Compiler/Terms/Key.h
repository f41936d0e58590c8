/// \file
/// The identity of a symbolic expression. Expressions are hash-consed: those
/// with one operator and equal operands share a node, so that equality is a
/// comparison of pointers.
#ifndef SHINGLE_COMPILER_TERMS_KEY_H
#define SHINGLE_COMPILER_TERMS_KEY_H

#include "Compiler/IR/Entities.h"

#include <memory>

namespace shingle::compiler {

/// Each is shown as C has it, with `a`, `b` and `c` for its operands.
enum class Opcode {
  /// The iteration number, from 0, of the loop Number.
  Counter,
  /// The variable of a loop in generated code, at depth Number.
  Index,
  /// What the first `a` iterations of a loop add to a variable. Effects::Sums
  /// has the loop and the step, under Number.
  RunningSum,
  /// The variable in which generated code adds that up.
  Total,
  Variable,
  Self,
  Null,
  /// Text that only its own language can read: the name of a constant, or an
  /// argument in the user's words.
  Verbatim,
  /// `sizeof` Atom::Sample, which is not evaluated.
  SizeOf,

  /// `a[b]`
  Subscript,
  /// `a.Text`
  Member,
  /// `a.Text()`, for a method that only returns a field.
  Getter,
  /// `a.Text(b, c)`, `a(b, c)` or `a[b]`, as Number tells by an AccessorStyle.
  Accessor,
  /// What the container `a` answers to Number, which is an Inquiry.
  Inquire,
  /// `a` as a constant object, which selects its constant methods.
  AsConstant,
  /// `&a`
  AddressOf,
  /// `a + b`, in elements.
  Advance,
  /// The elements of a container that has no address for them.
  NodesOf,
  /// `(Text)a`
  Cast,
  /// `a` modulo 2^32.
  Wrap,

  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  Not,
  /// `a ? b : c`, for integers and for pointers.
  Select,
  SelectAddress,
  Minimum,
  Maximum,
  /// `a / b` rounded up, or 0 if either is not positive.
  Trips,
  PowerOfTwo,
  Divide,
  Remainder,
  ShiftRight,
  And,
  Or,
  Xor,
  SameAddress,
  OtherAddress,
  /// `a - b`, for pointers.
  ElementsBetween,
  BytesBetween,
  /// The caller's rank in the communicator `a`, and their number.
  Rank,
  Ranks,

  // Only in keys, for the parts of a polynomial.
  Product,
  Scaled,
  Sum
};

enum class Inquiry { Data, Pointee, Size, Capacity, IteratorBase };
enum class AccessorStyle { Named, Call, Subscript };

struct Operator {
  Opcode Code;
  /// A name in the source's language.
  std::string Text = {};
  /// The variable or the field. Two of one name are still two.
  const ir::Entity *Named = nullptr;
  int64_t Number = 0;
  /// The types to which an accessor's arguments are converted.
  std::vector<std::string> Casts = {};
  /// It takes its operands as unsigned, or as signed of 64 bits.
  bool Unsigned = false, Wide = false;
  /// A division that takes 1 in place of a zero divisor.
  bool Guarded = false;
  /// `a` points at the object whose member is meant.
  bool ThroughPointer = false;
  /// The type of `a` gives `&` a meaning of its own.
  bool Overloaded = false;

  auto operator<=>(const Operator &) const = default;
};

class Key {
public:
  /// No expression. It orders before all others.
  Key() = default;
  Key(Operator Op, std::vector<Key> Operands);

  explicit operator bool() const { return Shared != nullptr; }
  bool operator==(const Key &Other) const = default;
  /// An order that does not depend on when a key was made, so that equal terms
  /// print alike.
  std::strong_ordering operator<=>(const Key &Other) const;

  /// The number of nodes that the expression has as a tree.
  size_t size() const;

private:
  struct Node;
  std::shared_ptr<const Node> Shared;
};

} // namespace shingle::compiler

#endif
