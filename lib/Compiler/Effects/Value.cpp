/// \file
/// The lattice of values.
#include "Compiler/Effects/Value.h"

namespace shingle::compiler {

bool LValue::operator==(const LValue &Other) const {
  return Local == Other.Local && keyOf(Base) == keyOf(Other.Base) &&
         Offset == Other.Offset && MayRange == Other.MayRange &&
         Confined == Other.Confined && keyOf(Name) == keyOf(Other.Name);
}

bool Value::operator==(const Value &Other) const {
  return Int == Other.Int && Pointer == Other.Pointer &&
         Origin == Other.Origin &&
         std::ranges::equal(Fields, Other.Fields,
                            [](const auto &Left, const auto &Right) {
                              return Left.first == Right.first &&
                                     *Left.second == *Right.second;
                            });
}

LValue anywhereIn(const LValue &Where) {
  LValue Result{
      .Local = Where.Local, .Base = Where.Base, .Object = Where.Object};
  if (Result.Local)
    Result.Local->Weak = true;
  if (Where.MayRange && Where.Confined) {
    Result.Offset = Where.Offset;
    Result.MayRange = Where.MayRange;
    Result.Confined = true;
  }
  return Result;
}

Value join(const Value &Left, const Value &Right) {
  if (Left == Right) {
    Value Both = Left;
    // Equal as polynomials, they may still rest on different assumptions.
    if (Both.Int)
      Both.Int = Both.Int->withAssumptionsOf(*Right.Int);
    if (Both.Pointer && Both.Pointer->Offset)
      Both.Pointer->Offset =
          Both.Pointer->Offset->withAssumptionsOf(*Right.Pointer->Offset);
    return Both;
  }
  if (!Left.Pointer || !Right.Pointer)
    return {};
  const LValue &A = *Left.Pointer, &B = *Right.Pointer;
  if (A.Local && B.Local && A.Local->Id == B.Local->Id && !A.Base)
    return Value::to(LValue::of(A.Local->Id, true));
  // Nothing is reached through a null pointer, which an allocation that failed
  // leaves in the place of a new block.
  for (const auto &[Block, Other] : {std::tie(A, B), std::tie(B, A)})
    if (Block.Local && Block.Local->Weak && !Block.Base && Other.Base &&
        Other.Base->In.Form == Allocation::Kind::Nowhere &&
        Other.Base->Constant != ir::ConstantKind::OfMpi &&
        Other.Base->Constant != ir::ConstantKind::InPlace)
      return Value::to(Block);
  if (A.Local || B.Local || keyOf(A.Base) != keyOf(B.Base))
    return {};
  const bool SameObject = A.Object && B.Object &&
                          A.Object->Base->Id == B.Object->Base->Id &&
                          A.Object->Offset == B.Object->Offset &&
                          A.Object->Width == B.Object->Width;
  return Value::to(
      {.Base = A.Base, .Object = SameObject ? A.Object : std::nullopt});
}

} // namespace shingle::compiler
