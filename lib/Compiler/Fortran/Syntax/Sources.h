/// \file
/// The text of a Fortran source and of its `include` files. A Location is an
/// offset into all of them, laid end to end.
#ifndef SHINGLE_COMPILER_FORTRAN_SYNTAX_SOURCES_H
#define SHINGLE_COMPILER_FORTRAN_SYNTAX_SOURCES_H

#include "Compiler/IR/Location.h"

#include <string_view>
#include <vector>

namespace shingle::compiler::fortran {

struct SourceForm {
  bool Fixed = false;
  /// The last column that the compiler reads, or 0 if it reads them all.
  unsigned Columns = 132;
};

struct SourceFile {
  std::string Path;
  /// As the compiler reads it: after its preprocessor, if that runs. Line
  /// markers such as `# 7 "a.F90"` then tell the places that the user knows.
  std::string Text;
  /// Of its first character.
  Location Start = 0;
  /// Of its `include` line, or 0 for the main file. A file that is included
  /// twice is listed twice.
  Location IncludedAt = 0;
};

class Sources : public SourceMap {
public:
  SourceForm Form;

  /// Gives the new file's Start. The main file comes first.
  Location add(std::string Path, std::string Text, Location IncludedAt = 0);

  const std::vector<SourceFile> &files() const { return Files; }
  const SourceFile &fileOf(Location At) const;
  bool isInMainFile(Location At) const { return !fileOf(At).IncludedAt; }
  std::string_view text(Span Range) const;
  /// The line that holds \p At, without its end.
  Span lineOf(Location At) const;

  FilePosition resolve(Location At) const override;
  bool isBefore(Location Left, Location Right) const override;

private:
  std::vector<SourceFile> Files;
};

} // namespace shingle::compiler::fortran

#endif
