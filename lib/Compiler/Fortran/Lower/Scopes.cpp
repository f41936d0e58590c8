/// \file
/// What happens as a procedure, a `block` or an `associate` is entered. Its
/// statements are lowered first, so that only what they use is declared.
#include "Allocations.h"
#include "Arrays.h"
#include "Jumps.h"

namespace shingle::compiler::fortran {
namespace {

/// The declarations of one scope, each after those that its bounds need.
class Entry {
public:
  Entry(Context &C, const Scope &Own) : C(C), B(C.B), Own(Own) {}

  Node declareAll() {
    for (const SymbolList *List : {&Own.Dummies, &Own.Variables})
      for (const Symbol *Each : *List)
        if (Each && Each->Is == Symbol::Kind::Variable)
          beginLife(*Each);
    // A bound may bring in another variable.
    for (size_t I = 0; I < C.Named.usedIn(&Own).size(); ++I)
      declare(*C.Named.usedIn(&Own)[I]);
    std::ranges::copy(Effects, std::back_inserter(Steps));
    return B.statement(ir::Declarations{std::move(Steps), true});
  }

  void associate(const Symbol &Named) {
    const Expr *Selector = Named.Value;
    const Scoped Here(B.At, Named.At ? Named.At : B.At);
    if (isVariable(Selector) &&
        rootOf(Selector)->Is == Symbol::Kind::Variable &&
        !hasDescriptor(*rootOf(Selector)))
      C.Named.noteAddressTaken(*rootOf(Selector));
    if (Selector->Rank == 0)
      return Steps.push_back(
          B.declare(C.Named.variable(Named), isVariable(Selector)
                                                 ? lowerObject(C, Selector)
                                                 : lowerValue(C, Selector)));
    View Array = isVariable(Selector) ? lowerView(C, Selector) : View();
    ir::Nodes Ahead;
    if (!isVariable(Selector) || Array.isIndexed())
      Array = copyOf(C, Selector, Ahead);
    else if (Array.Select)
      Array = inBytes(C, Array);
    const FixedShape &Fixed = C.Named.associate(
        Named, Selector->Rank, Array.Lies == View::Layout::Contiguous,
        Array.InBytes);
    // The extents of a copy may rest on values that only its Let has.
    const bool IsCopy = !Ahead.empty();
    keep(Fixed.First, B.let(std::move(Ahead), firstOf(C, Array)));
    for (size_t I = 0; I < Fixed.Axes.size(); ++I) {
      const View::Axis &Axis = Array.Axes[I];
      keep(Fixed.Axes[I].Lower, Axis.Lower);
      keep(Fixed.Axes[I].Extent,
           Axis.Extent && !IsCopy ? Axis.Extent : B.unknown(B.Long));
      keep(Fixed.Axes[I].Stride, Axis.Stride);
    }
  }

private:
  void keep(const ir::Symbol *Named, Node Value) {
    if (Named)
      Steps.push_back(B.declare(Named, Value));
  }

  /// Dummies of intent `out` and variables with a final procedure do something
  /// even if no statement names them.
  void beginLife(const Symbol &Variable) {
    const bool IsOut = Variable.Dummy && Variable.Passing == Intent::Out,
               IsLocal =
                   !Variable.Dummy && !Variable.Saved && !C.Now.Lowered->IsMain;
    if ((!IsOut && !IsLocal) || Variable.Pointer ||
        !Begun.insert(&Variable).second)
      return;
    const Scoped Here(B.At, Variable.At ? Variable.At : B.At);
    const DerivedType *Ty = Variable.Ty.Derived;
    if (mayRunCode(Variable.Ty) ||
        (IsOut && (Variable.Allocatable || holdsAllocatable(Variable.Ty))))
      return Effects.push_back(B.unsupported(
          "'" + Variable.Name + "' is deallocated or finalized by its scope",
          IsOut ? "give it the intent 'inout'"
                : "declare it outside, and pass it in"));
    if (!IsOut || !Ty || !Ty->Initialized)
      return;
    const Expr &Whole = C.MadeUp.emplace_back(Expr{
        .Kind = Name{&Variable}, .Ty = Variable.Ty, .Rank = Variable.rank()});
    const Node Reset = touchAll(C, &Whole, /*Writes=*/true);
    Effects.push_back(
        Variable.Optional
            ? B.branch(B.truth(B.load(B.variable(C.Named.variable(Variable)))),
                       Reset)
            : Reset);
  }

  void fixShape(const Symbol &Array) {
    const FixedShape &Fixed = C.Named.shapeOf(Array);
    const View Given = Fixed.First
                           ? describedBy(C, B.variable(C.Named.variable(Array)))
                           : View();
    // The bounds of an optional dummy are evaluated only if it is present.
    const auto Bound = [&](const Expr *E) {
      const Node Value = lowerIndex(C, E, B.integer(1));
      return Array.Optional && mayHaveSideEffects(Value)
                 ? B.unknown(B.Long, {B.value(ir::Repeat{Value}, B.Void)})
                 : Value;
    };
    keep(Fixed.First, Given.Base);
    for (size_t I = 0; I < Fixed.Axes.size(); ++I) {
      const auto &[Lower, Extent, Stride] = Fixed.Axes[I];
      const Dimension &Bounds = Array.Dimensions[I];
      if (Lower)
        keep(Lower, Bound(Bounds.Lower));
      const Node First =
          Lower ? B.load(B.variable(Lower)) : B.integer(*constantLower(Bounds));
      if (Fixed.First) {
        keep(Extent, Given.Axes[I].Extent);
        keep(Stride, Given.Axes[I].Stride);
      } else if (Extent) {
        keep(Extent,
             B.add(Bound(Bounds.Upper), B.subtract(B.integer(1), First)));
      }
    }
  }

  void declare(const Symbol &Variable) {
    if (Variable.Owner != &Own || Variable.Is != Symbol::Kind::Variable ||
        !Declared.insert(&Variable).second)
      return;
    for (const auto &[Lower, Upper] : Variable.Dimensions)
      for (const Expr *Bound : {Lower, Upper})
        walk(Bound, [&](const Expr *Each) {
          if (as<Name>(Each))
            declare(*wholeOf(Each));
          return true;
        });
    const Scoped Here(B.At, Variable.At ? Variable.At : B.At);
    if (Variable.rank() > 0 && !Variable.Allocatable && !Variable.Pointer &&
        Variable.Form != Shape::AssumedRank)
      fixShape(Variable);
    if (const ir::Symbol *Lowered = C.Named.variable(Variable);
        Lowered->Kept == ir::Storage::Automatic)
      keep(Lowered,
           Variable.Allocatable ? unallocated(C, Lowered->Ty) : nullptr);
  }

  Context &C;
  Builder &B;
  const Scope &Own;
  std::set<const Symbol *> Declared, Begun;
  ir::Nodes Steps, Effects;
};

ir::Definition define(Context &C, const Scope &Unit) {
  Builder &B = C.B;
  const Scoped Here(B.At, Unit.Head.Begin);
  const Scoped Outer(C.Now, {&Unit, &C.Named.function(Unit)});
  Jumps Leaving(C, Unit);
  C.Now.Leaving = &Leaving;
  ir::Definition Made;
  for (const Symbol *Each : Unit.Dummies)
    Made.Parameters.push_back(
        Each && Each->Is != Symbol::Kind::Procedure
            ? C.Named.variable(*Each)
            : C.Named.madeUp("*", B.pointerTo(B.Void), C.Now.Lowered));

  ir::Nodes Steps;
  Leaving.lowerList(Unit.Body, Steps);
  if (Unit.Result)
    Steps.push_back(lowerReturn(C));
  // These may use its variables.
  for (const Scope *Each : Unit.Contained)
    if (const ir::Function *Inner = C.Named.definitionOf(Each))
      Inner->definition();
  Steps.insert(Steps.begin(), Entry(C, Unit).declareAll());
  Made.Body = B.block(std::move(Steps));
  return Made;
}

void addUnits(Context &C, const Scope &Holder) {
  for (const Scope *Each : Holder.Contained) {
    if (Each->Defined && (Each->Is == Scope::Kind::Procedure ||
                          Each->Is == Scope::Kind::MainProgram)) {
      ir::Function &Made = C.Named.function(*Each);
      Made.Lower = [&C, Each] { return define(C, *Each); };
      C.Out.Functions.push_back(&Made);
    }
    addUnits(C, *Each);
  }
}

} // namespace

void lowerUnits(Context &C) {
  addUnits(C, *C.Source.File);
  // Whether a variable's address is taken is known only once all are done.
  for (const ir::Function *Each : C.Out.Functions)
    Each->definition();
}

Node lowerBlock(Context &C, const Block &Construct) {
  Entry Begin(C, *Construct.Inner);
  for (const auto &[Word, Named] : Construct.Inner->Names)
    if (Named->Is == Symbol::Kind::Association &&
        Named->Owner == Construct.Inner)
      Begin.associate(*Named);
  ir::Nodes Steps;
  C.Now.Leaving->lowerList(Construct.Body, Steps);
  Steps.insert(Steps.begin(), Begin.declareAll());
  return C.B.block(std::move(Steps));
}

Node lowerReturn(Context &C) {
  Builder &B = C.B;
  const Symbol *Result = C.Now.Unit->Result;
  Node Value = nullptr;
  if (Result && Result->Is == Symbol::Kind::Variable && Result->rank() == 0 &&
      !hasDescriptor(*Result))
    Value = B.load(B.variable(C.Named.variable(*Result)));
  return B.statement(ir::Jump{ir::JumpKind::Return, Value});
}

} // namespace shingle::compiler::fortran
