/// \file
/// Loads and stores. An access to a slot changes the state, and one to any
/// other memory is recorded. A load from such memory gives an atom, which
/// stands for what is there when the region begins.
#ifndef SHINGLE_COMPILER_EFFECTS_MEMORY_H
#define SHINGLE_COMPILER_EFFECTS_MEMORY_H

#include "Compiler/Effects/ScalarTracker.h"
#include "Compiler/Effects/StoreHistory.h"
#include "Compiler/Effects/Variables.h"

namespace shingle::compiler {

class Memory {
public:
  Memory(Machine &Run, Recorder &Record, ScalarTracker &Scalars,
         Variables &Vars, const Addressing &Address, const Names &Visible)
      : Run(Run), Record(Record), Scalars(Scalars), Vars(Vars),
        Address(Address), Visible(Visible) {}

  Value load(const LValue &Where, const ir::Type *Ty, Location At);
  void store(const LValue &Where, const ir::Type *Ty, const Value &New,
             Location At);
  /// Says that \p Loaded was read from \p From other than by load().
  void noteLoaded(const Value &Loaded, const LValue &From, const ir::Type *Ty);

  /// An access whose value is not followed. \p Bulk is as in Access.
  void touch(Access::Kind Mode, const LValue &Where,
             std::optional<ByteRange> Exact, Location At, bool Bulk = false);
  void touchObject(Access::Kind Mode, const LValue &Where, const ir::Type *Ty,
                   Location At);
  void touchBytes(Access::Kind Mode, const LValue &First,
                  const std::optional<Term> &Bytes, Location At);
  void touchAnything(Access::Kind Mode, Location At);
  /// Code runs whose accesses only the runtime will know.
  void noteUnseenStores() { Stores.addUnseen(); }

  /// A slot that the region makes. A \p Weak one is a block of memory.
  LValue create(SlotId Id, const Value &Initial, bool Weak = false);
  void release(const LValue &Block, Location At);
  /// Whether the region has made anything that a pointer may lead to.
  bool hasOwnStorage() const;

  /// Selects a field: through a getter if it is private, and on to what it
  /// refers to if it is a reference.
  LValue field(const LValue &Record, const ir::Field *Field, Location At);
  /// For a part of a copied record that has not been set since, the part that
  /// it was copied from. Otherwise \p Where.
  LValue original(const LValue &Where);
  /// What a part of a slot holds.
  Value valueOf(const Slot &Part, const ir::Type *Ty);

  /// Says that the slot \p Id stands for one of two objects, as the result of
  /// `std::max` does. An access to it is then one to both.
  void noteEither(SlotId Id, std::array<LValue, 2> Objects, const ir::Type *Ty);
  /// A reference that is kept sees later changes, so the value that such a slot
  /// was made with no longer holds.
  void noteKept(const Value &Reference);

  /// Says that this may tell another thread something.
  void signal(Location At);

private:
  void touchSlot(Access::Kind Mode, const Slot &Part);

  struct Either {
    std::array<LValue, 2> Objects;
    const ir::Type *Ty;
  };

  Machine &Run;
  Recorder &Record;
  ScalarTracker &Scalars;
  Variables &Vars;
  const Addressing &Address;
  const Names &Visible;
  StoreHistory Stores;
  std::map<SlotId, Either> Eithers;
  bool Allocates = false;
};

} // namespace shingle::compiler

#endif
