/// \file
/// Sums and products stay polynomial. Any other operation makes an atom.
#include "Compiler/Effects/Integers.h"

namespace shingle::compiler {
namespace {

using Number = IntegerArithmetic::Number;
using ir::BinaryOp;

/// \p Constant, cut to \p Bits, with its assumptions.
Term truncated(const Term &Constant, unsigned Bits, bool Signed) {
  assert(Bits > 0 && Bits < 64);
  const uint64_t High = static_cast<uint64_t>(Constant.constant().value())
                        << (64 - Bits);
  return Term(Signed ? static_cast<int64_t>(High) >> (64 - Bits)
                     : static_cast<int64_t>(High >> (64 - Bits)))
      .withAssumptionsOf(Constant);
}

Opcode opcodeOf(BinaryOp Op) {
  static const std::map<BinaryOp, Opcode> Opcodes = {
      {BinaryOp::Divide, Opcode::Divide},
      {BinaryOp::Remainder, Opcode::Remainder},
      {BinaryOp::ShiftRight, Opcode::ShiftRight},
      {BinaryOp::And, Opcode::And},
      {BinaryOp::Or, Opcode::Or},
      {BinaryOp::Xor, Opcode::Xor},
      {BinaryOp::Less, Opcode::Less},
      {BinaryOp::LessEqual, Opcode::LessEqual},
      {BinaryOp::Greater, Opcode::Greater},
      {BinaryOp::GreaterEqual, Opcode::GreaterEqual},
      {BinaryOp::Equal, Opcode::Equal},
      {BinaryOp::NotEqual, Opcode::NotEqual}};
  return Opcodes.at(Op);
}

/// Whether a loop's first value is sure to be as it was before it was stored in
/// a variable of type \p Ty.
bool isInRange(const Term &First, const ir::Type *Ty) {
  const AtomRef Only = First.atom();
  if (const auto Known = First.constant())
    return *Known >= 0 && *Known <= INT32_MAX;
  return Only && !Only->isChoice() && !Only->counter() &&
         (Ty->Signed
              ? Only->ValueType == Atom::Type::Int
              : Only->NonNegative && (Only->ValueType == Atom::Type::Int ||
                                      Only->ValueType == Atom::Type::Unsigned));
}

} // namespace

void IntegerArithmetic::noteBounded(const Term &Variable, const Term &First,
                                    const ir::Type *Ty) {
  if (Ty->Bits != 32 || !isInRange(First, Ty))
    return;
  if (Ty->Signed)
    FitInt.insert(Variable.key());
  if (Variable.isNonNegative())
    FitUnsigned.insert(Variable.key());
}

/// Under `-fwrapv`, the term of an `int` is right modulo 2^32 too.
Term IntegerArithmetic::wrapped(const Term &Modular) const {
  if (Modular.constant())
    return truncated(Modular, 32, true);
  if (const AtomRef Only = Modular.atom();
      FitInt.contains(Modular.key()) ||
      (Only && Only->ValueType == Atom::Type::Int && !Only->isChoice()))
    return Modular;
  if (Modular.counters().empty())
    return makeAtom({.Op = {Opcode::Wrap},
                     .Operands = {Modular},
                     .ValueType = Atom::Type::Int});
  return Modular.assuming({Modular, INT32_MIN, INT32_MAX});
}

Number IntegerArithmetic::exact(const Number &Modular,
                                const ir::Type *Ty) const {
  if (Modular && Ty->Wraps)
    return wrapped(*Modular);
  if (!Modular || atomType(Ty) != Atom::Type::Unsigned)
    return Modular;
  if (Modular->constant())
    return truncated(*Modular, 32, false);
  // A variable or a constant, unlike a result, has not been computed in 32
  // bits.
  if (const AtomRef Only = Modular->atom();
      FitUnsigned.contains(Modular->key()) ||
      (Only && (Only->ValueType == Atom::Type::Unsigned ||
                (Only->ValueType == Atom::Type::Int && Only->NonNegative &&
                 Only->Operands.empty()))))
    return Modular;
  if (Modular->counters().empty())
    return makeAtom({.Op = {.Code = Opcode::Wrap, .Unsigned = true},
                     .Operands = {*Modular},
                     .ValueType = Atom::Type::Unsigned,
                     .NonNegative = true});
  return Modular->assuming({*Modular, 0, UINT32_MAX});
}

Number IntegerArithmetic::convert(const Number &Operand, const ir::Type *From,
                                  const ir::Type *To) const {
  using enum ir::IntegerKind;
  if (!Operand || !From->is(ir::TypeKind::Integer) ||
      !To->is(ir::TypeKind::Integer) || From->Bits > 64 || To->Bits > 64 ||
      (To->Digits == Boolean && From->Digits != Boolean))
    return std::nullopt;
  if (To->Bits == 64 && To->Signed && !From->Signed && Operand->mayBeHuge() &&
      Operand->isNonNegative())
    return Operand->assuming({*Operand, 0, INT64_MAX});
  if (To->Bits == 64)
    return exact(Operand, From);
  const bool Holds = From->Signed == To->Signed
                         ? From->Bits <= To->Bits
                         : To->Signed && From->Bits < To->Bits;
  if (Holds || atomType(To) == Atom::Type::Unsigned)
    return Operand;
  if (Operand->constant())
    return truncated(*Operand, To->Bits, To->Signed);
  if (const auto Cast = To->Digits != Enumeration &&
                                To->Digits != ScopedEnumeration &&
                                Operand->counters().empty()
                            ? Visible.spellInteger(*To)
                            : std::nullopt)
    return makeAtom({.Op = {Opcode::Cast, *Cast},
                     .Operands = {*Operand},
                     .ValueType = Atom::Type::Int,
                     .NonNegative = !To->Signed});
  const int64_t High = (int64_t{1} << (To->Bits - To->Signed)) - 1;
  return Operand->assuming({*Operand, To->Signed ? -High - 1 : 0, High});
}

std::optional<Term> IntegerArithmetic::apply(BinaryOp Op, const Term &Left,
                                             const Term &Right,
                                             const ir::Type *Ty) {
  if (!Ty->is(ir::TypeKind::Integer) || Ty->Bits > 64 ||
      Left.size() + Right.size() > MaxTermSize)
    return std::nullopt;
  switch (Op) {
  case BinaryOp::Add:
    return Left + Right;
  case BinaryOp::Subtract:
    return Left - Right;
  case BinaryOp::Multiply:
    return Left * Right;
  case BinaryOp::Maximum:
    return maximum(*exact(Left, Ty), *exact(Right, Ty));
  case BinaryOp::Minimum:
    return minimum(*exact(Left, Ty), *exact(Right, Ty));
  case BinaryOp::ShiftLeft:
    if (const auto Shift = Right.constant();
        Shift && *Shift >= 0 && *Shift < 63)
      return Left * Term(int64_t{1} << *Shift).withAssumptionsOf(Right);
    return Left * makeAtom({.Op = {Opcode::PowerOfTwo},
                            .Operands = {Right},
                            .ValueType = Atom::Type::WideUnsigned});
  default:
    break;
  }
  const Term A = *exact(Left, Ty), B = *exact(Right, Ty);
  const bool Unsigned = atomType(Ty) == Atom::Type::WideUnsigned &&
                        (!A.isNonNegative() || !B.isNonNegative() ||
                         A.mayBeHuge() || B.mayBeHuge());
  if (Atom{{opcodeOf(Op)}}.isComparison())
    return compare(A, opcodeOf(Op), B, Unsigned);
  return divideOrMask(Op, A, B, Ty, Unsigned);
}

Number IntegerArithmetic::divideOrMask(BinaryOp Op, const Term &Left,
                                       const Term &Right, const ir::Type *Ty,
                                       bool Unsigned) {
  const bool Natural = Left.isNonNegative() && Right.isNonNegative(),
             IsRemainder = Op == BinaryOp::Remainder,
             Divides = Op == BinaryOp::Divide || IsRemainder;
  const auto Dividend = Left.constant(), Divisor = Right.constant();
  if (Divides && Divisor == 0)
    return std::nullopt;
  if (Divides && Natural && Dividend && Divisor)
    return Term(IsRemainder ? *Dividend % *Divisor : *Dividend / *Divisor)
        .withAssumptionsOf(Left + Right);
  const bool Safe =
      !Divides || Divisor.value_or(0) > 0 || Positive.contains(Right.key());
  // Memory may hold a zero now, and the true divisor by the time it is used.
  // The runtime finds that out later, so the term only has to survive.
  const bool Guarded = !Safe && Right.readsMemory();
  Tally.GuardedDivisions += Guarded;
  return Record.evaluated(
      {.Op = {.Code = opcodeOf(Op),
              .Unsigned = Unsigned,
              .Wide = !Unsigned && Op == BinaryOp::ShiftRight && Ty->Bits == 64,
              .Guarded = Guarded},
       .Operands = {Left, Right},
       .ValueType = Unsigned ? Atom::Type::WideUnsigned : Atom::Type::Int,
       .NonNegative =
           Natural || (IsRemainder && !Ty->Signed && Right.isNonNegative()),
       .Huge = Unsigned && (!IsRemainder || Right.mayBeHuge()) &&
               (Left.mayBeHuge() || Right.mayBeHuge()),
       .MayTrap = Safe ? Trap() : Trap{Trap::Kind::Division, Right.key()}});
}

} // namespace shingle::compiler
