/// \file
/// Passes actual arguments as gfortran does: by address, through a descriptor,
/// or in a copy.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_ARGUMENTS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_ARGUMENTS_H

#include "Designators.h"

namespace shingle::compiler::fortran {

/// The arguments of one call.
class Arguments {
public:
  enum class Taker {
    Procedure,
    /// An MPI call, which is done with its buffers when it returns.
    Message,
    /// One that goes on using them, so that a copy would be gone too soon.
    Request
  };

  Arguments(Context &C, const Call &Made, Taker Takes = Taker::Procedure)
      : C(C), Made(Made), Takes(Takes) {}

  /// \p Actual is null if it is absent, and \p Dummy if there is no interface.
  Node pass(const Expr *Actual, const Symbol *Dummy);
  /// A pointer to a scalar, or to the first of an array's elements in a row.
  Node passAddress(const Expr *Actual, bool MayWrite);

  /// \p Lowered, and then the copies back.
  Node finish(Node Lowered);

private:
  Node passObject(const Expr *Actual, bool MayWrite);
  Node passInDescriptor(const Expr *Actual, const Symbol &Dummy);
  Node passDescriptor(const Expr *Actual, const Symbol &Dummy);
  /// The array, after \p Ahead. With \p InRow, it is contiguous.
  View arrayFor(const Expr *Actual, bool MayWrite, bool InRow,
                ir::Nodes &Ahead);
  Node refuseCopy(const Expr *Actual, bool Writes);
  bool mayPassCopy(const Expr *Actual, bool MayWrite) const;
  void handOut(const Expr *Actual);

  Context &C;
  const Call &Made;
  const Taker Takes;
  ir::Nodes Afterwards;
};

} // namespace shingle::compiler::fortran

#endif
