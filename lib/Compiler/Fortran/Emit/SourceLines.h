/// \file
/// Reads what Flang drops: comment lines, and the directives in them.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_SOURCELINES_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_SOURCELINES_H

#include "Compiler/Fortran/Syntax/Sources.h"

#include <optional>

namespace shingle::compiler::fortran {

inline constexpr std::string_view Blanks = " \t";

/// The start of the line after that of \p At, or the end of the file.
Location nextLine(const Sources &Text, Location At);
Location endOfFile(const Sources &Text, Location At);

/// The line of \p At, as far as the compiler reads it.
Span readPartOf(const Sources &Text, Location At);

/// Whether the line of \p At is blank, a comment or a line marker.
bool isCommentLine(const Sources &Text, Location At);

/// Where the comment begins in one line of code, or `npos`.
size_t commentStart(std::string_view Line);

/// If the line of \p At is a comment that begins with \p Sentinel, such as
/// "$omp", the place after that.
std::optional<Location> afterSentinel(const Sources &Text, Location At,
                                      std::string_view Sentinel);

/// A directive with its continuation lines.
struct DirectiveText {
  /// From the mark that begins its comment to the end of its last line.
  Span Whole;
  /// What follows the sentinels, and the place of each of those characters.
  std::string Words = {};
  std::vector<Location> Places = {};
  /// It ends in `&`, but no line goes on.
  bool IsCutOff = false;
};

/// The line of \p At must have \p Sentinel. In fixed form, the character after
/// a sentinel plays the part of column 6.
DirectiveText readDirective(const Sources &Text, Location At,
                            std::string_view Sentinel);

} // namespace shingle::compiler::fortran

#endif
