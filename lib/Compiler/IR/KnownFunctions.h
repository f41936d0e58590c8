/// \file
/// What every front end knows of libraries other than MPI.
#ifndef SHINGLE_COMPILER_IR_KNOWNFUNCTIONS_H
#define SHINGLE_COMPILER_IR_KNOWNFUNCTIONS_H

#include <optional>
#include <string_view>
#include <vector>

namespace shingle::compiler {

/// What a routine of BLAS touches. Arguments are counted from 0, in Fortran's
/// order. CBLAS puts the layout ahead of them if there is a matrix.
struct BlasRoutine {
  /// The argument Plain, or else Transposed if the argument Trans says so.
  struct Extent {
    unsigned Plain;
    std::optional<unsigned> Trans = {};
    unsigned Transposed = 0;
  };
  /// The argument after First is its increment or its leading dimension.
  struct Array {
    bool Writes;
    unsigned First;
    Extent Rows;
    /// Nothing for a vector.
    std::optional<Extent> Columns = {};
  };

  unsigned Arguments;
  std::vector<Array> Arrays;
  /// The factors, such as alpha.
  std::vector<unsigned> Scalars = {};
  int64_t ElementBytes = 0;

  bool hasMatrix() const { return Arrays.front().Columns.has_value(); }
};

/// For a name in lower case, such as "dgemm".
std::optional<BlasRoutine> findBlasRoutine(std::string_view Name);

/// Whether a name in lower case speaks of time. See ir::Purpose::Timer.
bool soundsLikeTimer(std::string_view Name);

} // namespace shingle::compiler

#endif
