/// \file
/// Calls through a polymorphic object. Its descriptor points to the *table* of
/// its dynamic type. gfortran's order of the procedures in there changes with
/// any edit of the file, so a call is not lowered to a load from the table.
/// Its target is instead the table's address plus the *key* of the binding's
/// name, which the runtime takes as another name for the procedure.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_DISPATCH_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_DISPATCH_H

#include "Lowering.h"

namespace shingle::compiler::fortran {

/// So great that no sum with it is an address.
int64_t keyOf(const std::string &Binding);

/// What all overrides of a binding of \p Ty have in common, as "solver%step".
std::string signatureOf(const DerivedType &Ty, const std::string &Binding);

/// The procedure of each binding of \p Ty, whether its own or inherited.
std::map<std::string, const Symbol *> bindingsOf(const DerivedType &Ty);

/// Of the NamedConstant for the table of \p Ty.
std::string tableNameOf(const DerivedType &Ty);
bool isTableName(const std::string &Name);

/// The address of the table of the scalar \p Object.
const ir::Node *lowerTable(Lowering::Context &C, const Expr *Object);

/// What \p Made, which is Dynamic, leads to.
const ir::Node *lowerTarget(Lowering::Context &C, const Call &Made);

} // namespace shingle::compiler::fortran

#endif
