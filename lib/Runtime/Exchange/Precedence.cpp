// Bernstein's conditions, on sets of real addresses.
#include "Precedence.h"

namespace shingle::runtime::exchange {
namespace {

/// Calls \p Visit with each access that outlasts \p Piece.
template <class Visitor>
void forEach(Precedence::Touches Piece, Visitor Visit) {
  for (const auto &[Memory, Writes] : Piece)
    if (!InspectedMemory::isScratch(Memory.At))
      Visit(Memory, Writes);
}

} // namespace

bool isAnywhere(const Extent &Memory) {
  constexpr int64_t Far = int64_t{1} << 32;
  const Interval Hull = Memory.hull();
  return !InspectedMemory::isPrivate(Memory.At) &&
         (Hull.Begin < 0 || Hull.size() > Far);
}

void Precedence::addExchange(const InspectedMemory &Piece) {
  forEach(Piece.touches(), [&](const Extent &Memory, bool Writes) {
    Fixed.add(Memory, Writes);
    Exhausted |= isAnywhere(Memory);
    if (Writes && !KernelFirst)
      Written.add(Memory);
  });
  if (KernelFirst)
    Piece.noteInputs(Settled);
}

bool Precedence::mayMove(Touches Piece) const {
  // Each entry of the kernel has a stack of its own.
  return std::ranges::none_of(Piece, [&](const Touch &Each) {
    return !InspectedMemory::isScratch(Each.Memory.At) &&
           ((Each.Writes &&
             Each.Memory.At.High >= InspectedMemory::FirstPrivate) ||
            Fixed.conflicts(Each.Memory, Each.Writes));
  });
}

void Precedence::checkWrite(const Extent &Memory) {
  Written.add(Memory);
  Void |= Settled.overlaps(Memory);
}

void Precedence::addMoved(Touches Piece) {
  forEach(Piece, [&](const Extent &Memory, bool Writes) {
    if (Writes)
      checkWrite(Memory);
    if (KernelFirst)
      Moved.add(Memory, Writes);
  });
}

void Precedence::addStaying(Touches Piece, bool Binds) {
  forEach(Piece, [&](const Extent &Memory, bool Writes) {
    if (Writes)
      checkWrite(Memory);
    if (KernelFirst)
      Overtaken |= Moved.conflicts(Memory, Writes);
    else
      Exhausted |= Writes && isAnywhere(Memory);
    if (KernelFirst ? Writes && InspectedMemory::isPrivate(Memory.At) : Binds)
      Fixed.add(Memory, Writes);
  });
}

bool Precedence::addReplayed(Touches Piece) {
  bool Sound = true;
  forEach(Piece, [&](const Extent &Memory, bool Writes) {
    Sound &= !Fixed.Writes.overlaps(Memory);
    if (InspectedMemory::isPrivate(Memory.At))
      return;
    Sound &= !Writes;
    Overtaken |= Moved.conflicts(Memory, /*IsWrite=*/false);
    pin(Memory);
  });
  return Sound;
}

void Precedence::pin(const Extent &Memory) {
  (KernelFirst ? Settled : Fixed.Reads).add(Memory);
}

} // namespace shingle::runtime::exchange
