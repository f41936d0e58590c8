/// \file
/// Finds the loop of a nest that walks along the message. In
///
///     for (c = 0; c < width; c++)
///       for (r = 0; r < rows; r++)
///         sheet[r][c] = f(r, c);
///
/// no row is complete before the last column. If the inner loop is cut, and
/// each strip runs the whole nest, rows are completed in turn.
#ifndef SHINGLE_COMPILER_SITES_INTERCHANGE_H
#define SHINGLE_COMPILER_SITES_INTERCHANGE_H

#include "Compiler/Effects/FindEffects.h"

namespace shingle::compiler {

/// An inner loop of \p Outer that takes longer strides through the message,
/// going by the effects \p Found with \p Outer as the strip loop. This is only
/// a choice: whether it may be cut is asked as for any nested loop.
std::optional<StripLoop> findWalkingLoop(const StripLoop &Outer,
                                         const Effects &Found);

/// For fused loops whose trip counts differ, as an unpack's do from those of a
/// transform that takes its bounds from elsewhere. This moves each loop that
/// touches the message to the level of its nest that walks along the array
/// which it shares with the others. \p Found has the outermost as strip loops.
/// Gives whether any moved. This, too, is only a choice.
bool alignByStrides(StripMining &Fused, const Effects &Found);

} // namespace shingle::compiler

#endif
