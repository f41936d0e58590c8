/// \file
/// Whether the header of a strip loop means the same when each strip runs it.
/// Both are asked once the loop has been evaluated.
#ifndef SHINGLE_COMPILER_EFFECTS_HEADERMOTION_H
#define SHINGLE_COMPILER_EFFECTS_HEADERMOTION_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

/// Whether the range of a loop over a range is still what it was, now that the
/// loop has changed its variables. True for any other loop.
bool givesSameRange(Context &C, const ir::Loop &Header);

/// Strips take a counted loop's first value and its step once, ahead of the
/// header and of any parallel region around it. So both must have their values
/// already, and the step have no effect. The header began in the state \p
/// Entry, and advances \p Counter by \p Step. True for a loop that is not
/// counted.
bool canHoistHeader(Context &C, const ir::Loop &Header,
                    const ir::Symbol *Counter, const std::optional<Term> &Step,
                    const State &Entry);

/// After a strip loop: whether its fixed bounds are the same ahead of its
/// directives, and for each strip of a fused block.
bool givesSameBounds(Context &C, const ir::Loop &Header);

} // namespace shingle::compiler

#endif
