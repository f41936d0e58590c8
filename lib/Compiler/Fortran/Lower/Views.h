/// \file
/// Where the elements of an array lie, however it was declared.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_VIEWS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_VIEWS_H

#include "Context.h"

namespace shingle::compiler::fortran {

/// An array or a section. None of its nodes has an effect.
struct View {
  struct Axis {
    /// Extent is null for the last of an assumed size, and may be negative.
    Node Lower, Extent, Stride;
    /// For a vector subscript, the position that it picks, from 0.
    std::function<Node(Node Counter)> Pick = {};
  };
  enum class Layout {
    Contiguous,
    /// Only the run can tell.
    Perhaps,
    /// Nearly sure not to be contiguous, as a row of a matrix is.
    Strided
  };

  /// The first element is Offset from this pointer.
  Node Base, Offset;
  std::vector<Axis> Axes;
  Layout Lies = Layout::Contiguous;
  /// Offset and the strides are in bytes, and not in elements.
  bool InBytes = false;
  /// For `cells(:)%mass` and the like, the part of each element that is meant.
  std::function<Node(Node Element)> Select = {};

  bool isIndexed() const {
    return std::ranges::any_of(
        Axes, [](const Axis &Each) { return Each.Pick != nullptr; });
  }
};

/// The array that \p Descriptor describes, with the bounds that are in it.
View describedBy(Context &C, Node Descriptor);
/// A contiguous array at \p Base, whose lower bounds are 1.
View contiguousView(Context &C, Node Base, const ir::Nodes &Extents);
/// The pointer in a descriptor.
Node firstIn(Context &C, Node Descriptor);
/// The value of a descriptor of type \p Ty for \p Array, which is not indexed.
/// It may be in bytes only for a pointer. \p Array may have no axes.
/// A polymorphic descriptor takes its table from \p Object, if that is given.
Node describe(Context &C, const ir::Type *Ty, const View &Array,
              const Expr *Object = nullptr);

/// \p Positions count from 0.
Node elementAt(Context &C, const View &Array, const ir::Nodes &Positions);
/// A pointer to the first element.
Node firstOf(Context &C, const View &Array);
/// The same elements, with strides in bytes and nothing left to select.
View inBytes(Context &C, const View &Array);
/// Null for an assumed size.
Node sizeOf(Context &C, const View &Array);
/// Not 0 if the elements do not follow each other in memory.
Node hasGaps(Context &C, const View &Array);

} // namespace shingle::compiler::fortran

#endif
