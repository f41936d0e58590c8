/// \file
/// What generated code can name at one place in a Fortran source.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_SITENAMES_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_SITENAMES_H

#include "Context.h"

namespace shingle::compiler::fortran {

/// How the name that a `use` gives to Context::Imports[0] begins, and so on
/// from 1.
constexpr std::string_view ImportPrefix = "shingle_use_";

class SiteNames : public Names {
public:
  SiteNames(Context &C, const Lowering &Whole, const Scope &Where, Location At)
      : C(C), Whole(Whole), Where(Where), At(At) {}

  std::optional<std::string> spell(const ir::Symbol &Variable) const override;
  std::optional<Spelling> spell(const ir::Node &Constant,
                                Vantage From) const override;
  std::optional<std::string> quote(const ir::Node &Argument,
                                   Vantage From) const override;
  bool roundsAlike() const override { return !C.FastMath; }
  std::optional<std::string> spellInteger(const ir::Type &) const override;
  std::optional<std::string> spellPointerTo(const ir::Type &) const override;
  std::optional<std::string> spellSize(const ir::Type &) const override;
  std::string describe(const ir::Type &) const override;
  Meaning lookUp(const std::string &Word) const override;
  const ir::Node *touching(const Section &Listed, bool Writes,
                           const ir::Node *Loop) const override;
  bool canAccess(const ir::Field &Field, bool Written) const override;

private:
  /// A name that holds here for something that passes \p Test.
  std::optional<std::string>
  findName(const std::function<bool(const Symbol &)> &Test) const;
  std::optional<std::string> nameOf(const Symbol &Declared) const;
  std::optional<std::string> import(const Symbol &Declared) const;
  std::optional<std::string> placeInCommon(const Symbol &Declared) const;
  std::optional<std::string> spellVariable(const ir::Symbol &Variable) const;
  std::optional<std::string> spellFact(const FixedFact &Fact) const;

  Context &C;
  const Lowering &Whole;
  const Scope &Where;
  const Location At;
  mutable std::map<const ir::Symbol *, std::optional<std::string>> Spellings;
  mutable std::map<std::tuple<Location, bool, Node>, Node> Sections;
};

} // namespace shingle::compiler::fortran

#endif
