// Loads, stores and their log.
#include "Memory.h"

#include "Runtime/Mpi/Address.h"

#include <bit>
#include <cstring>
#include <utility>

namespace shingle::runtime::exchange {
namespace {

template <class Integer> Range hullOf(const Range &At) {
  const auto Get = [](int64_t Address) {
    Integer Value = 0;
    std::memcpy(&Value, pointerTo(Address), sizeof Value);
    return Value;
  };
  Integer Low = Get(At.Low), High = Low;
  const auto Scan = [&](auto Stride) {
    for (int64_t I = 1, Count = At.count(); I < Count; ++I) {
      const Integer Value = Get(At.Low + I * Stride);
      Low = std::min(Low, Value);
      High = std::max(High, Value);
    }
  };
  // A constant stride lets the loop be vectorised.
  if (At.Stride == sizeof(Integer))
    Scan(std::integral_constant<int64_t, sizeof(Integer)>());
  else
    Scan(At.Stride);
  return {Low, High};
}

Range hullOf(const Extent &Memory, bool Signed) {
  const Range &At = Memory.At;
  switch (Memory.Bytes) {
  case 1:
    return Signed ? hullOf<int8_t>(At) : hullOf<uint8_t>(At);
  case 2:
    return Signed ? hullOf<int16_t>(At) : hullOf<uint16_t>(At);
  case 4:
    return Signed ? hullOf<int32_t>(At) : hullOf<uint32_t>(At);
  default:
    return hullOf<int64_t>(At);
  }
}

template <class Visitor> void forEachRun(const Extent &Memory, Visitor Visit) {
  if (!Memory.hasGaps())
    return Visit(Memory.hull());
  for (int64_t At = Memory.At.Low; At <= Memory.At.High; At += Memory.At.Stride)
    Visit(Interval{At, At + Memory.Bytes});
}

} // namespace

void InspectedMemory::begin(bool Replayed) {
  Replaying = Replayed;
  Own.clear();
  NextScratch = FirstScratch;
  Touches.clear();
  Loads.clear();
  FewWrites.clear();
  ManyWrites.reset();
  Now = {};
}

void InspectedMemory::noteInputs(InputCollector &Into) const {
  for (const Loaded &Each : Loads)
    if (Each.IsInput)
      forEachRun(Each.Memory,
                 [&](Interval Run) { Into.add(Run, Each.Speculative); });
}

void InspectedMemory::noteInputs(AddressSet &Into) const {
  for (const Loaded &Each : Loads)
    if (Each.IsInput)
      Into.add(Each.Memory);
}

void InspectedMemory::noteInputs(std::vector<Interval> &Into) const {
  for (const Loaded &Each : Loads)
    if (Each.IsInput)
      Into.push_back(Each.Memory.hull());
}

Range InspectedMemory::fresh() {
  int64_t &Next = Replaying ? NextKept : NextScratch;
  if (Next >= (Replaying ? FirstScratch : EndOfPrivate))
    return {};
  Next += BlockBytes;
  cells().erase({Next - BlockBytes, Next});
  // There is room below it, for a pointer to the element before the first.
  return Range::of(Next - BlockBytes + BlockBytes / 4);
}

bool InspectedMemory::mayHaveChanged(Interval Memory) const {
  for (const Interval Each : FewWrites)
    if (Each.Begin < Memory.End && Memory.Begin < Each.End)
      return true;
  return Written.overlaps(Memory) ||
         (ManyWrites && ManyWrites->overlaps(Memory));
}

const Cell *InspectedMemory::cellAt(Interval Memory) const {
  if (const Cell *Found = Own.empty() ? nullptr : Own.find(Memory))
    return Found;
  return Memory.Begin < FirstPrivate || mayHaveChanged(Memory)
             ? nullptr
             : Kept.find(Memory);
}

bool InspectedMemory::isReadable(Interval Memory) {
  constexpr int64_t MostPages = 1 << 12;
  if (Memory.Begin < PageBytes || Memory.End > FirstPrivate)
    return false;
  if (!mayBeWild())
    return true;
  if (Memory.size() > MostPages * PageBytes)
    return false;
  for (int64_t Page = Memory.Begin / PageBytes; Page * PageBytes < Memory.End;
       ++Page) {
    const auto [Entry, IsNew] = ReadablePages.try_emplace(Page);
    if (IsNew)
      Entry->second = exchange::isReadable(Page * PageBytes);
    if (!Entry->second)
      return false;
  }
  return true;
}

Range InspectedMemory::loadNow(const Range &At, int64_t Bytes, bool Signed) {
  return At.known() && At.Low % Bytes == 0 && exchange::isReadable(At.Low)
             ? hullOf({At, Bytes}, Signed)
             : Range();
}

bool InspectedMemory::peek(int64_t At, int64_t Bytes, void *Into) {
  return isReadable({At, At + Bytes}) &&
         std::memcpy(Into, pointerTo(At), Bytes);
}

Range InspectedMemory::loadInput(const Extent &Memory, bool Signed) {
  if (!Memory.At.exact() || !isReadable(Memory.hull()) ||
      mayHaveChanged(Memory.hull()))
    return {};
  const Range Value = hullOf(Memory, Signed);
  Loads.push_back({Memory, Value, /*IsInput=*/true, mayBeWild(), Signed});
  return Value;
}

Range InspectedMemory::load(const Range &At, int64_t Bytes, bool Signed) {
  touch(At, Bytes, /*Writes=*/false);
  const Extent Memory{At, Bytes};
  const Cell *Found = At.known() ? cellAt(Memory.hull()) : nullptr;
  if (!Found)
    return loadInput(Memory, Signed);
  Loads.push_back({Memory, Found->Value, /*IsInput=*/false, false});
  return Found->IsCopy ? loadInput({At + Found->Value, Bytes}, Signed)
                       : wrap(Found->Value, 8 * Bytes, Signed);
}

Range InspectedMemory::loadTable(const Range &At, int64_t Bytes, bool Signed) {
  const size_t Before = Loads.size();
  Range Value = load(At, Bytes, Signed);
  if (Loads.size() == Before + 1 && Loads.back().IsInput && !Value.known())
    Value.Table = Loads.size();
  return Value;
}

std::optional<Interval> InspectedMemory::joinSegments(const Range &First,
                                                      const Range &End) const {
  if (!First.Table || !End.Table ||
      std::max(First.Table, End.Table) > Loads.size())
    return std::nullopt;
  const Loaded &Firsts = Loads[First.Table - 1], &Ends = Loads[End.Table - 1];
  const auto &[At, Bytes] = Firsts.Memory;
  const int64_t Shift = First.Low - Firsts.Value.Low;
  if (Ends.Memory.At != At + Range::of(At.Stride) ||
      Ends.Memory.Bytes != Bytes || First.Low - Firsts.Value.Low != Shift ||
      First.High - Firsts.Value.High != Shift ||
      End.Low - Ends.Value.Low != Shift || End.High - Ends.Value.High != Shift)
    return std::nullopt;
  int64_t Previous = -1;
  for (int64_t I = 0, Count = At.count(); I <= Count; ++I) {
    const int64_t Entry =
        hullOf({Range::of(At.Low + I * At.Stride), Bytes}, /*Signed=*/true).Low;
    if (Entry <= std::exchange(Previous, Entry))
      return std::nullopt;
  }
  return Interval{First.Low, End.High};
}

void InspectedMemory::touch(const Range &At, int64_t Bytes, bool Writes) {
  constexpr size_t Few = 16;
  if (Bytes <= 0)
    return;
  Extent Memory{At, Bytes};
  if (isPrivate(At))
    Memory.Bytes = std::min(Bytes, BlockBytes - At.High % BlockBytes);
  if (Writes && !cells().empty())
    cells().erase(Memory.hull());
  if (isScratch(At) && !(Writes && Tentative))
    return;
  Touches.push_back({Memory, Writes});
  if (!Writes || isScratch(At) || (Replaying && isPrivate(At)))
    return;
  FewWrites.push_back(Memory.hull());
  if (FewWrites.size() < Few)
    return;
  if (!ManyWrites)
    ManyWrites = std::make_unique<AddressSet>();
  // An attempt that is taken back then leaves less known, and no more.
  for (const Interval Each : std::exchange(FewWrites, {}))
    ManyWrites->add(Each);
}

void InspectedMemory::gather(const Range &At, int64_t Bytes, bool Writes) {
  constexpr int64_t MostEntries = 1 << 20;
  const Loaded From = Loads[At.Table - 1];
  const Range &Table = From.Memory.At;
  if (Table.count() > MostEntries || At.Low < 0)
    return touch(At, Bytes, Writes);
  const int64_t Scale = (At.High - At.Low) / (From.Value.High - From.Value.Low);
  for (int64_t Each = Table.Low; Each <= Table.High; Each += Table.Stride) {
    const int64_t Entry =
        hullOf({Range::of(Each), From.Memory.Bytes}, From.Signed).Low;
    touch(Range::of(At.Low + Scale * (Entry - From.Value.Low)), Bytes, Writes);
  }
}

void InspectedMemory::store(const Range &At, int64_t Bytes,
                            const Range &Value) {
  Range Held = Value;
  if (!isStrong(At)) {
    const Cell *Old =
        At.known() && !Now.Widens ? cellAt({At.Low, At.Low + Bytes}) : nullptr;
    Held = Old && !Old->IsCopy ? join(Old->Value, Value) : Range();
  }
  touch(At, Bytes, /*Writes=*/true);
  if (!Held.any())
    cells().put(At.Low, {At.Low + Bytes, Held});
}

void InspectedMemory::copy(const Range &To, const Range &From, int64_t Bytes) {
  touch(From, Bytes, /*Writes=*/false);
  const Interval Source = Extent{From, Bytes}.hull();
  std::map<int64_t, Cell> Copied;
  if ((isPrivate(To) || isScratch(From)) && isStrong(To) && From.known()) {
    Loads.push_back({{From, Bytes}, From, /*IsInput=*/false, false});
    if (mayHaveChanged(Source) || From.Low >= FirstScratch)
      Copied = Own.moved(Source, To.Low - From.Low);
    else if (isPrivate(From))
      Copied = Kept.moved(Source, To.Low - From.Low);
    else
      Copied[To.Low] = {To.Low + Bytes, From - To, /*IsCopy=*/true};
  }
  touch(To, Bytes, /*Writes=*/true);
  for (const auto &[Begin, Each] : Copied)
    cells().put(Begin, Each);
}

int64_t InspectedMemory::originalOf(int64_t At, int64_t Bytes) const {
  const Cell *Found = cellAt({At, At + Bytes});
  return Found && Found->IsCopy ? At + Found->Value.Low : At;
}

void InspectedMemory::drainIfLong() {
  constexpr size_t Long = 1 << 10;
  if (Touches.size() + Loads.size() < Long || Tentative || !Drain)
    return;
  Drain();
  Touches.clear();
  Loads.clear();
}

bool InspectedMemory::isInvariantSince(const Mark &Start) const {
  for (const Touch &Later : std::span(Touches).subspan(Start.Touches))
    // Each iteration has blocks of its own.
    if (Later.Writes && !(isPrivate(Later.Memory.At) &&
                          Later.Memory.At.Low >= Start.NextScratch))
      for (const Loaded &Each : std::span(Loads).subspan(Start.Loads))
        if (Each.Memory.hull().overlaps(Later.Memory.hull()))
          return false;
  return true;
}

bool InspectedMemory::areIndependent(std::span<const Mark> Marks) const {
  for (size_t Own = 0; Own + 1 < Marks.size(); ++Own)
    for (size_t I = Marks[Own].Touches; I < Marks[Own + 1].Touches; ++I) {
      if (!Touches[I].Writes)
        continue;
      const auto Meets = [&](const Extent &Other) {
        return Other.hull().overlaps(Touches[I].Memory.hull());
      };
      for (size_t J = Marks[Own + 1].Touches; J < Touches.size(); ++J)
        if (Touches[J].Writes && Meets(Touches[J].Memory))
          return false;
      for (const auto &[Begin, End] :
           {std::pair(Marks.front().Loads, Marks[Own].Loads),
            std::pair(Marks[Own + 1].Loads, Loads.size())})
        for (size_t J = Begin; J < End; ++J)
          if (Meets(Loads[J].Memory))
            return false;
    }
  return true;
}

void InspectedMemory::rewind(const Mark &Start) {
  for (const Touch &Each : std::span(Touches).subspan(Start.Touches))
    if (const auto Found = std::ranges::find(FewWrites, Each.Memory.hull());
        Each.Writes && Found != FewWrites.end())
      FewWrites.erase(Found);
  Touches.resize(Start.Touches);
  Loads.resize(Start.Loads);
}

uint64_t InspectedMemory::digestSince(const Mark &Start) const {
  uint64_t Digest = 0;
  const auto Mix = [&](const Range &Value) {
    // The blocks that a pass makes differ from those of the pass before.
    const int64_t Base = isPrivate(Value) && Value.Low >= Start.NextScratch
                             ? Start.NextScratch
                             : 0;
    for (const int64_t Part : {Value.Low - Base, Value.High - Base})
      Digest = (std::rotl(Digest, 23) ^ Part) * 0x9e3779b97f4a7c15;
  };
  for (const Loaded &Each : std::span(Loads).subspan(Start.Loads)) {
    Mix(Each.Memory.At);
    Mix(Each.Value);
  }
  return Digest;
}

} // namespace shingle::runtime::exchange
