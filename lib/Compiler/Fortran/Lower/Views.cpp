/// \file
/// Every array is one row of elements, and its subscripts become one index.
#include "Views.h"
#include "Dispatch.h"

#include "Compiler/Terms/FortranDescriptor.h"

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;
using Layout = View::Layout;

Node storedAt(Context &C, const View &Array, Node Index) {
  Builder &B = C.B;
  const ir::Type *Element = Array.Base->Ty->Element;
  if (!Array.InBytes)
    return B.object(ir::Element{Array.Base, Index}, Element);
  const Node Byte =
      B.object(ir::Element{B.retype(Array.Base, B.Byte), Index}, B.Byte);
  return B.deref(B.retype(B.addressOf(Byte), Element));
}

Node bytesOfElement(Context &C, const View &Array) {
  const auto Bytes = Array.Base->Ty->Element->Bytes;
  return Bytes ? C.B.integer(*Bytes) : C.B.unknown(C.B.Long);
}

} // namespace

Node firstIn(Context &C, Node Descriptor) {
  return C.B.value(ir::ElementsOf{Descriptor},
                   Descriptor->Ty->Layout->ElementPointer);
}

View describedBy(Context &C, Node Descriptor) {
  using namespace descriptor;
  Builder &B = C.B;
  const ir::Record &Described = *Descriptor->Ty->Layout;
  const auto At = [&](int64_t Offset) {
    return B.load(B.member(Descriptor, fieldAt(Descriptor->Ty, Offset)));
  };
  View Made{firstIn(C, Descriptor), B.integer(0), {}};
  Made.Lies = Described.OwnsElements ? Layout::Contiguous : Layout::Perhaps;
  Made.InBytes = fieldAt(Descriptor->Ty, SpanAt) != nullptr;
  for (int64_t I = 0; I < Described.Length; ++I) {
    const Node First = At(offsetOf(I, Lower)),
               Step = Described.OwnsElements && I == 0
                          ? B.integer(1)
                          : At(offsetOf(I, Stride));
    Made.Axes.push_back(
        {First, B.add(B.subtract(At(offsetOf(I, Upper)), First), B.integer(1)),
         Made.InBytes ? B.multiply(Step, At(SpanAt)) : Step});
  }
  return Made;
}

View contiguousView(Context &C, Node Base, const ir::Nodes &Extents) {
  View Made{Base, C.B.integer(0), {}};
  Node Stride = C.B.integer(1);
  for (const Node Extent : Extents) {
    Made.Axes.push_back({C.B.integer(1), Extent, Stride});
    Stride = C.B.multiply(Stride, Extent);
  }
  return Made;
}

Node describe(Context &C, const ir::Type *Ty, const View &Array,
              const Expr *Object) {
  using namespace descriptor;
  Builder &B = C.B;
  ir::Aggregate Made;
  const auto Set = [&](int64_t Offset, Node Value) {
    Made.Fields.push_back(fieldAt(Ty, Offset));
    Made.Values.push_back(Value);
  };
  Set(FirstAt, firstOf(C, Array));
  if (const ir::Field *Table = fieldAt(Ty, TableAt))
    Set(TableAt, Object ? lowerTable(C, Object) : B.unknown(Table->Ty));
  if (fieldAt(Ty, SpanAt))
    Set(SpanAt, Array.InBytes ? B.integer(1) : bytesOfElement(C, Array));
  for (int64_t I = 0; I < std::ssize(Array.Axes); ++I) {
    const View::Axis &Axis = Array.Axes[I];
    Set(offsetOf(I, Stride), Axis.Stride);
    Set(offsetOf(I, Lower), Axis.Lower);
    Set(offsetOf(I, Upper),
        Axis.Extent ? B.add(B.subtract(Axis.Lower, B.integer(1)), Axis.Extent)
                    : B.unknown(B.Long));
  }
  return B.value(std::move(Made), Ty);
}

Node elementAt(Context &C, const View &Array, const ir::Nodes &Positions) {
  Node Index = Array.Offset;
  for (size_t I = 0; I < Positions.size(); ++I) {
    const View::Axis &Axis = Array.Axes[I];
    Index = C.B.add(
        Index, C.B.multiply(Axis.Pick ? Axis.Pick(Positions[I]) : Positions[I],
                            Axis.Stride));
  }
  const Node Element = storedAt(C, Array, Index);
  return Array.Select ? Array.Select(Element) : Element;
}

Node firstOf(Context &C, const View &Array) {
  return literalOf(Array.Offset) == 0 && !Array.Select
             ? Array.Base
             : C.B.addressOf(elementAt(C, Array, {}));
}

View inBytes(Context &C, const View &Array) {
  View Made{firstOf(C, Array), C.B.integer(0), Array.Axes, Array.Lies, true};
  if (!Array.InBytes)
    for (View::Axis &Axis : Made.Axes)
      Axis.Stride = C.B.multiply(Axis.Stride, bytesOfElement(C, Array));
  return Made;
}

Node sizeOf(Context &C, const View &Array) {
  Node Count = C.B.integer(1);
  for (const View::Axis &Axis : Array.Axes) {
    if (!Axis.Extent)
      return nullptr;
    Count = C.B.multiply(Count, C.B.notNegative(Axis.Extent));
  }
  return Count;
}

Node hasGaps(Context &C, const View &Array) {
  Builder &B = C.B;
  if (Array.Lies == Layout::Contiguous || Array.Select || Array.isIndexed())
    return B.integer(Array.Lies != Layout::Contiguous);
  Node Gaps = B.integer(0),
       Expected = Array.InBytes ? bytesOfElement(C, Array) : B.integer(1);
  for (const auto &[Lower, Extent, Stride, Pick] : Array.Axes) {
    const Node Differs = B.binary(BinaryOp::NotEqual,
                                  B.subtract(Stride, Expected), B.integer(0));
    Gaps = B.add(Gaps, B.multiply(Differs, B.binary(BinaryOp::Greater, Extent,
                                                    B.integer(1))));
    Expected = B.multiply(Expected, Extent);
  }
  return Gaps;
}

} // namespace shingle::compiler::fortran
