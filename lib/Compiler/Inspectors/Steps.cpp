/// \file
/// Marks the steps of a kernel, and the two halves of a site, for the runtime.
#include "Statements.h"

#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Op;
using ir::Node;

void translateLevels(Translation &T, const LoopNest &Nest, size_t Depth) {
  const LoopNest::Level &Own = Nest.Levels[Depth];
  const auto &Parts = ir::get<ir::Loop>(Own.Loop);
  if (const auto *Above = ir::as<ir::Directive>(Own.Whole))
    for (const Node *Each : Above->Clauses)
      translate(T, ir::get<ir::Clause>(Each).Value);
  if (const Node *Holds = Parts.CutIf.Target)
    T.branch(
        valueOf(T, Holds), [] {},
        [&] {
          T.giveUp(Own.Loop->At, "an array statement must run as a whole");
        });
  const Scoped Together(T.Shared, T.Shared || Own.Whole != Own.Loop);
  T.add(T.collect(countedHeader(T, Op::Level, Own.Loop, Own.Header), [&] {
    if (Depth + 1 == Nest.Levels.size()) {
      const Scoped Exits(T.Jumps, T.Jumps);
      const Scoped Region(T.InParallelRegion, T.InParallelRegion || T.Shared);
      for (const ir::Symbol *Each : Nest.Scratch)
        bind(T, Each, {Op::Fresh});
      return translateIteration(T, Parts);
    }
    for (const Node *Each :
         ir::is<ir::Block>(Parts.Body) ? Parts.Body->Parts : ir::Nodes())
      if (Each != Nest.Levels[Depth + 1].Whole)
        translate(T, Each);
    translateLevels(T, Nest, Depth + 1);
  }));
}

/// Takes a statement that sets a flag in memory, as `s->prints = step % 10 ==
/// 0` does. To store the value that is there already changes nothing, so it
/// then only reads, and a later step that tests the flag can still run early.
bool translateFlag(Translation &T, const Node *N) {
  const auto *Set = ir::as<ir::Assign>(asWritten(N));
  if (!Set || T.Shared || localOf(Set->Target) || !isQuiet(Set->Target) ||
      !isQuiet(Set->Value) || !Set->Target->Ty->isInteger())
    return false;
  const auto *Test = ir::as<ir::Binary>(asWritten(Set->Value));
  if (Set->Target->Ty->Digits != ir::IntegerKind::Boolean &&
      !(Test && Test->Op >= ir::BinaryOp::Less))
    return false;
  const Instruction Value = T.settle(valueOf(T, Set->Value));
  const Operand Flag = T.settle(evaluate(T, Set->Target));
  const ir::Type *Ty = Set->Target->Ty;
  T.branch(binary(Op::NotEqual, load(T, Flag, Ty, N->At), Value),
           [&] { store(T, Flag, Ty, Value, N->At); });
  return true;
}

/// Keeps all that \p Test may read, and lets nothing depend on its outcome. A
/// test of the step's number would otherwise call for a new plan in each step.
void translateReads(Translation &T, const Node *Test) {
  const auto *Either = ir::as<ir::Choice>(asWritten(Test));
  if (!Either)
    return translate(T, Test);
  translateReads(T, Either->Test);
  T.branch(
      {}, [&] { translateReads(T, Either->Then); },
      [&] { translateReads(T, Either->Else); });
}

/// Past an exit that is taken, an address may be wild, as in `levels[l]->n`. So
/// the runtime is told of each; see propagateFrame for when it knows which way
/// the test goes.
void translateExit(Translation &T, const Node *N) {
  const auto *Branch = ir::as<ir::If>(N);
  const Node *Test = Branch ? Branch->Test : N;
  translateReads(T, Test);
  const bool IsFormula =
      !ir::contains(Test, ir::is<ir::Choice, ir::Call, ir::LibraryCall>);
  T.branch(IsFormula ? binary(Branch ? Op::NotEqual : Op::Equal,
                              valueOf(T, Test), constant(0))
                     : Instruction(),
           [&] { T.add({.Code = Op::Abort, .Text = "exit"}); });
}

} // namespace

void translateStep(Translation &T, const Step &Marked) {
  const Node *N = Marked.Statement;
  const Scoped Plain(T.Marked,
                     Marked.Form == Step::Kind::Group ? T.Marked : nullptr);
  const auto Itself = [&] { translatePlainly(T, N); };
  switch (Marked.Form) {
  case Step::Kind::Group:
    return Itself();
  case Step::Kind::Replay: {
    const Scoped Again(T.InReplay, true);
    return Itself();
  }
  case Step::Kind::Exit: {
    const Scoped Again(T.InReplay, true);
    return translateExit(T, N);
  }
  case Step::Kind::Skip:
    return T.add(T.collect({Op::Skip}, [&] {
      if (!translateFlag(T, N))
        Itself();
    }));
  case Step::Kind::End:
    T.add({.Code = Op::End, .Text = Marked.Why});
    return Itself();
  case Step::Kind::Nest: {
    const auto Outside = T.Variables;
    T.add(T.collect({Op::Nest, Marked.Number, Marked.Nest.Flags},
                    [&] { translateLevels(T, Marked.Nest, 0); }));
    for (const ir::Symbol *Each : Marked.Nest.Scratch)
      if (T.Variables.erase(Each); Outside.contains(Each))
        T.Variables[Each] = Outside.at(Each);
    return;
  }
  case Step::Kind::Enter:
    break;
  }
  Instruction Made =
      T.collect({Op::Enter, Marked.Number}, [&] { evaluate(T, Marked.Call); });
  if (Made.Operands.empty() || !Made.Operands.back().is(Op::Call))
    Made = {Op::Skip, 0, 0, std::move(Made.Operands)};
  T.add(std::move(Made));
  // An early entry does not compute its value, and nothing relies on that.
  if (ir::is<ir::Declarations>(N))
    bind(T, ir::get<ir::Declare>(N->Parts[0]).Named, {});
  forgetRegisters(T, assignedIn(N));
  if (isJump(N, ir::JumpKind::Return))
    leave(T, T.Jumps.Return, N->At);
}

Instruction translateSite(Translation &T, const SiteCode &Site) {
  T.Site = &Site;
  if (T.Function->Object)
    T.OwnSelf = T.Self = T.frameSlot({FrameSlot::Kind::Value, nullptr});
  Symbols ByKernel, Changed;
  for (const Node *Each : Site.Kernel)
    ByKernel.merge(assignedIn(Each));
  for (const Node *Each : Site.Exchange)
    Changed.merge(assignedIn(Each));
  Changed.insert(ByKernel.begin(), ByKernel.end());
  std::vector Ordered(Changed.begin(), Changed.end());
  std::ranges::sort(Ordered, {}, &ir::Symbol::At);
  // A variable that the site changes needs a register, with its first value.
  std::map<const ir::Symbol *, Instruction> Firsts;
  for (const ir::Symbol *Each : Ordered)
    if (isRegister(Each) && !Each->Ty->isReference()) {
      Firsts[Each] = locate(T, Site.Exchange.front(), Each).Value;
      T.Variables[Each] = {.Register = T.newRegister()};
    }
  const auto Begin = [&](const Symbols &Unknown) {
    for (const ir::Symbol *Each : Ordered)
      if (Firsts.contains(Each))
        T.add({Op::Set,
               *T.Variables.at(Each).Register,
               0,
               {Unknown.contains(Each) ? Instruction() : Firsts.at(Each)}});
  };
  const bool KernelFirst = Site.Flags & inspector::KernelFirst;
  return T.collect({Op::Site, Site.Flags, 0, {{Op::Do}}}, [&] {
    Begin(KernelFirst ? ByKernel : Symbols());
    T.add(T.collect({Op::Exchange}, [&] {
      const Scoped Plain(T.Marked, nullptr);
      for (const Node *Each : Site.Exchange)
        translate(T, Each);
    }));
    if (KernelFirst)
      Begin({});
    for (const ir::Symbol *Each : Site.Copied)
      T.add({Op::Pin,
             0,
             0,
             {locate(T, Site.Exchange.front(), Each).Value,
              sizeOf(T, Each->Ty)}});
    for (const Node *Each : Site.Kernel)
      translate(T, Each);
  });
}

} // namespace shingle::compiler
