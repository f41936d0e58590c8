/// \file
/// Walks of statements, scopes and designators.
#include "Tree.h"

#include <algorithm>

namespace shingle::compiler::fortran {

Statements childrenOf(const Statement &Of) {
  Statements All;
  for (const Statements *Each : bodiesOf(Of))
    All.insert(All.end(), Each->begin(), Each->end());
  return All;
}

void walk(const Statement &Outer,
          const std::function<void(const Statement &)> &Visit) {
  Visit(Outer);
  for (const Statement *Each : childrenOf(Outer))
    walk(*Each, Visit);
}

Span spanOf(const Statement &Of) {
  const auto *Threads = as<OpenMp>(&Of);
  return Threads && !Of.Tail.End && !Threads->Body.empty()
             ? Span{Of.Head.Begin, spanOf(*Threads->Body.back()).End}
             : Of.whole();
}

Location startOf(const StatementText &Of) {
  return Of.Label ? Of.LabelAt : Of.Begin;
}

bool isOnLoop(const OpenMp &Threads) {
  const std::string Words = " " + Threads.Directive;
  return Words.ends_with(" do") || Words.ends_with(" simd") ||
         Words.ends_with("loop");
}

Statements teamsAround(const Statement &Inner, const Statement *Outer) {
  Statements Found;
  for (const Statement *Each = &Inner; Each != Outer && Each->Parent;) {
    Each = Each->Parent;
    if (const auto *Threads = as<OpenMp>(Each);
        Threads && (Threads->Directive.starts_with("parallel") ||
                    Threads->Directive == "task"))
      Found.push_back(Each);
  }
  return Found;
}

std::string nameIn(const Scope &In, const Symbol &Named) {
  for (const Scope *Each = &In; Each; Each = Each->Parent)
    for (const auto &[Name, Meant] : Each->Names)
      if (Meant == &Named && lookUp(&In, Name) == &Named)
        return Name;
  return Named.Name;
}

const Expr *containerOf(const Expr &Of) {
  if (const auto *Selection = as<Component>(&Of))
    return Selection->Object;
  if (const auto *Subscripted = as<ArrayRef>(&Of))
    return Subscripted->Array;
  const auto *Piece = as<Part>(&Of);
  return Piece ? Piece->Whole : nullptr;
}

const Expr *baseOf(const Expr &Of) {
  if (const Expr *Outer = containerOf(Of))
    return baseOf(*Outer);
  return as<Name>(&Of) ? &Of : nullptr;
}

Exprs variablesPassedBy(const Statement &Calling) {
  Exprs Found;
  const auto Add = [&](const Call *Made) {
    for (const Expr *Each : Made ? Made->Arguments : Exprs()) {
      const Expr *Base = Each ? baseOf(*Each) : nullptr;
      if (Base && isVariable(Base) &&
          std::ranges::count(Found, Base->Text, &Expr::Text) == 0)
        Found.push_back(Base);
    }
    return true;
  };
  const auto *Assigning = as<Assignment>(&Calling);
  const auto *Branch = as<If>(&Calling);
  Add(as<Call>(&Calling));
  walk(Assigning ? Assigning->Value
       : Branch  ? Branch->Test
                 : nullptr,
       [&](const Expr *Each) { return Add(as<Call>(Each)); });
  return Found;
}

std::string asOperand(const Expr &Of) {
  const auto *Applied = as<Operation>(&Of);
  const bool Tight =
      baseOf(Of) || (Applied && Applied->Op == Operator::Brackets) ||
      Of.Text.find_first_not_of("0123456789") == std::string::npos;
  return Tight ? Of.Text : "(" + Of.Text + ")";
}

} // namespace shingle::compiler::fortran
