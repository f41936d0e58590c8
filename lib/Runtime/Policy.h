// Chooses, call by call, between the blocking original and a stream, and gives
// the stream its tile size, depth and polling.
#ifndef SHINGLE_RUNTIME_POLICY_H
#define SHINGLE_RUNTIME_POLICY_H

#include "Call.h"
#include "Settings.h"
#include "Site.h"

namespace shingle {

struct Choice {
  bool Streams = false;
  int64_t Tile = 0; ///< Bytes, or SHINGLE_WHOLE.
  int Depth = 0;
  int PollMicroseconds = 0; ///< 0 polls only where a tile ends.
  Transport Via = Transport::Messages;
  const char *Why = ""; ///< A literal, for the report.
};

/// What all ranks of a collective know alike. For a point-to-point call it is
/// this rank's view, and the choice is this rank's own.
struct Circumstances {
  const Settings *Environment;
  /// The program's communicator. Null for a point-to-point call.
  MPI_Comm Comm;
  int Ranks;
  bool SharedMemory; ///< All ranks are on one node.
  Operation Op;
  bool MayRound; ///< A reduction whose bits timing must not influence.
  bool Fusion;   ///< The tile is a batch of small messages.
};

/// The state of one communicator, match id (else name), operation and power of
/// two of the message size. The ranks of a collective must get equal choices,
/// so that state may change only by agreement at fixed call numbers.
class Policy {
public:
  explicit Policy(const Circumstances &Given) : Given(Given) {}

  /// Whether the next `choose` makes blocking collectives on the communicator.
  /// It is then put off until no other call is pending.
  bool mustAgree(const Site &Where) const;

  /// Called once for each call. A size that is missing is not known alike.
  Choice choose(const Site &Where, std::optional<int64_t> MessageBytes);

  /// Whether the next choice is likely to be blocking, in which case the work
  /// is not described. A wrong guess costs that call its overlap, no more.
  bool likelyToBlock() const { return Blocked; }

  /// Takes the time of the whole execution, work included, on this rank.
  void finished(const Choice &, double /*Seconds*/) {}

private:
  struct Clauses {
    int64_t Tile, Depth;
  };
  Clauses clausesOf(const Site &Where);
  bool isSmall(int64_t MessageBytes) const;
  const char *reasonToBlock(const Clauses &Asked,
                            std::optional<int64_t> MessageBytes) const;

  Circumstances Given;
  std::optional<Clauses> Agreed; ///< Among the sites of one match.
  bool Blocked = false;
};

} // namespace shingle

#endif
