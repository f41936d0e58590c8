// Interns sites by their contents. Each thread has an index of those that it
// has met, so only its first meeting takes a lock.
#include "Runtime/Mpi/Site.h"

#include "Runtime/Mpi/PerThread.h"

#include <array>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

namespace shingle::runtime {

namespace {

using SitesByLine = std::multimap<int, const Site *>;

struct Registry {
  std::mutex Mutex;
  SitesByLine Index;
  /// The number of each name, file, line and match.
  std::map<
      std::tuple<std::string, std::string, int, std::optional<std::string>>,
      size_t>
      Numbers;
  std::deque<std::string> Tunings;
  std::deque<Site> Sites;
};

/// Never destroyed: a site may run among the static destructors.
Registry &registry() {
  static auto *Only = new Registry;
  return *Only;
}

bool sameText(const char *A, const char *B) {
  return A && B ? std::strcmp(A, B) == 0 : A == B;
}

bool says(const Site &S, const Pragma &Stated) {
  return S.Line == Stated.Line && S.Role == Stated.Role &&
         S.Tile == Stated.Tile && S.Depth == Stated.Depth &&
         sameText(S.Name, Stated.Name) && sameText(S.File, Stated.File) &&
         sameText(S.Match, Stated.Match) && sameText(S.Tuning, Stated.Tuning);
}

const Site *find(const SitesByLine &Index, const Pragma &Stated) {
  for (auto [It, End] = Index.equal_range(Stated.Line); It != End; ++It)
    if (says(*It->second, Stated))
      return It->second;
  return nullptr;
}

} // namespace

Site::Site(const Pragma &Owned, size_t Number, const Site *ForRequests)
    : Pragma(Owned),
      OfCollectives(Match ? Protocol::MatchedCollective : Protocol::Collective),
      OfPointToPoint(Match ? Protocol::Matched : Protocol::Ordinary),
      Number(Number), ForRequests(ForRequests) {}

const Site &Site::of(const Pragma &Stated) {
  // Every execution comes here, so a direct-mapped cache stands before the
  // index.
  [[gnu::tls_model(
      "initial-exec")]] static thread_local std::array<const Site *, 64> Recent;
  const Site *&Slot =
      Recent[(2U * Stated.Line + (Stated.Role == SiteRole::Consumer)) %
             Recent.size()];
  if (Slot && says(*Slot, Stated)) [[likely]]
    return *Slot;
  auto &Met = perThread<SitesByLine>();
  Slot = find(Met, Stated);
  if (!Slot)
    Slot = Met.emplace(Stated.Line, &intern(Stated))->second;
  return *Slot;
}

const Site &Site::intern(const Pragma &Stated) {
  Registry &R = registry();
  const std::lock_guard Lock(R.Mutex);
  if (const Site *Known = find(R.Index, Stated))
    return *Known;

  const auto &[Key, Number] =
      *R.Numbers
           .try_emplace({Stated.Name, Stated.File, Stated.Line,
                         Stated.Match ? std::optional<std::string>(Stated.Match)
                                      : std::nullopt},
                        R.Numbers.size())
           .first;
  const auto &[Name, File, Line, Match] = Key;
  Pragma Owned = Stated;
  Owned.Name = Name.c_str();
  Owned.File = File.c_str();
  Owned.Match = Match ? Match->c_str() : nullptr;
  if (Stated.Tuning)
    Owned.Tuning = R.Tunings.emplace_back(Stated.Tuning).c_str();

  Pragma Unmatched = Owned;
  Unmatched.Match = nullptr;
  Unmatched.Tile = WholeMessage;
  Site &ForRequests = R.Sites.emplace_back(Site(Unmatched, Number, nullptr));
  ForRequests.ForRequests = &ForRequests;
  const Site &Made = R.Sites.emplace_back(Site(Owned, Number, &ForRequests));
  R.Index.emplace(Line, &Made);
  return Made;
}

std::string Site::describe() const {
  return std::string("site '") + Name + "' (" + File + ":" +
         std::to_string(Line) + ")";
}

void fatal(const Site &Where, const std::string &Message) {
  fatal(Where.describe() + ": " + Message);
}

} // namespace shingle::runtime
