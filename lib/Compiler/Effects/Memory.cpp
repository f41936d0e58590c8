/// \file
/// What an access does to the state, the tally and the record.
#include "Compiler/Effects/Memory.h"

#include <span>

namespace shingle::compiler {
namespace {

using Fields = std::span<const ir::Field *const>;

Value withField(Value Record, Fields Path, const Value &New) {
  if (Path.empty())
    return New;
  auto &Part = Record.Fields[Path.front()];
  Part = std::make_shared<const Value>(
      withField(Part ? *Part : Value(), Path.subspan(1), New));
  return Record;
}

/// Whether a weak update of \p Part stays within its last field, as one of an
/// array's element does. From a single field it may walk on to the others.
bool staysInField(const Slot &Part) {
  const ir::Type *Last = Part.Fields.empty() ? nullptr : Part.Fields.back()->Ty;
  return Last &&
         (Last->isArray() ||
          (Last->Layout && (Last->Layout->IsUnion || Last->Layout->IsLibrary)));
}

} // namespace

LValue Memory::create(SlotId Id, const Value &Initial, bool Weak) {
  Scalars.noteCreated(Id);
  Run.Now.Slots[Id] = Initial;
  Run.Now.Defined.insert(Id);
  Allocates |= Weak;
  return LValue::of(Id, Weak);
}

bool Memory::hasOwnStorage() const {
  return Allocates ||
         std::ranges::any_of(Vars.declared(), [](const ir::Symbol *Each) {
           return !Each->Ty->isReference() &&
                  (!Each->Ty->isScalar() || Each->AddressTaken);
         });
}

LValue Memory::field(const LValue &Object, const ir::Field *Field,
                     Location At) {
  const bool Accessible = Visible.canAccess(*Field, Run.Frames.size() == 1);
  LValue Where = Address.field(Object, Field, Accessible);
  if (!Accessible && Object.Name && Object.Ty && Where.Name) {
    const auto [OfValue, OfElements] =
        Visible.gettersOf(*Field, *Object.Ty, Object.isConstant());
    if (OfValue)
      Where.Name = member(receiver(Object.Name, *OfValue), OfValue->Op);
    if (OfElements)
      Where.Elements =
          member(receiver(Object.Name, *OfElements), OfElements->Op);
  }
  if (!Field->Ty->isReference())
    return Where;
  if (Where.Local)
    return load(Where, Field->Ty, At).pointee();
  if (!Where.Name)
    return {};
  Atom Bound = *Where.Name;
  Bound.MayTrap = Where.MayTrap;
  return Address.named(Record.evaluated(Bound).atom(), Field->Ty->Element);
}

LValue Memory::original(const LValue &Where) {
  if (!Where.Local || Where.Local->Weak)
    return Where;
  Value Whole = Vars.valueOf(Where.Local->Id);
  Fields Path = Where.Local->Fields;
  for (; !Path.empty() && Whole.Fields.contains(Path.front());
       Path = Path.subspan(1))
    Whole = Value(*Whole.Fields.at(Path.front()));
  if (!Whole.Origin || (Path.empty() && !Whole.Fields.empty()))
    return Where;
  LValue Source = *Whole.Origin;
  for (const ir::Field *Field : Path) {
    if (Field->Ty->isReference())
      return {};
    Source = field(Source, Field, 0);
  }
  return Source;
}

Value Memory::valueOf(const Slot &Part, const ir::Type *Ty) {
  if (const LValue Source = original({.Local = Part}); !Source.Local)
    return Address.valueAt(Source, Ty);
  Value Held = Part.Weak ? Value() : Vars.valueOf(Part.Id);
  for (const ir::Field *Field : Part.Fields)
    Held =
        Held.Fields.contains(Field) ? Value(*Held.Fields.at(Field)) : Value();
  return Held;
}

void Memory::noteEither(SlotId Id, std::array<LValue, 2> Objects,
                        const ir::Type *Ty) {
  Eithers.insert_or_assign(Id, Either{std::move(Objects), Ty});
}

void Memory::noteKept(const Value &Reference) {
  if (const Slot *Target = Reference.slot();
      Target && Eithers.contains(Target->Id))
    Run.Now.Slots[Target->Id] = {};
}

void Memory::touchSlot(Access::Kind Mode, const Slot &Part) {
  if (!Part.Id)
    return;
  if (Mode == Access::Kind::Read) {
    Run.Tally.ModifiedReads +=
        Scalars.isModified(Part.Id) && Vars.isOuter(Part.Id);
    return Scalars.noteRead(Part.Id);
  }
  Scalars.noteWritten(Part);
  if (Vars.isOuter(Part.Id) &&
      Part.Id.Variable->Kept == ir::Storage::StaticLocal)
    Record.Found.PrivateState = true;
  Value Left = !Part.Weak || staysInField(Part)
                   ? withField(Vars.valueOf(Part.Id), Part.Fields, {})
                   : Value();
  Run.Now.Slots[Part.Id] = std::move(Left);
}

void Memory::touch(Access::Kind Mode, const LValue &Where,
                   std::optional<ByteRange> Exact, Location At, bool Bulk) {
  if (Run.Now.Dead)
    return;
  const bool Writes = Mode == Access::Kind::Write;
  Run.Tally.Stores += Writes && !Where.Local;
  Run.Tally.Writes += Writes && (!Where.Local || Vars.isOuter(Where.Local->Id));
  if (Where.Local) {
    const SlotId Id = Where.Local->Id;
    touchSlot(Mode, *Where.Local);
    // In a loop, one of the two may be what the same call gave before.
    if (auto Both = Eithers.extract(Id)) {
      for (const LValue &Each : Both.mapped().Objects)
        touchObject(Mode, Each, Both.mapped().Ty, At);
      Eithers.insert(std::move(Both));
    }
    if (!Vars.isOuter(Id) || !Where.Base || !Id.Variable->AddressTaken)
      return;
    Exact = Where.Object;
    Mode = Writes ? Access::Kind::Assign : Mode;
  }
  if (Writes)
    Stores.add(Where);
  if (const Counter Testing = Run.Where.InTestOf)
    Run.Tally.VaryingInTest +=
        !Exact ||
        std::ranges::any_of((Term(Exact->Base) + Exact->Offset).counters(),
                            [&](Counter Loop) { return Loop >= Testing; });
  Record.record(Mode, Where, std::move(Exact), At, Bulk);
}

void Memory::touchObject(Access::Kind Mode, const LValue &Where,
                         const ir::Type *Ty, Location At) {
  // No run-time check can see that a term's descriptor has changed. So the
  // region may change only those whose values it follows.
  if (Mode == Access::Kind::Write && !Where.Local && !Run.Now.Dead &&
      (Where.InDescriptor || holdsDescriptor(Ty)))
    return Run.refuse(Reason::UnknownWrite, At,
                      "this may move an array that the site uses",
                      "allocate it, or point it at its target, above the "
                      "pragma; to set its elements, write 'a(:) = ...'");
  if (Where.InDescriptor)
    return Record.noteRisked(Where.MayTrap);
  touch(Mode, Where, Address.rangeOf(Where, Ty), At);
}

void Memory::touchAnything(Access::Kind Mode, Location At) {
  touch(Mode, {}, std::nullopt, At);
}

void Memory::touchBytes(Access::Kind Mode, const LValue &First,
                        const std::optional<Term> &Bytes, Location At) {
  std::optional<ByteRange> Exact;
  if (First.Base && First.Offset && Bytes)
    Exact = {First.Base, *First.Offset, *Bytes + First.MayRange.value_or(0)};
  // The bytes may run on past a field.
  LValue Where = First.Local ? anywhereIn(First) : First;
  if (Where.Local)
    Where.Local->Fields.clear();
  touch(Mode, Where, Exact, At, /*Bulk=*/true);
}

/// What a producer sends or receives into is still there at its call, so a
/// block that is freed outside the loop is none of it. A consumer's buffers,
/// which the program takes to be done with, may be.
void Memory::release(const LValue &Block, Location At) {
  if (!Block.Local && Run.Code.Consumed.empty() && !Run.Where.StripLoop &&
      !Run.Where.Repeated) {
    ++Run.Tally.Stores;
    ++Run.Tally.Writes;
    Record.Found.PrivateState = true;
    return;
  }
  std::vector<Access> &Accesses = Record.Found.Accesses;
  size_t Next = Accesses.size();
  touchBytes(Access::Kind::Write, Block, std::nullopt, At);
  for (; Next < Accesses.size(); ++Next)
    Accesses[Next].Frees = true;
}

Value Memory::load(const LValue &Where, const ir::Type *Ty, Location At) {
  touchObject(Access::Kind::Read, Where, Ty, At);
  Run.Tally.SharedReads += Ty->Volatile || Ty->Atomic;
  if (Where.Local)
    Scalars.noteLoaded(*Where.Local);
  const bool IsOuter = Where.Local && Vars.isOuter(Where.Local->Id);
  // Its value is not followed, as another thread may change it.
  if (Ty->Volatile && IsOuter)
    return {};
  Value Loaded = Where.Local                        ? valueOf(*Where.Local, Ty)
                 : Where.Base || Where.InDescriptor ? Address.valueAt(Where, Ty)
                                                    : Value();
  if (!Where.Local || (IsOuter && !Scalars.isModified(Where.Local->Id)))
    noteLoaded(Loaded, Where, Ty);
  return Loaded;
}

void Memory::noteLoaded(const Value &Loaded, const LValue &From,
                        const ir::Type *Ty) {
  AtomRef Made = Loaded.Int       ? Loaded.Int->atom()
                 : Loaded.Pointer ? Loaded.Pointer->Base
                                  : nullptr;
  if (Made && Ty->Digits == ir::IntegerKind::ScopedEnumeration &&
      Made->is(Opcode::Cast))
    Made = Made->Operands[0].atom();
  if (Made && !Made->Sources.empty() && Stores.mayHaveSet(From, Ty)) {
    Record.Found.MayBeReplaced.insert(Made->Id);
    ++Run.Tally.ReplacedReads;
  }
}

/// The other thread may act on it by using a buffer that has yet to arrive.
void Memory::signal(Location At) {
  if (!Run.Where.Team && !Run.Code.Consumed.empty())
    Run.refuse(Reason::OpenMP, At,
               "this may tell another thread that the message is complete",
               "signal the other thread after the loop");
}

void Memory::store(const LValue &Where, const ir::Type *Ty, const Value &New,
                   Location At) {
  if (Ty->Atomic)
    signal(At);
  touchObject(Access::Kind::Write, Where, Ty, At);
  if (!Where.Local || !Where.Local->Id || Where.Local->Weak || Run.Now.Dead)
    return;
  const Slot &Into = *Where.Local;
  Run.Now.Slots[Into.Id] = withField(Vars.valueOf(Into.Id), Into.Fields, New);
  if (Into.Fields.empty())
    Run.Now.Defined.insert(Into.Id);
}

} // namespace shingle::compiler
