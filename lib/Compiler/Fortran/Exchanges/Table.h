/// \file
/// A file's inspectors, and the table of the addresses that they name. Its
/// *loader* is an added subroutine that enters both when it is first called.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_TABLE_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_TABLE_H

#include "Compiler/Exchanges/ExchangeUnit.h"
#include "Compiler/Fortran/Emit/Dialect.h"
#include "Compiler/Fortran/Exchanges/FrontEnd.h"

namespace shingle::compiler::fortran {

void emitTable(const ExchangeCode &Code, const ExchangeFrontEnd &Language,
               Edits &Out);

} // namespace shingle::compiler::fortran

#endif
