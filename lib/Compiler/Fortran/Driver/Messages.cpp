/// \file
/// Prints a place, a message, and the line with a caret under the place.
#include "Compiler/Fortran/Driver/Messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace shingle::compiler::fortran {
namespace {

std::string_view nameOf(Diagnostic::Kind Level) {
  switch (Level) {
  case Diagnostic::Kind::Note:
    return "note";
  case Diagnostic::Kind::Remark:
    return "remark";
  case Diagnostic::Kind::Warning:
    return "warning";
  case Diagnostic::Kind::Error:
    break;
  }
  return "error";
}

std::string quote(const FilePosition &At) {
  if (At.Line == 0 || !std::filesystem::is_regular_file(At.File))
    return "";
  std::ifstream File(At.File);
  std::string Line;
  for (unsigned Number = 0; Number < At.Line; ++Number)
    if (!getline(File, Line))
      return "";
  if (Line.ends_with('\r'))
    Line.pop_back();
  std::string Margin = Line.substr(0, std::max(At.Column, 1U) - 1);
  std::ranges::replace_if(
      Margin, [](char Letter) { return Letter != '\t'; }, ' ');
  return fmt::format("{:5} | {}\n      | {}^\n", At.Line, Line, Margin);
}

} // namespace

void Messages::add(Diagnostic::Kind Level, const FilePosition &At,
                   const std::string &Message) {
  HasError |= Level == Diagnostic::Kind::Error;
  if (Level != Diagnostic::Kind::Note)
    Hiding = HideWarnings && Level == Diagnostic::Kind::Warning;
  if (Hiding)
    return;
  const std::string Place =
      At.Line ? fmt::format("{}:{}:{}", At.File, At.Line, At.Column) : At.File;
  Text +=
      fmt::format("{}: {}: {}\n{}", Place, nameOf(Level), Message, quote(At));
}

} // namespace shingle::compiler::fortran
