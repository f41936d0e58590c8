/// \file
/// Finds a store whose place is computed from floating-point data, as when an
/// atom that arrives is put into the cell of its coordinates. No inspector can
/// tell that place in advance. This only explains a refusal, and decides none.
#ifndef SHINGLE_COMPILER_EXCHANGES_STORESBYDATA_H
#define SHINGLE_COMPILER_EXCHANGES_STORESBYDATA_H

#include "Compiler/IR/Nodes.h"

namespace shingle::compiler {

/// The first in \p Code, or in the functions of its file that it calls. Null if
/// there is none.
const ir::Node *findStoreByData(const ir::Node *Code);

} // namespace shingle::compiler

#endif
