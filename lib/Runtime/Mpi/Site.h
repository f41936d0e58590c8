// What the runtime knows of one pragma, and the protocol that its calls speak.
#ifndef SHINGLE_RUNTIME_MPI_SITE_H
#define SHINGLE_RUNTIME_MPI_SITE_H

#include "Runtime/Mpi/Fatal.h"
#include "Shared/MpiOps.h"

#include <cstdint>
#include <string>

namespace shingle::runtime {

enum class SiteRole {
  Producer,   ///< The work comes first, and writes what the calls send.
  Consumer,   ///< The calls come first, and receive what the work reads.
  Aggregator, ///< The calls are in a loop, and travel in batches.
  Rounds      ///< The calls are in a loop, and travel an iteration ahead.
};

/// What the other ranks expect of a call, however this rank fares with it.
enum class Protocol {
  /// Every rank comes to the call at this same site.
  Collective,
  /// Ranks may come from different sites with one `match` clause, so they must
  /// first agree on whose clauses hold.
  MatchedCollective,
  /// Point-to-point, with the same `match` clause at the other end. Each
  /// message begins with a control message that says how it travels.
  Matched,
  /// Point-to-point, and the other end may have no pragma. The message stays as
  /// it is, and can only start early or complete late.
  Ordinary
};

constexpr bool isCollective(Protocol Wire) {
  return Wire == Protocol::Collective || Wire == Protocol::MatchedCollective;
}
constexpr bool isMatched(Protocol Wire) {
  return Wire == Protocol::Matched || Wire == Protocol::MatchedCollective;
}

/// The tile size that leaves a message in one piece.
constexpr int64_t WholeMessage = -1;

/// A pragma as a caller states it. The strings are the caller's.
struct Pragma {
  const char *Name = "", *File = "";
  int Line = 0;
  const char *Match = nullptr; ///< Null without the clause.
  int64_t Tile = 0; ///< Bytes, WholeMessage, or 0 without the clause.
  int Depth = 0;    ///< 0 without the clause.
  const char *Tuning =
      nullptr; ///< The text of a baked-in tuning file, or null.
  SiteRole Role = SiteRole::Producer;

  bool asksForWhole() const { return Tile == WholeMessage; }
};

/// An interned pragma. It never changes, has its own copies of the strings and
/// lasts as long as the process, so any thread may keep a reference.
class Site : public Pragma {
public:
  /// The one site with these contents. No address in \p Stated matters.
  static const Site &of(const Pragma &Stated);

  Protocol protocolOf(mpi::Op Op) const {
    return mpi::operation(Op).isCollective() ? OfCollectives : OfPointToPoint;
  }
  /// The site as its MPI_Isend and MPI_Irecv see it. Those are ordinary and
  /// whole, whatever its other calls are.
  const Site &forRequests() const { return *ForRequests; }

  /// A small index for tables. The producer and the consumer that come from one
  /// pragma share it.
  size_t number() const { return Number; }

  /// "site 'transpose' (a.c:12)"
  std::string describe() const;

private:
  Site(const Pragma &Owned, size_t Number, const Site *ForRequests);
  static const Site &intern(const Pragma &Stated);

  Protocol OfCollectives, OfPointToPoint;
  size_t Number;
  const Site *ForRequests;
};

/// Ends the job in the name of a site.
[[noreturn]] void fatal(const Site &Where, const std::string &Message);

} // namespace shingle::runtime

#endif
