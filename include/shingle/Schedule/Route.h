// The trees along which the tiles of a broadcast or a reduction travel. Each
// subtree holds a run of neighbouring positions, so a reduction that joins
// lower children, its own data and higher children keeps the order of ranks.
#ifndef SHINGLE_SCHEDULE_ROUTE_H
#define SHINGLE_SCHEDULE_ROUTE_H

#include <optional>
#include <vector>

namespace shingle {

/// One position's links in a tree.
struct Route {
  std::optional<int> Parent; ///< None at the top.
  std::vector<int> Lower, Higher;
};

/// A binary tree over \p Size positions, in which those of parity \p Leaves
/// have no children unless they are the \p Top. Tiles that alternate between
/// the two parities load all positions alike.
Route binaryRoute(int Position, int Size, int Leaves, std::optional<int> Top);

/// A tree in which all are children of \p Top.
Route starRoute(int Position, int Size, int Top);

} // namespace shingle

#endif
