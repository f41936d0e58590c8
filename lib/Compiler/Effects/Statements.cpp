/// \file
/// A jump parks its state with the loop, the switch or the function that it
/// leaves, which merges it in at its end.
#include "Compiler/Effects/Statements.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/Diagnostics.h"
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/Lifetimes.h"
#include "Compiler/Effects/Models.h"
#include "Compiler/Effects/Switches.h"

namespace shingle::compiler {
namespace {

using ir::JumpKind;

void refuseJump(Context &C, const ir::Node *N) {
  C.Run.refuse(
      Reason::Jump, N->At,
      "a jump may enter or leave the code between the loop and the call",
      "set a flag and 'break', and act on the flag after both");
}

/// The job ends within \p N, so what that does is of no account. But a function
/// that never returns may throw instead.
void abort(Context &C, const ir::Node *N) {
  ir::walk(N, [&](const ir::Node *Part) {
    const auto *Call = ir::as<ir::Call>(Part);
    if (Call ? Call->MayThrow && Call->Callee && Call->Callee->NoReturn
             : ir::is<ir::Abort>(Part) && ir::get<ir::Abort>(Part).MayThrow)
      noteMayThrow(C, Part->At);
    return true;
  });
  ++C.Run.Tally.Checks;
  C.Now.Dead = true;
  C.Now.Jumped = false;
}

/// For a statement that is a scope even if it is a bare declaration.
void executeScoped(Context &C, const ir::Node *N) {
  const size_t Depth = C.Cleanups.size();
  execute(C, N);
  leaveScope(C, Depth);
}

/// The innermost loop, if the only way out of \p Arm ends it. Otherwise 0.
Counter loopEndedBy(const Context &C, const ir::Node *Arm) {
  const ir::Node *Last =
      ir::is<ir::Block>(Arm) && !Arm->Parts.empty() ? Arm->Parts.back() : Arm;
  if ((!isJump(Last, JumpKind::Break) && !isJump(Last, JumpKind::Return)) ||
      ir::contains(Arm, [&](const ir::Node *N) {
        return N != Last &&
               (isJump(N, JumpKind::Break) || isJump(N, JumpKind::Continue));
      }))
    return 0;
  return !C.Exits.empty() && C.Exits.back().Frames == C.Run.Frames.size()
             ? C.Exits.back().Loop
             : 0;
}

/// Ends the innermost exit, which began under \p Outside and holds \p Body.
void leaveBreakable(Context &C, const ir::Node *Body, const GuardRef &Outside) {
  const Exit Left = std::move(C.Exits.back());
  C.Exits.pop_back();
  for (const auto *States : {&Left.Breaks, &Left.Continues})
    for (const State &Each : *States)
      merge(C, Each);
  if (C.Now.Guards == Outside || C.Now.Dead)
    return;
  C.Now.Guards = Outside;
  if (ir::contains(Body, [](const ir::Node *N) {
        return isJump(N, JumpKind::Return) || isJump(N, JumpKind::Continue);
      }))
    C.Run.assume(std::nullopt);
}

void leaveFunction(Context &C, const ir::Node *N, const ir::Jump &Return) {
  if (Return.Value) {
    Value Returned = evaluate(C, Return.Value);
    C.Now.Slots[C.Run.result(C.Run.Frames.back().Function)] =
        std::move(Returned);
  }
  runCleanups(C, C.Run.Frames.back().Cleanups);
  if (Return.InPlace)
    forgetPointersTo(C, {Return.InPlace});
  if (C.Now.Dead)
    return;
  // Neither the site's function nor a strip may be left.
  if (C.Run.Frames.size() > (C.Where.StripLoop ? C.Where.StripFrame : 0) + 1)
    C.Run.Frames.back().Returns.push_back(C.Now);
  else if (!C.Code.Serves || C.Where.StripLoop)
    refuseJump(C, N);
  C.Now.Dead = C.Now.Jumped = true;
}

} // namespace

void transfer(Context &C, const ir::Node *N, const ir::Block &Block) {
  if (Block.Aborts)
    return abort(C, N);
  const size_t InScope = C.Run.Frames.back().Variables.size();
  for (const ir::Node *Statement : Block.Statements)
    execute(C, Statement);
  C.Run.Frames.back().Variables.resize(InScope);
}

void transfer(Context &C, const ir::Node *, const ir::Declarations &Group) {
  C.Where.NewNames |= Group.NamesOthers && C.Run.Frames.size() == 1;
  for (const ir::Node *Step : Group.Steps)
    evaluate(C, Step);
}

void transfer(Context &C, const ir::Node *, const ir::Declare &Declared) {
  const ir::Symbol *Variable = Declared.Named;
  C.Run.Frames.back().Variables.push_back(Variable);
  if (!Variable->isAutomatic())
    return initialiseStatic(C, Declared.Value);
  C.Vars.noteDeclared(Variable);
  const Value Initial = evaluate(C, Declared.Value);
  const LValue Storage = C.Mem.create({Variable}, Initial);
  C.Mem.noteKept(Initial);
  finalizeLater(C, {Storage, Variable->Ty, Declared.Value, Declared.Ends});
}

void transfer(Context &C, const ir::Node *N, const ir::If &If) {
  for (const ir::Node *Step : If.Setup)
    execute(C, Step);
  const auto Holds = test(C, If.Test);
  if (If.Rare ? C.Record.ruleOut(Holds, N->At) : skipDiagnostic(C, N, Holds))
    return;
  branch(
      C, Holds, [&] { executeScoped(C, If.Then); },
      [&] { executeScoped(C, If.Else); }, loopEndedBy(C, If.Then),
      loopEndedBy(C, If.Else));
}

void transfer(Context &C, const ir::Node *, const ir::Breakable &Once) {
  const GuardRef Outside = C.Now.Guards;
  C.Exits.push_back({.Continuable = true, .Cleanups = C.Cleanups.size()});
  execute(C, Once.Body);
  leaveBreakable(C, Once.Body, Outside);
}

void transfer(Context &C, const ir::Node *N, const ir::Switch &Switch) {
  const std::map<const ir::Node *, Term> Cases = selectCase(C, N);
  const GuardRef Outside = C.Now.Guards;
  const size_t Depth = C.Cleanups.size();
  C.Run.assume(std::nullopt);
  const State Entry = C.Now;
  C.Exits.push_back(
      {.Continuable = false, .Cleanups = Depth, .Breaks = {Entry}});
  C.Now.Dead = true;
  for (const ir::Node *Part : ir::is<ir::Block>(Switch.Body)
                                  ? Switch.Body->Parts
                                  : ir::Nodes{Switch.Body}) {
    for (; isCase(Part); Part = ir::get<ir::Label>(Part).Statement) {
      // The case before may fall through, under its own condition or a
      // narrower one.
      const GuardRef Before = C.Now.Guards;
      const auto Falls = C.Now.Dead                           ? Term(0)
                         : Before && Before->Outer == Outside ? Before->Value
                                                              : std::nullopt;
      merge(C, Entry);
      C.Now.Guards = Outside;
      C.Run.assume(Falls && Cases.contains(Part)
                       ? std::optional(*Falls + Cases.at(Part))
                       : std::nullopt);
    }
    execute(C, Part);
  }
  leaveScope(C, Depth);
  leaveBreakable(C, Switch.Body, Outside);
}

void transfer(Context &C, const ir::Node *N, const ir::Jump &Jump) {
  if (Jump.Kind == JumpKind::Return)
    return leaveFunction(C, N, Jump);
  if (Jump.Kind == JumpKind::Throw)
    return C.Run.refuse(
        Reason::Jump, N->At,
        "an exception may leave the code between the loop and the call",
        "set a flag, and throw after both");
  const bool Breaks = Jump.Kind == JumpKind::Break;
  size_t Depth = Jump.Kind == JumpKind::Goto ? 0 : C.Exits.size();
  while (Depth > 0 && !Breaks && !C.Exits[Depth - 1].Continuable)
    --Depth;
  if (Depth == 0)
    return refuseJump(C, N);
  runCleanups(C, C.Exits[Depth - 1].Cleanups);
  if (C.Now.Dead)
    return;
  Exit &Left = C.Exits[Depth - 1];
  (Breaks ? Left.Breaks : Left.Continues).push_back(C.Now);
  C.Now.Dead = C.Now.Jumped = true;
}

void transfer(Context &C, const ir::Node *N, const ir::Abort &) { abort(C, N); }

void transfer(Context &C, const ir::Node *N, const ir::Label &) {
  refuseJump(C, N);
}

void transfer(Context &C, const ir::Node *N, const ir::Try &) {
  C.Run.refuse(
      Reason::Unsupported, N->At, "this kind of statement cannot be followed",
      "move it into a function in another file, and describe that with "
      "a 'writes' clause");
}

void transfer(Context &C, const ir::Node *N, const ir::Unsupported &Unknown) {
  C.Run.refuse(Unknown.Why, N->At, Unknown.Message, Unknown.Remedy);
}

} // namespace shingle::compiler
