/// \file
/// The compiler vectorises innermost loops, after it has inlined calls and
/// unrolled short loops.
#include "VectorMath.h"

#include "Compiler/Fortran/Lower/Lowering.h"
#include "Compiler/IR/Callees.h"
#include "Compiler/Inspectors/Shapes.h"

namespace shingle::compiler::fortran {
namespace {

std::string functionAt(const Expr *Written) {
  static const std::set<std::string> Names = {
      "acos",  "acosh", "asin", "asinh", "atan", "atan2", "atanh",
      "cos",   "cosh",  "erf",  "erfc",  "exp",  "hypot", "log",
      "log10", "sin",   "sinh", "tan",   "tanh"};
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

/// The greatest distance between its bounds, if they are constant.
std::optional<int64_t> lengthOf(const ir::Node *Loop) {
  const auto Header = asCounted(Loop);
  const auto First = Header ? constantOf(Header->First) : std::nullopt,
             Last = Header ? constantOf(Header->Bound) : std::nullopt;
  return First && Last ? std::optional(std::abs(*Last - *First) + 1)
                       : std::nullopt;
}

} // namespace

std::string vectorFunctionOf(const ir::Node *Loop, VectorMath Allowed,
                             const Lowering &Lowered) {
  constexpr int64_t MostUnrolled = 16;
  if (Allowed == VectorMath::Nowhere ||
      (Allowed == VectorMath::WithConstantBounds && !lengthOf(Loop)))
    return "";
  std::string Found;
  const bool IsScalar = ir::reaches(Loop, [&](const ir::Node *N) {
    if (Found.empty())
      Found = functionAt(Lowered.exprOf(N));
    return (ir::is<ir::Call>(N) && !userCallee(N)) ||
           (N != Loop && ir::is<ir::Loop>(N) &&
            lengthOf(N).value_or(MostUnrolled + 1) > MostUnrolled);
  });
  return IsScalar ? "" : Found;
}

} // namespace shingle::compiler::fortran
