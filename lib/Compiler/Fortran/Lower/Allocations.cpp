/// \file
/// A descriptor is always assigned as a whole, so that the later stages see
/// that nothing of its old value is left.
#include "Allocations.h"

#include "Arrays.h"

namespace shingle::compiler::fortran {
namespace {

/// Evaluates each bound once, for a Let.
void lowerBounds(Context &C, const std::vector<Dimension> &Bounds,
                 ir::Nodes &Once, ir::Nodes &Lowers, ir::Nodes &Extents) {
  Builder &B = C.B;
  const auto Kept = [&](const Expr *Bound) {
    const Node Value = lowerIndex(C, Bound, B.integer(1));
    return literalOf(Value) ? Value
                            : B.bound(Once.emplace_back(B.alias(Value)));
  };
  for (const auto &[Lower, Upper] : Bounds) {
    Lowers.push_back(Kept(Lower));
    if (Upper)
      Extents.push_back(
          B.add(B.subtract(Kept(Upper), Lowers.back()), B.integer(1)));
  }
}

Node allocateOne(Context &C, const Allocation::Object &Object, Node Descriptor,
                 const Expr *Source) {
  const int64_t Rank = Descriptor->Ty->Layout->Length;
  ir::Nodes Once, Lowers, Extents;
  lowerBounds(C, Object.Bounds, Once, Lowers, Extents);
  if (std::ssize(Extents) != Rank) {
    Lowers = Extents = ir::Nodes(Rank, C.B.unknown(C.B.Long));
    if (isVariable(Source) && Source->Rank == Rank) {
      const View Model = lowerView(C, Source);
      // Of an empty dimension, the bounds make no difference.
      for (int64_t I = 0; I < Rank; ++I) {
        Lowers[I] = Model.Axes[I].Lower;
        Extents[I] = Model.Axes[I].Extent;
      }
    }
  }
  return C.B.let(
      std::move(Once),
      C.B.assign(Descriptor, allocated(C, Descriptor->Ty, Lowers, Extents)));
}

} // namespace

Node unallocated(Context &C, const ir::Type *Ty) {
  const ir::Field *First = Ty->Layout->Fields.front();
  return C.B.value(ir::Aggregate{{C.B.null(First->Ty)}, {First}}, Ty);
}

Node allocated(Context &C, const ir::Type *Ty, const ir::Nodes &Lowers,
               const ir::Nodes &Extents) {
  View Made = contiguousView(
      C, C.B.allocate(Ty->Layout->ElementPointer->Element), Extents);
  for (size_t I = 0; I < Lowers.size(); ++I)
    Made.Axes[I].Lower = Lowers[I];
  return describe(C, Ty, Made);
}

Node pointingAt(Context &C, const ir::Type *Ty, const Expr *Target,
                const std::vector<Dimension> &Bounds) {
  Builder &B = C.B;
  if (const auto *Made = as<Call>(Target);
      Made && !Made->Callee && Made->Written == "null")
    return unallocated(C, Ty);
  if (!isVariable(Target))
    return B.unknown(Ty, {lowerReads(C, Target)});
  if (Target->Rank == 0)
    return describe(C, Ty,
                    contiguousView(C, B.addressOf(lowerObject(C, Target)), {}),
                    Target);

  View Array = lowerView(C, Target);
  if (Array.Select)
    Array = inBytes(C, Array);
  ir::Nodes Once, Lowers, Extents;
  lowerBounds(C, Bounds, Once, Lowers, Extents);
  // With both bounds, the target is one row that takes on a new shape.
  if (!Extents.empty()) {
    Node Stride = Array.Axes.front().Stride;
    Array.Axes.clear();
    for (const Node Extent : Extents) {
      Array.Axes.push_back({nullptr, Extent, Stride});
      Stride = B.multiply(Stride, Extent);
    }
  }
  if (Array.isIndexed() || std::ssize(Array.Axes) != Ty->Layout->Length)
    return B.unsupported("'" + Target->Text + "' cannot be a pointer's target",
                         "point at a section of the same rank", Ty);
  for (size_t I = 0; I < Lowers.size(); ++I)
    Array.Axes[I].Lower = Lowers[I];
  return B.let(std::move(Once), describe(C, Ty, Array));
}

Node lowerAllocation(Context &C, const Allocation &Written) {
  using enum Allocation::Kind;
  Builder &B = C.B;
  ir::Nodes Steps;
  if (Written.Source)
    Steps.push_back(lowerReads(C, Written.Source));
  for (const Allocation::Object &Each : Written.Objects) {
    const Symbol *Whole = wholeOf(Each.Variable);
    if (!Whole || !hasDescriptor(*Whole) ||
        (Written.Is != Nullify && mayRunCode(Whole->Ty)))
      return B.unsupported("to make or to end '" + Each.Variable->Text +
                               "' may run code that cannot be followed",
                           "do that above the pragma, or past both the loop "
                           "and the MPI call");
    const Node Descriptor = lowerStorage(C, Each.Variable);
    if (Written.Is == Deallocate) {
      Steps.push_back(B.value(ir::Free{firstIn(C, Descriptor)}, B.Void));
      // What its components own is freed too.
      if (holdsAllocatable(Whole->Ty))
        Steps.push_back(B.value(ir::Touch{.Writes = true}, B.Void));
    }
    Steps.push_back(Written.Is == Allocate
                        ? allocateOne(C, Each, Descriptor, Written.Source)
                        : B.assign(Descriptor, unallocated(C, Descriptor->Ty)));
  }
  if (Written.Source && holdsAllocatable(Written.Source->Ty))
    Steps.push_back(B.value(ir::Touch{}, B.Void));
  for (const Expr *Each : Written.Defined)
    Steps.push_back(touchAll(C, Each, /*Writes=*/true));
  return B.sequence(std::move(Steps));
}

Node lowerPointerAssignment(Context &C, const PointerAssignment &Written) {
  const Symbol *Whole = wholeOf(Written.Pointer);
  if (!Whole || !hasDescriptor(*Whole))
    return C.B.unsupported("this sets a pointer to a procedure",
                           "set it above the pragma");
  const Node Descriptor = lowerStorage(C, Written.Pointer);
  return C.B.assign(Descriptor, pointingAt(C, Descriptor->Ty, Written.Target,
                                           Written.Bounds));
}

} // namespace shingle::compiler::fortran
