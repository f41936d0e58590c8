// Iterations that stay lie apart, so in the kernel's own turn each stretch of
// them begins with cache misses that the processor cannot foresee. The plan has
// seen their addresses, and asks for them a little ahead of time.
#ifndef SHINGLE_RUNTIME_EXCHANGE_PREFETCH_H
#define SHINGLE_RUNTIME_EXCHANGE_PREFETCH_H

#include "Runtime/Inspector/Memory.h"

namespace shingle::runtime::exchange {

/// For one stretch of a lone loop. It keeps the two longest pieces of memory:
/// for a sparse product, the values and the column indices.
class Prefetch {
public:
  /// Takes the accesses of one more iteration of the stretch.
  void add(std::span<const Touch> Iteration);
  bool empty() const { return Pieces[0].Lines == 0; }
  void run() const;

private:
  struct Piece {
    int64_t First : 58, Lines : 6;
  };

  void add(Interval Memory);

  std::array<Piece, 2> Pieces = {};
};

/// For the *rims* of a nest, which are what stays of each row that mostly
/// moves. From one row to the next, each of a rim's addresses usually advances
/// by a stride of its own, so a band of such rows shares one list.
class RimPrefetch {
public:
  /// Takes the accesses of one more iteration that stays in the present row.
  void add(std::span<const Touch> Iteration);
  /// Rows must come in order. One that stays whole has no rim.
  void endRow(int64_t Row, bool HasRim);
  /// To be called after the last row.
  void closeBand();
  bool empty() const { return Bands.empty(); }

  /// Calls \p Visit with an address in each cache line of that row's rim.
  template <class Visitor> void forEachLine(int64_t Row, Visitor Visit) const {
    const auto In = std::ranges::upper_bound(
        Bands, Row, {}, [](const Band &Each) { return Each.Rows.End; });
    if (In != Bands.end() && In->Rows.Begin <= Row)
      for (const auto [First, Stride] : In->Walks)
        Visit(First + (Row - In->Rows.Begin) * Stride);
  }

private:
  struct Walk {
    int64_t First, Stride;
  };
  struct Band {
    Interval Rows;
    std::vector<Walk> Walks;
  };

  bool continuesBand(int64_t Row);

  std::vector<Band> Bands;
  /// The band that is still growing, with a walk for every access.
  Band Open;
  std::vector<int64_t> Addresses;
};

} // namespace shingle::runtime::exchange

#endif
