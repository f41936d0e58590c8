/// \file
/// Keeps the allocations in which each kind of pointer and each field was set.
#include "Compiler/Effects/StoreHistory.h"

namespace shingle::compiler {

void StoreHistory::add(Class Key, const Allocation &In) {
  std::vector<Allocation> &Known = Stored[Key];
  if (std::ranges::none_of(Known, [&](const Allocation &Each) {
        return Each.Form == In.Form && Each.Declaration == In.Declaration &&
               Each.Type == In.Type;
      }))
    Known.push_back({In.Form, In.Declaration, In.Type});
}

void StoreHistory::addPointers(const ir::Type *Ty, const Allocation &In) {
  Ty = Ty->innermost();
  if (Ty->isPointer())
    add(Ty->Element->Canonical, In);
  if (!Ty->Layout)
    return;
  for (const ir::Field *Field : Ty->Layout->Fields)
    addPointers(Field->Ty, In);
  for (const ir::Type *Base : Ty->Layout->Bases)
    addPointers(Base, In);
}

void StoreHistory::add(const LValue &Written) {
  if (Written.Ty)
    addPointers(Written.Ty, Written.allocation());
  if (Written.Declaration && Written.IsField)
    add(Written.Declaration, Written.allocation());
}

bool StoreHistory::mayHaveSet(const LValue &Loaded, const ir::Type *Ty) const {
  if (Unseen && (Ty->pointee() || Loaded.IsField))
    return true;
  const auto Found = Stored.find(Ty->pointee() ? Class(Ty->Element->Canonical)
                                               : Class(Loaded.Declaration));
  return Found != Stored.end() &&
         std::ranges::any_of(Found->second, [&](const Allocation &In) {
           return !areApart(In, Loaded.allocation());
         });
}

} // namespace shingle::compiler
