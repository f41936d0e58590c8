/// \file
/// Models of CBLAS, from the table that all front ends share.
#include "LibraryModels.h"

#include "Compiler/IR/KnownFunctions.h"

using namespace clang;

namespace shingle::compiler {
namespace {

using Node = ModelBuilder::Node;

/// \p Then if argument \p I is the enumerator \p Wanted, or else \p Else.
Node choose(ModelBuilder &M, unsigned I, int Wanted, Node Then, Node Else) {
  const ASTContext &Context = M.L.TU.Context;
  if (const auto Known = M.expression(I)->getIntegerConstantExpr(Context))
    return *Known == Wanted ? Then : Else;
  const Node Given = M.value(ir::Convert{ir::Conversion::Same, M.argument(I)},
                             Context.LongLongTy);
  return M.value(
      ir::Select{M.binary(ir::BinaryOp::Equal, Given, M.integer(Wanted)), Then,
                 Else},
      Context.LongLongTy);
}

void blas(ModelBuilder &M) {
  // OpenBLAS adds a conjugate that is not transposed.
  constexpr int RowMajor = 101, NoTranspose = 111, ConjugateOnly = 114;
  const BlasRoutine Routine = *findBlasRoutine(
      calleeName(cast<CallExpr>(M.Cause)).substr(StringRef("cblas_").size()));
  const unsigned Skipped = Routine.hasMatrix();
  const auto Number = [&](unsigned I) { return M.number(Skipped + I); };
  const auto Extent = [&](const BlasRoutine::Extent &Of) {
    return !Of.Trans
               ? Number(Of.Plain)
               : choose(M, Skipped + *Of.Trans, NoTranspose, Number(Of.Plain),
                        choose(M, Skipped + *Of.Trans, ConjugateOnly,
                               Number(Of.Plain), Number(Of.Transposed)));
  };
  // A complex scalar is passed by pointer.
  for (const unsigned I : Routine.Scalars)
    if (M.type(Skipped + I)->isPointerType())
      M.bytes(ModelBuilder::Read, Skipped + I, M.integer(Routine.ElementBytes));
  for (const auto &[Writes, First, Rows, Columns] : Routine.Arrays) {
    const Node Down = Extent(Rows),
               Across = Columns ? Extent(*Columns) : M.integer(1);
    M.add(ir::StridedTouch{
        Writes, M.pointer(Skipped + First),
        Columns ? choose(M, 0, RowMajor, Down, Across) : Down,
        Columns ? choose(M, 0, RowMajor, Across, Down) : Across,
        Number(First + 1), Routine.ElementBytes});
  }
}

constexpr KnownFunction BlasModels[] = {
    {"cblas_sgemv cblas_dgemv cblas_cgemv cblas_zgemv", 12, blas},
    {"cblas_sgemm cblas_dgemm cblas_cgemm cblas_zgemm", 14, blas},
    {"cblas_sdot cblas_ddot", 5, blas},
    {"cblas_saxpy cblas_daxpy", 6, blas},
    {"cblas_scopy cblas_dcopy cblas_ccopy cblas_zcopy", 5, blas},
    {"cblas_snrm2 cblas_dnrm2", 3, blas},
    {"cblas_sscal cblas_dscal", 4, blas},
};

} // namespace

llvm::ArrayRef<KnownFunction> blasModels() { return BlasModels; }

} // namespace shingle::compiler
