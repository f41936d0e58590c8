/// \file
/// A name is given only if it means the same entity at the site. The spellings
/// are those that Terms/FortranPrinter.h expects.
#include "SiteNames.h"

#include "Dispatch.h"
#include "Mpi.h"
#include "Sections.h"

#include "Compiler/Terms/FortranDescriptor.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

/// gfortran does not let an array of such a type be passed to the functions
/// that ask for its strides, or for its address.
bool hasBindings(const Type &Ty) {
  return Ty.Derived && Ty.Derived->HasBindings;
}

bool isOutOfReach(const Symbol &Declared) {
  return Declared.Is == Symbol::Kind::ProcedureVariable ||
         Declared.CrayPointee || Declared.Form == Shape::AssumedRank ||
         (Declared.rank() > 0 && hasBindings(Declared.Ty));
}

} // namespace

std::optional<std::string>
SiteNames::findName(const std::function<bool(const Symbol &)> &Test) const {
  for (const Scope *Each = &Where; Each && Each->Is != Scope::Kind::File;
       Each = Each->Parent)
    for (const auto &[Word, Named] : Each->Names)
      if (Test(*Named) && fortran::lookUp(&Where, Word) == Named)
        return Word;
  return std::nullopt;
}

/// The module must have been compiled by the time that the site is.
std::optional<std::string> SiteNames::import(const Symbol &Declared) const {
  const Scope *Module = Declared.Owner;
  if (!Module || Module->Is != Scope::Kind::Module || Declared.Private ||
      isWithin(&Where, Module) ||
      (Module->Head.Begin && !C.Source.Text.isBefore(Module->Head.Begin, At)))
    return std::nullopt;
  // To rename it would take away the name that a block here only hides.
  if (fortran::lookUp(unitOf(&Where), Declared.Name) == &Declared)
    return std::nullopt;
  if (const Symbol *Other = fortran::lookUp(&Where, Module->Name);
      Other && Other->Is != Symbol::Kind::Other)
    return std::nullopt;
  if (std::ranges::count(C.Imports, &Declared) == 0)
    C.Imports.push_back(&Declared);
  return fmt::format("{}{}", ImportPrefix,
                     std::ranges::find(C.Imports, &Declared) -
                         C.Imports.begin() + 1);
}

std::optional<std::string> SiteNames::nameOf(const Symbol &Declared) const {
  if (isOutOfReach(Declared))
    return std::nullopt;
  if (fortran::lookUp(&Where, Declared.Name) == &Declared)
    return Declared.Name;
  const auto Other = findName([&](const Symbol &Each) {
    return &Each == &Declared ||
           (Each.Common && Each.Common == Declared.Common &&
            Each.Is == Symbol::Kind::Variable &&
            C.Named.variable(Each) == C.Named.variable(Declared));
  });
  return Other ? Other : import(Declared);
}

/// By its distance from any variable of the block that has a name here.
std::optional<std::string>
SiteNames::placeInCommon(const Symbol &Declared) const {
  const auto Other = findName([&](const Symbol &Each) {
    return Each.Common == Declared.Common && !hasDescriptor(Each) &&
           Each.Is == Symbol::Kind::Variable && !hasBindings(Each.Ty);
  });
  if (!Other)
    return std::nullopt;
  const int64_t Distance =
      Declared.CommonOffset - fortran::lookUp(&Where, *Other)->CommonOffset;
  return fmt::format("@(shingle_address({}) {} {}_8)", *Other,
                     Distance < 0 ? '-' : '+', std::abs(Distance));
}

std::optional<std::string> SiteNames::spellFact(const FixedFact &Fact) const {
  const Symbol &Array = *Fact.Array;
  const Type &Ty = Array.Value ? Array.Value->Ty : Array.Ty;
  const auto Bytes = C.Typed.of(Ty)->Bytes;
  const auto Name = hasBindings(Ty) ? std::nullopt : nameOf(Array);
  const auto Written = [&](std::string_view Pattern) {
    return fmt::format(fmt::runtime(Pattern), *Name, Fact.Dimension + 1,
                       Bytes.value_or(0));
  };
  if (!Name)
    return std::nullopt;
  switch (Fact.Asks) {
  case FixedFact::Kind::First:
    return Written("shingle_first({0})");
  case FixedFact::Kind::Lower:
    return Written("lbound({0}, {1}, 8)");
  case FixedFact::Kind::Extent:
    return Written("(ubound({0}, {1}, 8) - lbound({0}, {1}, 8) + 1)");
  case FixedFact::Kind::Stride:
    break;
  }
  if (Fact.InBytes)
    return Written("shingle_step({0}, {1}_8)");
  return Bytes > 0 ? std::optional(Written("(shingle_step({0}, {1}_8) / {2})"))
                   : std::nullopt;
}

std::optional<std::string>
SiteNames::spellVariable(const ir::Symbol &Variable) const {
  if (const FixedFact *Fact = C.Named.factOf(&Variable))
    return spellFact(*Fact);
  const Symbol *Declared = C.Named.originOf(&Variable);
  auto Name = Declared ? nameOf(*Declared) : std::nullopt;
  if (!Name && Declared && Declared->Common)
    return placeInCommon(*Declared);
  if (!Name || !Variable.Ty->isPointer() || hasDescriptor(*Declared))
    return Name;
  return hasBindings(Declared->Ty)
             ? std::nullopt
             : std::optional("shingle_address(" + *Name + ")");
}

std::optional<std::string> SiteNames::spell(const ir::Symbol &Variable) const {
  const auto [Entry, IsNew] = Spellings.try_emplace(&Variable);
  if (IsNew)
    Entry->second = spellVariable(Variable);
  return Entry->second;
}

std::optional<Names::Spelling> SiteNames::spell(const ir::Node &Constant,
                                                Vantage) const {
  // The printer knows the sentinels by their names in C. A type's table has no
  // name.
  if (const auto &Own = ir::get<ir::NamedConstant>(&Constant);
      Constant.Ty->isPointer())
    return isTableName(Own.Name) ? std::nullopt
                                 : std::optional(Spelling{Own.Name});
  const Expr *Written = Whole.exprOf(&Constant);
  const Symbol *Named = wholeOf(Written);
  // Each scope that includes 'mpif.h' has constants of its own.
  const auto Name = findName([&](const Symbol &Each) {
    return &Each == Named ||
           (Each.Name == Named->Name && Each.Is == Symbol::Kind::Constant &&
            Written->Constant && Each.Value &&
            Each.Value->Constant == Written->Constant);
  });
  return Name ? std::optional(Spelling{*Name + toInteger(Written)})
              : std::nullopt;
}

std::optional<std::string> SiteNames::quote(const ir::Node &Argument,
                                            Vantage From) const {
  const Expr *Written = Whole.exprOf(&Argument);
  const Statement *Around = Whole.statementOf(&Argument);
  if (From.InCallee || !Written || !Around || Around->In != &Where ||
      !Argument.Ty->isInteger() || Written->Rank > 0 || Written->Text.empty() ||
      isImpure(Written))
    return std::nullopt;
  const std::string Suffix = toInteger(Written);
  if (Suffix.empty() ? Written->Ty.Is != Category::Integer : !rootOf(Written))
    return std::nullopt;
  // An inquiry or an element may be checked, which the program may never do.
  bool MayTrap = false;
  walk(Written, [&](const Expr *Each) {
    const Symbol *Named = wholeOf(Each);
    MayTrap |= as<ArrayRef>(Each) ||
               (Named && (hasDescriptor(*Named) || Named->Optional));
    return !Each->Constant;
  });
  return MayTrap ? std::nullopt : std::optional(Written->Text + Suffix);
}

std::optional<std::string> SiteNames::spellInteger(const ir::Type &) const {
  return std::nullopt;
}

std::optional<std::string> SiteNames::spellPointerTo(const ir::Type &Ty) const {
  return Ty.Bytes ? std::optional(std::to_string(*Ty.Bytes)) : std::nullopt;
}

std::optional<std::string> SiteNames::spellSize(const ir::Type &) const {
  return std::nullopt;
}

std::string SiteNames::describe(const ir::Type &Ty) const {
  return Ty.innermost()->Name;
}

Names::Meaning SiteNames::lookUp(const std::string &Word) const {
  // What it means is left to touching().
  return fortran::lookUp(&Where, Word) || isClauseFunction(Word)
             ? Meaning(Enumerator())
             : Meaning();
}

const ir::Node *SiteNames::touching(const Section &Listed, bool Writes,
                                    const ir::Node *Loop) const {
  Node &Known = Sections[{Listed.Base.Token.At, Writes, Loop}];
  if (Known)
    return Known;
  std::vector<const Scope *> Scopes = {&Where};
  if (const Statement *Own = Loop ? Whole.statementOf(Loop) : nullptr) {
    const auto *Header = as<Do>(Own);
    Scopes.insert(Scopes.begin(), Header && !Header->Body.empty()
                                      ? Header->Body.front()->In
                                      : Own->In);
  }
  const Scoped Here(C.B.At, Listed.Base.Token.At);
  return Known = lowerSection(C, Listed, Writes, Scopes);
}

bool SiteNames::canAccess(const ir::Field &Field, bool) const {
  const Types::Origin *Own = C.Typed.originOf(&Field);
  // The field is then a descriptor's.
  if (!Own)
    return Field.Offset != descriptor::TableAt;
  return Field.Offset && !isOutOfReach(*Own->Component) &&
         (!Own->Component->Private || isWithin(&Where, Own->Owner->Owner));
}

} // namespace shingle::compiler::fortran
