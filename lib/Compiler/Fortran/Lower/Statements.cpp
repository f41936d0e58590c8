/// \file
/// Sends each statement to its rule, and has those for branches, `stop`, and
/// input and output.
#include "Allocations.h"
#include "Arrays.h"
#include "Calls.h"
#include "Jumps.h"

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;

Node lower(Context &C, const Statement *, const Assignment &Written) {
  return lowerAssignment(C, Written);
}

Node lower(Context &C, const Statement *, const PointerAssignment &Written) {
  return lowerPointerAssignment(C, Written);
}

Node lower(Context &C, const Statement *, const Call &Made) {
  return lowerCall(C, Made, nullptr);
}

/// As in `if (.not. allocated(work)) allocate (work(n))`, which runs only the
/// first time.
bool allocatesOnce(const If &Branch) {
  const auto *Negation = as<Operation>(Branch.Test);
  const auto *Asks = Negation && Negation->Op == Operator::Not
                         ? as<Call>(Negation->Operands[0])
                         : nullptr;
  return Asks && !Asks->Callee && Asks->Written == "allocated" &&
         Branch.Else.empty() && !Branch.Then.empty() &&
         std::ranges::all_of(Branch.Then,
                             [](const Statement *Each) {
                               return as<Allocation>(Each) ||
                                      as<Assignment>(Each);
                             }) &&
         as<Allocation>(Branch.Then.front());
}

Node lower(Context &C, const Statement *Written, const If &Branch) {
  return C.Now.Leaving->construct(Written, [&] {
    const Node Test = lowerValue(C, Branch.Test),
               Then = lowerBody(C, Branch.Then);
    if (allocatesOnce(Branch))
      return C.B.statement(ir::If{.Test = Test, .Then = Then, .Rare = true});
    return C.B.branch(
        Test, Then, Branch.Else.empty() ? nullptr : lowerBody(C, Branch.Else));
  });
}

Node lower(Context &C, const Statement *Written, const Do &Loop) {
  return lowerDo(C, Written, Loop);
}

/// Whether \p Selector is in one of the ranges of a case.
Node matches(Context &C, Node Selector, const SelectCase::Case &Own) {
  Builder &B = C.B;
  if (!Selector->Ty->isInteger())
    return B.unknown(B.Long, {Selector});
  const auto Compared = [&](BinaryOp Op, const Expr *Bound) {
    return Bound ? B.value(ir::Binary{Op, Selector,
                                      B.convert(lowerValue(C, Bound),
                                                Selector->Ty)},
                           B.Long)
                 : B.integer(1);
  };
  Node Test = B.integer(0);
  for (const auto &[Lower, Upper] : Own.Ranges)
    Test = B.add(Test, Lower && Upper && Lower->Constant &&
                               Lower->Constant == Upper->Constant
                           ? Compared(BinaryOp::Equal, Lower)
                           : B.multiply(Compared(BinaryOp::GreaterEqual, Lower),
                                        Compared(BinaryOp::LessEqual, Upper)));
  return Test;
}

/// A chain of branches, which unlike a Switch keeps the conditions.
Node lower(Context &C, const Statement *Written, const SelectCase &Cases) {
  Builder &B = C.B;
  return C.Now.Leaving->construct(Written, [&] {
    const Node Value = lowerValue(C, Cases.Selector);
    const ir::Symbol *Kept =
        isImpure(Cases.Selector)
            ? C.Named.madeUp("the selector", Value->Ty, C.Now.Lowered)
            : nullptr;
    const Node Selector = Kept ? B.load(B.variable(Kept)) : Value;
    Node Rest = nullptr;
    std::vector<std::pair<Node, Node>> Arms;
    for (const SelectCase::Case &Each : Cases.Cases)
      if (const Node Body = lowerBody(C, Each.Body); Each.Ranges.empty())
        Rest = Body;
      else
        Arms.emplace_back(matches(C, Selector, Each), Body);
    if (Arms.empty())
      return B.block({Value, Rest});
    for (size_t I = Arms.size(); I-- > 1;)
      Rest = B.block({B.branch(Arms[I].first, Arms[I].second, Rest)});
    return B.statement(ir::If{Kept ? ir::Nodes{B.statement(ir::Declarations{
                                         {B.declare(Kept, Value)}})}
                                   : ir::Nodes(),
                              Arms[0].first, Arms[0].second, Rest});
  });
}

Node lower(Context &C, const Statement *, const Where &Construct) {
  return lowerWhere(C, Construct);
}

Node lower(Context &C, const Statement *Written, const Block &Construct) {
  return C.Now.Leaving->construct(Written,
                                  [&] { return lowerBlock(C, Construct); });
}

/// Whether a procedure that is called ahead of \p Stop, in its own list, may
/// have finalized MPI.
bool mayFollowFinalize(const Context &C, const Statement *Stop) {
  for (const Statements *List :
       Stop->Parent ? bodiesOf(*Stop->Parent) : std::vector{&C.Now.Unit->Body})
    if (const auto Own = std::ranges::find(*List, Stop); Own != List->end())
      return std::any_of(List->begin(), Own, [](const Statement *Each) {
        const auto *Made = as<Call>(Each);
        return Made && Made->Callee && !Made->Written.starts_with("mpi_");
      });
  return false;
}

/// To stop with MPI still up is a failure, whatever the code.
Node lowerStop(Context &C, const Statement *Written, const Jump &Stop) {
  const bool Fails = Stop.Is == Jump::Kind::ErrorStop ||
                     (Stop.Value && Stop.Value->Constant.value_or(0) != 0);
  if (Fails || !mayFollowFinalize(C, Written))
    return C.B.value(ir::Abort{.UnlessFinalized = !Fails}, C.B.Void);
  const ir::Function *Callee = C.Named.library(
      "stop", C.B.Void, [](ir::Function &New) { New.NoReturn = true; });
  return C.B.value(ir::Call{.Callee = Callee}, C.B.Void);
}

Node lower(Context &C, const Statement *Written, const Jump &Away) {
  using enum Jump::Kind;
  if (Away.Is == Stop || Away.Is == ErrorStop)
    return lowerStop(C, Written, Away);
  if (Away.Is != Return)
    return C.Now.Leaving->jump(Written, Away);
  return Away.Value ? C.B.unsupported("this is an alternate return",
                                      "return a status instead", nullptr,
                                      {lowerReturn(C)})
                    : lowerReturn(C);
}

Node lower(Context &C, const Statement *, const Allocation &Written) {
  return lowerAllocation(C, Written);
}

Node transferItem(Context &C, const Expr *Item, bool Sets) {
  Builder &B = C.B;
  if (const auto *Loop = as<ImpliedDo>(Item))
    return controlledLoop(C, Loop->Control, [&] {
      ir::Nodes Steps;
      for (const Expr *Each : Loop->Values)
        Steps.push_back(transferItem(C, Each, Sets));
      return B.block(std::move(Steps));
    });
  if (Item->Ty.Is == Category::Derived)
    return B.unsupported("the transfer of a derived type may run a procedure",
                         "list its components");
  // A `read` may leave an item as it was.
  const Node Read = lowerReads(C, Item);
  return Sets && isVariable(Item)
             ? B.sequence({Read, touchAll(C, Item, /*Writes=*/true)})
             : Read;
}

Node lower(Context &C, const Statement *, const InputOutput &Transfer) {
  Builder &B = C.B;
  ir::Nodes Steps;
  if (!Transfer.Internal)
    Steps.push_back(
        B.value(ir::Effect{Transfer.OnTerminal ? ir::EffectKind::Stream
                                               : ir::EffectKind::File},
                B.Void));
  for (const Expr *Each : Transfer.Used)
    Steps.push_back(transferItem(C, Each, /*Sets=*/false));
  for (const Expr *Each : Transfer.Defined)
    Steps.push_back(transferItem(C, Each, /*Sets=*/true));
  Steps.push_back(B.unknown(B.Void));
  return B.sequence(
      {B.value(ir::LibraryCall{C.Named.library("input or output", B.Void),
                               {},
                               B.sequence(std::move(Steps))},
               B.Void),
       C.Now.Leaving->perhapsGoTo(Transfer.Labels)});
}

Node lower(Context &C, const Statement *, const Nothing &) {
  return C.B.block({});
}

Node lower(Context &C, const Statement *, const OpenMp &Construct) {
  return lowerDirective(C, Construct);
}

Node lower(Context &C, const Statement *Written, const Opaque &Unknown) {
  return C.Now.Leaving->construct(Written, [&] {
    return C.B.unsupported(
        Unknown.What + " cannot be followed",
        "move it above the pragma, or into a procedure in another file that a "
        "'writes' clause describes",
        nullptr,
        Unknown.Within.empty() ? ir::Nodes()
                               : ir::Nodes{lowerBody(C, Unknown.Within)});
  });
}

} // namespace

Node lowerStatement(Context &C, const Statement *Written) {
  const Scoped Here(C.B.At, Written->Head.Begin ? Written->Head.Begin : C.B.At);
  const Node Made =
      std::visit([&](const auto &Parts) { return lower(C, Written, Parts); },
                 Written->Kind);
  C.StatementOrigins[Made] = Written;
  return C.Statements[Written] = Made;
}

Node lowerBody(Context &C, const Statements &List, ir::Nodes First) {
  C.Now.Leaving->lowerList(List, First);
  return C.B.block(std::move(First));
}

} // namespace shingle::compiler::fortran
