/// \file
/// Reads compile_commands.json with Clang's tooling library.
#include "Compiler/Driver/Database.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include <clang/Tooling/JSONCompilationDatabase.h>

#include <fcntl.h>

namespace fs = std::filesystem;
namespace tooling = clang::tooling;

namespace shingle::compiler {
namespace {

constexpr char DatabaseName[] = "compile_commands.json";

std::optional<Unit> unitFromEntry(const tooling::CompileCommand &Entry,
                                  const Words &Flags) {
  Words Line = Entry.CommandLine;
  append(Line, Flags);
  return makeUnit(Entry.Directory, Line, Entry.Filename);
}

void requireReadable(const std::string &File) {
  Descriptor Opened(File, O_RDONLY | O_NONBLOCK);
  if (!fs::is_regular_file(File))
    throw Error("'" + File + "' is not a regular file");
}

Unit requireSource(std::optional<Unit> Made, const std::string &File) {
  if (!Made)
    throw Error(
        "'" + File +
        "' is not C, C++ or Fortran source, by its name; if it is, say so with "
        "'-- -x c', '-- -x c++' or '-- -x f95'");
  return std::move(*Made);
}

std::unique_ptr<tooling::CompilationDatabase> load(fs::path Path) {
  if (fs::is_directory(Path))
    Path /= DatabaseName;
  requireReadable(Path);
  std::string Problem;
  auto Database = tooling::JSONCompilationDatabase::loadFromFile(
      Path.string(), Problem, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    throw Error("'" + Path.string() +
                "' is not a compilation database: " + Problem);
  return Database;
}

} // namespace

std::vector<Unit> unitsFromFlags(const Words &Files, const Words &Flags) {
  std::vector<Unit> Units;
  for (const std::string &File : Files) {
    requireReadable(File);
    Words Line = Flags.empty() ? Words{"-c"} : Flags;
    Line.push_back(File);
    Units.push_back(
        requireSource(makeUnit(fs::current_path(), Line, File), File));
  }
  return Units;
}

std::vector<Unit> unitsFromDatabase(const std::string &Build,
                                    const Words &Files, const Words &Flags) {
  // A header has no entry, and borrows the flags of the likeliest source.
  auto Database = tooling::inferMissingCompileCommands(load(Build));
  std::vector<Unit> Units;
  if (Files.empty())
    for (const tooling::CompileCommand &Entry :
         Database->getAllCompileCommands())
      if (auto Made = unitFromEntry(Entry, Flags))
        Units.push_back(std::move(*Made));
  for (const std::string &File : Files) {
    requireReadable(File);
    auto Entries = Database->getCompileCommands(
        fs::absolute(File).lexically_normal().string());
    if (Entries.empty())
      throw Error("'" + Build + "' has no command for '" + File + "'");
    for (const tooling::CompileCommand &Entry : Entries)
      Units.push_back(requireSource(unitFromEntry(Entry, Flags), File));
  }
  return Units;
}

std::string findDatabase(const std::string &File) {
  const fs::path Wanted = fs::absolute(File).lexically_normal();
  const bool IsHeader = Argument::input(File).isHeader();
  for (fs::path Folder = Wanted; Folder.has_relative_path();) {
    Folder = Folder.parent_path();
    std::error_code Ignored;
    if (fs::exists(Folder / DatabaseName, Ignored) &&
        (IsHeader ||
         !load(Folder)->getCompileCommands(Wanted.string()).empty()))
      return Folder;
  }
  return "";
}

} // namespace shingle::compiler
