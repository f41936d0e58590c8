/// \file
/// A routine of the BLAS is a loop too. It can be called on a panel of its
/// result at a time: on some rows of a row-major product, or some columns of a
/// column-major one. Each sum stays whole.
#ifndef SHINGLE_COMPILER_EFFECTS_PANELS_H
#define SHINGLE_COMPILER_EFFECTS_PANELS_H

#include "Compiler/Effects/Value.h"

namespace shingle::compiler {

struct Context;

/// The arguments that change from panel to panel, by position.
struct PanelCut {
  struct Pointer {
    size_t Position;
    /// It moves by this argument for each unit of the extent, or else by 1.
    std::optional<size_t> Stride;
    int64_t ElementBytes;
  };

  size_t Extent;
  std::vector<Pointer> Moving;
};

/// Nothing unless \p Call is of such a routine, with its layout and its
/// transpositions given as constants.
std::optional<PanelCut> findPanelCut(const ir::Node *Call);

/// Evaluates \p Call as the strip loop \p Index, with a panel of extent 1 in
/// each iteration.
Value evaluateInPanels(Context &C, const ir::Node *Call, size_t Index);

} // namespace shingle::compiler

#endif
