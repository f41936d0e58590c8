/// \file
/// A small callee is inlined. A larger one of this file has its own routine,
/// and any other is found at run time, by its address.
#include "Translation.h"

#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Instructions;
using inspector::Op;
using ir::Node;

bool isAtHand(const ir::Function *Callee) {
  return Callee && Callee->Defined && !Callee->Variadic;
}

/// A closure's variables are known only where it is inlined into its maker, and
/// so are those of the host of an internal procedure.
bool isWorthInlining(const Translation &T, const ir::Function *Callee) {
  constexpr size_t MostDepth = 8, MostNodes = 150;
  // Calls that fan out would grow the code exponentially.
  const int MostCalls = Callee->Kind == ir::FunctionKind::Closure ? 2048 : 1024;
  if (T.Inlined.size() >= MostDepth || T.InlinedCalls >= MostCalls ||
      Callee == T.Function || std::ranges::count(T.Inlined, Callee) > 0 ||
      T.Unit.StepsOf(Callee) || T.Unit.Language.mayBeInterposed(*Callee))
    return false;
  const auto IsClosure = [](const ir::Symbol *Each) {
    const ir::Record *Layout = Each->Ty->referred()->Layout;
    return Layout && Layout->Name.empty() && !Layout->Trivial;
  };
  size_t Nodes = 0;
  const auto IsOfHost = [&](const Node *N) {
    const auto *Use = ir::as<ir::Variable>(N);
    return Use && Use->Named->isAutomatic() &&
           Use->Named->Owner == Callee->Host;
  };
  return Callee->Kind == ir::FunctionKind::Closure ||
         (Callee->Host && ir::contains(Callee->body(), IsOfHost)) ||
         std::ranges::any_of(Callee->definition().Parameters, IsClosure) ||
         !ir::contains(Callee->body(), [&](const Node *N) {
           return ++Nodes > MostNodes || ir::is<ir::Loop>(N);
         });
}

/// Whether the variables that \p Closure captures are those of the code under
/// way.
bool sharesVariables(const Translation &T, const ir::Function *Closure) {
  const bool IsMaker = Closure->Host == T.Function ||
                       std::ranges::count(T.Inlined, Closure->Host);
  if (Closure->Captures.empty() && !Closure->SelfOf)
    return true;
  return IsMaker && !Closure->KeepsSelf &&
         (!Closure->SelfOf || Closure->Host == T.Function) &&
         std::ranges::all_of(Closure->Captures, [](const ir::Capture &Each) {
           const ir::Symbol *Named = Each.Variable;
           return !Named->InClosure && !Named->CapturedForGood &&
                  (!Each.ByCopy || (Named->Unchanging && isRegister(Named) &&
                                    !Named->Ty->isReference()));
         });
}

Instruction inlineCall(Translation &T, const ir::Function *Callee,
                       Instructions Given) {
  const bool IsClosure = Callee->Kind == ir::FunctionKind::Closure;
  auto Next = Given.begin();
  const Scoped Self(T.Self, !Callee->Object ? Instruction()
                            : IsClosure     ? (++Next, T.OwnSelf)
                                            : T.settle(*Next++));
  for (const ir::Symbol *Each : Callee->definition().Parameters)
    bind(T, Each, Next == Given.end() ? Instruction() : std::move(*Next++));
  const Scoped Exits(T.Jumps,
                     {.Return = T.newLabel(), .Result = T.newRegister()});
  const Scoped Plain(T.Marked, nullptr);
  T.Inlined.push_back(Callee);
  ++T.InlinedCalls;
  T.Does.Inlined.insert(Callee);
  T.addBlock(T.Jumps.Return, [&] { translateBody(T, Callee); });
  T.Inlined.pop_back();
  return inRegister(T.Jumps.Result);
}

/// \p Matters may be too short, and leaves out the object.
Instruction addCall(Translation &T, Instruction Target, std::string Name,
                    Instructions Given, bool HasObject,
                    const std::vector<bool> &Matters) {
  for (size_t I = 0; I < Matters.size() && I + HasObject < Given.size(); ++I)
    if (!Matters[I])
      T.discard(std::exchange(Given[I + HasObject], {}));
  Given.insert(Given.begin(), std::move(Target));
  const int64_t Result = T.newRegister();
  T.add({Op::Call, Result, 0, std::move(Given), std::move(Name)});
  return inRegister(Result);
}

Instruction callElsewhere(Translation &T, const CallTarget &Called,
                          Instruction Address, Instructions Given,
                          bool HasObject) {
  if (std::ranges::count(T.Does.Calls, Called) == 0)
    T.Does.Calls.push_back(Called);
  if (T.Branches == 0)
    T.Does.SureCalls.insert(Called);
  // If the project is out of date, an argument is unknown that need not be.
  const auto Found = T.Unit.Others && !Called.Id.empty()
                         ? T.Unit.Others->find(Called)
                         : std::vector<const FunctionOutline *>();
  return addCall(T, std::move(Address), "'" + Called.Word + "'",
                 std::move(Given), HasObject,
                 Found.size() == 1 ? Found[0]->Matters : std::vector<bool>());
}

Instruction routineAddress(Translation &T, const ir::Function *Callee) {
  const size_t Index = T.Unit.routineOf(Callee);
  T.Does.Callees.insert(Index);
  // Another library's function of that name may touch other memory, and would
  // run whole in an early entry.
  if (T.Unit.Language.mayBeInterposed(*Callee) ||
      (T.Unit.StepsOf(Callee) && !Callee->Id.empty() && !Callee->Inline))
    if (const auto Entry = T.Unit.publish(Index))
      return {Op::Symbol, *Entry};
  return {Op::Callee, static_cast<int64_t>(Index)};
}

Instruction wordAt(Instruction Address, int64_t Index) {
  return {Op::Load,
          8,
          1,
          {binary(Op::Add, std::move(Address), constant(8 * Index))}};
}

/// The node that gives a model its value.
const Node *lastOf(const Node *Model) {
  return ir::is<ir::Sequence, ir::Let>(Model) ? lastOf(Model->Parts.back())
                                              : Model;
}

/// Whether \p Argument is a size, a constant, an allocator, or a request that
/// is accounted for as it is read.
bool bringsNoRequest(const Node *Argument) {
  const ir::Type *Ty = Argument->Ty;
  while (ir::is<ir::Convert, ir::Temporary>(Argument))
    Argument = Argument->Parts[0];
  return ir::is<ir::NamedConstant, ir::Integer>(Argument) ||
         (isRequest(Ty) &&
          ir::is<ir::Variable, ir::Element, ir::Member>(Argument)) ||
         (Ty->isInteger() && !Ty->Signed && Ty->Bits == 64) ||
         (Ty->Layout && Ty->Bytes == 1);
}

/// What a model gives for a record that only wraps a pointer.
Instruction wrapPointer(Translation &T, const ir::Record &Layout,
                        const Operand &Pointer) {
  const Instruction Object = T.settle(Instruction{Op::Fresh});
  for (const auto &[At, Value] : {std::pair(Layout.FirstAt, Pointer.Value),
                                  std::pair(Layout.LengthAt, Pointer.Length)})
    if (At)
      T.add({Op::Store, 8, 1, {binary(Op::Add, Object, constant(*At)), Value}});
  return Object;
}

} // namespace

Instructions evaluateArguments(Translation &T, const ir::Nodes &Arguments) {
  Instructions Given;
  for (const Node *Each : Arguments) {
    const ir::Record *Layout = Each->Designates ? nullptr : Each->Ty->Layout;
    if (Layout && Layout->RunsCodeAtEnd)
      T.giveUp(Each->At, "the destructor of an argument cannot be followed");
    Given.push_back(T.settle(valueOf(T, Each)));
  }
  return Given;
}

Instruction functionAddress(Translation &T, const ir::Function *Callee) {
  // A pointer may lead to another file's copy, whose loops are not edited.
  if (Callee->Overridable || (Callee->Inline && T.Unit.StepsOf(Callee)))
    return {};
  if (isAtHand(Callee) && !Callee->Replaceable)
    return routineAddress(T, Callee);
  const auto Entry =
      Callee->IsLibrary ? std::nullopt : T.Unit.Language.addressOf(*Callee);
  if (Entry)
    T.Does.Calls.push_back({.Id = Callee->Id, .Word = Callee->Name});
  return Entry ? Instruction{Op::Symbol,
                             static_cast<int64_t>(T.Unit.entryFor(*Entry))}
               : Instruction();
}

Instruction callFunction(Translation &T, const ir::Function *Callee,
                         Instructions Given, Location At) {
  const bool HasObject = Callee->Object;
  if (isAtHand(Callee) && !Callee->Replaceable) {
    const bool IsClosure = Callee->Kind == ir::FunctionKind::Closure;
    if (isWorthInlining(T, Callee) &&
        (!IsClosure || sharesVariables(T, Callee)))
      return inlineCall(T, Callee, std::move(Given));
    if (IsClosure) {
      T.giveUp(At, "what this lambda has captured cannot be told in advance");
      return {};
    }
    Instruction Target = routineAddress(T, Callee);
    const size_t Index = T.Unit.routineOf(Callee);
    if (T.Branches == 0 && !T.Does.Obstacle)
      T.Does.Obstacle = T.Unit[Index].Does.Obstacle;
    if (T.Branches == 0)
      T.Does.SureCalls.insert(T.Unit[Index].Does.SureCalls.begin(),
                              T.Unit[Index].Does.SureCalls.end());
    return addCall(T, std::move(Target), "'" + Callee->Name + "'",
                   std::move(Given), HasObject, T.Unit[Index].Matters);
  }
  if (Callee->Promise == ir::Purity::TouchesNothing)
    return {};
  const auto Entry =
      Callee->IsLibrary || Callee->Variadic || Callee->Replaceable
          ? std::nullopt
          : T.Unit.Language.addressOf(*Callee);
  if (!Entry) {
    T.giveUp(At, "what '" + Callee->Name + "' touches is not known");
    return {};
  }
  return callElsewhere(
      T, {.Id = Callee->Id, .Word = Callee->Name},
      {Op::Symbol, static_cast<int64_t>(T.Unit.entryFor(*Entry))},
      std::move(Given), HasObject);
}

Operand call(Translation &T, const Node *N, const ir::Call &Parts) {
  Instruction Target = T.settle(valueOf(T, Parts.Pointer));
  Instruction Object = T.settle(valueOf(T, Parts.Object));
  Instructions Given = evaluateArguments(T, Parts.Arguments);
  const bool IsVirtual = Parts.Slot && !Parts.Direct;
  if (!Parts.Callee && Parts.Object) {
    Object = binary(Op::Add, std::move(Object), wordAt(Target, 1));
    Target = wordAt(std::move(Target), 0);
  } else if (IsVirtual) {
    Target = *Parts.Slot < 0 ? Instruction()
                             : wordAt(wordAt(Object, 0), *Parts.Slot);
  }
  if (Parts.Object)
    Given.insert(Given.begin(), std::move(Object));
  if (!Parts.Callee || IsVirtual)
    return {callElsewhere(T, T.Unit.Language.targetOf(N), std::move(Target),
                          std::move(Given), Parts.Object)};
  if (Parts.Callee->Defined && !Parts.Direct) {
    T.giveUp(N->At, "what '" + Parts.Callee->Name + "' runs is not known");
    return {};
  }
  if (Parts.Callee->Kind == ir::FunctionKind::Finalizer) {
    finalize(T, Given.front(), Parts.Callee->Object, N->At);
    return {};
  }
  if (Parts.Object && !Parts.Callee->Object)
    Given.erase(Given.begin());
  return {callFunction(T, Parts.Callee, std::move(Given), N->At)};
}

Operand evaluateModel(Translation &T, const Node *N, const ir::Nodes &Arguments,
                      const Node *Model) {
  for (const Node *Each : Arguments)
    T.Bindings[Each] = T.settle(evaluate(T, Each));
  if (asksTeamSize(N) && !T.InReplay)
    T.add({Op::Effect});
  const Scoped Clock(T.ReadsClock, calleeOf(N)->Does == ir::Purpose::Timer);
  const Scoped Checks(T.Checks, ir::contains(Model, [](const Node *Part) {
                        return ir::is<ir::Element>(Part) &&
                               ir::get<ir::Element>(Part).Checked;
                      }));
  const ir::ContainerKind Kind = containerKind(N->Ty);
  const bool Makes = Kind == ir::ContainerKind::Vector && !N->Designates;
  const bool HasObject =
      !Makes && !Arguments.empty() &&
      containerKind(Arguments[0]->Ty) == ir::ContainerKind::Vector;
  const Scoped Blank(T.Fills,
                     (Makes || HasObject) &&
                         std::all_of(Arguments.begin() + HasObject,
                                     Arguments.end(), bringsNoRequest));
  Operand Result = evaluate(T, Model);
  if (!N->Designates && !T.Fills && N->Ty->Layout && isHeldInMemory(N->Ty) &&
      ir::is<ir::Unknown>(lastOf(Model)))
    T.add({Op::Write, 0, 0, {Result.Value, sizeOf(T, N->Ty)}});
  if (!N->Designates && !ir::is<ir::Unknown>(lastOf(Model)) &&
      (Kind == ir::ContainerKind::Span || Kind == ir::ContainerKind::Owner))
    return {wrapPointer(T, *N->Ty->Layout, Result)};
  return Result;
}

} // namespace shingle::compiler
