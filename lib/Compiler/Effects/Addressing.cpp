/// \file
/// Addresses are bytes from a base pointer, for footprints. Names are atoms,
/// for the loads that become terms.
#include "Compiler/Effects/Addressing.h"

namespace shingle::compiler {
namespace {

AtomRef address(const AtomRef &Name, const ir::Type *Ty, Allocation In = {}) {
  return makeAtom(
      {.Op = {.Code = Opcode::AddressOf,
              .Overloaded = Ty && Ty->Layout && Ty->Layout->OverloadsAddress},
       .Operands = {Name},
       .In = std::move(In)});
}

AtomRef firstOf(const AtomRef &Sample) {
  return Sample ? subscript(Sample, 0) : nullptr;
}

bool extends(const ir::Record *Whole, const ir::Record *Part) {
  return Whole && Part && Whole->extends(Part);
}

Trap dereferencing(const AtomRef &Name) {
  return Name ? Trap{Trap::Kind::Dereference, Name->Id} : Trap();
}

} // namespace

AtomRef addressOf(const LValue &Where) {
  if (Where.Array && Where.Index == 0)
    return Where.Array;
  if (Where.Array)
    return makeAtom(
        {.Op = {Opcode::Advance}, .Operands = {Where.Array, Where.Index}});
  return Where.Name ? address(Where.Name, Where.Ty) : nullptr;
}

AtomRef member(const AtomRef &Object, Operator Op, bool Nameless) {
  const bool ThroughPointer =
      Object->is(Opcode::Subscript) && Object->Operands[1] == 0;
  Op.ThroughPointer = ThroughPointer;
  return makeAtom({.Op = std::move(Op),
                   .Operands = {ThroughPointer ? Object->Operands[0] : Object},
                   .Nameless = Nameless || Object->Nameless});
}

AtomRef subscript(const AtomRef &Array, const Term &Index) {
  if (Array->is(Opcode::AddressOf) && !Array->Op.Overloaded && Index == 0)
    return Array->Operands[0].atom();
  return makeAtom({.Op = {Opcode::Subscript}, .Operands = {Array, Index}});
}

AtomRef receiver(const AtomRef &Object, const Names::Method &Called) {
  return Called.OnConstant
             ? makeAtom({.Op = {Opcode::AsConstant}, .Operands = {Object}})
             : Object;
}

AtomRef leadingInto(const AtomRef &Pointer, Allocation In) {
  Atom Copy = *Pointer;
  Copy.In = std::move(In);
  return makeAtom(std::move(Copy));
}

Term atZero(Term Value, const std::set<Counter> &Loops) {
  for (const Counter Loop : Loops)
    Value = Value.substitute(Loop, 0);
  return Value;
}

Atom::Type atomType(const ir::Type *Ty) {
  if (!Ty->is(ir::TypeKind::Integer))
    return Atom::Type::Other;
  if (Ty->Bits >= 64)
    return Ty->Signed ? Atom::Type::Wide : Atom::Type::WideUnsigned;
  return Ty->Signed || Ty->Bits < 32 ? Atom::Type::Int : Atom::Type::Unsigned;
}

LValue Addressing::named(const AtomRef &Name, const ir::Type *Ty,
                         Allocation In) const {
  LValue Result{.Base = address(Name, Ty, std::move(In)),
                .Offset = Term(),
                .Name = Name,
                .Ty = Ty,
                .Sample = Name->Nameless
                              ? nullptr
                              : atZero(Name, Term(Name).counters()).atom()};
  Result.Object = rangeOf(Result, Ty);
  return Result;
}

LValue Addressing::self(const ir::Type *Ty) const {
  const AtomRef Pointer = makeAtom({.Op = {Opcode::Self}});
  LValue Object = pointedAt(Pointer, Ty, Pointer);
  Object.MayTrap = {};
  return Object;
}

LValue Addressing::pointedAt(const AtomRef &Pointer, const ir::Type *Pointee,
                             const AtomRef &Sample) const {
  const AtomRef Name = subscript(Pointer, 0);
  return {.Base = Pointer,
          .Offset = Term(),
          .Name = Name,
          .Array = Pointer,
          .Ty = Pointee,
          .Sample = firstOf(Sample),
          .MayTrap = dereferencing(Name)};
}

LValue Addressing::viewAs(LValue Where, const ir::Type *Ty) const {
  if (!Where.Ty || Ty->isVoid() || Where.Ty->sameAs(Ty) ||
      extends(Where.layout(), Ty->Layout))
    return Where;
  if (Where.Local)
    return anywhereIn(Where);
  // A wider type reaches past the element that a field stands for.
  if (Where.MayRange && Ty->Complete) {
    if (!Ty->Bytes)
      return {.Base = Where.Base, .Object = Where.Object};
    if (!Where.Ty->Bytes || *Ty->Bytes > *Where.Ty->Bytes)
      Where.MayRange = *Where.MayRange + sizeOf({}, Ty).value_or(0);
  }
  const AtomRef Pointer = addressOf(Where);
  const auto Cast = Pointer ? Visible.spellPointerTo(*Ty) : std::nullopt;
  Where.Array =
      Cast ? makeAtom({.Op = {Opcode::Cast, *Cast}, .Operands = {Pointer}})
           : nullptr;
  Where.Name = firstOf(Where.Array);
  Where.MayTrap = dereferencing(Where.Name);
  Where.Index = 0;
  Where.Ty = Ty;
  Where.InConstant = false;
  Where.Sample = nullptr;
  Where.Declaration = nullptr;
  return Where;
}

LValue Addressing::advance(LValue Where, const ir::Type *Element,
                           const std::optional<Term> &By) const {
  if (By && *By == 0 && By->assumptions().empty())
    return Where;
  if (Element->isVoid())
    Element = Basic.Byte;
  Where = viewAs(std::move(Where), Element);
  const auto Size = sizeOf(Where, Element);
  if (Where.Local || !By || !Size || !Where.Offset)
    return anywhereIn(Where);
  if (!Where.MayRange || !Where.Confined)
    Where.Offset = *Where.Offset + *By * *Size;
  Where.Declaration = nullptr;
  if (Where.Name) {
    Where.Array = Where.Array ? Where.Array : address(Where.Name, Where.Ty);
    Where.Index = Where.Index + *By;
    Where.Name = subscript(Where.Array, Where.Index);
    Where.MayTrap = dereferencing(Where.Name);
  }
  return Where;
}

LValue Addressing::firstElement(LValue Array, const ir::Type *Element) const {
  if (Array.Local)
    return anywhereIn(Array);
  Array.Confined |= Array.MayRange && Array.Ty && !Array.Ty->Open;
  Array.Declaration = nullptr;
  Array.Array = Array.Name;
  Array.Index = 0;
  Array.Name = firstOf(Array.Array);
  Array.Ty = Element;
  Array.InConstant = false;
  Array.Sample = firstOf(Array.Sample);
  return Array;
}

LValue Addressing::partOf(LValue Whole, const ir::Type *Ty) const {
  if (!Whole.MayRange && Whole.Offset)
    Whole.MayRange = sizeOf(Whole, Ty);
  Whole.Confined = true;
  return anywhereIn(Whole);
}

LValue Addressing::baseOf(LValue Derived, const ir::Type *Ty,
                          const ir::Type *Base) const {
  if (Derived.Name && Derived.layout() &&
      !Visible.canConvert(*Derived.Ty, *Base)) {
    Atom Private = *Derived.Name;
    Private.Nameless = true;
    Derived.Name = makeAtom(std::move(Private));
    Derived.Sample = nullptr;
  }
  return Ty->Layout && Ty->Layout->RepeatsBase ? partOf(std::move(Derived), Ty)
                                               : Derived;
}

LValue Addressing::field(LValue Record, const ir::Field *Field,
                         bool Accessible) const {
  const ir::Record &Owner = *Field->Owner->Layout;
  if (Record.Local) {
    Record.Local->Weak |= Owner.IsUnion || Field->IsBitField;
    if (!Record.Local->Weak)
      Record.Local->Fields.push_back(Field);
    return {.Local = Record.Local, .Ty = Field->Ty};
  }
  if (Field->Name.empty())
    return Record;
  if (Record.Ty && Visible.isHidden(*Field, *Record.Ty))
    Accessible = false;

  const Operator Selects{Opcode::Member, Field->Name, Field};
  LValue Result = Record;
  Result.Elements = nullptr;
  Result.Name =
      Record.Name ? member(Record.Name, Selects, !Accessible) : nullptr;
  Result.Array = nullptr;
  Result.Index = 0;
  Result.Ty = Field->Ty;
  Result.InConstant = Record.isConstant() && !Field->Mutable;
  Result.Declaration = Owner.IsUnion ? nullptr : Field;
  Result.IsField = true;
  Result.Sample = Record.Sample && Accessible && !Field->IsBitField
                      ? member(Record.Sample, Selects)
                      : nullptr;
  if (Owner.Container == ir::ContainerKind::Descriptor)
    return {.Name = Result.Name,
            .Ty = Result.Ty,
            .Sample = Result.Sample,
            .MayTrap = Result.MayTrap,
            .InDescriptor = true};
  if (Record.MayRange || !Record.Offset)
    return Result;

  // A field of one object is a base of its own. In an array of records it
  // stands for its whole element, which keeps the address linear.
  if (Result.Name && Result.Sample && Record.Offset->counters().empty() &&
      !Owner.IsUnion) {
    Result.Base = address(Result.Name, Result.Ty, Record.allocation());
    Result.Offset = Term();
    // Only an array bounds the arithmetic on a pointer to it.
    if (Result.Ty->isArray())
      Result.Object =
          Result.Ty->Open ? std::nullopt : rangeOf(Result, Result.Ty);
    return Result;
  }
  if (!Owner.EndsOpen && !(Record.layout() && Record.layout()->HasVirtualBase))
    Result.MayRange = sizeOf(Record, Record.Ty ? Record.Ty : Field->Owner);
  if (!Result.MayRange)
    Result.Offset.reset();
  return Result;
}

std::optional<Term> Addressing::sizeOf(const LValue &Where,
                                       const ir::Type *Ty) const {
  if (extends(Where.layout(), Ty->Layout))
    Ty = Where.Ty;
  if (!Ty->Complete)
    return std::nullopt;
  Atom Size{.Op = {Opcode::SizeOf},
            .Sample = Where.Sample,
            .ValueType = Atom::Type::WideUnsigned,
            .NonNegative = true};
  if (!Where.Sample) {
    const auto Spelled = Ty->Bytes && Ty->Digits != ir::IntegerKind::Character
                             ? Visible.spellSize(*Ty)
                             : std::nullopt;
    if (!Spelled)
      return Ty->Bytes;
    Size.Op = {Opcode::Verbatim, *Spelled};
    Size.Compound = true;
    Size.Constant = ir::ConstantKind::Size;
  }
  return makeAtom(std::move(Size));
}

std::optional<ByteRange> Addressing::rangeOf(const LValue &Where,
                                             const ir::Type *Ty) const {
  if (!Where.Base || !Where.Offset)
    return std::nullopt;
  const auto Width = Where.MayRange ? Where.MayRange : sizeOf(Where, Ty);
  return Width ? std::optional(ByteRange{Where.Base, *Where.Offset, *Width})
               : std::nullopt;
}

Value Addressing::valueAt(const LValue &Where, const ir::Type *Ty) const {
  if (Ty->Layout)
    return {.Origin = Where};
  if (!Where.Name || Ty->Volatile ||
      (!Ty->is(ir::TypeKind::Integer) && !Ty->pointee()))
    return {};
  const auto Source = rangeOf(Where, Ty);
  if (Where.Base && !Source)
    return {};
  Atom Loaded = *Where.Name;
  Loaded.ValueType = atomType(Ty);
  Loaded.NonNegative = Ty->isInteger() && !Ty->Signed;
  Loaded.Huge = Loaded.ValueType == Atom::Type::WideUnsigned;
  Loaded.MayTrap = Where.MayTrap;
  if (Source)
    Loaded.Sources.push_back(*Source);
  Loaded.WithinSource = Where.MayRange.has_value();
  const AtomRef Made = makeAtom(std::move(Loaded));
  // Each load of a chain is checked for all later ones, which doubles the work.
  constexpr int MaxLoads = 7;
  if (Made->Loads > MaxLoads)
    return {};
  // A scoped enumeration takes part in arithmetic only through a cast.
  if (Ty->Digits == ir::IntegerKind::ScopedEnumeration) {
    const auto Cast = Visible.spellInteger(*Basic.Long);
    return Cast ? Value{.Int = makeAtom({.Op = {Opcode::Cast, *Cast},
                                         .Operands = {Made},
                                         .ValueType = Atom::Type::Wide})}
                : Value();
  }
  return Ty->isInteger()
             ? Value{.Int = Made}
             : Value::to(pointedAt(Made, Ty->Element, Where.Sample));
}

} // namespace shingle::compiler
