// Cuts the iterations where the quotient changes, or else into equal stretches.
#include "Runtime/Schedule/Cycle.h"

#include <algorithm>
#include <cstdlib>

namespace shingle::runtime {
namespace {

__extension__ using Wide = __int128;

bool isModest(Wide Value) { return -Horizon <= Value && Value <= Horizon; }

/// For iterations in which the dividend is not negative.
std::optional<Arc> arcOver(const Cycle &C, Interval Iterations) {
  const int64_t From = C.First + Iterations.Begin * C.Step,
                To = C.First + (Iterations.End - 1) * C.Step,
                Least = std::min(From, To) / C.Period,
                Quotients = std::max(From, To) / C.Period - Least + 1;
  const bool Wraps = Quotients > 1;
  const Wide Offset = Wide{Least} * C.PerQuotient +
                      (Wraps ? 0 : Wide{From % C.Period} * C.PerRemainder),
             Advance = Wraps ? 0 : Wide{C.Step} * C.PerRemainder;
  if (!isModest(Offset) || !isModest(Advance))
    return std::nullopt;
  return Arc{Iterations,
             static_cast<int64_t>(Offset),
             static_cast<int64_t>(Advance),
             {Repeat{Quotients, C.PerQuotient},
              Repeat{Wraps ? C.Period : 1, C.PerRemainder}}};
}

/// The first iteration after \p Begin that has another quotient.
int64_t nextWrap(const Cycle &C, int64_t Begin) {
  const int64_t Within = (C.First + Begin * C.Step) % C.Period,
                Left = C.Step > 0 ? C.Period - 1 - Within : Within;
  return C.Step == 0 ? Horizon : Begin + Left / std::abs(C.Step) + 1;
}

/// One arc for all, where the dividend may have either sign. A remainder then
/// lies between the period and its negative.
std::optional<Arc> arcOverAll(const Cycle &C, int64_t Trips, Wide Last) {
  const Wide Least = std::min<Wide>(C.First, Last) / C.Period,
             Most = std::max<Wide>(C.First, Last) / C.Period;
  const bool Divides = C.PerQuotient != 0;
  if (Divides && !(isModest(Least) && isModest(Most)))
    return std::nullopt;
  const Wide Offset = (Divides ? Least * C.PerQuotient : 0) -
                      Wide{C.Period - 1} * C.PerRemainder;
  if (!isModest(Offset))
    return std::nullopt;
  return Arc{{0, Trips},
             static_cast<int64_t>(Offset),
             0,
             {Repeat{Divides ? static_cast<int64_t>(Most - Least) + 1 : 1,
                     C.PerQuotient},
              Repeat{2 * C.Period - 1, C.PerRemainder}}};
}

} // namespace

std::optional<std::vector<Arc>> arcsOf(const Cycle &C, int64_t Trips) {
  constexpr int64_t FewWraps = 8, MostArcs = 64;
  // The program cannot have divided by zero.
  if (C.Period == 0)
    return std::vector<Arc>();
  if (C.Period < 0 || C.Period > Horizon)
    return std::nullopt;
  const Wide Last = C.First + Wide{Trips - 1} * C.Step;
  if (std::min<Wide>(C.First, Last) < 0 || !isModest(C.First) ||
      !isModest(Last) || !isModest(C.Step)) {
    const auto Only = arcOverAll(C, Trips, Last);
    return Only ? std::optional(std::vector{*Only}) : std::nullopt;
  }

  // Without a quotient, all stretches that wrap are alike.
  const int64_t Wraps =
      std::abs(static_cast<int64_t>(Last) / C.Period - C.First / C.Period);
  const bool Exact = Wraps < (C.PerQuotient != 0 ? MostArcs : FewWraps);
  const int64_t Stretch = C.PerQuotient != 0 ? Trips / MostArcs + 1 : Trips;
  std::vector<Arc> Arcs;
  for (int64_t Begin = 0; Begin < Trips; Begin = Arcs.back().Iterations.End) {
    const auto Next = arcOver(
        C,
        {Begin, std::min(Trips, Exact ? nextWrap(C, Begin) : Begin + Stretch)});
    if (!Next)
      return std::nullopt;
    Arcs.push_back(*Next);
  }
  return Arcs;
}

} // namespace shingle::runtime
