/// \file
/// What a procedure must declare to call libshingle. Most is in shingle.fi. The
/// stand-ins for MPI's calls are declared where they are used, from the table
/// of operations.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_BINDING_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_BINDING_H

#include "Compiler/Fortran/Emit/Edits.h"
#include "Compiler/IR/Nodes.h"

namespace shingle::compiler::fortran {

/// Includes shingle.fi.
void useRuntime(const Scope &In, Edits &Out);

/// Declares `shingle_expect_<name>`.
void declareExpectation(const Scope &In, const mpi::Operation &Op, Edits &Out);

/// Tells the runtime, as \p In is entered, the sentinels of the binding that
/// the MPI call \p Made goes through.
void announceBinding(const Scope &In, const Call &Made, Edits &Out);

/// A subroutine of the runtime that takes what MPI's own does. In C it is
/// `shingle_fortran_<Name>`, and takes each of those arguments by reference.
struct StandIn {
  /// Such as "alltoall", for `shingle_alltoall`.
  std::string Name;
  /// How many arguments come before `ierror`.
  size_t Arguments;
  /// The text of a site, which goes first and by value. Empty if it takes none.
  std::string Site = {};
  /// It makes a request, and its first argument is the buffer.
  bool Starts = false;
};

/// Replaces \p Old, the statement of an MPI call, and declares all that needs.
void redirect(const Statement &Old, const StandIn &New, Edits &Out);

/// Why the arguments of \p Made cannot be passed on as they are, if so.
/// \p Lowered is its MpiCall.
std::optional<Refusal> checkArguments(const Call &Made,
                                      const ir::Node *Lowered);

/// Refuses the start of a request whose buffer may have gaps that only mpi_f08
/// can pass over. A stand-in would get a copy, which is gone too soon.
std::optional<Refusal> checkContiguous(const Call &Made,
                                       const ir::Node *Lowered);

} // namespace shingle::compiler::fortran

#endif
