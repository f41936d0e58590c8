/// \file
/// Control flow, as blocks that can be left.
#include "Statements.h"

#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Op;
using ir::Node;

/// The statements of one scope. An object with a destructor puts the rest of
/// them into a Finally.
void translateScope(Translation &T, std::span<const Node *const> Statements) {
  for (size_t I = 0; I < Statements.size(); ++I) {
    const Node *Each = Statements[I];
    // Only the statements up to a kernel's last nest or call have steps.
    if (T.Marked && !T.Site && !T.Marked->contains(Each) &&
        Each->Parent == T.Function->body()) {
      const Scoped Plain(T.Marked, nullptr);
      return T.add(T.collect({Op::Skip}, [&] {
        T.addBlock(inspector::Result,
                   [&] { translateScope(T, Statements.subspan(I)); });
      }));
    }
    translate(T, Each);
    std::vector<const ir::Symbol *> Objects;
    for (const Node *Part :
         ir::is<ir::Declarations>(Each) ? Each->Parts : ir::Nodes())
      if (const auto *Made = ir::as<ir::Declare>(Part);
          Made && Made->Ends != ir::Lifetime::Never &&
          endsWithCode(Made->Named))
        Objects.insert(Objects.begin(), Made->Named);
    if (Objects.empty())
      continue;
    const Instruction Rest = T.collect(
        {Op::Do}, [&] { translateScope(T, Statements.subspan(I + 1)); });
    return T.add({Op::Finally, 0, 0, {Rest, T.collect({Op::Do}, [&] {
                                        for (const ir::Symbol *Object : Objects)
                                          finalize(T,
                                                   T.Variables.at(Object).Value,
                                                   Object->Ty, Object->At);
                                      })}});
  }
}

void transfer(Translation &T, const Node *N, const ir::Block &Scope) {
  // What a function does on its way to end the job does not matter, unless it
  // throws instead.
  const bool Throws = ir::contains(N, [](const Node *Part) {
    const auto *Made = ir::as<ir::Call>(Part);
    return Made ? Made->MayThrow && Made->Callee && Made->Callee->NoReturn
                : ir::is<ir::Abort>(Part) && ir::get<ir::Abort>(Part).MayThrow;
  });
  if (Scope.Aborts && !Throws)
    return T.add({Op::Abort});
  translateScope(T, Scope.Statements);
}

void transfer(Translation &T, const Node *N, const ir::Abort &Call) {
  if (Call.MayThrow || Call.UnlessFinalized)
    T.add({Op::Effect});
  if (Call.MayThrow)
    T.giveUp(N->At, "a call may throw an exception");
  T.add({Op::Abort});
}

void transfer(Translation &T, const Node *N, const ir::Declarations &Group) {
  const bool HasScope = ir::is<ir::Block>(N->Parent);
  for (const Node *Each : Group.Steps) {
    if (const auto *Made = ir::as<ir::Declare>(Each);
        Made && !HasScope && endsWithCode(Made->Named))
      T.giveUp(Each->At,
               "the end of '" + Made->Named->Name + "' cannot be followed");
    translate(T, Each);
  }
}

void transfer(Translation &T, const Node *N, const ir::Declare &Made) {
  const ir::Type *Ty = Made.Named->Ty;
  if (!Made.Named->isAutomatic()) {
    // It has an address only once its initialiser has run.
    if (Made.Value)
      T.add({Op::Read, 0, 0, {locate(T, N, Made.Named).Value, constant(0)}});
  } else if (isHeldInMemory(Ty)) {
    bind(T, Made.Named, {Op::Fresh});
    initialize(T, T.Variables.at(Made.Named).Value, Ty, Made.Value);
  } else {
    bind(T, Made.Named, valueOf(T, Made.Value));
  }
}

void transfer(Translation &T, const Node *, const ir::If &Branch) {
  for (const Node *Each : Branch.Setup)
    translate(T, Each);
  const auto Take = [&](const Node *Arm, bool Holds) -> std::function<void()> {
    return [&, Arm, Holds] {
      narrowLookup(T, Branch.Test, Holds);
      translate(T, Arm);
    };
  };
  T.branch(valueOf(T, Branch.Test), Take(Branch.Then, true),
           Branch.Else || capsLookup(T, Branch.Test) ? Take(Branch.Else, false)
                                                     : nullptr);
}

void translateSetup(Translation &T, const Node *N) {
  const auto &Parts = ir::get<ir::Loop>(N);
  const ir::Nodes Bounds = fixedBounds(Parts);
  for (const Node *Each : Bounds) {
    T.FixedBounds.erase(Each);
    Instruction Fixed = T.settle(valueOf(T, Each));
    T.FixedBounds[Each] = std::move(Fixed);
  }
  if (Bounds.size() > 1 && !ir::is<ir::Integer>(Bounds.back()))
    T.branch(binary(Op::LessEqual, T.FixedBounds[Bounds.back()], constant(0)),
             [&] { T.giveUp(N->At, "a loop's step is negative"); });
  for (const Node *Each : Parts.Setup)
    translate(T, Each);
}

void transfer(Translation &T, const Node *N, const ir::Loop &Parts) {
  const Scoped Exits(T.Jumps, T.Jumps);
  const int64_t End = T.Jumps.Break = T.newLabel();
  const auto Require = [&](const Node *Test) {
    T.branch(valueOf(T, Test), [] {}, [&] { T.add({Op::Leave, End}); });
  };
  T.addBlock(End, [&] {
    if (const auto Header = asCounted(N))
      return T.add(T.collect(countedHeader(T, Op::For, N, *Header),
                             [&] { translateIteration(T, Parts); }));
    translateSetup(T, N);
    T.add(T.collect({Op::Loop}, [&] {
      translate(T, Parts.TestSetup);
      if (Parts.Test)
        Require(Parts.Test);
      std::ranges::for_each(Parts.LaterTests, Require);
      translateIteration(T, Parts);
      if (Parts.Kind == ir::LoopKind::While && Parts.Step)
        Require(Parts.Step);
      else
        translate(T, Parts.Step);
    }));
  });
}

void transfer(Translation &T, const Node *, const ir::Repeat &Parts) {
  const int64_t End = T.newLabel();
  T.addBlock(End, [&] {
    T.add(T.collect({Op::Loop}, [&] {
      T.branch({}, [&] { T.add({Op::Leave, End}); });
      translate(T, Parts.Body);
    }));
  });
}

void transfer(Translation &T, const Node *, const ir::Breakable &Once) {
  const Scoped Exits(T.Jumps, T.Jumps);
  T.Jumps.Break = T.Jumps.Continue = T.newLabel();
  T.addBlock(T.Jumps.Break, [&] { translate(T, Once.Body); });
}

void transfer(Translation &T, const Node *, const ir::Switch &Cases) {
  for (const Node *Each :
       std::span(Cases.Selector).first(Cases.Selector.size() - 1))
    translate(T, Each);
  const Scoped Exits(T.Jumps, T.Jumps);
  const Scoped Inside(T.Branches, T.Branches + 1);
  T.Jumps.Break = T.newLabel();
  bool HasDefault = false;
  const auto Body = [&] {
    for (const Node *Each : ir::is<ir::Block>(Cases.Body)
                                ? Cases.Body->Parts
                                : ir::Nodes{Cases.Body}) {
      for (const ir::Label *Case = nullptr;
           (Case = ir::as<ir::Label>(Each)) && Case->Name.empty();
           Each = Case->Statement) {
        HasDefault |= !Case->Low;
        T.add({Case->Low ? Op::Case : Op::Default, Case->Low.value_or(0),
               Case->High.value_or(0)});
      }
      translateScope(T, {&Each, 1});
    }
    if (!HasDefault)
      T.add({Op::Default});
  };
  const Instruction Selector = T.settle(valueOf(T, Cases.Selector.back()));
  const bool IsFlat = !ir::contains(Cases.Body, [&](const Node *Part) {
    const Node *Around = Part->Parent;
    while (ir::is<ir::Label>(Around))
      Around = Around->Parent;
    return ir::is<ir::Label>(Part) && ir::get<ir::Label>(Part).Name.empty() &&
           ir::enclosing<ir::Switch>(Part) == Cases.Body->Parent &&
           Around != Cases.Body && Around != Cases.Body->Parent;
  });
  if (!IsFlat)
    return T.giveUp(Cases.Body->At, "a case lies within another statement");
  T.addBlock(T.Jumps.Break,
             [&] { T.add(T.collect({Op::Switch, 0, 0, {Selector}}, Body)); });
}

void transfer(Translation &T, const Node *, const ir::Label &Place) {
  translate(T, Place.Statement);
}

void transfer(Translation &T, const Node *N, const ir::Jump &Away) {
  switch (Away.Kind) {
  case ir::JumpKind::Break:
    return leave(T, T.Jumps.Break, N->At);
  case ir::JumpKind::Continue:
    return leave(T, T.Jumps.Continue, N->At);
  case ir::JumpKind::Return:
    if (Away.InPlace && endsWithCode(Away.InPlace))
      T.giveUp(N->At,
               "the end of '" + Away.InPlace->Name + "' cannot be followed");
    T.add({Op::Set, T.Jumps.Result, 0, {valueOf(T, Away.Value)}});
    return leave(T, T.Jumps.Return, N->At);
  case ir::JumpKind::Goto:
    return T.giveUp(N->At, "a 'goto' cannot be followed");
  case ir::JumpKind::Throw:
    return T.giveUp(N->At, "an exception may be thrown");
  }
}

/// An inspector gives up at anything that is thrown, so no handler runs.
void transfer(Translation &T, const Node *, const ir::Try &Parts) {
  translate(T, Parts.Blocks.front());
}

void transfer(Translation &T, const Node *N, const ir::Unsupported &Unknown) {
  if (!Unknown.OnlyForStreams)
    return T.giveUp(N->At, Unknown.Message);
  for (const Node *Each : Unknown.Within)
    translate(T, Each);
}

void transfer(Translation &T, const Node *N, const ir::Touch &Touch) {
  touch(T, N, Touch);
}

void transfer(Translation &T, const Node *, const ir::StridedTouch &Touch) {
  const Instruction First = T.settle(valueOf(T, Touch.First)),
                    Runs = T.settle(valueOf(T, Touch.Runs)),
                    Length = T.settle(valueOf(T, Touch.Length)),
                    Stride = T.settle(valueOf(T, Touch.Stride));
  const int64_t Run = T.newRegister();
  const Instruction Offset = binary(
      Op::Multiply, inRegister(Run),
      binary(Op::Maximum, Stride, binary(Op::Subtract, constant(0), Stride)));
  T.add({Op::For,
         Run,
         0,
         {constant(0),
          Runs,
          constant(1),
          {Op::Do},
          {Touch.Writes ? Op::Write : Op::Read,
           0,
           0,
           {{Op::Index, Touch.ElementBytes, 0, {First, Offset}},
            binary(Op::Multiply, Length, constant(Touch.ElementBytes))}}}});
}

void transfer(Translation &T, const Node *N, const ir::Effect &Other) {
  using enum ir::EffectKind;
  if (Other.Kind == MayThrow && !T.Checks)
    T.giveUp(N->At, "a call may throw an exception");
  else if (Other.Kind == Ordered ? !T.ReadsClock
           : Other.Kind == ThreadNumber
               ? !T.InReplay
               : Other.Kind <= HiddenState || Other.Kind == SetsLastResult)
    T.add({.Code = Op::Effect,
           .Text = std::string(Other.Kind == File ? "" : inspector::NoFile)});
}

void transfer(Translation &T, const Node *, const ir::Free &Freed) {
  T.add({Op::Free, 0, 0, {valueOf(T, Freed.Block)}});
}

/// The elements of a container from before the site would be lost from view.
void transfer(Translation &T, const Node *, const ir::Move &Moved) {
  T.add({Op::Free, 0, 0, {valueOf(T, Moved.From)}});
}

void transfer(Translation &T, const Node *N, const ir::Initialize &First) {
  const ir::Type *Own =
      (T.Inlined.empty() ? T.Function : T.Inlined.back())->Object;
  const auto Offset =
      First.Target ? First.Target->Offset : offsetOfBase(Own, First.Value->Ty);
  if (!Offset || (First.Target && First.Target->IsBitField))
    return T.giveUp(N->At, "this initialiser cannot be followed");
  initialize(T, T.settle(binary(Op::Add, T.Self, constant(*Offset))),
             First.Target ? First.Target->Ty : First.Value->Ty, First.Value);
}

void transfer(Translation &T, const Node *N, const ir::Finalize &End) {
  finalize(T, T.settle(valueOf(T, End.Object)), End.Object->Ty, N->At);
}

/// The other threads' copies of these local objects keep their old contents.
void forgetObjects(Translation &T, const Symbols &Changed) {
  std::vector Ordered(Changed.begin(), Changed.end());
  std::ranges::sort(Ordered, {}, &ir::Symbol::At);
  for (const ir::Symbol *Each : Ordered)
    if (const auto Home = T.Variables.find(Each);
        Home != T.Variables.end() && !isRegister(Each))
      T.add({Op::Fill, 0, 0, {Home->second.Value, sizeOf(T, Each->Ty)}});
}

/// Runs \p Body as all threads together do.
void translateDirective(Translation &T, const Node *N,
                        const std::function<void()> &Body) {
  using enum ir::DirectiveKind;
  const auto &Parts = ir::get<ir::Directive>(N);
  const bool Excludes = Parts.Kind == Atomic || Parts.Kind == Critical;
  if (Parts.Kind == Other || Parts.Kind == Ordered)
    return T.giveUp(N->At, "this OpenMP directive cannot be followed");
  if (!T.InParallelRegion && Parts.Kind >= Worksharing &&
      Parts.Kind <= Barrier && Parts.Kind != Simd)
    T.add({Op::Team});
  if (Parts.Kind == Critical)
    T.add({Op::Effect});
  ir::Nodes Items;
  for (const Node *Each : Parts.Clauses) {
    const auto *Clause = ir::as<ir::Clause>(Each);
    if (!Clause || Clause->Kind == ir::ClauseKind::Read ||
        Clause->Kind == ir::ClauseKind::FromStart ||
        std::ranges::any_of(Clause->Items, [](const Node *Item) {
          const ir::Record *Layout = Item->Ty->innermost()->Layout;
          return ir::is<ir::Slice>(Item) || (Layout && !Layout->Trivial);
        }))
      return T.giveUp(Each->At, "this OpenMP clause cannot be followed");
    translate(T, Clause->Value);
    std::ranges::copy(Clause->Items, std::back_inserter(Items));
  }
  const Symbols Changed = assignedIn(Parts.Body);
  {
    const Scoped Region(T.InParallelRegion,
                        T.InParallelRegion || Parts.Kind == Parallel);
    const Scoped Together(T.Shared, T.Shared || Parts.Kind != Master);
    // A second run sees what another thread's has left.
    for (int Turn = 0; Turn <= Excludes; ++Turn) {
      if (Excludes)
        forgetRegisters(T, Changed);
      Body();
    }
  }
  forgetRegisters(T, Changed);
  if (Parts.Kind == Master)
    forgetObjects(T, Changed);
  // An item that has an address stands for each thread's copy too.
  for (const Node *Item : T.Marked ? ir::Nodes() : Items)
    if (const Operand Object = evaluate(T, Item); !Object.Register)
      T.add({Op::Write, 0, 0, {Object.Value, sizeOf(T, Item->Ty)}});
}

void transfer(Translation &T, const Node *N, const ir::Directive &Parts) {
  translateDirective(T, N, [&] { translate(T, Parts.Body); });
}

template <class Other>
void transfer(Translation &T, const Node *N, const Other &) {
  if (hasValue(N))
    T.discard(evaluate(T, N).Value);
  else
    T.giveUp(N->At, ir::is<ir::Synchronize>(N)
                        ? "an atomic operation may be another thread's signal"
                        : "a library runs code that cannot be followed");
}

} // namespace

void forgetRegisters(Translation &T, const Symbols &Changed) {
  for (const auto &[Variable, Home] : T.Variables)
    if (Changed.contains(Variable) && Home.Register > Operand::Unchanged)
      T.add({Op::Set, *Home.Register, 0, {{}}});
}

void leave(Translation &T, int64_t Label, Location At) {
  if (Label < 0)
    T.giveUp(At, "a jump may leave the site");
  else
    T.add({Op::Leave, Label});
}

void translateIteration(Translation &T, const ir::Loop &Parts) {
  const Scoped Inside(T.Loops, T.Loops + 1);
  T.Jumps.Continue = T.newLabel();
  // Each thread has its own copy of these, and only some of the iterations.
  if (const auto *Above = ir::as<ir::Directive>(Parts.Body->Parent->Parent);
      Above && Above->OnLoop)
    forgetRegisters(T, assignedIn(Parts.Body));
  T.addBlock(T.Jumps.Continue, [&] {
    translate(T, Parts.Element);
    translate(T, Parts.Body);
  });
}

Instruction countedHeader(Translation &T, Op Code, const Node *Loop,
                          const CountedLoop &Header) {
  translateSetup(T, Loop);
  const int64_t Counter = *T.Variables.at(Header.Counter).Register;
  Instruction Made{
      Code, Counter, Header.Relation, {T.settle(inRegister(Counter)), {}, {}}};
  Instruction Ahead = T.collect({Op::Do}, [&] {
    Made.Operands[1] = valueOf(T, Header.Bound);
    Made.Operands[2] = binary(
        Op::Multiply, Header.Amount ? valueOf(T, Header.Amount) : constant(1),
        constant(Header.Descends ? -1 : 1));
  });
  Made.Operands.push_back(std::move(Ahead));
  return Made;
}

void translatePlainly(Translation &T, const Node *N) {
  std::visit([&](const auto &Fields) { transfer(T, N, Fields); }, N->Kind);
}

void translate(Translation &T, const Node *N) {
  if (!N)
    return;
  const auto Found = T.Marked ? T.Marked->find(N) : Steps::const_iterator();
  if (T.Marked && Found != T.Marked->end())
    translateStep(T, Found->second);
  else
    translatePlainly(T, N);
}

void translateBody(Translation &T, const ir::Function *Function) {
  for (const Node *Each : Function->definition().Prologue)
    translate(T, Each);
  translate(T, Function->body());
}

Instruction translateRoutine(Translation &T) {
  const auto &Parameters = T.Function->definition().Parameters;
  Instruction Made{Op::Routine,
                   std::ssize(Parameters) + (T.Function->Object ? 1 : 0), -1};
  int64_t Next = 1;
  while (T.newRegister() < Made.A) {
  }
  T.Jumps.Return = inspector::Result;
  if (T.Function->Object)
    T.OwnSelf = T.Self = inRegister(Next++);
  return T.collect(std::move(Made), [&] {
    for (const ir::Symbol *Each : Parameters)
      bind(T, Each, inRegister(Next++));
    translateBody(T, T.Function);
  });
}

} // namespace shingle::compiler
