/// \file
/// An inquiry of a descriptor is an atom whose source is that descriptor, so a
/// resize during the work is caught like any other write to a term.
#include "Compiler/Effects/Containers.h"

namespace shingle::compiler {
namespace {

using enum ir::ContainerKind;

Operator inquiry(Inquiry Asked) {
  return {.Code = Opcode::Inquire, .Number = static_cast<int64_t>(Asked)};
}

Allocation allocationOf(const LValue &Container, const ir::Type *Ty) {
  if (!Ty->Layout->OwnsElements)
    return {};
  return {Allocation::Kind::Elements, Container.Declaration, Ty->Layout,
          Container.Base
              ? std::make_shared<const Allocation>(Container.Base->In)
              : nullptr};
}

/// The answer of \p Descriptor to \p Asked, which \p Spelled writes.
AtomRef answer(const Context &C, const LValue &Descriptor, const ir::Type *Ty,
               Inquiry Asked, const AtomRef &Spelled) {
  const ir::ContainerKind Kind = containerKind(Ty);
  const bool IsSize = Asked == Inquiry::Size;
  Atom Answer = *Spelled;
  Answer.ValueType = IsSize ? Atom::Type::WideUnsigned : Atom::Type::Other;
  Answer.NonNegative = IsSize;
  // The capacity is later asked for in the place of the size.
  Answer.Nameless |=
      !C.Visible.canInquire(Descriptor.Ty, Asked) ||
      (IsSize && !C.Visible.canInquire(Descriptor.Ty, Inquiry::Capacity));
  Answer.In = Kind == Vector ? allocationOf(Descriptor, Ty) : Allocation();
  if (const auto Source = C.Address.rangeOf(Descriptor, Ty);
      Source && Kind != Array) {
    Answer.Sources.push_back(*Source);
    Answer.MayTrap = Descriptor.MayTrap;
  }
  return makeAtom(Answer);
}

AtomRef sizeOf(const Context &C, const LValue &Descriptor, const ir::Type *Ty) {
  return answer(C, Descriptor, Ty, Inquiry::Size,
                member(Descriptor.Name, inquiry(Inquiry::Size)));
}

Value rowWithin(const Context &C, const LValue &Holder, const ir::Type *Ty) {
  const ir::Type *Element = Ty->Layout->ElementPointer->Element;
  const bool Subscripts = C.Visible.canSubscript(Holder.Ty);
  LValue First = C.Address.firstElement(Holder, Element);
  if (First.Array) {
    First.Array = member(Holder.Name, inquiry(Inquiry::Data),
                         !C.Visible.canInquire(Holder.Ty, Inquiry::Data));
    First.Name = Subscripts ? First.Name : subscript(First.Array, 0);
  }
  if (!Subscripts)
    First.Sample = nullptr;
  // A derived type may put the array anywhere in itself.
  if (Holder.Ty && !Holder.Local && !Holder.Ty->sameAs(Ty))
    First = First.Array
                ? C.Address.pointedAt(
                      leadingInto(First.Array, Holder.allocation()), Element)
                : anywhereIn(Holder);
  if (const auto Whole = C.Address.rangeOf(Holder, Ty);
      Whole && !Holder.MayRange)
    First.Object = Whole;
  const bool Asks =
      Holder.Sample && Holder.Name && Term(Holder.Name).counters().empty();
  return {.Int = Asks ? Term(sizeOf(C, Holder, Ty)) : Term(Ty->Layout->Length),
          .Pointer = First};
}

/// Whatever a vector grows into is new, so its capacity beforehand is all that
/// a write can reach. That rests on no memory, as it is taken before the work.
ByteRange capacityOf(const Value &Row, const Term &ElementSize) {
  Atom Data = *Row.Pointer->Base, Capacity = *Row.Int->atom();
  Data.Sources.clear();
  Capacity.Sources.clear();
  Capacity.Op.Number = inquiry(Inquiry::Capacity).Number;
  return {makeAtom(Data), 0, ElementSize * makeAtom(Capacity)};
}

Value rowDescribedBy(Context &C, const LValue &Descriptor, const ir::Type *Ty,
                     Location At) {
  const ir::Field *Pointer = Ty->Layout->Fields.front();
  Value Row = C.Mem.load(C.Mem.field(Descriptor, Pointer, At), Pointer->Ty, At);
  const LValue Outer = C.Mem.original(Descriptor);
  if (Outer.Local || !Row.Pointer || !Ty->Layout->OwnsElements)
    return Row;
  LValue &First = *Row.Pointer;
  First.Base = leadingInto(First.Base, allocationOf(Outer, Ty));
  Atom Length = *member(Outer.Name, inquiry(Inquiry::Size));
  Length.ValueType = Atom::Type::Wide;
  Length.MayTrap = Outer.MayTrap;
  if (const auto Size = C.Address.sizeOf(First, Pointer->Ty->Element))
    First.Object = {First.Base, 0, *Size * makeAtom(Length)};
  return Row;
}

} // namespace

bool hasRow(const ir::Type *Ty) {
  const ir::ContainerKind Kind = containerKind(Ty);
  return Kind == Vector || Kind == Array || Kind == ir::ContainerKind::Span ||
         Kind == Owner || Kind == ir::ContainerKind::Descriptor;
}

Value rowOf(Context &C, const LValue &Container, const ir::Type *Ty,
            Location At) {
  assert(hasRow(Ty));
  const ir::ContainerKind Kind = containerKind(Ty);
  if (Kind == Array)
    return rowWithin(C, Container, Ty);
  if (Kind == ir::ContainerKind::Descriptor)
    return rowDescribedBy(C, Container, Ty, At);
  C.Mem.touchObject(Access::Kind::Read, Container, Ty, At);
  const LValue Descriptor =
      Kind == ir::ContainerKind::Span ? C.Mem.original(Container) : Container;
  if (Descriptor.Local)
    return Kind == Vector ? Value::to(anywhereIn(Descriptor))
                          : C.Mem.valueOf(*Descriptor.Local, Ty);
  if (!Descriptor.Name || !C.Address.rangeOf(Descriptor, Ty))
    return {};

  const ir::Type *Pointer = Ty->Layout->ElementPointer;
  const Inquiry Asked = Kind == Owner ? Inquiry::Pointee : Inquiry::Data;
  AtomRef Sample = C.Visible.canSubscript(Descriptor.Ty) &&
                           C.Visible.canInquire(Descriptor.Ty, Inquiry::Pointee)
                       ? Descriptor.Sample
                       : nullptr;
  if (Sample && Kind == Owner)
    Sample = member(Sample, inquiry(Asked));
  Value Row = Value::to(C.Address.pointedAt(
      answer(C, Descriptor, Ty, Asked,
             Descriptor.Elements ? Descriptor.Elements
                                 : member(Descriptor.Name, inquiry(Asked))),
      Pointer->Element, Sample));
  C.Mem.noteLoaded(Row, Descriptor, Pointer);
  if (Kind == Owner)
    return Row;
  Row.Int = sizeOf(C, Descriptor, Ty);
  if (const auto Size = C.Address.sizeOf(*Row.Pointer, Pointer->Element);
      Size && Kind == Vector)
    Row.Pointer->Object = {Row.Pointer->Base, 0, *Row.Int * *Size};
  return Row;
}

LValue nodesOf(const LValue &Container, const ir::Type *Ty) {
  if (Container.Local)
    return anywhereIn(Container);
  return {.Base =
              makeAtom({.Op = {Opcode::NodesOf},
                        .Operands = {Container.Base ? Container.Base : Term()},
                        .Nameless = true,
                        .In = allocationOf(Container, Ty)})};
}

Value pointerIn(Context &C, Value Iterator, const ir::Type *Ty) {
  assert(containerKind(Ty) == ir::ContainerKind::Iterator);
  if (!Iterator.Origin)
    return Iterator;
  LValue Held = *Iterator.Origin;
  Held.MayRange = Held.MayRange ? Held.MayRange : C.Address.sizeOf(Held, Ty);
  Held.Name =
      Held.Name ? member(Held.Name, inquiry(Inquiry::IteratorBase)) : nullptr;
  Held.Sample = nullptr;
  return Held.Base ? C.Address.valueAt(Held, Ty->Layout->ElementPointer)
                   : Value();
}

void touchContents(Context &C, Access::Kind Mode, const LValue &Object,
                   const ir::Type *Ty, Location At) {
  const ir::ContainerKind Kind = containerKind(Ty);
  const bool Writes = Mode == Access::Kind::Write;
  if (Kind == Stream)
    return;
  if (Kind == Nodes)
    C.Mem.touch(Mode,
                Object.Local || Ty->Layout->PlainElements ? nodesOf(Object, Ty)
                                                          : LValue(),
                std::nullopt, At, /*Bulk=*/true);
  if (Kind != Vector && !(Kind == Owner && Writes))
    return C.Mem.touchObject(Mode, Object, Ty, At);

  const Value Row = rowOf(C, Object, Ty, At);
  // The elements of one that the region made are in its slot.
  if (Object.Local && Kind == Vector)
    return C.Mem.touch(Mode, anywhereIn(Object), std::nullopt, At);
  C.Mem.touchObject(Mode, Object, Ty, At);
  const ir::Type *Element = Ty->Layout->ElementPointer->Element;
  LValue Elements = Element->PlainData ? anywhereIn(Row.pointee()) : LValue();
  if (const auto Size = C.Address.sizeOf(Row.pointee(), Element);
      Writes && Elements.Object && Size && Row.Int)
    Elements.Object = capacityOf(Row, *Size);
  C.Mem.touch(Mode, Elements, Elements.Object, At, /*Bulk=*/true);
}

} // namespace shingle::compiler
