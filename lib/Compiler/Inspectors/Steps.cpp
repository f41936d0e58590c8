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
  case Step::Kind::Skip:
    return T.add(T.collect({Op::Skip}, Itself));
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
