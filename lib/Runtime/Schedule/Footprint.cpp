// Every question about footprints comes down to one: does a lattice of equal
// intervals cover a given point, and at which step?
#include "Runtime/Schedule/Footprint.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace shingle::runtime {
namespace {

int64_t floorDivide(int64_t A, int64_t Positive) {
  return A / Positive - (A % Positive < 0);
}

/// The bytes `Origin + sum(j[a] * Stride[a]) + [0, Width)`. One axis may be
/// time, whose highest covering index is sought.
class Lattice {
public:
  Lattice(int64_t Origin, int64_t Width) : Origin(Origin), Width(Width) {}

  void repeat(int64_t Count, int64_t Stride) {
    if (Count < 2 || Stride == 0)
      return;
    Origin += std::min<int64_t>(Stride, 0) * (Count - 1);
    for (Axis &Equal : std::span(Axes.data(), Size))
      if (Equal.Stride == std::abs(Stride)) {
        Equal.Count += Count - 1;
        return;
      }
    insert({Count, std::abs(Stride), Role::Space});
  }

  void repeat(const Footprint &F, int Sign = 1) {
    for (Repeat R : F.Repeats)
      repeat(R.Count, Sign * R.Stride);
  }

  /// Adds time, after all the repeats.
  void advance(int64_t Count, int64_t Stride) {
    Latest = Count - 1;
    if (Count < 2 || Stride == 0)
      return;
    Origin += std::min<int64_t>(Stride, 0) * Latest;
    insert({Count, std::abs(Stride),
            Stride > 0 ? Role::Time : Role::ReversedTime});
  }

  /// The latest time at which \p Point is covered, or -1.
  int64_t latestCovering(int64_t Point) {
    absorb(/*Everything=*/false);
    const int64_t Exact = search(Size, Point - Origin);
    if (Budget > 0)
      return Exact;
    absorb(/*Everything=*/true);
    Budget = 2;
    return search(Size, Point - Origin);
  }

private:
  enum class Role { Space, Time, ReversedTime };
  struct Axis {
    int64_t Count, Stride;
    Role Kind;
    int64_t Inner = 0; ///< The extent of all axes with smaller strides.
  };

  void insert(Axis New) {
    size_t Position = Size++;
    for (; Position > 0 && Axes[Position - 1].Stride > New.Stride; --Position)
      Axes[Position] = Axes[Position - 1];
    Axes[Position] = New;
  }

  /// Folds into the width those axes that leave no gap, which is exact, or all
  /// but time, which gives the hull.
  void absorb(bool Everything) {
    size_t Kept = 0;
    for (Axis A : std::span(Axes.data(), Size)) {
      if (A.Kind == Role::Space && (Everything || A.Stride <= Width))
        Width += (A.Count - 1) * A.Stride;
      else
        Axes[Kept++] = A;
    }
    Size = Kept;
    int64_t Extent = Width;
    for (Axis &A : std::span(Axes.data(), Size)) {
      A.Inner = Extent;
      Extent += (A.Count - 1) * A.Stride;
    }
  }

  int64_t search(size_t Levels, int64_t Point) {
    if (Levels == 0)
      return 0 <= Point && Point < Width ? Latest : -1;
    const Axis &A = Axes[Levels - 1];
    const int64_t Low =
        std::max<int64_t>(floorDivide(Point - A.Inner, A.Stride) + 1, 0);
    const int64_t High = std::min(floorDivide(Point, A.Stride), A.Count - 1);
    int64_t Best = -1;
    for (int64_t N = 0; N <= High - Low && Best < Latest && --Budget > 0; ++N) {
      const int64_t Index = A.Kind == Role::Time ? High - N : Low + N;
      const int64_t Found = search(Levels - 1, Point - Index * A.Stride);
      if (Found >= 0 && A.Kind != Role::Space)
        return A.Kind == Role::Time ? Index : Latest - Index;
      Best = std::max(Best, Found);
    }
    return Best;
  }

  int64_t Origin, Width, Latest = 0;
  std::array<Axis, 10> Axes; ///< By rising stride. Holds two footprints.
  size_t Size = 0;
  int Budget = 256; ///< Only interleaved strides need more than a few tries.
};

/// How many steps pass, from \p Base by \p Advance, until the last touch.
int64_t stepsToLastTouch(const Footprint &F, int64_t Base, int64_t Advance,
                         Interval Memory) {
  Memory = {std::max(Memory.Begin, -Horizon), std::min(Memory.End, Horizon)};
  if (Memory.empty() || F.Steps.empty())
    return -1;
  Lattice Bytes(Base, F.Width + Memory.size() - 1);
  Bytes.repeat(F);
  Bytes.advance(F.Steps.size(), Advance);
  return Bytes.latestCovering(Memory.End - 1);
}

/// Whether the address of A, less that of B, can be zero as it moves by
/// \p X and \p Y.
bool differenceVanishes(const Footprint &A, const Footprint &B, Repeat X,
                        Repeat Y) {
  Lattice Difference(A.Base - B.Base, A.Width + B.Width - 1);
  Difference.repeat(A);
  Difference.repeat(B, -1);
  Difference.repeat(X.Count, X.Stride);
  Difference.repeat(Y.Count, Y.Stride);
  return Difference.latestCovering(B.Width - 1) >= 0;
}

bool withinHorizon(int64_t Value) {
  return -Horizon <= Value && Value <= Horizon;
}

/// Extends \p Memory by a repeat, unless that passes the horizon.
bool extend(Interval &Memory, Repeat R) {
  int64_t Reach = 0;
  if (__builtin_mul_overflow(R.Count - 1, R.Stride, &Reach) ||
      !withinHorizon(Reach / 2))
    return false;
  (Reach < 0 ? Memory.Begin : Memory.End) += Reach;
  return withinHorizon(Memory.Begin) && withinHorizon(Memory.End);
}

} // namespace

Interval hull(Interval A, Interval B) {
  if (A.empty() || B.empty())
    return A.empty() ? B : A;
  return {std::min(A.Begin, B.Begin), std::max(A.End, B.End)};
}

std::optional<Footprint> Footprint::make(int64_t Base, int64_t Width,
                                         int64_t Advance, Interval Steps,
                                         std::span<const Repeat> Repeats) {
  if (!withinHorizon(Base) || !withinHorizon(Width / 2))
    return std::nullopt;
  Interval Memory{Base, Base + Width};
  if (!extend(Memory, {Steps.size(), Advance}))
    return std::nullopt;

  Footprint F{Base, Width, Steps.size() > 1 ? Advance : 0, Steps};
  for (Repeat R : Repeats) {
    if (!extend(Memory, R))
      return std::nullopt;
    if (R.Count == 1 || R.Stride == 0)
      continue;
    F.Base += std::min<int64_t>(R.Stride, 0) * (R.Count - 1);
    R.Stride = std::abs(R.Stride);
    // The widest strides are kept, and the one left over joins the width.
    for (Repeat &Kept : F.Repeats)
      if (Kept.Stride < R.Stride)
        std::swap(Kept, R);
    F.Width += (R.Count - 1) * R.Stride;
  }
  return F;
}

Interval Footprint::memory() const {
  if (Steps.empty())
    return {};
  Interval Memory{Base, Base + Width};
  extend(Memory, {Steps.size(), Advance});
  for (Repeat R : Repeats)
    Memory.End += (R.Count - 1) * R.Stride;
  return Memory;
}

Footprint Footprint::during(Interval Span) const {
  Footprint Part = *this;
  Part.Steps = {std::max(Steps.Begin, Span.Begin),
                std::min(Steps.End, Span.End)};
  if (!Part.Steps.empty())
    Part.Base += (Part.Steps.Begin - Steps.Begin) * Advance;
  return Part;
}

std::optional<Step> firstTouch(const Footprint &F, Interval Memory) {
  if (F.Steps.empty())
    return std::nullopt;
  const int64_t FinalBase = F.Base + (F.Steps.size() - 1) * F.Advance;
  const int64_t Back = stepsToLastTouch(F, FinalBase, -F.Advance, Memory);
  return Back < 0 ? std::nullopt : std::optional(F.Steps.End - 1 - Back);
}

std::optional<Step> lastTouch(const Footprint &F, Interval Memory) {
  const int64_t Ahead = stepsToLastTouch(F, F.Base, F.Advance, Memory);
  return Ahead < 0 ? std::nullopt : std::optional(F.Steps.Begin + Ahead);
}

/// The same for runs of \p Width that begin at 0 and at each sum of \p Strides,
/// which are sorted from the longest.
static int64_t coveredUntil(int64_t Offset, int64_t Width,
                            std::span<const Repeat> Strides) {
  if (Strides.empty())
    return 0 <= Offset && Offset < Width ? Width : Offset;
  const auto [Count, Stride] = Strides.front();
  int64_t Reach = Width;
  for (const Repeat Inner : Strides.subspan(1))
    Reach += (Inner.Count - 1) * Inner.Stride;
  for (int64_t K = Stride ? std::min(Count - 1, Offset / Stride) : 0;
       K >= 0 && Offset - K * Stride < Reach; --K)
    if (const int64_t End =
            K * Stride +
            coveredUntil(Offset - K * Stride, Width, Strides.subspan(1));
        End > Offset)
      return End;
  return Offset;
}

int64_t coveredUntil(const Footprint &F, int64_t Address) {
  const Interval Hull = F.memory();
  if (!Hull.overlaps({Address, Address + 1}))
    return Address;
  std::array<Repeat, 5> Strides = {Repeat{F.Steps.size(), std::abs(F.Advance)}};
  std::ranges::copy(F.Repeats, Strides.begin() + 1);
  std::ranges::sort(Strides, std::greater(), &Repeat::Stride);
  return Hull.Begin + coveredUntil(Address - Hull.Begin, F.Width, Strides);
}

bool mayMeet(const Footprint &A, const Footprint &B) {
  return A.memory().overlaps(B.memory()) &&
         differenceVanishes(A, B, {A.Steps.size(), A.Advance},
                            {B.Steps.size(), -B.Advance});
}

bool mayMeetEarlier(const Footprint &A, const Footprint &B) {
  const Footprint Late = A.during({B.Steps.Begin + 1, Never});
  const Footprint Early = B.during({0, A.Steps.End - 1});
  if (!mayMeet(Late, Early))
    return false;
  if (Late.Steps.Begin != Early.Steps.Begin + 1 ||
      Late.Steps.size() != Early.Steps.size())
    return true;
  // Step j + d of Late meets step j of Early, for some d >= 0.
  const int64_t Count = Late.Steps.size();
  return differenceVanishes(Late, Early, {Count, Late.Advance},
                            {Count, Late.Advance - Early.Advance});
}

} // namespace shingle::runtime
