// The matched sends and receives that a site has started, until the program
// waits for them.
#ifndef SHINGLE_RUNTIME_EXECUTION_MATCHEDREQUESTS_H
#define SHINGLE_RUNTIME_EXECUTION_MATCHEDREQUESTS_H

#include "Runtime/Stream/Stream.h"

namespace shingle::runtime {

/// A stream is many requests, so the program gets a *token* for it: a request
/// that is never started.
class MatchedRequests {
public:
  bool empty() const { return Started.empty(); }

  /// Sets \p Request to a token for \p Transfer. If that is null, the original
  /// call has been made, and \p Request is its own.
  void add(Stream *Transfer, MPI_Request *Request);
  /// Whether each of \p Given is null, or one of these.
  bool holdsAll(std::span<const MPI_Request> Given) const;

  /// Lets all the streams complete, whichever the program waits for first.
  void release() const;
  /// Stands for MPI_Waitall, or for MPI_Wait if \p Single, once the streams are
  /// released. \p Statuses is null if they are ignored.
  int wait(std::span<MPI_Request> Given, MPI_Status *Statuses, bool Single);

private:
  struct Entry {
    MPI_Request Request;
    Stream *Transfer;
  };
  std::vector<Entry> Started;
};

} // namespace shingle::runtime

#endif
