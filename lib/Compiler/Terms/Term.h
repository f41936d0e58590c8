/// \file
/// Symbolic expressions, which footprints are made of. A *term* is a polynomial
/// with integer coefficients. Its variables are *atoms*: loop counters, loads,
/// and operations that are not polynomial, whose operands are terms again. So
///
///     rows[i].first * 8 + n / 2
///
/// has two atoms. Everything is in the values that hold where a site begins.
#ifndef SHINGLE_COMPILER_TERMS_TERM_H
#define SHINGLE_COMPILER_TERMS_TERM_H

#include "Compiler/IR/Nodes.h"
#include "Compiler/Terms/Allocation.h"
#include "Compiler/Terms/Key.h"

#include <map>
#include <set>

namespace shingle::compiler {

struct Atom;
struct Assumption;
using AtomRef = std::shared_ptr<const Atom>;

/// Names the canonical induction variable of one loop, which counts its
/// iterations from 0. Inner loops get higher numbers, and no loop gets 0.
using Counter = int;

/// A sum of products of atoms. Arithmetic is exact modulo 2^64.
class Term {
public:
  struct Product {
    int64_t Coefficient = 0;
    std::vector<AtomRef> Factors;
  };

  Term(int64_t Constant = 0);
  Term(AtomRef Factor);
  static Term counter(Counter Loop);

  friend Term operator+(Term Left, const Term &Right);
  friend Term operator*(const Term &Left, const Term &Right);
  friend Term operator-(const Term &Left, const Term &Right);
  /// Equality as polynomials, whatever the two assume.
  bool operator==(const Term &Other) const;

  /// By the key of their factors, which is empty for the constant.
  const std::map<Key, Product> &products() const { return Products; }
  std::optional<int64_t> constant() const;
  /// The atom, if the term is nothing more.
  AtomRef atom() const;
  Key key() const;
  /// See Key::size.
  size_t size() const;
  bool isNonNegative() const;
  /// Whether one of its factors is Atom::Huge.
  bool mayBeHuge() const;
  /// Whether any atom in it has a source.
  bool readsMemory() const;
  /// Whether it can be written where the site begins.
  bool isNameable() const;

  std::set<Counter> counters() const;
  /// The counters that must be fixed for the term to be linear in the others.
  std::set<Counter> nonlinearCounters() const;
  /// The quotient, if \p Factor is in each of the products.
  std::optional<Term> dividedBy(const AtomRef &Factor) const;
  /// For a term that is linear in \p Loop.
  Term coefficient(Counter Loop) const;
  Term substitute(Counter Loop, const Term &Value) const;
  /// Replaces each factor, but not what is inside it.
  Term mapFactors(const std::function<Term(const AtomRef &)> &Replace) const;

  /// Visits each factor, but not what is inside it.
  void forEachFactor(const std::function<void(const AtomRef &)> &Visit) const;
  /// Visits each atom, operands first.
  void forEachAtom(const std::function<void(const AtomRef &)> &Visit) const;

  /// The same term, equal to the program's value only if \p Condition holds.
  Term assuming(Assumption Condition) const;
  /// The same term, for a value that was worked out from \p Other and is right
  /// only if that is.
  Term withAssumptionsOf(const Term &Other) const;
  /// What the term and its atoms' operands assume.
  std::vector<std::shared_ptr<const Assumption>> assumptions() const;

private:
  void add(const Key &Factors, const Product &Addend);
  void inherit(const Term &From);

  std::map<Key, Product> Products;
  std::vector<std::shared_ptr<const Assumption>> Assumed;
};

/// Larger terms count as unknown, which bounds the time that repeated doubling
/// can take.
constexpr size_t MaxTermSize = 500;

/// A no-wrap assumption: Value stays in [Low, High] in every iteration.
struct Assumption {
  Term Value;
  int64_t Low = 0, High = 0;
};

/// Width bytes at Offset from the pointer Base.
struct ByteRange {
  AtomRef Base;
  Term Offset, Width;
};

/// Why an atom cannot be evaluated just anywhere. It is safe wherever the
/// program itself evaluates something with the same trap: after `x = *p`, so is
/// any load of `*p`.
struct Trap {
  enum class Kind { None, Dereference, Division, Call, Communicator };

  Kind Cause = Kind::None;
  /// The object, the divisor, the call or the communicator.
  Key Subject = {};

  explicit operator bool() const { return Cause != Kind::None; }
  auto operator<=>(const Trap &) const = default;
};

/// An operator with its operands, and what is known of its value. Only the
/// first two make its identity: an object and the value in it are one atom.
struct Atom {
  /// `int` or narrower, `unsigned`, either of 64 bits, or no integer.
  enum class Type { Int, Unsigned, Wide, WideUnsigned, Other };

  Operator Op;
  std::vector<Term> Operands = {};
  /// For SizeOf, an object of the type.
  AtomRef Sample = {};
  Type ValueType = Type::Other;
  bool NonNegative = false;
  /// It has no name where the site begins: it is private, or out of scope.
  bool Nameless = false;
  /// A 64-bit unsigned value that may be 2^63 or more, as `(size_t)-1` is. It
  /// is then NonNegative only as long as it is not read as signed.
  bool Huge = false;
  /// Verbatim text that needs brackets to be an operand.
  bool Compound = false;
  /// For Verbatim text, which constant it is.
  ir::ConstantKind Constant = ir::ConstantKind::Plain;
  /// For a pointer, what it leads into.
  Allocation In = {};
  /// The memory that evaluating it reads.
  std::vector<ByteRange> Sources = {};
  /// Its source is all of a record that it is somewhere within.
  bool WithinSource = false;
  Trap MayTrap = {};
  /// Set by makeAtom.
  Key Id = {};
  /// Set by makeAtom: how many loads lead to it, one through the other.
  int Loads = 0;

  bool is(Opcode Code) const { return Op.Code == Code; }
  /// The loop that it counts, or 0.
  Counter counter() const {
    return is(Opcode::Counter) ? static_cast<Counter>(Op.Number) : 0;
  }
  bool isComparison() const;
  bool isSize() const {
    return is(Opcode::SizeOf) || Constant == ir::ConstantKind::Size;
  }
  /// Whether its value is that of one of its last two operands.
  bool isChoice() const {
    return is(Opcode::Select) || is(Opcode::Minimum) || is(Opcode::Maximum);
  }
};

AtomRef makeAtom(Atom Parts);
/// The key of \p Part, which may be null.
inline Key keyOf(const AtomRef &Part) { return Part ? Part->Id : Key(); }
AtomRef substitute(const AtomRef &In, Counter Loop, const Term &Value);

/// \p Result, which was computed from \p Left and \p Right. Two loads of one
/// address are one atom, so they cancel even if a store came between them. The
/// result then still rests on that memory, through an assumption that is always
/// true.
Term keepingLoads(Term Result, const Term &Left, const Term &Right);

Term minimum(const Term &Left, const Term &Right);
Term maximum(const Term &Left, const Term &Right);
/// With \p Unsigned, both sides are taken as unsigned values of 64 bits.
Term compare(const Term &Left, Opcode Relation, const Term &Right,
             bool Unsigned = false);
Term logicalNot(const Term &Condition);
Term select(const Term &Condition, const Term &Then, const Term &Else);

/// Writes a term in one language, for generated code and for diagnostics.
using Notation = std::string (*)(const Term &);

} // namespace shingle::compiler

#endif
