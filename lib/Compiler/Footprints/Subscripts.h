/// \file
/// Two kinds of subscript that say more than a footprint's strides can.
#ifndef SHINGLE_COMPILER_FOOTPRINTS_SUBSCRIPTS_H
#define SHINGLE_COMPILER_FOOTPRINTS_SUBSCRIPTS_H

#include "Compiler/Footprints/Description.h"

namespace shingle::compiler {

struct CyclicOffset {
  Term Rest;
  Cycle Turning;
};

/// Takes out of \p Offset the quotient and the remainder of one division whose
/// dividend moves with \p Loop, as in `a[i % p * n + i / p]`.
std::optional<CyclicOffset> splitCycle(const Term &Offset, Counter Loop);

/// Whether \p Made is a write in a nested strip loop that goes to the same
/// cells in each iteration of that loop, and moves with every loop around it.
/// So does `c[i][j] += ...` in a loop over `k`. Strips of `k` then leave each
/// cell its operations in their order.
bool accumulates(const Effects &Region, const Access &Made);

/// Whether \p Made reads or writes just what an accumulating write other than
/// itself does in the same iteration. Of equal writes, the first does not.
bool repeatsAccumulation(const Effects &Region, const Access &Made);

} // namespace shingle::compiler

#endif
