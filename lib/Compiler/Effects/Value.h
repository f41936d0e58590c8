/// \file
/// What the evaluation knows of a value, or of an object in memory. Whatever is
/// absent is unknown.
#ifndef SHINGLE_COMPILER_EFFECTS_VALUE_H
#define SHINGLE_COMPILER_EFFECTS_VALUE_H

#include "Compiler/Effects/Slot.h"
#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

/// An object, as an expression designates it. It is known in up to three ways
/// at once: as a slot, by its address, and by a name. A global scalar has all
/// three.
struct LValue {
  std::optional<Slot> Local = {};

  // Its address, from which footprints are made.

  /// It lies Offset bytes from Base.
  AtomRef Base = {};
  std::optional<Term> Offset = {};
  /// If set, it is somewhere in that many bytes from there, as `a[i].x` is
  /// somewhere in `a[i]`.
  std::optional<Term> MayRange = {};
  /// Arithmetic stays within that range, as it does in an array. A pointer to a
  /// single field is often used to walk on through its neighbours.
  bool Confined = false;
  /// What it stays within, whatever the offset.
  std::optional<ByteRange> Object = {};

  // Its name, by which a load from it becomes a term.

  /// Name is `Array[Index]` if there is an Array.
  AtomRef Name = {}, Array = {};
  Term Index = {};
  const ir::Type *Ty = nullptr;
  /// It is constant for being a field of a constant.
  bool InConstant = false;
  /// An object of the same type whose name has no counter, to take the size of.
  AtomRef Sample = {};
  /// What a load from it risks.
  Trap MayTrap = {};
  /// For a private container, a public way to its elements.
  AtomRef Elements = {};
  /// The variable or field that it is the whole of, if known.
  const ir::Entity *Declaration = nullptr;
  bool IsField = false;
  /// It is a field of a descriptor, and so has a name but no address.
  bool InDescriptor = false;

  static LValue of(SlotId Id, bool Weak = false) {
    return {.Local = Slot{Id, {}, Weak}};
  }
  /// Memory that nothing writes, and that is no buffer.
  static LValue constantData() { return of({}, true); }
  bool isConstant() const { return InConstant || (Ty && Ty->Const); }
  const ir::Record *layout() const { return Ty ? Ty->Layout : nullptr; }
  Allocation allocation() const { return Base ? Base->In : Allocation(); }
  bool operator==(const LValue &Other) const;
};

struct Value {
  /// An integer, or the length of a slice.
  std::optional<Term> Int = {};
  /// What a pointer, a reference, an iterator or a slice points at.
  std::optional<LValue> Pointer = {};
  /// For a record, the one that it was copied from, and the fields set since.
  std::optional<LValue> Origin = {};
  std::map<const ir::Field *, std::shared_ptr<const Value>> Fields = {};

  static Value to(LValue Target) { return {.Pointer = std::move(Target)}; }
  LValue pointee() const { return Pointer.value_or(LValue()); }
  /// The slot that it points into, if any.
  const Slot *slot() const {
    return Pointer && Pointer->Local ? &*Pointer->Local : nullptr;
  }
  bool operator==(const Value &Other) const;
};

/// What holds for either of two values.
Value join(const Value &Left, const Value &Right);

/// The same object with its offset forgotten.
LValue anywhereIn(const LValue &Where);

} // namespace shingle::compiler

#endif
