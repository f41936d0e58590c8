/// \file
/// What C and C++ let generated code name, at one statement.
#ifndef SHINGLE_COMPILER_CLANG_SITENAMES_H
#define SHINGLE_COMPILER_CLANG_SITENAMES_H

#include "Compiler/Effects/Names.h"
#include "Lowering.h"
#include "Scope.h"

namespace shingle::compiler {

class SiteNames : public Names {
public:
  SiteNames(Lowering &L, const StatementPath &Where)
      : L(L), InScope(Where, L.TU.Text) {}

  std::optional<std::string> spell(const ir::Symbol &Variable) const override;
  bool hasAddress(const ir::Symbol &Variable) const override;
  std::optional<Spelling> spell(const ir::Node &Constant,
                                Vantage From) const override;
  std::optional<std::string> quote(const ir::Node &Argument,
                                   Vantage From) const override;
  bool roundsAlike() const override;
  std::optional<std::string> spellInteger(const ir::Type &Ty) const override;
  std::optional<std::string> spellPointerTo(const ir::Type &Ty) const override;
  std::optional<std::string> spellSize(const ir::Type &Ty) const override;
  std::string describe(const ir::Type &Ty) const override;
  Meaning lookUp(const std::string &Word) const override;

  bool canAccess(const ir::Field &Field, bool Written) const override;
  bool isHidden(const ir::Field &Field, const ir::Type &Object) const override;
  bool canConvert(const ir::Type &Derived, const ir::Type &Base) const override;
  bool canInquire(const ir::Type *Object, Inquiry Asked) const override;
  bool canSubscript(const ir::Type *Object) const override;
  Getters gettersOf(const ir::Field &Field, const ir::Type &Object,
                    bool IsConstant) const override;
  std::optional<Method> accessor(const ir::Function &Callee,
                                 const ir::Type &Object,
                                 bool IsConstant) const override;

private:
  const clang::CXXRecordDecl *classOf(const ir::Type *Ty) const;
  std::optional<std::string> quote(const clang::Expr *E, Vantage From) const;
  bool meansTheSame(const clang::Stmt *S, Vantage From) const;
  std::optional<Method> select(const clang::CXXMethodDecl *Wanted, Operator Op,
                               const ir::Type &Object, bool IsConstant) const;

  Lowering &L;
  const Scope InScope;
  mutable llvm::DenseMap<const ir::Symbol *, std::optional<std::string>>
      Spellings;
};

} // namespace shingle::compiler

#endif
