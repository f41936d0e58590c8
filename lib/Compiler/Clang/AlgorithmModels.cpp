/// \file
/// Models of the C++ library's algorithms, over pointers and the iterators of
/// vectors.
#include "Families.h"
#include "LibraryModels.h"

using namespace clang;

namespace shingle::compiler {
namespace {

using enum ModelBuilder::Mode;
using Node = ModelBuilder::Node;

/// \p Count elements from argument \p I, and whatever they lead to.
void elements(ModelBuilder &M, ModelBuilder::Mode How, unsigned I, Node Count) {
  const Node First = M.pointer(I);
  if (First->Designates || !First->Ty->isPointer())
    return M.bytes(How, I);
  M.touch(How, ir::TouchKind::Elements, First, Count);
  if (isView(M.L.Declared.origin(*First->Ty->Element)))
    M.touchAnything(Read);
}

/// That of the range which the first two arguments give.
Node length(ModelBuilder &M) {
  return M.binary(ir::BinaryOp::Distance, M.pointer(0), M.pointer(1));
}

/// A count below zero stands for none.
Node count(ModelBuilder &M, unsigned I) {
  return M.binary(ir::BinaryOp::Maximum, M.number(I), M.integer(0));
}

void givesEnd(ModelBuilder &M, unsigned I, Node Count) {
  if (const Node First = M.pointer(I);
      !First->Designates && First->Ty->isPointer())
    M.gives(M.binary(ir::BinaryOp::Add, First, Count));
}

void readsValue(ModelBuilder &M, unsigned I) {
  M.touchArgument(I);
  if (isView(M.type(I)))
    M.touchThrough(I, Read);
}

template <bool Larger> void extreme(ModelBuilder &M) {
  if (M.Cause->isGLValue() && M.Cause->getType()->isArithmeticType())
    return M.gives(M.designate(
        ir::Extreme{Larger, M.argument(0), M.argument(1)}, M.type(0)));
  readsValue(M, 0);
  readsValue(M, 1);
}

void copy(ModelBuilder &M) {
  elements(M, Read, 0, length(M));
  elements(M, Write, 2, length(M));
  givesEnd(M, 2, length(M));
}

void copyCounted(ModelBuilder &M) {
  elements(M, Read, 0, M.number(1));
  elements(M, Write, 2, M.number(1));
  givesEnd(M, 2, count(M, 1));
}

void fill(ModelBuilder &M) {
  readsValue(M, 2);
  elements(M, Write, 0, length(M));
}

void fillCounted(ModelBuilder &M) {
  readsValue(M, 2);
  elements(M, Write, 0, M.number(1));
  givesEnd(M, 0, count(M, 1));
}

void permute(ModelBuilder &M) {
  elements(M, Read, 0, length(M));
  elements(M, Write, 0, length(M));
}

constexpr KnownFunction AlgorithmModels[] = {
    {"std::min", 2, extreme<false>},
    {"std::max", 2, extreme<true>},
    {"std::copy", 3, copy},
    {"std::copy_n", 3, copyCounted},
    {"std::fill std::iota", 3, fill},
    {"std::fill_n", 3, fillCounted},
    {"std::sort std::reverse", 2, permute},
};

} // namespace

llvm::ArrayRef<KnownFunction> algorithmModels() { return AlgorithmModels; }

} // namespace shingle::compiler
