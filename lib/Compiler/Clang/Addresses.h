/// \file
/// How the end of a file can take the address of a function or a variable, and
/// which functions an indirect call may lead to.
#ifndef SHINGLE_COMPILER_CLANG_ADDRESSES_H
#define SHINGLE_COMPILER_CLANG_ADDRESSES_H

#include "Compiler/Inspectors/Linkage.h"
#include "Program.h"

#include "clang/AST/Mangle.h"

namespace shingle::compiler {

class Addresses {
public:
  explicit Addresses(const Program &TU) : TU(TU) {}

  /// For a variable or a function outside any function.
  std::optional<TableEntry> of(const clang::ValueDecl *Entity);

  /// See FunctionOutline and CallTarget.
  std::string signatureOf(const clang::FunctionDecl *Function);
  static std::string signatureIfTaken(const clang::FunctionDecl *Function);
  CallTarget indirectTarget(const clang::CallExpr *Call) const;

private:
  std::optional<std::string> nameAtEnd(const clang::ValueDecl *Entity) const;

  const Program &TU;
  std::unique_ptr<clang::MangleContext> Mangler{
      TU.Context.createMangleContext()};
  /// The functions that are named other than to be called.
  std::optional<llvm::DenseSet<const clang::Decl *>> Taken;
};

} // namespace shingle::compiler

#endif
