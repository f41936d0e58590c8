/// \file
/// Compares the selector with each case, by the case's name where it has one.
#include "Compiler/Effects/Switches.h"

namespace shingle::compiler {
namespace {

Term matchesCase(Context &C, const Term &Selector, const ir::Node *N) {
  const auto &Case = ir::get<ir::Label>(N);
  if (Case.Low != Case.High)
    return compare(Selector, Opcode::GreaterEqual, *Case.Low) *
           compare(Selector, Opcode::LessEqual, *Case.High);
  const auto Spelled = C.Visible.spell(*N, vantage(C));
  return compare(Selector, Opcode::Equal,
                 Spelled
                     ? Term(makeAtom({.Op = {Opcode::Verbatim, Spelled->Text},
                                      .ValueType = Atom::Type::Int,
                                      .Compound = Spelled->Compound}))
                     : Term(*Case.Low));
}

/// Only under an `if` are calls known to stand in for each other on different
/// ranks. A call whose condition is unknown is refused.
bool choosesProducedCall(const Region &Code, const ir::Node *Switch) {
  const auto IsInside = [&](const ir::Node *N) { return isWithin(N, Switch); };
  return std::ranges::any_of(Code.Produced, [&](const SiteCall &Each) {
    return IsInside(Each.Call) || std::ranges::any_of(Each.Through, IsInside);
  });
}

} // namespace

std::map<const ir::Node *, Term> selectCase(Context &C,
                                            const ir::Node *Switch) {
  const auto &[Steps, Body] = ir::get<ir::Switch>(Switch);
  Value Last;
  for (const ir::Node *Step : Steps)
    Last = evaluate(C, Step);
  const ir::Type *Ty = Steps.back()->Ty;
  const auto Selector = Ty->is(ir::TypeKind::Integer)
                            ? C.Integers.exact(Last.Int, Ty)
                            : std::nullopt;
  if (!Selector || choosesProducedCall(C.Code, Switch))
    return {};

  std::map<const ir::Node *, Term> Cases;
  const ir::Node *Default = nullptr;
  Term Any;
  bool Comparable = true;
  ir::walk(Body, [&](const ir::Node *N) {
    if (!isCase(N))
      return !ir::is<ir::Switch>(N) && !N->Ty;
    const auto &Case = ir::get<ir::Label>(N);
    if (!Case.Low) {
      Default = N;
      return true;
    }
    // The bounds of a case were cut to 64 bits with a sign.
    Comparable &= Ty->Signed || (*Case.Low >= 0 && *Case.High <= INT32_MAX);
    Any = Any + (Cases[N] = matchesCase(C, *Selector, N));
    return true;
  });
  if (!Comparable || Any.size() > MaxTermSize)
    return {};
  if (Default)
    Cases[Default] = logicalNot(Any);
  return Cases;
}

} // namespace shingle::compiler
