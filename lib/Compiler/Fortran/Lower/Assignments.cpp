/// \file
/// An array assignment reads all of its right side before it stores. A nest
/// that takes an element at a time touches the same memory, and where the two
/// sides may overlap it stores values that are not followed. Only if the order
/// makes no difference is the nest a loop that a site may cut.
#include "Allocations.h"
#include "Arrays.h"
#include "Mpi.h"

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;

/// Whether a call can touch nothing but its arguments.
bool keepsToArguments(Context &C, const Call &Made) {
  const Scope *Own = Made.Callee->Interface;
  if (Made.Dynamic || !Made.Callee->Pure || !Own || !Own->Defined)
    return false;
  const ir::Function *Callee = C.Named.function(*Made.Callee);
  const ir::Node *Body = Callee->body();
  return Body && !contains(Body, [&](Node N) {
           const auto *Name = ir::as<ir::Variable>(N);
           return Name ? Name->Named->Owner != Callee
                       : ir::is<ir::Call, ir::ElementsOf, ir::Unsupported>(N);
         });
}

/// The text of a designator, in which `a(:, :)` is `a`.
const std::string &plainText(const Expr *Designator) {
  const auto *Section = as<ArrayRef>(Designator);
  const auto IsColon = [](const Subscript &Each) {
    return !Each.Index && !Each.Lower && !Each.Upper && !Each.Stride;
  };
  return Section && std::ranges::all_of(Section->Subscripts, IsColon)
             ? Section->Array->Text
             : Designator->Text;
}

/// Whether an element of \p Target may be read after it has been written.
bool readsTarget(Context &C, const Expr *Target, const Elementwise &Operands) {
  const auto IsOther = [&](const Expr *Each) {
    const bool IsSameElement = plainText(Each) == plainText(Target) &&
                               Each->Rank > 0 &&
                               !Operands.viewOf(Target).isIndexed();
    return Each != Target && !IsSameElement && mayOverlap(Target, Each);
  };
  return Operands.Indirect ||
         std::ranges::any_of(Operands.Variables, IsOther) ||
         !std::ranges::all_of(Operands.Calls, [&](const Call *Each) {
           return keepsToArguments(C, *Each);
         });
}

/// Whether only the rule against aliased dummies keeps the two apart.
bool mayBeAliased(const Expr *Left, const Expr *Right) {
  const auto IsShared = [](const Symbol *Root) {
    return Root->Dummy || Root->Common || Root->Target ||
           Root->Is == Symbol::Kind::Association ||
           unitOf(Root->Owner)->Is != Scope::Kind::Procedure ||
           !unitOf(Root->Owner)->Contained.empty();
  };
  const auto IsGiven = [](const Symbol *Root) {
    return Root->Dummy || Root->Is == Symbol::Kind::Association;
  };
  const Symbol *A = rootOf(Left), *B = rootOf(Right);
  return A != B && Left->Ty.Is == Right->Ty.Is && IsShared(A) && IsShared(B) &&
         (IsGiven(A) || IsGiven(B));
}

/// Programs break that rule, and get away with it where gfortran loads a scalar
/// only once, and where it copies by `memmove`. Strips would do neither. So
/// this reads the scalars, and tests that a copy does not run into its source.
Node keptApart(Context &C, const Assignment &Written,
               const Elementwise &Operands) {
  Builder &B = C.B;
  ir::Nodes Steps;
  for (const Expr *Each : Operands.Variables)
    if (Each->Rank == 0 && mayBeAliased(Written.Target, Each))
      Steps.push_back(lowerValue(C, Each));
  Node Apart = B.integer(1);
  if (isVariable(Written.Value) && Written.Value->Rank > 0 &&
      mayBeAliased(Written.Target, Written.Value)) {
    const View &To = Operands.viewOf(Written.Target),
               &From = Operands.viewOf(Written.Value);
    if (std::max(To.Lies, From.Lies) != View::Layout::Strided &&
        To.Base->Ty->sameAs(From.Base->Ty)) {
      const Node Ahead =
          B.binary(BinaryOp::Subtract, firstOf(C, To), firstOf(C, From));
      Apart = B.add(B.binary(BinaryOp::LessEqual, Ahead, B.integer(0)),
                    B.binary(BinaryOp::GreaterEqual, Ahead, sizeOf(C, To)));
    }
  }
  Steps.push_back(Apart);
  return B.sequence(std::move(Steps));
}

/// Whether the allocatable in \p Descriptor lacks the given shape.
Node needsNewShape(Context &C, Node Descriptor, const ir::Nodes &Extents) {
  Builder &B = C.B;
  const View Old = describedBy(C, Descriptor);
  Node Differs = B.integer(0);
  for (size_t I = 0; I < Extents.size(); ++I)
    Differs =
        B.add(Differs, B.binary(BinaryOp::NotEqual,
                                B.subtract(Old.Axes[I].Extent, Extents[I]),
                                B.integer(0)));
  return B.choice(B.truth(Old.Base), Differs, B.integer(1));
}

Node reallocate(Context &C, Node Descriptor, const Expr *Value,
                const ir::Nodes &Extents) {
  Builder &B = C.B;
  // A whole array hands on its bounds.
  ir::Nodes Lowers(Extents.size(), B.integer(1));
  for (size_t I = 0; wholeOf(Value) && I < Lowers.size(); ++I)
    Lowers[I] = isVariable(Value) ? lowerView(C, Value).Axes[I].Lower
                                  : B.unknown(B.Long);
  const Node Old = firstIn(C, Descriptor);
  return B.block(
      {B.branch(B.truth(Old), B.value(ir::Free{Old}, B.Void)),
       B.assign(Descriptor, allocated(C, Descriptor->Ty, Lowers, Extents))});
}

Node store(Context &C, const Assignment &Written, bool Follows) {
  // A constant handle of `mpi_f08` keeps its name and its value.
  const bool IsHandle = !toInteger(Written.Value).empty() &&
                        Written.Value->Rank == 0 && !isVariable(Written.Value);
  const Node Value = IsHandle ? lowerMpiInteger(C, Written.Value)
                              : lowerValue(C, Written.Value);
  Node Target = lowerObject(C, Written.Target);
  if (IsHandle)
    Target = C.B.member(Target, Target->Ty->Layout->Fields.front());
  return C.B.assign(Target, Follows ? Value : C.B.unknown(Target->Ty, {Value}));
}

Node assignArray(Context &C, const Assignment &Written, bool MayMove) {
  Builder &B = C.B;
  Elementwise Operands(C);
  // An array that may move takes its shape from the right side.
  Operands.add(MayMove ? Written.Value : Written.Target);
  const ir::Nodes Extents = Operands.extents();
  const bool HasShape = Operands.hasShape();
  Operands.keepShape();
  Operands.add(MayMove ? Written.Target : Written.Value);
  const bool Overlaps =
      C.Now.InForall || readsTarget(C, Written.Target, Operands);
  const auto Body = [&] { return store(C, Written, !Overlaps); };

  Elementwise::Options How;
  Node Moves = B.integer(0);
  if (MayMove) {
    const Node Descriptor = lowerStorage(C, Written.Target);
    Moves = needsNewShape(C, Descriptor, Extents);
    How.Setup =
        B.rarely(Moves, reallocate(C, Descriptor, Written.Value, Extents));
  }
  // The right side is read before its array moves.
  if (MayMove && (Overlaps || !HasShape))
    return Operands.ahead(B.sequence(
        {Operands.nest([&] { return lowerValue(C, Written.Value); }, {}),
         How.Setup, touchAll(C, Written.Target, /*Writes=*/true)}));
  if (Overlaps || Operands.evaluatesAhead() || C.Now.InWhere)
    return Operands.ahead(B.sequence({Operands.nest(Body, How)}));
  How.CutIf = B.multiply(B.binary(BinaryOp::Equal, Moves, B.integer(0)),
                         keptApart(C, Written, Operands));
  return Operands.nest(Body, How);
}

/// `s = s + x` becomes an update, as which a sum is known.
Node asUpdate(Context &C, const Assignment &Written) {
  const auto *Sum = as<Operation>(Written.Value);
  const ir::Type *Ty = C.Typed.of(Written.Target);
  if (!Sum || (Sum->Op != Operator::Add && Sum->Op != Operator::Subtract) ||
      !Ty->isArithmetic() || C.Typed.of(Written.Value) != Ty ||
      isImpure(Written.Value) || isImpure(Written.Target))
    return nullptr;
  const Expr *Old = Sum->Operands[0];
  if (as<Name>(Old) ? wholeOf(Old) != wholeOf(Written.Target)
                    : Old->Text.empty() || Old->Text != Written.Target->Text)
    return nullptr;
  return C.B.value(
      ir::Update{.Op = Sum->Op == Operator::Add ? BinaryOp::Add
                                                : BinaryOp::Subtract,
                 .Target = lowerObject(C, Written.Target),
                 .Value = C.B.convert(lowerValue(C, Sum->Operands[1]), Ty),
                 .OperandType = Ty,
                 .ResultType = Ty,
                 .Unordered = true},
      Ty);
}

} // namespace

Node lowerAssignment(Context &C, const Assignment &Written) {
  Builder &B = C.B;
  const auto &[Target, Value] = Written;
  if (!isVariable(Target))
    return B.unsupported("this assigns to a function's result",
                         "assign to a variable");
  const Symbol *Whole = wholeOf(Target);
  const bool IsAllocatable = Whole && Whole->Allocatable;
  if (mayRunCode(Target->Ty) || holdsAllocatable(Target->Ty) ||
      (IsAllocatable && Target->Ty.Is == Category::Character &&
       !Target->Ty.Length))
    return B.unsupported(
        "to assign to '" + Target->Text +
            "' may allocate memory, or run code that cannot be followed",
        "assign to its parts, as in 'a%x(:) = b%x'", B.Void,
        {lowerReads(C, Value)});
  if (Target->Rank > 0)
    return assignArray(C, Written,
                       IsAllocatable && Value->Rank > 0 && !C.Now.InWhere);
  if (IsAllocatable) {
    const Node Descriptor = lowerStorage(C, Target);
    return B.sequence({B.rarely(needsNewShape(C, Descriptor, {}),
                                reallocate(C, Descriptor, Value, {})),
                       store(C, Written, !C.Now.InForall)});
  }
  const Node Update = C.Now.InForall ? nullptr : asUpdate(C, Written);
  return Update ? Update : store(C, Written, !C.Now.InForall);
}

/// Each masked assignment may touch any of its elements, or none.
Node lowerWhere(Context &C, const Where &Construct) {
  Builder &B = C.B;
  const Scoped Masked(C.Now.InWhere, true);
  const Scoped Partly(C.Now.InForall, true);
  ir::Nodes Steps = {Construct.Mask ? lowerReads(C, Construct.Mask) : nullptr};
  for (const Statements *Arm : {&Construct.Then, &Construct.Else})
    if (!Arm->empty())
      Steps.push_back(B.value(ir::Repeat{lowerBody(C, *Arm)}, B.Void));
  return B.sequence(std::move(Steps));
}

bool isIndependent(const Do &Forall) {
  const auto *Only =
      Forall.Body.size() == 1 ? as<Assignment>(Forall.Body[0]) : nullptr;
  if (!Only || !isVariable(Only->Target))
    return false;
  Exprs Read = subscriptsOf(Only->Target);
  Read.insert(Read.end(), {Only->Value, Forall.Test});
  for (const LoopControl &Each : Forall.Controls)
    Read.insert(Read.end(), {Each.First, Each.Last, Each.Step});
  bool Independent = true;
  for (const Expr *Each : Read)
    walk(Each, [&](const Expr *Part) {
      if (const auto *Made = as<Call>(Part))
        Independent &= !Made->Callee;
      if (!isVariable(Part))
        return true;
      if (Part->Text == Only->Target->Text)
        return false;
      Independent &= !mayOverlap(Only->Target, Part);
      return true;
    });
  return Independent;
}

} // namespace shingle::compiler::fortran
