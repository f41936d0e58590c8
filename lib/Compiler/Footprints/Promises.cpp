/// \file
/// A section is described as the access that the evaluation made of it.
#include "Compiler/Footprints/Promises.h"

namespace shingle::compiler {

static std::optional<Footprint> footprintOfSection(const Access &Listed,
                                                   Footprint::Kind Mode,
                                                   FootprintBuilder &Builder) {
  return Builder.footprint(Mode, *Listed.Exact, Listed.Guards, 0,
                           FootprintBuilder::Budget::None);
}

/// The conditions among \p Guards that can be tested anywhere. They keep apart
/// the two directions of a transpose, which use one buffer for opposite ends.
static std::vector<GuardCode> plainConditions(const GuardRef &Guards,
                                              FootprintBuilder &Builder) {
  std::vector<GuardCode> Tests;
  for (const Guard *Around = Guards.get(); Around; Around = Around->Outer.get())
    if (!Around->Loop && Around->Value && !Around->Value->constant() &&
        !Around->Value->readsMemory() &&
        Builder.admit({*Around->Value}, nullptr))
      Tests.insert(Tests.begin(), {*Around->Value});
  return Tests;
}

std::vector<Footprint> coverByBounds(const Effects &Region, const Access &Made,
                                     Footprint::Kind Mode,
                                     FootprintBuilder &Builder) {
  std::vector<Footprint> Covering;
  for (const Access &Listed : Region.Bounds) {
    if (!Made.Base || keyOf(Made.Base) != keyOf(Listed.Base) || Made.Frees)
      continue;
    auto Whole = footprintOfSection(Listed, Mode, Builder);
    if (!Whole)
      return {};
    std::ranges::copy(plainConditions(Made.Guards, Builder),
                      std::back_inserter(Whole->Within));
    Covering.push_back(std::move(*Whole));
  }
  return Covering;
}

void listPrivate(const Effects &Region, FootprintBuilder &Builder) {
  if (!Region.Fused || Region.Plain)
    return;
  for (const Access &Listed : Region.Private)
    if (auto Whole =
            footprintOfSection(Listed, Footprint::Kind::Private, Builder))
      Builder.Checks.push_back(std::move(*Whole));
}

} // namespace shingle::compiler
