/// \file
/// Whether the copy of a site's kernel would mean, where it is to stand, what
/// the original does.
#ifndef SHINGLE_COMPILER_CLANG_PLACEOFCOPY_H
#define SHINGLE_COMPILER_CLANG_PLACEOFCOPY_H

#include "Compiler/Exchanges/ExchangeFrontEnd.h"
#include "Lowering.h"

namespace shingle::compiler {

std::optional<Refusal> checkPlaceOfCopy(Lowering &L,
                                        const InteriorRequest &Asked);

} // namespace shingle::compiler

#endif
