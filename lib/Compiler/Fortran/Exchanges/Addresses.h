/// \file
/// How generated code takes the address that the IR means by a variable. For an
/// allocatable or a pointer that is the address of its descriptor, which
/// Fortran gives only to a dummy that is declared in the same way.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_ADDRESSES_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_ADDRESSES_H

#include "Compiler/Fortran/Syntax/Program.h"
#include "Compiler/Rewrite/Editor.h"

namespace shingle::compiler::fortran {

/// Whether gfortran has a module of that name. Flang builds the intrinsic ones
/// from others of its own.
bool canBeUsed(const Scope &Module);

struct TypeText {
  /// Such as "real(8)" or "type(grid)".
  std::string Specifier;
  /// The `use` statement that it needs, if any.
  std::string Use = {};
};

/// For a number, a logical or a derived type. A null \p In is a scope with no
/// host and no names.
std::optional<TypeText> spell(const Type &Ty, const Scope *In);

/// "(:, :)", or nothing for a scalar.
std::string deferredShape(const Symbol &Declared);

/// A variable, as generated code in some scope can name it.
struct Named {
  const Symbol &Variable;
  std::string Name;
  /// See spell.
  const Scope *In;
};

bool hasAddress(const Named &Object);

/// The statement that \p Use makes of an `integer(8)` expression for the
/// address, with what that needs around it. \p Object must have one.
Lines withAddress(const Named &Object,
                  const std::function<std::string(const std::string &)> &Use);

/// The same for the address of the table of the type that goes by \p Name.
Lines withTable(const std::string &Name,
                const std::function<std::string(const std::string &)> &Use);

/// Whether it has a descriptor only for the length of a call, as an array of
/// assumed shape and a polymorphic dummy have. It then has no address.
bool hasPassingDescriptor(const Symbol &Declared);
/// Stores in \p Into the address of a copy of such a descriptor. The copy is
/// \p Storage, of descriptorWords integers.
Lines copyDescriptor(const Named &Object, const std::string &Storage,
                     const std::string &Into);
int descriptorWords(const Symbol &Declared);

} // namespace shingle::compiler::fortran

#endif
