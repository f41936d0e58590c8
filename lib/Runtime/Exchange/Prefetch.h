// Iterations that stay lie apart, so in the kernel's own turn each stretch of
// them begins with cache misses that the processor cannot foresee. The plan has
// seen their addresses, and asks for them a little ahead of time.
#ifndef SHINGLE_RUNTIME_EXCHANGE_PREFETCH_H
#define SHINGLE_RUNTIME_EXCHANGE_PREFETCH_H

#include "Runtime/Inspector/Memory.h"

#include <shingle/shingle.h>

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
/// by a stride of its own, so three rows give the walks of their whole band.
class RimPrefetch {
public:
  /// Takes the accesses of one more iteration that stays in the present row.
  void add(std::span<const Touch> Iteration);
  /// The nest has so many \p Rows, which must come in order. One that stays
  /// whole has no rim.
  void endRow(int64_t Row, int64_t Rows, bool HasRim);

  /// As shingle_pass has them, for all rows so far.
  const shingle_walk *walks() const { return Useful ? Walks.data() : nullptr; }

private:
  bool isSteady() const;
  void fillBand(int64_t Row, int64_t Rows);

  std::vector<shingle_walk> Walks;
  bool Useful = false, BandIsFilled = false;
  /// The rims of this row and of the two before.
  std::vector<int64_t> Addresses, Before, Earliest;
};

} // namespace shingle::runtime::exchange

#endif
