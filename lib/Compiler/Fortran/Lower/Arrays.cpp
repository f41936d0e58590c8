/// \file
/// What is not elemental, such as `matmul` or a function's result, is evaluated
/// whole and ahead of the nest, as gfortran evaluates it into a temporary.
#include "Arrays.h"

#include "Intrinsics.h"

namespace shingle::compiler::fortran {
namespace {

using AtPositions = std::function<Node(const ir::Nodes &)>;

/// The last of \p Extents is outermost.
Node nestOver(Context &C, const ir::Nodes &Extents, const AtPositions &Body,
              Elementwise::Options How = {}, ir::Nodes Outer = {}) {
  Builder &B = C.B;
  if (Outer.size() == Extents.size())
    return Body(Outer);
  const size_t Dimension = Extents.size() - Outer.size();
  const ir::Symbol *Counter = C.Named.madeUp(
      "subscript " + std::to_string(Dimension), B.Long, C.Now.Lowered);
  const Node Extent = Extents[Dimension - 1];
  Outer.insert(Outer.begin(), B.load(B.variable(Counter)));
  return countedLoop(
      C, Counter, /*Declares=*/true, B.sequence({How.Setup, B.integer(0)}),
      Extent ? B.subtract(Extent, B.integer(1)) : B.unknown(B.Long), nullptr,
      [&] { return B.block({nestOver(C, Extents, Body, {}, Outer)}); },
      How.CutIf);
}

ir::Nodes extentsOf(const View &Array) {
  ir::Nodes Extents;
  for (const View::Axis &Each : Array.Axes)
    Extents.push_back(Each.Extent);
  return Extents;
}

/// Whether to evaluate a scalar for each element costs little, and depends on
/// nothing but the variables that it names.
bool isSimple(const Expr *Scalar) {
  bool Simple = true;
  walk(Scalar, [&](const Expr *Each) {
    const auto *Made = as<Call>(Each);
    if (Each->Constant || (Made && isInquiry(*Made)))
      return false;
    return Simple &= !as<Opaque>(Each) &&
                     (!Made || (!Made->Callee && isElemental(*Made)));
  });
  return Simple;
}

} // namespace

Node Elementwise::once(Node Value) {
  Once.push_back(C.B.alias(Value));
  return C.B.bound(Once.back());
}

void Elementwise::addVariable(const Expr *E) {
  walk(E, [&](const Expr *Each) {
    if (const auto *Made = as<Call>(Each); Made && isInquiry(*Made))
      return false;
    if (!isVariable(Each))
      return true;
    Variables.push_back(Each);
    for (const Expr *Subscript : subscriptsOf(Each))
      addVariable(Subscript);
    return false;
  });
}

/// A short list of scalars, as in `[nx, ny]`, keeps its values.
bool Elementwise::addList(const Expr *E) {
  constexpr size_t MaxListed = 16;
  const auto *List = as<Constructor>(E);
  if (!List || E->Rank != 1 || List->Values.empty() ||
      List->Values.size() > MaxListed ||
      std::ranges::any_of(List->Values, [](const Expr *Each) {
        return Each->Rank > 0 || as<ImpliedDo>(Each);
      }))
    return false;
  ir::Nodes Values;
  for (const Expr *Each : List->Values)
    Values.push_back(once(C.B.convert(lowerValue(C, Each), C.Typed.of(E))));
  if (!hasShape())
    Extents = {C.B.integer(std::ssize(Values))};
  Others[E] = [this, Values](const ir::Nodes &Positions) {
    return Values[0]->Ty->isInteger() ? C.B.choiceAmong(Positions[0], Values)
                                      : C.B.unknown(Values[0]->Ty);
  };
  return true;
}

void Elementwise::add(const Expr *E) {
  if (!E)
    return;
  Rank = std::max(Rank, E->Rank);
  const auto *Made = as<Call>(E);
  if (E->Rank == 0 && (isVariable(E) ? !isImpure(E) : isSimple(E))) {
    addVariable(E);
    Indirect |= !isSimple(E);
  } else if (E->Rank == 0) {
    Others[E] = [Value = once(lowerValue(C, E))](const ir::Nodes &) {
      return Value;
    };
  } else if (isVariable(E)) {
    addVariable(E);
    Indirect |= !isSimple(E);
    const View &Array = Arrays[E] = lowerView(C, E);
    if (!hasShape())
      Extents = extentsOf(Array);
  } else if (const auto *Applied = as<Operation>(E)) {
    for (const Expr *Each : Applied->Operands)
      add(Each);
  } else if (Made && isElemental(*Made)) {
    if (Made->Callee)
      Calls.push_back(Made);
    for (const Expr *Each : Made->Arguments)
      add(Each);
  } else if (!addList(E)) {
    Once.push_back(lowerReads(C, E));
    Others[E] = [this, E](const ir::Nodes &) {
      return C.B.unknown(C.Typed.of(E));
    };
  }
}

ir::Nodes Elementwise::extents() const {
  return hasShape() ? Extents : ir::Nodes(Rank, C.B.unknown(C.B.Long));
}

Node Elementwise::nest(const MakeBody &Body, Options How) {
  return nestOver(
      C, extents(),
      [&](const ir::Nodes &Positions) {
        const Scoped Outside(C.Now.Elements, C.Now.Elements);
        std::map<const Expr *, Node> Present;
        for (const auto &[E, Array] : Arrays) {
          const auto Here = placeOf(C, E);
          Present[E] = elementAt(C, Array, Positions);
        }
        for (const auto &[E, Make] : Others)
          Present[E] = Make(Positions);
        C.Now.Elements.merge(Present);
        return Body();
      },
      How);
}

Node touchAll(Context &C, const View &Array, bool Writes) {
  Builder &B = C.B;
  if (Array.Lies == View::Layout::Contiguous)
    return B.value(ir::Touch{Writes, ir::TouchKind::Elements, firstOf(C, Array),
                             sizeOf(C, Array)},
                   B.Void);
  return B.sequence(
      {nestOver(C, extentsOf(Array), [&](const ir::Nodes &Positions) {
        const Node Element = elementAt(C, Array, Positions);
        return Writes ? B.assign(Element, B.unknown(Element->Ty))
                      : B.load(Element);
      })});
}

Node touchAll(Context &C, const Expr *E, bool Writes) {
  const auto Here = placeOf(C, E);
  Node Made = nullptr;
  if (E->Rank > 0) {
    Made = touchAll(C, lowerView(C, E), Writes);
  } else {
    const Node Object = lowerObject(C, E);
    Made =
        Writes ? C.B.assign(Object, C.B.unknown(Object->Ty)) : C.B.load(Object);
  }
  C.ExprOrigins.emplace(Made, E);
  return Made;
}

View copyOf(Context &C, const Expr *E, ir::Nodes &Made) {
  Elementwise Copied(C);
  Copied.add(E);
  Made.push_back(isVariable(E) ? touchAll(C, E, /*Writes=*/false)
                               : Copied.run([&] { return lowerValue(C, E); }));
  Made.push_back(C.B.allocate(C.Typed.of(E)));
  return contiguousView(C, C.B.bound(Made.back()), Copied.extents());
}

Node lowerReads(Context &C, const Expr *E) {
  const auto Here = placeOf(C, E);
  Builder &B = C.B;
  const auto All = [&](const Exprs &List) {
    ir::Nodes Steps;
    for (const Expr *Each : List)
      Steps.push_back(lowerReads(C, Each));
    return B.unknown(B.Void, {B.sequence(std::move(Steps))});
  };
  if (const auto *Loop = as<ImpliedDo>(E))
    return B.sequence({controlledLoop(
        C, Loop->Control, [&] { return B.block({All(Loop->Values)}); },
        /*OwnsVariable=*/true)});
  if (const auto *List = as<Constructor>(E))
    return All(List->Values);
  if (E->Rank == 0)
    return lowerValue(C, E);
  if (isVariable(E))
    return touchAll(C, E, /*Writes=*/false);
  const auto *Made = as<Call>(E);
  if (!as<Operation>(E) && !(Made && isElemental(*Made)))
    return lowerValue(C, E);
  Elementwise Operands(C);
  Operands.add(E);
  return Operands.run([&] { return lowerValue(C, E); });
}

} // namespace shingle::compiler::fortran
