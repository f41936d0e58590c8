/// \file
/// The compiler vectorises innermost loops, after it has inlined calls and
/// unrolled short loops.
#include "VectorMath.h"
#include "SourceLines.h"
#include "Tree.h"

#include "Compiler/Fortran/Lower/Lowering.h"
#include "Compiler/IR/Callees.h"
#include "Compiler/Inspectors/Shapes.h"
#include "Support/Units.h"

namespace shingle::compiler::fortran {
namespace {

std::string functionAt(const Expr *Written) {
  static const std::set<std::string> Names = {
      "acos", "acosh", "asin",  "asinh", "atan", "atan2", "atanh",
      "cos",  "cosh",  "cotan", "erf",   "erfc", "exp",   "hypot",
      "log",  "log10", "sin",   "sinh",  "tan",  "tanh"};
  if (!Written || Written->Ty.Is != Category::Real)
    return "";
  if (const auto *Applied = as<Operation>(Written))
    return Applied->Op == Operator::Power &&
                   Applied->Operands[1]->Ty.Is == Category::Real
               ? "**"
               : "";
  const auto *Called = as<Call>(Written);
  return Called && !Called->Callee && Names.contains(Called->Written)
             ? Called->Written
             : "";
}

/// Adds \p Sign times \p N to \p Factors, in which null stands for 1. Gives
/// false unless it is a sum of variables and constants.
bool addTerms(const ir::Node *N, int64_t Sign,
              std::map<const ir::Symbol *, int64_t> &Factors) {
  while (ir::is<ir::Convert, ir::Sequence>(N))
    N = N->Parts.back();
  if (const auto Known = constantOf(N)) {
    Factors[nullptr] += Sign * *Known;
    return true;
  }
  if (const ir::Symbol *Named = variableOf(N)) {
    Factors[Named] += Sign;
    return true;
  }
  const auto *Sum = ir::as<ir::Binary>(N);
  return Sum &&
         (Sum->Op == ir::BinaryOp::Add || Sum->Op == ir::BinaryOp::Subtract) &&
         addTerms(Sum->Left, Sign, Factors) &&
         addTerms(Sum->Right, Sum->Op == ir::BinaryOp::Add ? Sign : -Sign,
                  Factors);
}

/// Its most iterations, if its bounds are a constant distance apart.
std::optional<int64_t> lengthOf(const ir::Node *Loop) {
  const auto Header = asCounted(Loop);
  std::map<const ir::Symbol *, int64_t> Distance;
  if (!Header || !addTerms(Header->Bound, 1, Distance) ||
      !addTerms(Header->First, -1, Distance) ||
      std::ranges::any_of(
          Distance, [](const auto &Each) { return Each.first && Each.second; }))
    return std::nullopt;
  const int64_t Step =
      Header->Amount ? constantOf(Header->Amount).value_or(1) : 1;
  return std::abs(Distance[nullptr]) / std::max<int64_t>(Step, 1) + 1;
}

/// The words of the directives that ask for \p Loop to be vectorised. Flang
/// takes some for comments.
std::string requestFor(const Statement &Loop, const VectorMath &Allowed,
                       const Sources &Text) {
  std::string OfGcc, OfOpenMp;
  for (Location Line = Text.lineOf(Loop.Head.Begin).Begin;
       Line > Text.fileOf(Line).Start && isCommentLine(Text, Line - 1);) {
    Line = Text.lineOf(Line - 1).Begin;
    for (const auto &[Sentinel, Words] :
         {std::pair("gcc$", &OfGcc), {"$omp", &OfOpenMp}})
      if (const auto After = afterSentinel(Text, Line, Sentinel))
        *Words += lowercase(Text.text({*After, Text.lineOf(Line).End}));
  }
  if (OfGcc.find(" vector") != std::string::npos)
    return OfGcc;
  if (Allowed.ObeysSimd && OfOpenMp.find("simd") != std::string::npos &&
      !trim(OfOpenMp).starts_with("end"))
    return OfOpenMp;
  const std::string Outer =
      as<Do>(Loop.Parent) ? requestFor(*Loop.Parent, Allowed, Text) : "";
  return Outer.find("collapse") != std::string::npos ? Outer : "";
}

/// gfortran orders the indices of a `do concurrent` or a `forall` by their
/// places in subscripts. Whether that surely keeps \p Index from being the
/// innermost: it has some place, and always one behind another index.
bool staysOutside(const Symbol *Index, const Statement &Loop,
                  const Program &Source) {
  const auto IsIndex = [&](const Symbol *Named) {
    return std::ranges::count(as<Do>(&Loop)->Controls, Named,
                              &LoopControl::Variable) > 0;
  };
  bool IsPlaced = false, IsAhead = false;
  const Span Whole = spanOf(Loop);
  for (const Expr &Each : Source.AllExprs) {
    const auto *Element = as<ArrayRef>(&Each);
    if (!Element || Each.At.Begin < Whole.Begin || Each.At.Begin >= Whole.End)
      continue;
    bool IsBehind = false;
    for (const Subscript &Place : Element->Subscripts) {
      const bool WasBehind = IsBehind;
      walk(Place.Index, [&](const Expr *Part) {
        const Symbol *Named = as<Name>(Part) ? wholeOf(Part) : nullptr;
        IsPlaced |= Named == Index;
        IsAhead |= Named == Index && !WasBehind;
        IsBehind |= Named != Index && IsIndex(Named);
        return true;
      });
    }
  }
  return IsPlaced && !IsAhead;
}

} // namespace

std::string vectorFunctionOf(const ir::Node *Loop, const VectorMath &Allowed,
                             const Lowering &Lowered) {
  using enum VectorMath::Loops;
  constexpr int64_t MostUnrolled = 16;
  if (Allowed.In == None)
    return "";
  const Statement &Written = *Lowered.statementOf(Loop);
  const std::string Request =
      requestFor(Written, Allowed, Lowered.program().Text);
  if (Request.empty() &&
      Allowed.In < (lengthOf(Loop) ? WithConstantBounds : All))
    return "";

  const auto Header = asCounted(Loop);
  const bool MayMoveIn = Header && as<Do>(&Written) &&
                         as<Do>(&Written)->Controls.size() > 1 &&
                         !staysOutside(Lowered.symbolOf(Header->Counter),
                                       Written, Lowered.program());
  const auto StaysInside = [&](const ir::Node *Inner) {
    return Request.find("collapse") == std::string::npos &&
           !(MayMoveIn && Lowered.statementOf(Inner) == &Written) &&
           lengthOf(Inner).value_or(MostUnrolled + 1) > MostUnrolled;
  };
  std::string Found;
  const bool IsScalar = ir::reaches(Loop, [&](const ir::Node *N) {
    const bool IsElsewhere = ir::is<ir::Call>(N) && !userCallee(N),
               MayBeInlined =
                   IsElsewhere && Allowed.InlinesAcrossFiles && calleeOf(N);
    if (Found.empty())
      Found = MayBeInlined ? calleeOf(N)->Name : functionAt(Lowered.exprOf(N));
    return (IsElsewhere && !MayBeInlined) || ir::is<ir::MpiCall>(N) ||
           (N != Loop && ir::is<ir::Loop>(N) && StaysInside(N));
  });
  return IsScalar ? "" : Found;
}

} // namespace shingle::compiler::fortran
