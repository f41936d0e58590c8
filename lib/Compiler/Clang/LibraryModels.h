/// \file
/// The library functions whose effects are known: those of C, libm, a few of
/// the C++ library's, and BLAS.
#ifndef SHINGLE_COMPILER_CLANG_LIBRARYMODELS_H
#define SHINGLE_COMPILER_CLANG_LIBRARYMODELS_H

#include "ModelBuilder.h"

namespace shingle::compiler {

/// Null if \p Call is of no such function, or has arguments that the model was
/// not written for.
const ir::Node *modelLibrary(Lowering &L, const clang::CallExpr *Call);

struct KnownFunction {
  /// Separated by spaces. "std::" marks those of the C++ library.
  const char *Names;
  /// The number of arguments, or 0 for any.
  unsigned Arguments;
  void (*Model)(ModelBuilder &);
  /// A `writes` clause speaks for it, since that may say more than the model.
  bool YieldsToClause = false;
};

/// The tables that modelLibrary() searches. blasModels() is in BlasModels.cpp,
/// and so on.
llvm::ArrayRef<KnownFunction> systemModels();
llvm::ArrayRef<KnownFunction> algorithmModels();
llvm::ArrayRef<KnownFunction> blasModels();

/// For any function of libm.
void modelMathematics(ModelBuilder &M);

} // namespace shingle::compiler

#endif
