/// \file
/// Fortran's types in the IR, with the sizes and offsets that gfortran gives
/// them.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_TYPES_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_TYPES_H

#include "Builder.h"

#include "Compiler/Fortran/Syntax/Program.h"

namespace shingle::compiler::fortran {

/// What a map of pointers has for a key, or else null.
template <class Map, class Key> auto valueAt(const Map &Known, Key Wanted) {
  const auto Found = Known.find(Wanted);
  return Found == Known.end() ? nullptr : Found->second;
}

/// Whether the variable or component is reached through a descriptor.
bool hasDescriptor(const Symbol &Declared);

/// The bounds of a dimension, if they are constant.
std::optional<int64_t> constantLower(const Dimension &Bounds);
std::optional<int64_t> constantExtent(const Dimension &Bounds);

class Types {
public:
  explicit Types(Builder &B);

  /// Of a scalar, or of an array's element.
  const ir::Type *of(const Type &Written);
  const ir::Type *of(const Expr *E) { return of(E->Ty); }
  /// Of all that a variable or a component holds itself: a scalar, a
  /// descriptor, or an array as one row. \p Length is for an automatic array.
  const ir::Type *storageOf(const Symbol &Declared, Node Length = nullptr);
  const ir::Type *arrayOf(const ir::Type *Element, std::optional<int64_t> Count,
                          Node Length = nullptr);
  const ir::Type *procedure() const { return Procedure; }

  /// Null for the component that stands for a parent type.
  const ir::Field *fieldOf(const DerivedType &Whole, const Symbol *Component);

  struct Origin {
    const Symbol *Component;
    const DerivedType *Owner;
  };
  /// Null for a field of a descriptor.
  const Origin *originOf(const ir::Field *Lowered) const;

private:
  const ir::Type *intrinsic(const Type &Written);
  const ir::Type *record(const DerivedType &Written);
  const ir::Type *descriptorOf(const Symbol &Declared);
  int64_t alignmentOf(const Symbol &Component);

  Builder &B;
  ir::Module &Out;
  const ir::Type *const Procedure;
  std::map<std::tuple<Category, int, std::optional<int64_t>>, const ir::Type *>
      Intrinsics;
  std::map<const DerivedType *, const ir::Type *> Records;
  std::map<const DerivedType *, int64_t> Alignments;
  std::map<std::tuple<const ir::Type *, int, bool, bool, bool>,
           const ir::Type *>
      Descriptors;
  std::map<std::pair<const ir::Type *, int64_t>, const ir::Type *> Arrays;
  std::map<const Symbol *, const ir::Field *> Fields;
  std::map<const ir::Field *, Origin> Origins;
};

} // namespace shingle::compiler::fortran

#endif
