/// \file
/// A derived type is laid out as a C struct is. Where the size of a component
/// is not known, the later ones have no offset.
#include "Types.h"

#include "Compiler/Terms/FortranDescriptor.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

using ir::TypeKind;

/// An x87 number is padded.
int64_t bytesOfKind(int Kind) { return Kind == 10 ? 16 : Kind; }

int64_t roundedUp(int64_t Bytes, int64_t Alignment) {
  return (Bytes + Alignment - 1) / Alignment * Alignment;
}

} // namespace

bool hasDescriptor(const Symbol &Declared) {
  return Declared.Is != Symbol::Kind::ProcedureVariable &&
         Declared.Is != Symbol::Kind::Association &&
         (Declared.Allocatable || Declared.Pointer || Declared.Ty.Polymorphic ||
          Declared.Form == Shape::AssumedShape);
}

std::optional<int64_t> constantLower(const Dimension &Bounds) {
  return Bounds.Lower ? Bounds.Lower->Constant : 1;
}

std::optional<int64_t> constantExtent(const Dimension &Bounds) {
  const auto Lower = constantLower(Bounds);
  if (!Lower || !Bounds.Upper || !Bounds.Upper->Constant)
    return std::nullopt;
  return std::max<int64_t>(*Bounds.Upper->Constant - *Lower + 1, 0);
}

Types::Types(Builder &B)
    : B(B), Out(B.Out), Procedure(Out.addType({.Kind = TypeKind::Procedure,
                                               .Name = "procedure",
                                               .Complete = false})) {
  Intrinsics[{Category::Integer, 4, std::nullopt}] = Out.Basic.Int;
  Intrinsics[{Category::Integer, 8, std::nullopt}] = Out.Basic.Long;
}

const ir::Type *Types::of(const Type &Written) {
  if (Written.Derived)
    return record(*Written.Derived);
  if (Written.Is == Category::None || Written.Is == Category::Derived)
    return B.Void;
  const ir::Type *&Known =
      Intrinsics[{Written.Is, Written.Kind, Written.Length}];
  return Known ? Known : Known = intrinsic(Written);
}

const ir::Type *Types::intrinsic(const Type &Written) {
  const auto Named = [&](const char *Word) {
    return fmt::format("{}({})", Word, Written.Kind);
  };
  const int64_t Bytes = bytesOfKind(Written.Kind);
  if (Written.Is == Category::Character)
    return Out.addType(
        {.Kind = TypeKind::OtherScalar,
         .Name = Written.Length ? fmt::format("character({})", *Written.Length)
                                : "character(*)",
         .Complete = Written.Length.has_value(),
         .Bytes = Written.Length ? std::optional(*Written.Length * Bytes)
                                 : std::nullopt});
  if (Written.Is == Category::Real || Written.Is == Category::Complex) {
    const bool IsPair = Written.Is == Category::Complex;
    return Out.addType({.Kind = TypeKind::Real,
                        .Name = Named(IsPair ? "complex" : "real"),
                        .Bytes = IsPair ? 2 * Bytes : Bytes,
                        .Complex = IsPair});
  }
  const bool IsTruth = Written.Is == Category::Logical;
  return Out.addType(
      {.Kind = TypeKind::Integer,
       .Name = Named(IsTruth ? "logical" : "integer"),
       .Bytes = Bytes,
       .Digits = IsTruth ? ir::IntegerKind::Boolean : ir::IntegerKind::Number,
       .Bits = static_cast<unsigned>(Bytes) * 8,
       .Signed = true});
}

int64_t Types::alignmentOf(const Symbol &Component) {
  if (hasDescriptor(Component) ||
      Component.Is == Symbol::Kind::ProcedureVariable)
    return descriptor::WordBytes;
  return Component.Ty.Derived
             ? Alignments[Component.Ty.Derived]
             : std::max<int64_t>(bytesOfKind(Component.Ty.Kind), 1);
}

const ir::Type *Types::record(const DerivedType &Written) {
  if (const auto Found = Records.find(&Written); Found != Records.end())
    return Found->second;
  auto &Layout = Out.add<ir::Record>();
  Layout.Name = Written.Name;
  Layout.OverloadsAddress = Written.HasBindings;
  auto &Made = Out.add<ir::Type>() = {
      .Kind = TypeKind::Record, .Name = Written.Name, .Layout = &Layout};
  Records[&Written] = Made.Canonical = &Made;

  int64_t End = 0, Alignment = 1;
  bool Known = !Written.Parameterized;
  for (const Symbol *Each : Written.Components) {
    const ir::Type *Ty = storageOf(*Each);
    const int64_t Own = std::max<int64_t>(alignmentOf(*Each), 1);
    Alignment = std::max(Alignment, Own);
    End = roundedUp(End, Own);
    Made.PlainData &= Ty->innermost()->PlainData;
    if (Written.Extends && Each == Written.Components.front()) {
      Layout.Bases = {Ty};
      Layout.BaseOffsets = {0};
      Layout.Fields = Ty->Layout->Fields;
    } else {
      auto &Field = Out.add<ir::Field>();
      Field.Name = Each->Name;
      Field.At = Each->At;
      Field.Ty = Ty;
      Field.Owner = &Made;
      Field.Offset = Known ? std::optional(End) : std::nullopt;
      Layout.Fields.push_back(Fields[Each] = &Field);
      Origins[&Field] = {Each, &Written};
    }
    End += Ty->Bytes.value_or(0);
    Known &= Ty->Bytes && !Each->Coarray;
  }
  // Each string of deferred length has a hidden component for that, at the end.
  for (const Symbol *Each : Written.Components)
    if (Each->Ty.Is == Category::Character && !Each->Ty.Length)
      End = roundedUp(End, descriptor::WordBytes) + descriptor::WordBytes;
  Alignments[&Written] = Alignment;
  Made.Complete = Known;
  if (Known)
    Made.Bytes = roundedUp(End, Alignment);
  return &Made;
}

const ir::Type *Types::descriptorOf(const Symbol &Declared) {
  using namespace descriptor;
  const ir::Type *Element = of(Declared.Ty);
  const int Rank = Declared.rank();
  const ir::Type *&Known =
      Descriptors[{Element, Rank, Declared.Allocatable, Declared.Pointer,
                   Declared.Ty.Polymorphic}];
  if (Known)
    return Known;
  auto &Layout = Out.add<ir::Record>();
  Layout.Name = fmt::format("{} {}, rank {}",
                            Declared.Allocatable ? "allocatable"
                            : Declared.Pointer   ? "pointer to"
                                                 : "dummy",
                            Element->Name, Rank);
  Layout.Container = ir::ContainerKind::Descriptor;
  Layout.ElementPointer = B.pointerTo(Element);
  Layout.Length = Rank;
  Layout.FirstAt = FirstAt;
  Layout.OwnsElements = Declared.Allocatable;
  // A polymorphic object also has a table, and an unlimited one a length.
  const int64_t Extra = !Declared.Ty.Polymorphic ? 0
                        : Declared.Ty.Derived    ? 1
                                                 : 2;
  Known = Out.addType(
      {.Kind = TypeKind::Record,
       .Name = Layout.Name,
       .Bytes = (Rank ? offsetOf(Rank, Stride) : WordBytes) + Extra * WordBytes,
       .PlainData = false,
       .Layout = &Layout});
  const auto Add = [&](std::string Name, int64_t Offset, const ir::Type *Ty) {
    auto &Field = Out.add<ir::Field>();
    Field.Name = std::move(Name);
    Field.Ty = Ty;
    Field.Owner = Known;
    Field.Offset = Offset;
    Layout.Fields.push_back(&Field);
  };
  Add("first", FirstAt, Layout.ElementPointer);
  if (Declared.Ty.Polymorphic && Rank == 0)
    Add("table", TableAt, B.pointerTo(B.Byte));
  if (Declared.Pointer && Rank > 0)
    Add("span", SpanAt, B.Long);
  for (int I = 0; I < Rank; ++I) {
    Add(fmt::format("stride{}", I + 1), offsetOf(I, Stride), B.Long);
    Add(fmt::format("lower{}", I + 1), offsetOf(I, Lower), B.Long);
    Add(fmt::format("upper{}", I + 1), offsetOf(I, Upper), B.Long);
  }
  return Known;
}

const ir::Type *Types::arrayOf(const ir::Type *Element,
                               std::optional<int64_t> Count, Node Length) {
  ir::Type Made{.Kind = TypeKind::Array,
                .Complete = Element->Complete && (Count || Length),
                .PlainData = Element->PlainData,
                .Element = Element,
                .Length = {Count ? nullptr : Length}};
  if (!Count || !Element->Bytes)
    return Out.addType(std::move(Made));
  Made.Bytes = *Count * *Element->Bytes;
  const ir::Type *&Known = Arrays[{Element, *Count}];
  return Known ? Known : Known = Out.addType(std::move(Made));
}

const ir::Type *Types::storageOf(const Symbol &Declared, Node Length) {
  if (Declared.Is == Symbol::Kind::ProcedureVariable)
    return B.pointerTo(Procedure);
  if (hasDescriptor(Declared))
    return descriptorOf(Declared);
  const ir::Type *Element = of(Declared.Ty);
  if (Declared.rank() == 0)
    return Element;
  std::optional<int64_t> Count = 1;
  for (const Dimension &Each : Declared.Dimensions) {
    const auto Extent = constantExtent(Each);
    Count = Count && Extent ? std::optional(*Count * *Extent) : std::nullopt;
  }
  return arrayOf(Element, Count, Length);
}

const ir::Field *Types::fieldOf(const DerivedType &Whole,
                                const Symbol *Component) {
  record(Whole);
  return valueAt(Fields, Component);
}

const Types::Origin *Types::originOf(const ir::Field *Lowered) const {
  const auto Found = Origins.find(Lowered);
  return Found == Origins.end() ? nullptr : &Found->second;
}

} // namespace shingle::compiler::fortran
