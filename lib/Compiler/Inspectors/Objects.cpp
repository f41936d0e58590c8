/// \file
/// Variables and memory: where an object is, and what it is to load, store,
/// make and end one.
#include "Translation.h"

#include "Slice.h"
#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Op;
using ir::ContainerKind;
using ir::Node;

constexpr int64_t PointerBytes = 8;

Instruction plus(Instruction Address, int64_t Offset) {
  return binary(Op::Add, std::move(Address), constant(Offset));
}

Instruction loadWord(Instruction Address) {
  return {Op::Load, PointerBytes, 1, {std::move(Address)}};
}

void access(Translation &T, bool Writes, Instruction Address, Instruction Bytes,
            std::string Text = "") {
  T.add({!Writes   ? Op::Read
         : T.Fills ? Op::Fill
                   : Op::Write,
         0,
         0,
         {std::move(Address), std::move(Bytes)},
         std::move(Text)});
}

/// A bit-field may begin anywhere in its first byte.
Instruction widthOf(Translation &T, const Operand &Object, const ir::Type *Ty) {
  return plus(sizeOf(T, Ty), Object.IsBitField);
}

bool checkVolatile(Translation &T, const ir::Type *Ty, Location At) {
  if (Ty->Volatile || Ty->Atomic)
    T.giveUp(At, "a volatile or atomic object may be another thread's signal");
  return !Ty->Volatile && !Ty->Atomic;
}

/// Notes the lengths of the arrays that \p Variable leads to, as its
/// declaration runs. \p Find gets the number of subscripts that lead to each.
void noteLengths(
    Translation &T, const ir::Symbol *Variable,
    const std::function<Instruction(const ir::Type *, int)> &Find) {
  int Subscripts = 0;
  for (const ir::Type *Ty = Variable->Ty;
       Ty && (Ty->isArray() || Ty->isPointer()); Ty = Ty->Element, ++Subscripts)
    if (Ty->Length.Target)
      T.Lengths[Ty->Length.Target] = Find(Ty, Subscripts);
}

/// A variable of the site's function, from before the site.
Operand fromFrame(Translation &T, const ir::Symbol *Variable) {
  using enum FrameSlot::Kind;
  noteLengths(T, Variable, [&](const ir::Type *, int Subscripts) {
    return T.frameSlot({Length, Variable, Subscripts});
  });
  if (!isRegister(Variable) || Variable->Ty->isReference())
    return {.Value = T.frameSlot({Address, Variable}), .Name = Variable->Name};
  return {.Value = isTracked(Variable->Ty) ? T.frameSlot({Value, Variable})
                                           : Instruction(),
          .Register = Operand::Unchanged};
}

void initializeParts(Translation &T, const Instruction &Address,
                     const ir::Type *Ty, const ir::Aggregate &List) {
  constexpr size_t MostFollowed = 256;
  const Scoped Inner(T.Self, T.Self);
  const Instruction Outer = T.Self;
  for (size_t I = 0; I < List.Values.size(); ++I) {
    const Node *Part = List.Values[I];
    T.Self = ir::is<ir::FieldDefault>(Part) ? Address : Outer;
    Part = ir::is<ir::FieldDefault>(Part) ? Part->Parts[0] : Part;
    if (I < List.Fields.size() && List.Fields[I]->Offset)
      initialize(T, T.settle(plus(Address, *List.Fields[I]->Offset)),
                 List.Fields[I]->Ty, Part);
    else if (Ty->isArray() && Ty->Element->Bytes && I < MostFollowed &&
             !Part->Ty->isVoid())
      initialize(T,
                 T.settle(plus(Address,
                               static_cast<int64_t>(I) * *Ty->Element->Bytes)),
                 Ty->Element, Part);
    else
      translate(T, Part);
  }
}

void touchContents(Translation &T, bool Writes, const Instruction &Object,
                   const ir::Type *Ty) {
  const ContainerKind Kind = containerKind(Ty);
  if (Kind == ContainerKind::Stream)
    return;
  if (Kind == ContainerKind::Owner && Writes)
    T.add({Op::Free, 0, 0, {loadWord(Object)}});
  if (Kind == ContainerKind::Vector || Kind == ContainerKind::Nodes) {
    const ir::Record &Layout = *Ty->Layout;
    const auto End = Writes ? Layout.RoomAt : Layout.EndAt;
    const auto At = [&](int64_t Offset) {
      return T.settle(Instruction{Op::Elements, Offset, 0, {Object}});
    };
    if (Kind == ContainerKind::Nodes
            ? !Layout.PlainElements
            : !Layout.ElementPointer->Element->PlainData)
      access(T, Writes, {}, {});
    else if (Layout.FirstAt && End)
      access(T, Writes, At(*Layout.FirstAt),
             binary(Op::Subtract, At(*End), At(*Layout.FirstAt)));
    else
      access(T, Writes, {Op::Index, 1, 0, {Object, {}}}, constant(1));
  }
  access(T, Writes, Object, sizeOf(T, Ty));
}

} // namespace

bool isTracked(const ir::Type *Ty) {
  return Ty->Bytes <= PointerBytes &&
         (Ty->is(ir::TypeKind::Integer) || Ty->pointee() ||
          containerKind(Ty) == ContainerKind::Iterator);
}

bool isHeldInMemory(const ir::Type *Ty) {
  return !isTracked(Ty) &&
         (Ty->is(ir::TypeKind::Record) || Ty->isArray() ||
          (Ty->is(ir::TypeKind::OtherScalar) && Ty->Bytes > PointerBytes));
}

Instruction sizeOf(Translation &T, const ir::Type *Ty) {
  if (Ty->isReference() || Ty->Bytes || Ty->isVoid())
    return constant(Ty->isReference() ? PointerBytes : Ty->Bytes.value_or(1));
  if (!Ty->isArray())
    return {};
  const auto Length = T.Lengths.find(Ty->Length.Target);
  return Length == T.Lengths.end()
             ? Instruction()
             : binary(Op::Multiply, Length->second, sizeOf(T, Ty->Element));
}

/// Only code that does no more than look takes the address of a register, so a
/// copy serves.
Instruction addressOf(Translation &T, const Operand &Object,
                      const ir::Type *Ty) {
  if (!Object.Register)
    return Object.Value;
  const Instruction Copy = T.settle(Instruction{Op::Fresh});
  if (isTracked(Ty))
    T.add({Op::Store, *Ty->Bytes, 1, {Copy, load(T, Object, Ty, 0)}});
  return Copy;
}

Operand locate(Translation &T, const Node *Use, const ir::Symbol *Variable) {
  if (const auto Found = T.Variables.find(Variable); Found != T.Variables.end())
    return Found->second;
  if (T.Site && Variable->Owner == T.Function && !Variable->ThreadLocal &&
      T.Site->IsAtHand(*Variable))
    return T.Variables[Variable] = fromFrame(T, Variable);
  if (isRegister(Variable) && !Variable->Ty->isReference())
    return {.Register = Operand::Unchanged};
  const auto Entry = Variable->isAutomatic() || Variable->ThreadLocal
                         ? std::nullopt
                         : T.Unit.Language.addressOf(*Variable);
  if (!Entry) {
    if (containerKind(Variable->Ty->referred()) != ContainerKind::Stream)
      T.giveUp(Use->At, "the address of '" + Variable->Name +
                            "' cannot be told in advance");
    return {};
  }
  return {.Value = {Entry->Static ? Op::Static : Op::Symbol,
                    static_cast<int64_t>(T.Unit.entryFor(*Entry))},
          .Name = Variable->Name};
}

Operand member(Translation &T, Instruction Object, const ir::Field *Selected) {
  if (!Selected->Offset)
    T.discard(std::exchange(Object, {}));
  Instruction Address = plus(std::move(Object), Selected->Offset.value_or(0));
  if (Selected->Ty->isReference())
    Address = loadWord(std::move(Address));
  return {.Value = std::move(Address),
          .Name = Selected->Name,
          .IsBitField = Selected->IsBitField};
}

std::optional<int64_t> offsetOfBase(const ir::Type *Derived,
                                    const ir::Type *Base) {
  const ir::Record *Layout = Derived->Layout;
  if (Layout == Base->Layout)
    return 0;
  for (size_t I = 0;
       Layout && !Layout->RepeatsBase && I < Layout->BaseOffsets.size(); ++I)
    if (const auto Within = offsetOfBase(Layout->Bases[I], Base))
      return Layout->BaseOffsets[I] + *Within;
  return std::nullopt;
}

Instruction load(Translation &T, const Operand &Object, const ir::Type *Ty,
                 Location At) {
  if (Object.Register)
    return *Object.Register == Operand::Unchanged
               ? Object.Value
               : inRegister(*Object.Register);
  if (checkVolatile(T, Ty, At) && isTracked(Ty) && !Object.IsBitField)
    return {Op::Load,
            Ty->isReference() ? PointerBytes : *Ty->Bytes,
            Ty->Signed,
            {Object.Value},
            Object.Name};
  if (!isHeldInMemory(Ty) || !Ty->Bytes) {
    access(T, /*Writes=*/false, Object.Value, widthOf(T, Object, Ty));
    return {};
  }
  const Instruction Copy = T.settle(Instruction{Op::Fresh});
  T.add({Op::Copy, *Ty->Bytes, 0, {Copy, Object.Value}});
  return Copy;
}

void store(Translation &T, const Operand &Object, const ir::Type *Ty,
           Instruction Value, Location At) {
  if (Object.Register) {
    assert(*Object.Register != Operand::Unchanged);
    return T.add({Op::Set, *Object.Register, 0, {std::move(Value)}});
  }
  if (isRequest(Ty) && (Value == awaitedRequest() || Value.is(Op::Constant) ||
                        Value.is(Op::Symbol)))
    return T.add({Op::Request, 0, 0, {Object.Value}});
  const std::string Text(holdsDescriptor(Ty) ? inspector::SetsDescriptor : "");
  // A record that was loaded is a copy, so an unknown one was read from
  // nowhere.
  if (isHeldInMemory(Ty) && Ty->Bytes && !T.Shared && !Value.is(Op::Unknown))
    return T.add(
        {Op::Copy, *Ty->Bytes, 0, {Object.Value, std::move(Value)}, Text});
  if (!checkVolatile(T, Ty, At) || !isTracked(Ty) || Object.IsBitField ||
      T.Shared) {
    T.discard(std::move(Value));
    return access(T, /*Writes=*/true, Object.Value, widthOf(T, Object, Ty),
                  Text);
  }
  // Another function may need it, unless it looks like data or a counter.
  const Stored Kept = !Ty->is(ir::TypeKind::Integer) || T.Loops == 0 ? Always
                      : Object.IsAppended ? UnlessData
                                          : IfLoaded;
  T.add({Op::Store,
         Ty->isReference() ? PointerBytes : *Ty->Bytes,
         Kept,
         {Object.Value, std::move(Value)},
         Object.Name});
}

void bind(Translation &T, const ir::Symbol *Variable, Instruction Value) {
  // A name for the type has settled its lengths already.
  bool IsNamed = false;
  for (const ir::Type *Ty = Variable->Ty; Ty; Ty = Ty->Element)
    IsNamed |= (Ty->isArray() || Ty->isPointer()) && !Ty->Name.empty();
  noteLengths(T, Variable, [&](const ir::Type *Ty, int) {
    const bool IsFixed =
        std::ranges::all_of(mentionedIn(Ty->Length.Target),
                            &ir::Symbol::Unchanging) &&
        !ir::contains(Ty->Length.Target,
                      ir::is<ir::Member, ir::Element, ir::Deref>);
    return isQuiet(Ty->Length.Target) && (!IsNamed || IsFixed)
               ? T.settle(valueOf(T, Ty->Length.Target))
               : Instruction();
  });
  const ir::Type *Ty = Variable->Ty;
  Operand &Home = T.Variables[Variable] = {.Name = Variable->Name};
  if (Ty->isReference() || isHeldInMemory(Ty)) {
    Home.Value = T.settle(std::move(Value));
    return;
  }
  if (isRegister(Variable))
    Home.Register = T.newRegister();
  else
    Home.Value = T.settle(Instruction{Op::Fresh});
  if (Home.Register || Value == awaitedRequest() ||
      (!Value.is(Op::Unknown) && !Ty->Volatile && !Ty->Atomic)) {
    const Scoped Followed(T.Loops, 0);
    const Scoped Own(T.Shared, false);
    store(T, Home, Ty, std::move(Value), Variable->At);
  }
}

void initialize(Translation &T, const Instruction &Address, const ir::Type *Ty,
                const Node *Value) {
  while (ir::is<ir::FullExpression>(Value) ||
         (ir::is<ir::Convert>(Value) && !Value->Designates &&
          ir::get<ir::Convert>(Value).How == ir::Conversion::Same))
    Value = Value->Parts[0];
  if (const auto *List = ir::as<ir::Aggregate>(Value))
    return initializeParts(T, Address, Ty, *List);
  if (const auto *Made = ir::as<ir::Construct>(Value)) {
    const UnorderedOperands Checked(T, Value);
    inspector::Instructions Given = evaluateArguments(T, Made->Arguments);
    // Each element of an array is made in the same way.
    Given.insert(Given.begin(),
                 Ty->isArray() ? Instruction{Op::Index, 1, 0, {Address, {}}}
                               : Address);
    for (int Turn = 0; Turn <= Ty->isArray(); ++Turn)
      callFunction(T, Made->Constructor, Given, Value->At);
    return;
  }
  const Scoped Followed(T.Loops, 0);
  if (Value)
    store(T, {Address}, Ty, valueOf(T, Value), Value->At);
}

void finalize(Translation &T, const Instruction &Address, const ir::Type *Ty,
              Location At) {
  const ir::Record *Layout = Ty->innermost()->Layout;
  if (Layout && Layout->ClosesFile)
    T.add({Op::Effect});
  if (!Layout || !Layout->RunsCodeAtEnd)
    return;
  if (Layout->IsLibrary || Ty->isArray() ||
      Layout->BaseOffsets.size() != Layout->Bases.size())
    return T.giveUp(At,
                    "the end of a '" + Layout->Name + "' cannot be followed");
  if (Layout->Finalizer)
    callFunction(T, Layout->Finalizer, {Address}, At);
  for (size_t I = Layout->Fields.size(); I-- > 0;)
    finalize(T, plus(Address, Layout->Fields[I]->Offset.value_or(0)),
             Layout->Fields[I]->Ty, At);
  for (size_t I = Layout->Bases.size(); I-- > 0;)
    finalize(T, plus(Address, Layout->BaseOffsets[I]), Layout->Bases[I], At);
}

Operand elementsOf(Translation &T, const Node *Container) {
  const ir::Record &Layout = *Container->Ty->Layout;
  const Operand Holder = T.settle(evaluate(T, Container));
  const Instruction &Object = Holder.Value;
  Operand Row{.Name = "[" + Holder.Name};
  if (Layout.Container == ContainerKind::Array) {
    Row.Value = Object;
    Row.Length = constant(Layout.Length);
  } else if (!Layout.FirstAt) {
    access(T, /*Writes=*/false, Object, sizeOf(T, Container->Ty));
    if (Layout.OwnsElements)
      Row.Value = {Op::Index, 1, 0, {Object, {}}};
  } else if (Layout.Container == ContainerKind::Vector) {
    Row.Value =
        T.settle(Instruction{Op::Elements, *Layout.FirstAt, 0, {Object}});
    if (Layout.EndAt)
      Row.Length =
          binary(Op::Divide,
                 binary(Op::Subtract,
                        {Op::Elements, *Layout.EndAt, 0, {Object}}, Row.Value),
                 sizeOf(T, Layout.ElementPointer->Element));
  } else {
    Row.Value = loadWord(plus(Object, *Layout.FirstAt));
    if (Layout.LengthAt)
      Row.Length = loadWord(plus(Object, *Layout.LengthAt));
  }
  return Row;
}

void touch(Translation &T, const Node *N, const ir::Touch &Touch) {
  if (Touch.Kind == ir::TouchKind::Anything)
    return access(T, Touch.Writes, {}, {});
  const Operand Target = T.settle(evaluate(T, Touch.Target));
  const ir::Type *Ty = Touch.Target->Ty;
  if (Target.Register)
    return Touch.Writes ? store(T, Target, Ty, {}, N->At) : void();
  const ir::Node *Source = withoutConversions(Touch.Target);
  while (ir::is<ir::Bound>(Source))
    Source = withoutConversions(ir::get<ir::Bound>(Source).Value.Target);
  if (!Touch.Writes && Source->Ty->Element && isRequest(Source->Ty->Element))
    T.giveUp(N->At, "requests are copied as bytes");
  if (!Touch.Writes && isRequest(Source->Ty))
    T.add({Op::Await, 0, 0, {Target.Value, constant(1)}});
  if (Touch.Kind == ir::TouchKind::Contents)
    return touchContents(T, Touch.Writes, Target.Value, Ty);
  if (Touch.Kind == ir::TouchKind::Object)
    return access(T, Touch.Writes, Target.Value, sizeOf(T, Ty));
  Instruction Bytes = valueOf(T, Touch.Count);
  if (Touch.Kind == ir::TouchKind::Elements) {
    if (!Ty->Element->PlainData)
      access(T, Touch.Writes, {}, {});
    Bytes = binary(Op::Multiply, std::move(Bytes), sizeOf(T, Ty->Element));
  }
  access(T, Touch.Writes, Target.Value, std::move(Bytes));
}

} // namespace shingle::compiler
