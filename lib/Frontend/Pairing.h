/// \file
/// Pairs each marked statement of a function with what it feeds, and builds the
/// sites.
#ifndef SHINGLE_FRONTEND_PAIRING_H
#define SHINGLE_FRONTEND_PAIRING_H

#include "Reach.h"
#include "shingle/Frontend/Frontend.h"

namespace shingle {

struct MarkedStatement {
  const Mark *Pragma;
  Position Where;
};

/// The site or borrowed site that edits each loop and call of a translation
/// unit.
using Claims = std::map<Location, std::string>;

/// \p Marked is in the order of the source.
Analysis pairUp(Program &TU, const Reach &Ranks, Claims &Claimed,
                const std::vector<MarkedStatement> &Marked);

} // namespace shingle

#endif
