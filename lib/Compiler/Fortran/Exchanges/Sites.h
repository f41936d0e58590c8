/// \file
/// The emitter of a file's exchange sites, kernels and inspectors.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_SITES_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_SITES_H

#include "Compiler/Exchanges/ExchangeUnit.h"
#include "Compiler/Fortran/Emit/Edits.h"
#include "Compiler/Fortran/Exchanges/FrontEnd.h"
#include "Compiler/Rewrite/Options.h"

namespace shingle::compiler::fortran {

void emitExchanges(const ExchangeCode &Code, const ExchangeFrontEnd &Language,
                   const RewriteOptions &Options, Edits &Out);

} // namespace shingle::compiler::fortran

#endif
