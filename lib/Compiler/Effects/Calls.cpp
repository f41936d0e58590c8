/// \file
/// Inlining: a call gets a frame, and its parameters get slots.
#include "Compiler/Effects/Calls.h"
#include "Compiler/Effects/Accessors.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/ExternalCalls.h"
#include "Compiler/Effects/Lifetimes.h"

#include <ranges>

namespace shingle::compiler {
namespace {

/// Whether any of the calls that pass the site on to a callee passes \p Test.
template <class Predicate>
bool anyLends(const Region &Code, const Predicate &Test) {
  const auto Within = [&](const auto &Each) {
    return std::ranges::any_of(Each.Through, Test);
  };
  return std::ranges::any_of(Code.Strips.Loops, Within) ||
         std::ranges::any_of(Code.Consumed, Within) ||
         std::ranges::any_of(Code.Produced, Within);
}

/// A closure's Self is that of the method that made it.
LValue selfOfClosure(const Context &C, const ir::Function *Closure) {
  const std::vector<Frame> &Frames = C.Run.Frames;
  const ir::Function *Site = Frames[0].Function;
  for (size_t I = Frames.size(); I-- > 0 && !Closure->KeepsSelf;)
    if (Frames[I].Function->encloses(Closure) ||
        (Frames[I].Function == Site && Site->SelfOf &&
         Site->SelfOf->encloses(Closure)))
      return Frames[I].Self;
  return {};
}

/// Merges the states of a callee's returns. With exactly `if (c) return a;
/// return b;`, the result is a choice on `c`.
void mergeReturns(Context &C, const std::vector<State> &Returns,
                  const GuardRef &Outside) {
  for (size_t I = Returns.size(); I-- > 0;) {
    const GuardRef &Own = Returns[I].Guards;
    const bool IsChoice = Returns.size() == 2 && Own && !Own->Loop &&
                          Own->Outer == Outside && C.Now.Guards &&
                          C.Now.Guards->Outer == Outside;
    merge(C, Returns[I], IsChoice ? Own->Value : std::nullopt);
  }
  C.Now.Guards = Outside;
}

/// The function that \p Pointer leads to in the frame \p Depth, if the calls
/// under way have handed it down by name. Else null.
const ir::Function *handedDown(const Context &C, const ir::Node *Pointer,
                               size_t Depth) {
  for (Pointer = withoutConversions(Pointer);
       ir::is<ir::Deref, ir::AddressOf>(Pointer);)
    Pointer = withoutConversions(Pointer->Parts[0]);
  if (const auto *Code = ir::as<ir::ConstantData>(Pointer))
    return Code->Procedure && !Code->Procedure->Replaceable &&
                   !Code->Procedure->Object
               ? Code->Procedure
               : nullptr;
  const Frame &Own = C.Run.Frames[Depth];
  const auto *Call = ir::as<ir::Call>(Own.Call);
  const ir::Symbol *Named = variableOf(Pointer);
  const ir::Type *Code = Named ? Named->Ty->pointee() : nullptr;
  // A recursive call stands for deeper ones too, which may pass others.
  if (!Call || !Code || !Code->is(ir::TypeKind::Procedure) ||
      !(Named->Unchanging || Named->Ty->isReference()) ||
      std::ranges::count(C.Run.Frames, Own.Function, &Frame::Function) > 1)
    return nullptr;
  const auto &Parameters = Own.Function->definition().Parameters;
  const size_t Index =
      std::ranges::find(Parameters, Named) - Parameters.begin();
  return Index < std::min(Parameters.size(), Call->Arguments.size())
             ? handedDown(C, Call->Arguments[Index], Depth - 1)
             : nullptr;
}

/// A variadic callee may print its extra arguments, as a logger does. That
/// reads a string through any pointer, and `%n` stores an integer.
void passExtraArguments(Context &C, const ir::Call &Call, size_t First,
                        const std::vector<Value> &Given) {
  for (size_t I = First; I < Given.size(); ++I) {
    const ir::Node *Argument = Call.Arguments[I];
    const ir::Type *Pointee = Argument->Ty->pointee();
    if (!Pointee)
      continue;
    const LValue Where = Given[I].pointee();
    C.Mem.touchBytes(Access::Kind::Read, Where, std::nullopt, Argument->At);
    if (Pointee->isInteger() && !Pointee->Const &&
        Pointee->Digits != ir::IntegerKind::Character)
      C.Mem.touchObject(Access::Kind::Write, C.Address.viewAs(Where, Pointee),
                        Pointee, Argument->At);
  }
}

} // namespace

Value enter(Context &C, const ir::Function *Callee, const ir::Node *Cause,
            const LValue &Self, std::vector<Value> Arguments,
            const LValue &Closure) {
  assert(Callee->Defined);
  // The instances of a template share its text, and so its edits.
  if (C.Where.Lending && anyLends(C.Code, [&](const ir::Node *Step) {
        return userCallee(Step) && userCallee(Step)->At == Callee->At;
      }))
    C.Run.refuse(Reason::Conflict, Cause->At,
                 "an argument calls '" + Callee->Name +
                     "' too, and that call would be taken for the site's",
                 "compute the argument into a variable above the pragma");
  if (C.Run.Frames.size() > MaxCallDepth)
    C.Run.refuse(
        Reason::TooComplex, Cause->At,
        "calls are nested more than " + std::to_string(MaxCallDepth) + " deep",
        "move the inner ones to another file, and describe them with a "
        "'writes' clause");
  if (!C.Run.proceed(Cause))
    return {};

  const ir::Definition &Code = Callee->definition();
  const GuardRef Outside = C.Now.Guards;
  const size_t Depth = C.Cleanups.size();
  C.Run.Frames.push_back(
      {Callee, Cause, Self, Closure, Depth, Code.Parameters});
  if (!Callee->IsLibrary && std::ranges::count(C.Facts.Callees, Callee) == 0)
    C.Facts.Callees.push_back(Callee);
  Arguments.resize(Code.Parameters.size());
  for (size_t I = 0; I < Arguments.size(); ++I) {
    const ir::Symbol *Parameter = Code.Parameters[I];
    C.Vars.noteDeclared(Parameter);
    finalizeLater(
        C, {C.Mem.create({Parameter}, Arguments[I]), Parameter->Ty, Cause});
    if (!Callee->IsLibrary)
      C.Mem.noteKept(Arguments[I]);
  }
  const SlotId Result = C.Run.result(Callee);
  C.Now.Slots.erase(Result);
  for (const ir::Node *Step : Code.Prologue)
    evaluate(C, Step);
  execute(C, Code.Body);
  leaveScope(C, Depth);

  const std::vector<State> Returns = std::move(C.Run.Frames.back().Returns);
  C.Run.Frames.pop_back();
  mergeReturns(C, Returns, Outside);
  return C.Vars.valueOf(Result);
}

void recurse(Context &C, const ir::Function *Callee, const ir::Node *Cause) {
  if (std::ranges::count(C.Run.Frames, Callee, &Frame::Function) > 1)
    return;
  // The callee's variables share their slots with those of the call under way.
  const std::map<SlotId, Value> Before = C.Now.Slots;
  repeatedly(C, [&] { enter(C, Callee, Cause, {}, {}); });
  for (const auto &[Id, Held] : Before)
    if (C.Vars.declared().contains(Id.Variable) &&
        Id.Variable->Owner == Callee && !Id.Variable->AddressTaken)
      C.Now.Slots[Id] = Held;
}

Value transfer(Context &C, const ir::Node *N, const ir::Call &Call) {
  LValue Self;
  std::vector<Value> Given;
  {
    const Scoped Lending(
        C.Where.Lending,
        C.Where.Lending ||
            anyLends(C.Code, [&](const auto *Step) { return Step == N; }));
    evaluate(C, Call.Pointer);
    ir::Nodes Operands = Call.Arguments;
    if (Call.Unordered)
      Operands.insert(Operands.begin(), Call.Object);
    else
      Self = locate(C, Call.Object);
    Given = evaluateAll(C, Operands);
    if (Call.Unordered) {
      Self = Given.front().pointee();
      Given.erase(Given.begin());
    }
  }

  // A `writes` clause speaks for all calls that are not plain and direct.
  const bool Described = C.Code.Settings.Writes && !C.Where.PastClauses;
  if (Call.Promised.Target && !Described)
    return evaluateWith(C, Call.Arguments, Given, Call.Promised.Target);
  const ir::Function *Handed =
      Call.Callee || Call.Object || Described
          ? nullptr
          : handedDown(C, Call.Pointer, C.Run.Frames.size() - 1);
  const ir::Function *Callee = Handed ? Handed : Call.Callee;
  // Extra arguments are touched at the call, so all of that is in one part.
  const bool Followed = (Handed || Call.Direct) && Callee->Defined &&
                        !(Callee->Variadic &&
                          (Described || anyLends(C.Code, [&](const auto *Step) {
                             return Step == N;
                           })));
  if (Followed && Callee->Variadic)
    passExtraArguments(C, Call, Callee->definition().Parameters.size(), Given);
  if (!Followed) {
    if (Call.Object)
      Given.push_back(Value::to(Self));
    callExternal(C, N, Callee, Given, Call.MayThrow);
  } else if (C.Run.isActive(Callee)) {
    recurse(C, Callee, N);
  } else if (Callee->Kind == ir::FunctionKind::Finalizer) {
    finalize(C, Self, Callee->Object, N);
  } else if (Callee->Kind == ir::FunctionKind::Closure) {
    return enter(C, Callee, N, selfOfClosure(C, Callee), Given,
                 Callee->Object ? C.Address.partOf(Self, Callee->Object)
                                : LValue());
  } else {
    const EffectSummary Before = C.Run.Tally;
    Value Returned = enter(C, Callee, N, Self, Given);
    const EffectSummary Done = C.Run.since(Before);
    if (Handed || Done.OrderedCalls || Done.Writes || Done.ModifiedReads)
      return Returned;
    return throughAccessor(C, N, Self, Given, Returned, Done.Checks > 0)
        .value_or(Returned);
  }
  return {};
}

} // namespace shingle::compiler
