/// \file
/// Places in the source, which every stage carries along and only a front end
/// can take apart.
#ifndef SHINGLE_COMPILER_IR_LOCATION_H
#define SHINGLE_COMPILER_IR_LOCATION_H

#include <cstdint>
#include <string>
#include <tuple>

namespace shingle::compiler {

/// A handle that the module's SourceMap resolves. 0 is no place.
using Location = uint32_t;

/// The characters [Begin, End) of one file.
struct Span {
  Location Begin = 0, End = 0;
};

/// A place as the user knows it, which means the same in any module.
struct FilePosition {
  std::string File;
  unsigned Line = 0, Column = 0;

  // Written out, since the Fortran reader includes this as C++17.
  auto tied() const { return std::tie(File, Line, Column); }
  bool operator==(const FilePosition &To) const { return tied() == To.tied(); }
  bool operator<(const FilePosition &To) const { return tied() < To.tied(); }
};

class SourceMap {
public:
  virtual ~SourceMap() = default;

  virtual FilePosition resolve(Location At) const = 0;
  /// Whether the compiler reads \p Left before \p Right.
  virtual bool isBefore(Location Left, Location Right) const = 0;
};

} // namespace shingle::compiler

#endif
