/// \file
/// Serialises the IR, as JSON. No command uses this yet.
#ifndef SHINGLE_COMPILER_IR_STORE_H
#define SHINGLE_COMPILER_IR_STORE_H

#include "Compiler/IR/Module.h"

namespace shingle::compiler::ir {

/// Goes up whenever a kind of node or a member changes its meaning. Stored IR
/// is made from the source, so another format is made again and not migrated.
constexpr int StoredFormat = 3;

/// \p Functions with all that they refer to. Any other function is stored
/// without its definition, so that it is external once loaded.
std::string store(const Module &From,
                  const std::vector<const Function *> &Functions);

/// A module whose Functions are those that were stored. Throws Error if \p Text
/// is damaged or of another format.
std::unique_ptr<Module> load(std::string_view Text);

} // namespace shingle::compiler::ir

#endif
