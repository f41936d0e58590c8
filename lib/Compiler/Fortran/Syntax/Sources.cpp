/// \file
/// Finds lines and columns by a search of the text. Only diagnostics and edits
/// ask for them, so no table is kept.
#include "Compiler/Fortran/Syntax/Sources.h"

#include <algorithm>
#include <iomanip>
#include <optional>
#include <sstream>

namespace shingle::compiler::fortran {
namespace {

/// What a line such as `# 7 "a.F90"` says of the next one.
std::optional<FilePosition> lineMarker(std::string_view Line) {
  if (!Line.starts_with("# "))
    return std::nullopt;
  std::istringstream Words{std::string(Line.substr(2))};
  FilePosition Next;
  if (Words >> Next.Line >> std::quoted(Next.File))
    return Next;
  return std::nullopt;
}

} // namespace

Location Sources::add(std::string Path, std::string Text, Location IncludedAt) {
  // The end of one file is not the start of the next.
  const Location Start =
      Files.empty() ? 1 : Files.back().Start + Files.back().Text.size() + 1;
  Files.push_back({std::move(Path), std::move(Text), Start, IncludedAt});
  return Start;
}

const SourceFile &Sources::fileOf(Location At) const {
  const auto After =
      std::ranges::upper_bound(Files, At, {}, &SourceFile::Start);
  return After == Files.begin() ? *After : After[-1];
}

std::string_view Sources::text(Span Range) const {
  const SourceFile &File = fileOf(Range.Begin);
  return std::string_view(File.Text).substr(Range.Begin - File.Start,
                                            Range.End - Range.Begin);
}

Span Sources::lineOf(Location At) const {
  const SourceFile &File = fileOf(At);
  const std::string_view Text = File.Text;
  const size_t Begin = Text.substr(0, At - File.Start).rfind('\n') + 1;
  size_t End = std::min(Text.find('\n', Begin), Text.size());
  if (End > Begin && Text[End - 1] == '\r')
    --End;
  return {static_cast<Location>(File.Start + Begin),
          static_cast<Location>(File.Start + End)};
}

FilePosition Sources::resolve(Location At) const {
  if (!At)
    return {};
  const SourceFile &File = fileOf(At);
  const Location Begin = lineOf(At).Begin;
  const unsigned Column = At - Begin + 1;
  const std::string_view Above = text({File.Start, Begin});
  const auto LinesFrom = [&](size_t Offset) -> unsigned {
    return std::count(Above.begin() + Offset, Above.end(), '\n');
  };
  for (size_t Hash = Above.size();
       (Hash = Above.substr(0, Hash).rfind('#')) != std::string_view::npos;)
    if (Hash == 0 || Above[Hash - 1] == '\n')
      if (const auto Marked = lineMarker(text(lineOf(File.Start + Hash))))
        return {Marked->File, Marked->Line + LinesFrom(Hash) - 1, Column};
  return {File.Path, LinesFrom(0) + 1, Column};
}

bool Sources::isBefore(Location Left, Location Right) const {
  const auto PathTo = [&](Location At) {
    std::vector<Location> Path;
    for (; At; At = fileOf(At).IncludedAt)
      Path.insert(Path.begin(), At);
    return Path;
  };
  return PathTo(Left) < PathTo(Right);
}

} // namespace shingle::compiler::fortran
