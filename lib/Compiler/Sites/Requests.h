/// \file
/// Shows that non-blocking calls are waited for at once, so that a site may
/// treat them as blocking ones.
#ifndef SHINGLE_COMPILER_SITES_REQUESTS_H
#define SHINGLE_COMPILER_SITES_REQUESTS_H

#include "Compiler/IR/Queries.h"

namespace shingle::compiler {

struct RequestCode {
  /// Statements in a row. Any ahead of the first call may set a counter of
  /// requests.
  ir::Nodes Row;
  /// Those whose MPI calls are the site's.
  ir::Nodes Own;
  /// Those, in or within the row, in which Effects will refuse any call that it
  /// does not know to be free of communication.
  ir::Nodes Analysed = {};
};

/// The first wait completes all of a site's requests, and between its calls the
/// runtime may not run at all. That cannot be told from the original if:
///
/// - the waits name just the requests that the calls have started;
/// - from the first start to the last wait, nothing else communicates, and no
///   jump leads out;
/// - the calls are on one communicator, and none follows the first wait.
///
/// A loop may stand there only while nothing but receives is under way. Beside
/// a send, it is the program's own overlap.
std::optional<Refusal> checkRequests(const RequestCode &Code);

} // namespace shingle::compiler

#endif
