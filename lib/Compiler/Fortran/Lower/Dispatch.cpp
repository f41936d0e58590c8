/// \file
/// A table that cannot be told is unknown, and so then is the call's target.
#include "Dispatch.h"
#include "Designators.h"

#include "Compiler/Terms/FortranDescriptor.h"

namespace shingle::compiler::fortran {

constexpr const char *TableSuffix = "'s table";

/// FNV-1a. Files that different releases have rewritten must agree on it.
int64_t keyOf(const std::string &Binding) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (const unsigned char Letter : Binding)
    Hash = (Hash ^ Letter) * 0x100000001b3;
  return static_cast<int64_t>(Hash >> 4 | uint64_t{1} << 60);
}

std::string signatureOf(const DerivedType &Ty, const std::string &Binding) {
  const DerivedType *First = &Ty;
  for (const DerivedType *Each = &Ty; Each; Each = Each->Extends)
    First = Each->Bindings.contains(Binding) ? Each : First;
  return First->Name + "%" + Binding;
}

std::map<std::string, const Symbol *> bindingsOf(const DerivedType &Ty) {
  std::map<std::string, const Symbol *> All;
  for (const DerivedType *Each = &Ty; Each; Each = Each->Extends)
    All.insert(Each->Bindings.begin(), Each->Bindings.end());
  return All;
}

std::string tableNameOf(const DerivedType &Ty) {
  return Ty.Owner->Name + "::" + Ty.Name + TableSuffix;
}

bool isTableName(const std::string &Name) {
  return Name.ends_with(TableSuffix);
}

Node lowerTable(Context &C, const Expr *Object) {
  Builder &B = C.B;
  const Node Unknown = B.unknown(B.pointerTo(B.Byte));
  const DerivedType *Declared = Object->Ty.Derived;
  if (!Declared || !Declared->HasBindings || Object->Rank > 0)
    return Unknown;
  // As with MPI's sentinels, only the linker knows its value.
  if (!Object->Ty.Polymorphic)
    return Declared->Owner->Is != Scope::Kind::Module
               ? Unknown
               : B.value(ir::NamedConstant{.Name = tableNameOf(*Declared),
                                           .Kind = ir::ConstantKind::OfMpi,
                                           .Expansion = Unknown},
                         Unknown->Ty);
  const Symbol *Whole = isVariable(Object) ? wholeOf(Object) : nullptr;
  if (!Whole || !hasDescriptor(*Whole))
    return Unknown;
  const Node Descriptor = lowerStorage(C, Object);
  return B.load(B.member(
      Descriptor, descriptor::fieldAt(Descriptor->Ty, descriptor::TableAt)));
}

Node lowerTarget(Context &C, const Call &Made) {
  Builder &B = C.B;
  if (!Made.Object)
    return B.unknown(B.pointerTo(C.Typed.procedure()));
  const Node Key = B.integer(keyOf(Made.Binding));
  return B.retype(B.addressOf(B.object(
                      ir::Element{lowerTable(C, Made.Object), Key}, B.Byte)),
                  C.Typed.procedure());
}

} // namespace shingle::compiler::fortran
