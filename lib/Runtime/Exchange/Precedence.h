// Which iterations may leave their turn. Two pieces of code *conflict* if one
// writes what the other touches, and then they must keep their order.
//
// After an exchange, an iteration moves ahead if it conflicts neither with the
// exchange nor with anything before it that stays. Before an exchange, it moves
// behind if it conflicts neither with the exchange nor with anything after it
// that stays.
#ifndef SHINGLE_RUNTIME_EXCHANGE_PRECEDENCE_H
#define SHINGLE_RUNTIME_EXCHANGE_PRECEDENCE_H

#include "Runtime/Inspector/Memory.h"

namespace shingle::runtime::exchange {

/// Whether next to nothing is known of the address.
bool isAnywhere(const Extent &Memory);

class Precedence {
public:
  using Touches = std::span<const Touch>;

  explicit Precedence(bool KernelFirst) : KernelFirst(KernelFirst) {}

  /// The exchange is told first, wherever it stands. The kernel's pieces follow
  /// in their order.
  void addExchange(const InspectedMemory &Piece);
  bool mayMove(Touches Piece) const;
  void addMoved(Touches Piece);
  /// Unless it \p Binds, later iterations may pass it all the same.
  void addStaying(Touches Piece, bool Binds = true);
  /// Code that runs again at each entry of the kernel must see the same memory
  /// each time. Gives false if it may not.
  bool addReplayed(Touches Piece);
  /// The same for memory that the kernel reads only through a copy.
  void pin(const Extent &Memory);

  /// Something that stays conflicts with an earlier piece that has moved behind
  /// it, so the plan is void.
  bool Overtaken = false;
  /// Whatever moves, the exchange or a replay would see other values.
  bool Void = false;
  /// What stays may touch anything, so nothing more can move ahead.
  bool Exhausted = false;

  /// What a later piece may find changed.
  AddressSet Written;
  /// What no piece that moves may conflict with.
  Touched Fixed;

private:
  void checkWrite(const Extent &Memory);

  const bool KernelFirst;
  /// These two only if the kernel comes first: the pieces that have moved, and
  /// what must not change once the site has begun.
  Touched Moved;
  AddressSet Settled;
};

} // namespace shingle::runtime::exchange

#endif
