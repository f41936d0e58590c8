/// \file
/// Type-based alias analysis between a region's stores and its later loads.
///
///     current->out = &result;
///     MPI_Gather(..., c->out->data, ...);
///
/// `c` may be `current`, so `c->out` may be null where the region begins.
#ifndef SHINGLE_COMPILER_EFFECTS_STOREHISTORY_H
#define SHINGLE_COMPILER_EFFECTS_STOREHISTORY_H

#include "Compiler/Effects/Value.h"

namespace shingle::compiler {

class StoreHistory {
public:
  void add(const LValue &Written);
  /// Code has run that may store anywhere.
  void addUnseen() { Unseen = true; }
  /// Whether a store so far may have set \p Loaded: a pointer to the same type,
  /// or the same integer field, in an allocation that may be the same.
  bool mayHaveSet(const LValue &Loaded, const ir::Type *Ty) const;

private:
  /// The type pointed to, or the field.
  using Class = std::variant<const ir::Type *, const ir::Entity *>;

  void addPointers(const ir::Type *Ty, const Allocation &In);
  void add(Class Key, const Allocation &In);

  std::map<Class, std::vector<Allocation>> Stored;
  bool Unseen = false;
};

} // namespace shingle::compiler

#endif
