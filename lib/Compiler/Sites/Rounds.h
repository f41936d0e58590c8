/// \file
/// A loop of rounds communicates and then computes, as SUMMA does:
///
///     for (k = 0; k < panels; k++) {
///       int root = k % ranks;                         // replayed
///       if (rank == root) copy(panel, k);             // the head
///       MPI_Bcast(panel, n, MPI_DOUBLE, root, comm);  // the calls
///       multiply(c, panel, k);                        // the tail
///     }
///
/// Each statement goes under a test, so that the runtime can have the head and
/// the calls of the next round run ahead of this round's tail.
#ifndef SHINGLE_COMPILER_SITES_ROUNDS_H
#define SHINGLE_COMPILER_SITES_ROUNDS_H

#include "Compiler/Sites/Grouping.h"

namespace shingle::compiler {

/// Whether a loop comes after \p Statement, before any MPI call.
bool isFollowedByLoop(const Marks &Marked, const ir::Node *Statement);

/// Whether the work that the user means is in the body of \p Loop, after its
/// calls. A loop over neighbours that unpacks a halo has its work after it.
bool looksLikeRounds(const Marks &Marked, const MarkedStatement &Loop);

/// For a loop that does.
OrRefusal<Site> planRounds(SiteContext &Unit, const MarkedStatement &Loop);

} // namespace shingle::compiler

#endif
