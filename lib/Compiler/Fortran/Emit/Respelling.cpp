/// \file
/// The user's brackets are nodes, so none need be added.
#include "Respelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {
namespace {

/// What stands ahead of one operand, or between two.
const char *symbolOf(Operator Op) {
  using enum Operator;
  static const std::map<Operator, const char *> Symbols = {
      {Brackets, ""},
      {Plus, "+"},
      {Negate, "-"},
      {Not, ".not. "},
      {Add, " + "},
      {Subtract, " - "},
      {Multiply, " * "},
      {Divide, " / "},
      {Power, "**"},
      {Concatenate, " // "},
      {Less, " < "},
      {LessEqual, " <= "},
      {Greater, " > "},
      {GreaterEqual, " >= "},
      {Equal, " == "},
      {NotEqual, " /= "},
      {And, " .and. "},
      {Or, " .or. "},
      {Equivalent, " .eqv. "},
      {NotEquivalent, " .neqv. "},
      {MakeComplex, ", "}};
  return Symbols.at(Op);
}

std::optional<std::vector<std::string>> spellAll(Exprs Operands,
                                                 const Speller &Operand) {
  while (!Operands.empty() && !Operands.back())
    Operands.pop_back();
  std::vector<std::string> All;
  for (const Expr *Each : Operands) {
    // Those after an absent one would need their keywords.
    auto Text = Each ? Operand(*Each) : std::nullopt;
    if (!Text)
      return std::nullopt;
    All.push_back(std::move(*Text));
  }
  return All;
}

} // namespace

std::optional<std::string> respell(const Expr &Of, const Speller &Operand) {
  if (const auto *Applied = as<Operation>(&Of)) {
    const auto All = spellAll(Applied->Operands, Operand);
    if (!All)
      return std::nullopt;
    const std::string Text =
        All->size() == 1 ? symbolOf(Applied->Op) + All->front()
                         : All->front() + symbolOf(Applied->Op) + All->back();
    return Applied->Op == Operator::Brackets ||
                   Applied->Op == Operator::MakeComplex
               ? "(" + Text + ")"
               : Text;
  }
  const auto *Called = as<Call>(&Of);
  const std::string Name = Of.Text.substr(0, Of.Text.find('('));
  if (!Called || Called->NameText.Begin != Of.At.Begin ||
      Name.find_first_of("%.+-") != std::string::npos)
    return std::nullopt;
  const auto All = spellAll(Called->Arguments, Operand);
  if (!All)
    return std::nullopt;
  return fmt::format("{}({})", Name, fmt::join(*All, ", "));
}

} // namespace shingle::compiler::fortran
