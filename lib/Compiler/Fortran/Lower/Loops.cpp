/// \file
/// `do` in all its forms, and `forall`.
#include "Jumps.h"

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;

/// The last index is outermost, as in an array assignment.
Node nestOf(Context &C, const Do &Loop, size_t Depth, const MakeBody &Body) {
  const LoopControl &Control = Loop.Controls[Depth - 1];
  return controlledLoop(
      C, Control,
      [&] {
        return Depth == 1 ? Body()
                          : C.B.block({nestOf(C, Loop, Depth - 1, Body)});
      },
      /*OwnsVariable=*/true);
}

Node masked(Context &C, const Do &Loop, Node Body) {
  return Loop.Test ? C.B.block({C.B.branch(lowerValue(C, Loop.Test), Body)})
                   : Body;
}

/// Each statement is done for all indices before the next begins, and reads
/// before it writes. So what it stores is not followed, and neither is a mask
/// that it may have changed.
Node lowerForall(Context &C, const Do &Loop) {
  Builder &B = C.B;
  const Scoped Within(C.Now.InForall, true);
  ir::Nodes Steps;
  for (const Statement *Each : Loop.Body) {
    if (const auto *Inner = as<Do>(Each); Inner && Inner->Body.size() > 1)
      return B.unsupported("this 'forall' holds another of several statements",
                           "write one 'forall' with all the indices");
    Steps.push_back(nestOf(C, Loop, Loop.Controls.size(), [&] {
      const Node Body = B.block({lowerStatement(C, Each)});
      return Loop.Test
                 ? B.block({B.branch(
                       B.unknown(B.Long, {lowerValue(C, Loop.Test)}), Body)})
                 : Body;
    }));
  }
  return B.sequence(std::move(Steps));
}

} // namespace

Node countedLoop(Context &C, const ir::Symbol *Counter, bool Declares,
                 Node First, Node Last, Node Step, const MakeBody &Body,
                 Node CutIf) {
  Builder &B = C.B;
  const ir::Type *Ty = Counter->Ty->referred();
  const auto Constant = Step ? literalOf(Step) : 1;
  const bool Descends = Constant.value_or(1) < 0;
  const Node Start = B.convert(First, Ty),
             Amount = Constant == 1 || Constant == -1 ? nullptr
                      : Constant ? B.integer(std::abs(*Constant), Ty)
                                 : B.alias(B.convert(Step, Ty));
  ir::Loop Made{
      .Kind = ir::LoopKind::For, .FixedBounds = true, .CutIf = {CutIf}};
  Made.Setup = {Declares
                    ? B.statement(ir::Declarations{{B.declare(Counter, Start)}})
                    : B.assign(B.variable(Counter), Start)};
  Made.Test = B.value(
      ir::Binary{Descends ? BinaryOp::GreaterEqual : BinaryOp::LessEqual,
                 B.load(B.variable(Counter)), B.alias(B.convert(Last, Ty))},
      C.Out.Basic.Int);
  Made.Step =
      B.value(ir::Update{.Op = Descends ? BinaryOp::Subtract : BinaryOp::Add,
                         .Target = B.variable(Counter),
                         .Value = Amount,
                         .OperandType = Ty,
                         .ResultType = Ty},
              Ty);
  Made.Body = Body();
  return B.statement(std::move(Made));
}

Node controlledLoop(Context &C, const LoopControl &Control,
                    const MakeBody &Body, bool OwnsVariable) {
  const Symbol &Variable = *Control.Variable;
  const ir::Symbol *Counter = C.Named.variable(Variable);
  if (!Counter->Ty->referred()->isInteger() || Variable.Volatile)
    return C.B.unsupported("the loop's variable is not a plain integer",
                           "count with a local integer", nullptr, {Body()});
  C.Named.noteUse(Variable, C.Now.Unit);
  const Node First = lowerValue(C, Control.First),
             Last = lowerValue(C, Control.Last),
             Step = Control.Step ? lowerValue(C, Control.Step) : nullptr;
  const Scoped Outer(C.Now.Counters, C.Now.Counters);
  C.Now.Counters.insert(&Variable);
  return countedLoop(
      C, Counter, OwnsVariable && Variable.Owner->Is == Scope::Kind::Construct,
      First, Last, Step, Body);
}

Node lowerDo(Context &C, const Statement *Written, const Do &Loop) {
  Builder &B = C.B;
  if (Loop.Is == Do::Kind::Forall && (C.Now.InForall || !isIndependent(Loop)))
    return lowerForall(C, Loop);
  return C.Now.Leaving->loop(Written, [&](const Jumps::Finish &Finish) {
    const auto Body = [&] {
      ir::Nodes Locals;
      for (const Symbol *Each : Loop.Locals)
        Locals.push_back(B.unsupported(
            "'" + Each->Name + "' is local to the iterations of a loop",
            "declare it in a 'block' within the loop"));
      return Finish(Loop.Body, std::move(Locals));
    };
    if (Loop.Is == Do::Kind::Counted)
      return controlledLoop(C, Loop.Controls.front(), Body);
    if (Loop.Is != Do::Kind::While)
      return nestOf(C, Loop, Loop.Controls.size(),
                    [&] { return masked(C, Loop, Body()); });
    return B.statement(
        ir::Loop{.Test = Loop.Test ? lowerValue(C, Loop.Test) : nullptr,
                 .Body = Body()});
  });
}

} // namespace shingle::compiler::fortran
