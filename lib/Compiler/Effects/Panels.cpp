/// \file
/// Reads the cut off the routine's model, which says which argument is which
/// extent of which array.
#include "Compiler/Effects/Panels.h"
#include "Compiler/Effects/Expressions.h"
#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

/// The argument that \p Part of a model stands for, if it is just that.
std::optional<size_t> positionOf(const ir::Node *Part,
                                 const ir::LibraryCall &Call) {
  while (ir::is<ir::Convert>(Part))
    Part = Part->Parts.front();
  const auto *Given = ir::as<ir::Bound>(Part);
  const auto Found =
      std::ranges::find(Call.Arguments, Given ? Given->Value.Target : nullptr);
  return Found == Call.Arguments.end()
             ? std::nullopt
             : std::optional<size_t>(Found - Call.Arguments.begin());
}

/// Narrow panels would make the BLAS pack its other operand too often.
Term panelExtent(const Term &Whole) {
  constexpr int64_t FewestPanels = 8, Widest = 128;
  return minimum(makeAtom({.Op = {Opcode::Trips},
                           .Operands = {Whole, FewestPanels},
                           .ValueType = Atom::Type::Wide,
                           .NonNegative = true}),
                 Widest);
}

} // namespace

std::optional<PanelCut> findPanelCut(const ir::Node *N) {
  const auto *Call = ir::as<ir::LibraryCall>(N);
  std::vector<const ir::StridedTouch *> Arrays;
  std::optional<size_t> Extent;
  ir::walk(Call ? Call->Model : nullptr, [&](const ir::Node *Part) {
    if (const auto *Array = ir::as<ir::StridedTouch>(Part)) {
      Arrays.push_back(Array);
      Extent = Array->Writes ? positionOf(Array->Runs, *Call) : Extent;
    }
    return true;
  });
  if (!Extent)
    return std::nullopt;

  PanelCut Cut{*Extent, {}};
  for (const ir::StridedTouch *Each : Arrays) {
    const auto First = positionOf(Each->First, *Call),
               Runs = positionOf(Each->Runs, *Call),
               Length = positionOf(Each->Length, *Call),
               Stride = positionOf(Each->Stride, *Call);
    const bool IsVector = ir::is<ir::Integer>(Each->Length);
    if (!First || !Runs || !Stride || (!Length && !IsVector))
      return std::nullopt;
    // With a negative increment, a vector is taken from its far end.
    if (const auto *Increment =
            ir::as<ir::Integer>(withoutConversions(Call->Arguments[*Stride]));
        IsVector && Runs == Extent && !(Increment && Increment->Value > 0))
      return std::nullopt;
    if (Runs == Extent || Length == Extent)
      Cut.Moving.push_back(
          {*First, Runs == Extent ? Stride : std::nullopt, Each->ElementBytes});
  }
  return Cut;
}

Value evaluateInPanels(Context &C, const ir::Node *N, size_t Index) {
  const auto &Call = ir::get<ir::LibraryCall>(N);
  const PanelCut Cut = *findPanelCut(N);
  const EffectSummary Before = C.Run.Tally;
  std::vector<Value> Values = [&] {
    const Scoped Again(C.Where.Repeated, true);
    return evaluateAll(C, Call.Arguments);
  }();
  C.Facts.Headers[Index] = {.PureTest = true,
                            .Repeatable =
                                !C.Run.since(Before).hasEffect() &&
                                C.Scalars.Uses.Loops[Index].Body.Written ==
                                    C.Scalars.Uses.Loops[Index].Body.Made};
  const auto NumberAt = [&](size_t Position) {
    return C.Integers.exact(Values[Position].Int, Call.Arguments[Position]->Ty);
  };

  const Scoped Outside(C.Now.Guards, C.Now.Guards);
  const std::optional<Term> Whole = NumberAt(Cut.Extent);
  const Term Panel = C.Run.forEach(Whole);
  for (const auto &[Position, Stride, ElementBytes] : Cut.Moving) {
    LValue First = Values[Position].pointee();
    const auto By = Stride ? NumberAt(*Stride) : Term(1);
    if (First.Offset && By)
      First.Offset = *First.Offset + Panel * *By * ElementBytes;
    else
      First = anywhereIn(First);
    Values[Position] = Value::to(First);
  }
  Values[Cut.Extent] = {.Int = Term(1)};

  LoopEffects &Loop = C.Record.Found.Loops[Index];
  Loop.Self = C.Now.Guards;
  if (Whole)
    Loop.Chunk = panelExtent(*Whole);
  const size_t FirstAccess = C.Record.Found.Accesses.size();
  const Scoped Inside(C.Where.Iterating, Index);
  Value Result = evaluateWith(C, Call.Arguments, std::move(Values), Call.Model);
  C.Facts.Nests.push_back({N, FirstAccess, C.Record.Found.Accesses.size(), true,
                           C.Record.Found.Calls.size()});
  return Result;
}

} // namespace shingle::compiler
