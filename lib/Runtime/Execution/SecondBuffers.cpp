// Copies between the program's memory and its mirrors.
#include "Runtime/Execution/SecondBuffers.h"

#include "Runtime/Mpi/Address.h"

#include <algorithm>
#include <cstring>

namespace shingle::runtime {

Mirror::Mirror(Interval Original)
    : Copy(Original.size() + ElementAlignment),
      Shift(alignedShift(Original.Begin, addressOf(Copy.data()))) {}

char *Mirror::at(int64_t Address) const { return pointerTo(Address + Shift); }

void Mirror::load(Interval Memory) const {
  if (!Memory.empty())
    std::memcpy(at(Memory.Begin), pointerTo(Memory.Begin), Memory.size());
}

void Mirror::store(Interval Memory) const {
  if (!Memory.empty())
    std::memcpy(pointerTo(Memory.Begin), at(Memory.Begin), Memory.size());
}

void Mirror::swap(Interval Memory) const {
  std::swap_ranges(at(Memory.Begin), at(Memory.End), pointerTo(Memory.Begin));
}

static Interval hullOf(std::span<const Interval> Blocks) {
  Interval All;
  for (const Interval Each : Blocks)
    All = hull(All, Each);
  return All;
}

CallCopy::CallCopy(const Call &Original, RankInfo Here)
    : Moved(Original), Status() {
  const CallBuffers Data(Original, Here);
  const std::vector<Interval> Sent = Data.Out.blockMemory();
  Received = Data.In.blockMemory();
  // One argument may stand for both directions.
  const bool OneBuffer = Original.Out.inPlace() || Original.In.inPlace() ||
                         Original.Out.Buffer == Original.In.Buffer;
  In = Mirror(hull(hullOf(Received), OneBuffer ? hullOf(Sent) : Interval()));
  if (!OneBuffer)
    Out = Mirror(hullOf(Sent));
  const Mirror &Sending = OneBuffer ? In : Out;
  for (const Interval Each : Sent)
    Sending.load(Each);
  if (!Original.Out.inPlace())
    Moved.Out.Buffer = Sending.at(addressOf(Original.Out.Buffer));
  if (!Original.In.inPlace())
    Moved.In.Buffer = In.at(addressOf(Original.In.Buffer));
  if (isPointToPoint(Original.Op) && Original.receives(Here))
    Moved.Status = &Status;
}

void CallCopy::deliver() const {
  // A point-to-point message may be shorter than its buffer.
  MPI_Count Bytes = Horizon;
  if (Moved.Status != MPI_STATUS_IGNORE)
    MPI_Get_elements_x(&Status, MPI_BYTE, &Bytes);
  for (const Interval Each : Received)
    In.store({Each.Begin, Each.Begin + std::min<int64_t>(Each.size(), Bytes)});
}

Snapshot::Snapshot(Interval Memory) : Memory(Memory), Other(Memory) {
  Other.load(Memory);
}

void Snapshot::rewind() {
  // Often the head writes only on the round's root.
  Changed = std::memcmp(pointerTo(Memory.Begin), Other.at(Memory.Begin),
                        Memory.size()) != 0;
  if (Changed)
    Other.swap(Memory);
}

void Snapshot::replay() const {
  if (Changed)
    Other.store(Memory);
}

} // namespace shingle::runtime
