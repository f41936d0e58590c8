/// \file
/// What an inspector needs of its language: the way to the addresses of things.
/// Those are taken at the end of the file, into a table.
#ifndef SHINGLE_COMPILER_INSPECTORS_LINKAGE_H
#define SHINGLE_COMPILER_INSPECTORS_LINKAGE_H

#include "Compiler/IR/Module.h"
#include "Compiler/Outline/Outline.h"

namespace shingle::compiler {

struct TableEntry {
  /// An expression for the address, and a declaration that it needs, if any.
  std::string Expression = {}, Declaration = {};
  /// Else this, a function's own static variable, is entered as its declaration
  /// runs.
  const ir::Symbol *Static = nullptr;

  bool operator==(const TableEntry &) const = default;
};

class Linkage {
public:
  virtual ~Linkage() = default;

  virtual std::optional<TableEntry> addressOf(const ir::Symbol &Variable) = 0;
  virtual std::optional<TableEntry> addressOf(const ir::Function &Callee) = 0;
  /// For a constant of MPI's whose value only the linker knows.
  virtual std::optional<TableEntry> valueOf(const ir::NamedConstant &OfMpi) {
    return TableEntry{OfMpi.Name};
  }
  /// For a call of something other than a function that this file defines.
  virtual CallTarget targetOf(const ir::Node *Call) = 0;
  /// Whether the loader may send even this file's calls to another definition,
  /// as it may in a shared library.
  virtual bool mayBeInterposed(const ir::Function &) { return false; }
};

} // namespace shingle::compiler

#endif
