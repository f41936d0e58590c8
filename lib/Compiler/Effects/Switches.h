/// \file
/// The conditions under which a switch comes to its cases.
#ifndef SHINGLE_COMPILER_EFFECTS_SWITCHES_H
#define SHINGLE_COMPILER_EFFECTS_SWITCHES_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

/// Evaluates the selector of \p Switch. Gives, for each of its cases, a term
/// that is 1 if the switch jumps there and 0 if not. Gives none if that cannot
/// be told.
std::map<const ir::Node *, Term> selectCase(Context &C, const ir::Node *Switch);

inline bool isCase(const ir::Node *N) {
  return ir::is<ir::Label>(N) && ir::get<ir::Label>(N).Name.empty();
}

} // namespace shingle::compiler

#endif
