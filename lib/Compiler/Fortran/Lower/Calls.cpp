/// \file
/// Calls of the program's own procedures.
#include "Calls.h"

#include "Arguments.h"
#include "Arrays.h"
#include "Dispatch.h"
#include "Intrinsics.h"
#include "Mpi.h"

namespace shingle::compiler::fortran {
namespace {

const Symbol *dummyAt(const Call &Made, size_t Index) {
  const Scope *Interface = Made.Callee ? Made.Callee->Interface : nullptr;
  return Interface && Index < Interface->Dummies.size()
             ? Interface->Dummies[Index]
             : nullptr;
}

/// Its one expression stands in the place of the call.
Node lowerStatementFunction(Context &C, const Call &Made, const ir::Type *Ty) {
  ir::Nodes Given;
  std::map<const Symbol *, Node> Values = C.Now.Values;
  for (size_t I = 0; I < Made.Arguments.size(); ++I) {
    const Symbol *Dummy = dummyAt(Made, I);
    Given.push_back(C.B.alias(
        C.B.convert(lowerValue(C, Made.Arguments[I]), C.Typed.of(Dummy->Ty))));
    Values[Dummy] = C.B.bound(Given.back());
  }
  const Scoped Within(C.Now.Values, std::move(Values));
  const Expr *Value = as<Assignment>(Made.Callee->Interface->Body[0])->Value;
  return C.B.let(std::move(Given), C.B.convert(lowerValue(C, Value), Ty));
}

/// A pure procedure may read anything, and writes only its arguments. Null if
/// one of those leads on to other memory.
Node promiseOfPure(Context &C, const Call &Made, const ir::Nodes &Given,
                   const ir::Type *Result) {
  Builder &B = C.B;
  const auto Touch = [&](bool Writes, Node Argument) {
    return B.value(
        Argument->Designates
            ? ir::Touch{Writes, ir::TouchKind::Object, B.bound(Argument)}
            : ir::Touch{Writes, ir::TouchKind::Bytes, B.bound(Argument)},
        B.Void);
  };
  ir::Nodes Steps = {B.value(ir::Touch{}, B.Void)};
  for (size_t I = 0; I < Given.size(); ++I) {
    const Expr *Actual = Made.Arguments[I];
    const Symbol *Dummy = dummyAt(Made, I);
    if (!Actual || (Dummy && Dummy->ByValue))
      continue;
    if (!Dummy || Dummy->Is != Symbol::Kind::Variable || Dummy->Pointer ||
        Dummy->Allocatable || Dummy->Ty.Polymorphic ||
        holdsDescriptor(C.Typed.of(Dummy->Ty)))
      return nullptr;
    const bool IsWhole = Actual->Rank > 0 && !C.Now.Elements.contains(Actual) &&
                         isVariable(Actual) && hasDescriptor(*Dummy);
    for (const bool Writes : {false, true})
      if (!Writes || Dummy->Passing != Intent::In)
        Steps.push_back(IsWhole ? touchAll(C, Actual, Writes)
                                : Touch(Writes, Given[I]));
  }
  Steps.push_back(B.unknown(Result));
  return B.sequence(std::move(Steps));
}

Node lowerOrdinary(Context &C, const Call &Made, const ir::Type *Result) {
  Builder &B = C.B;
  const bool IsKnown =
      !Made.Dynamic && Made.Callee->Is == Symbol::Kind::Procedure;
  ir::Call Lowered{.Callee =
                       IsKnown ? C.Named.function(*Made.Callee) : nullptr};
  Lowered.Direct = IsKnown && Lowered.Callee->Defined;
  if (!IsKnown)
    Lowered.Pointer = lowerTarget(C, Made);
  Arguments Passed(C, Made);
  for (size_t I = 0; I < Made.Arguments.size(); ++I)
    Lowered.Arguments.push_back(
        Passed.pass(Made.Arguments[I], dummyAt(Made, I)));
  if (Made.Callee->Pure && !Lowered.Direct)
    Lowered.Promised = {promiseOfPure(C, Made, Lowered.Arguments, Result)};

  const Scope *Interface = Made.Callee->Interface;
  const Symbol *Returned = Interface ? Interface->Result : nullptr;
  const Node Bare = B.value(std::move(Lowered), Result);
  C.CallOrigins[Bare] = &Made;
  const Node Called = Passed.finish(Bare);
  if (Returned && !Returned->Pointer && mayRunCode(Returned->Ty))
    return B.unsupported("the result of '" + Made.Written +
                             "' may be finalized",
                         "call it above the pragma", Result, {Called});
  if (!Returned || (Returned->rank() == 0 && !hasDescriptor(*Returned)))
    return Called;
  // The caller goes on to read what a pointer leads to.
  return B.unknown(
      Result,
      {Called, Returned->Pointer ? B.value(ir::Touch{}, B.Void) : nullptr});
}

/// An array that an elemental procedure gets although it may not be there.
const Expr *absentElements(const Call &Made) {
  for (size_t I = 0; Made.Callee->Elemental && I < Made.Arguments.size(); ++I) {
    const Expr *Actual = Made.Arguments[I];
    const Symbol *Whole = wholeOf(Actual), *Dummy = dummyAt(Made, I);
    if (Whole && Actual->Rank > 0 && Whole->Optional && Dummy &&
        Dummy->Optional)
      return Actual;
  }
  return nullptr;
}

bool isStatementFunction(const Symbol &Callee) {
  const Scope *Own = Callee.Interface;
  return Own && Own->Body.size() == 1 && as<Assignment>(Own->Body[0]) &&
         Own->End.Begin == Own->Head.Begin;
}

} // namespace

Node lowerCall(Context &C, const Call &Made, const Expr *Result) {
  const ir::Type *Ty = Result ? C.Typed.of(Result) : C.B.Void;
  if (!Made.Callee)
    return lowerIntrinsic(C, Made, Result);
  if (const Node OfMpi = lowerMpiCall(C, Made, Ty))
    return OfMpi;
  if (const Node Modelled = modelLibrary(C, Made, Ty))
    return Modelled;
  if (const Expr *Absent = absentElements(Made))
    return C.B.unsupported(
        "'" + Absent->Text +
            "' may be absent, and is passed element by element",
        "pass it only if it is present", Ty);
  if (isStatementFunction(*Made.Callee))
    return lowerStatementFunction(C, Made, Ty);
  if (Result || !Made.Callee->Elemental ||
      std::ranges::none_of(Made.Arguments,
                           [](const Expr *Each) { return Each && Each->Rank; }))
    return lowerOrdinary(C, Made, Ty);

  Elementwise Operands(C);
  for (const Expr *Each : Made.Arguments)
    Operands.add(Each);
  return Operands.run([&] { return lowerOrdinary(C, Made, Ty); });
}

} // namespace shingle::compiler::fortran
