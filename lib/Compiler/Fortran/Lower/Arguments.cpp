/// \file
/// An array that is nearly sure to have gaps is taken to be copied. That covers
/// the accesses even if it has none. One that seldom has any is passed as it
/// is, under a check.
#include "Arguments.h"

#include "Allocations.h"
#include "Arrays.h"
#include "Mpi.h"

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;

} // namespace

void Arguments::handOut(const Expr *Actual) {
  // An associate name has handed out its selector already.
  if (const Symbol &Root = *rootOf(Actual);
      Root.Is == Symbol::Kind::Variable && !hasDescriptor(Root))
    C.Named.noteAddressTaken(Root);
}

/// A copy serves if nothing can change the variable during the call. The
/// variable itself may then stay in a register.
bool Arguments::mayPassCopy(const Expr *Actual, bool MayWrite) const {
  const Symbol *Whole = as<Name>(Actual) ? wholeOf(Actual) : nullptr;
  if (!Whole || C.Now.Counters.contains(Whole))
    return Whole;
  const ir::Symbol &Lowered = *C.Named.variable(*Whole);
  const Scope *Callee = Made.Callee ? Made.Callee->Interface : nullptr;
  return !MayWrite && Callee && !isWithin(Callee, unitOf(Whole->Owner)) &&
         Lowered.Kept == ir::Storage::Automatic && Lowered.Ty->isInteger() &&
         Lowered.Owner == C.Now.Lowered && !Whole->Target && !Whole->Volatile &&
         !Whole->Asynchronous && !Lowered.Aliased &&
         std::ranges::count(Made.Arguments, Whole, rootOf) == 1;
}

Node Arguments::passObject(const Expr *Actual, bool MayWrite) {
  if (!isVariable(Actual) || C.Now.Values.contains(wholeOf(Actual)) ||
      (Actual->Rank == 0 && mayPassCopy(Actual, MayWrite)))
    return C.B.temporary(lowerValue(C, Actual));
  handOut(Actual);
  return lowerObject(C, Actual);
}

/// A stream would use the copy after it is gone. An exchange site keeps a
/// blocking call as it is, and needs only to know what the copy touches.
Node Arguments::refuseCopy(const Expr *Actual, bool Writes) {
  return C.B.value(
      ir::Unsupported{Reason::Unsupported,
                      "'" + Actual->Text +
                          "' may not be contiguous, and is then copied for "
                          "the call",
                      "pass a contiguous array",
                      {touchAll(C, Actual, Writes)},
                      /*OnlyForStreams=*/Takes == Taker::Message},
      C.B.Void);
}

View Arguments::arrayFor(const Expr *Actual, bool MayWrite, bool InRow,
                         ir::Nodes &Ahead) {
  Builder &B = C.B;
  if (!isVariable(Actual))
    return copyOf(C, Actual, Ahead);
  handOut(Actual);
  View Array = lowerView(C, Actual);
  if (Array.Select || Array.isIndexed() ||
      (InRow && Array.Lies == View::Layout::Strided)) {
    if (Takes != Taker::Procedure)
      Ahead.push_back(refuseCopy(Actual, /*Writes=*/false));
    if (MayWrite && !Array.isIndexed())
      Afterwards.push_back(touchAll(C, Actual, /*Writes=*/true));
    return copyOf(C, Actual, Ahead);
  }
  Node Gaps = InRow ? hasGaps(C, Array) : B.integer(0);
  if (Array.InBytes && !InRow) {
    const auto Bytes = Array.Base->Ty->Element->Bytes;
    const Node Size = Bytes ? B.integer(*Bytes) : B.unknown(B.Long);
    for (View::Axis &Axis : Array.Axes) {
      Gaps =
          B.add(Gaps, B.binary(BinaryOp::NotEqual,
                               B.binary(BinaryOp::Remainder, Axis.Stride, Size),
                               B.integer(0)));
      Axis.Stride = B.binary(BinaryOp::Divide, Axis.Stride, Size);
    }
    Array = {firstOf(C, Array), B.integer(0), Array.Axes, Array.Lies};
  }
  if (literalOf(Gaps) == 0)
    return Array;
  Ahead.push_back(B.rarely(Gaps, refuseCopy(Actual, /*Writes=*/false)));
  if (MayWrite && Takes == Taker::Message)
    Afterwards.push_back(B.rarely(Gaps, refuseCopy(Actual, /*Writes=*/true)));
  return Array;
}

Node Arguments::passAddress(const Expr *Actual, bool MayWrite) {
  const auto Here = placeOf(C, Actual);
  if (const Node Sentinel = lowerSentinel(C, Actual))
    return Sentinel;
  Node Address = nullptr;
  if (Actual->Rank == 0 || C.Now.Elements.contains(Actual)) {
    Address = C.B.addressOf(passObject(Actual, MayWrite));
  } else {
    ir::Nodes Ahead;
    const View Array = arrayFor(Actual, MayWrite, /*InRow=*/true, Ahead);
    Address = C.B.let(std::move(Ahead), firstOf(C, Array));
  }
  C.ExprOrigins.emplace(Address, Actual);
  return Address;
}

/// For a dummy of assumed shape or a polymorphic one, whose descriptor the
/// caller makes.
Node Arguments::passInDescriptor(const Expr *Actual, const Symbol &Dummy) {
  Builder &B = C.B;
  const bool MayWrite = Dummy.Passing != Intent::In;
  const Symbol *Whole = isVariable(Actual) ? wholeOf(Actual) : nullptr;
  const ir::Type *Ty = C.Typed.storageOf(Dummy);
  ir::Nodes Ahead;
  if (Dummy.Optional && Whole &&
      (Whole->Optional || isAllocatableOrPointer(Whole))) {
    const Node Storage = lowerStorage(C, Actual);
    if (Storage->Ty == Ty && !Dummy.Contiguous)
      return Storage;
    const Node Address = isAllocatableOrPointer(Whole) && !Whole->Optional
                             ? firstIn(C, Storage)
                         : Storage->Ty->isPointer() ? B.load(Storage)
                                                    : B.addressOf(Storage);
    Ahead.push_back(
        B.rarely(B.negation(B.truth(Address)),
                 B.unsupported("'" + Actual->Text +
                                   "' may be absent when it is passed on",
                               "pass it only if it is present or allocated")));
  }
  View Array =
      Dummy.rank() == 0 || Actual->Rank == 0
          ? contiguousView(C, B.addressOf(passObject(Actual, true)), {})
          : arrayFor(Actual, MayWrite, Dummy.Contiguous, Ahead);
  if (std::ssize(Array.Axes) != Dummy.rank())
    return B.deref(B.unsupported(
        "'" + Actual->Text + "' does not have the rank of its dummy argument",
        "give the procedure an explicit interface", B.pointerTo(Ty)));
  for (View::Axis &Axis : Array.Axes)
    Axis.Lower = B.integer(1);
  return B.let(std::move(Ahead), B.temporary(describe(C, Ty, Array, Actual)));
}

/// For an allocatable or a pointer, which the callee may set.
Node Arguments::passDescriptor(const Expr *Actual, const Symbol &Dummy) {
  const Symbol *Whole = isVariable(Actual) ? wholeOf(Actual) : nullptr;
  const ir::Type *Ty = C.Typed.storageOf(Dummy);
  if (isAllocatableOrPointer(Whole) && C.Typed.storageOf(*Whole) == Ty) {
    C.Named.noteAddressTaken(*rootOf(Actual));
    return lowerStorage(C, Actual);
  }
  if (Dummy.Pointer &&
      (!Whole || !Whole->Pointer || Dummy.Passing == Intent::In))
    return C.B.temporary(pointingAt(C, Ty, Actual, {}));
  return C.B.deref(C.B.unsupported(
      "'" + Actual->Text + "' is not declared as its dummy argument is",
      "give both the same type and length", C.B.pointerTo(Ty)));
}

Node Arguments::pass(const Expr *Actual, const Symbol *Dummy) {
  Builder &B = C.B;
  if (!Actual)
    return B.null(B.pointerTo(!Dummy ? B.Void
                              : hasDescriptor(*Dummy)
                                  ? C.Typed.storageOf(*Dummy)
                                  : C.Typed.of(Dummy->Ty)));
  const auto Here = placeOf(C, Actual);
  if (const Symbol *Code = wholeOf(Actual);
      Code && (Code->Is == Symbol::Kind::Procedure ||
               Code->Is == Symbol::Kind::ProcedureVariable))
    return Code->Is == Symbol::Kind::Procedure && !Code->Intrinsic
               ? B.addressOf(B.object(
                     ir::ConstantData{.Procedure = C.Named.function(*Code)},
                     C.Typed.procedure()))
               : B.unknown(B.pointerTo(C.Typed.procedure()));
  if (Dummy && Dummy->ByValue && Dummy->rank() == 0)
    return B.convert(lowerValue(C, Actual), C.Typed.of(Dummy->Ty));
  if (isAllocatableOrPointer(Dummy))
    return passDescriptor(Actual, *Dummy);
  if (Dummy && hasDescriptor(*Dummy) && Dummy->Form != Shape::AssumedRank)
    return passInDescriptor(Actual, *Dummy);

  const Node Address =
      passAddress(Actual, !Dummy || Dummy->Passing != Intent::In);
  if (!Dummy || Dummy->rank() > 0 || Dummy->Optional)
    return Address;
  // Old programs pass one type for another.
  const ir::Type *Ty = C.Typed.of(Dummy->Ty);
  return ir::is<ir::AddressOf>(Address) && Address->Ty->Element->sameAs(Ty)
             ? Address->Parts[0]
             : B.deref(B.retype(Address, Ty));
}

Node Arguments::finish(Node Lowered) {
  if (Afterwards.empty())
    return Lowered;
  Afterwards.push_back(C.B.bound(Lowered));
  return C.B.let({Lowered}, C.B.sequence(std::move(Afterwards)));
}

} // namespace shingle::compiler::fortran
