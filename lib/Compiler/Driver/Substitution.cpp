/// \file
/// Writes the copies, runs the compiler on them, and hides the detour from
/// diagnostics, __FILE__, debug information and dependency files.
#include "Compiler/Driver/Substitution.h"

#include "Compiler/Command/DependencyFile.h"
#include "Compiler/Command/FortranScan.h"
#include "Support/Error.h"
#include "Support/Process.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

using File = IncludeGraph::File;

constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";

/// The least that Linux allows a command line.
constexpr size_t LongestCommand = 128 << 10;

/// Scratch files need not reach the disk.
void writeScratch(const fs::path &Path, const std::string &Text) {
  createDirectory(Path.parent_path());
  if (!(std::ofstream(Path, std::ios::binary) << Text << std::flush))
    throw Error("cannot write '" + Path.string() + "'");
}

std::string quoteHeader(const std::string &Path) {
  if (Path.find_first_of("\"\n") != std::string::npos)
    throw Error("no #include can name '" + Path +
                "', which has a quotation mark or a line break");
  return '"' + Path + '"';
}

void replaceAll(std::string &Text, const std::string &Old,
                const std::string &New) {
  for (size_t At = Text.find(Old); At != std::string::npos;
       At = Text.find(Old, At + New.size()))
    Text.replace(At, Old.size(), New);
}

/// The rewritten files, and those that include one, directly or not.
std::set<const File *> filesToCopy(const IncludeGraph &Graph) {
  std::set<const File *> Chosen;
  auto LeadsToChosen = [&](const IncludeGraph::Edge &Edge) {
    return Chosen.contains(Edge.Target);
  };
  for (bool Grew = true; Grew;) {
    Grew = false;
    for (const File &Each : Graph.files())
      if (Each.Overlaid || std::ranges::any_of(Each.Edges, LeadsToChosen))
        Grew |= Chosen.insert(&Each).second;
  }
  return Chosen;
}

/// GCC keeps a source's path in an object for link-time optimisation, whatever
/// the maps. So the same command gets the same folder.
std::string folderFor(const CompileCommand &Command) {
  return std::to_string(std::hash<std::string>()(
      fs::current_path().string() + shellJoin(spell(Command.Arguments))));
}

} // namespace

Substitution::Substitution(const CompileCommand &Command)
    : Original(Command), Changed(Command),
      Folder(fs::temp_directory_path(), folderFor(Command)),
      Anchor(fs::current_path().string() + "/././") {}

void Substitution::substitute(size_t Index,
                              const std::vector<RewrittenFile> &Files) {
  if (Files.empty())
    return;
  if (Original.Arguments[Index].isFortran())
    return substituteFortran(Index, Files.front().Text);
  if (Original.has({"-fcoverage-mapping"}))
    return remap(Files);
  Overlay Texts;
  for (const RewrittenFile &Each : Files)
    Texts[Each.Path] = Each.Text;
  const std::string &Source = Original.Arguments[Index].Value;
  IncludeGraph Graph(Source, IncludeOptions::of(Original), Texts);
  for (const RewrittenFile &Each : Files)
    if (!Graph.find(Each.Path))
      throw Error("cannot substitute the rewritten '" + Each.Path + "' in '" +
                  Source +
                  "': include it by a literal name, from a folder given with "
                  "-I, or use the plugin");

  // A copy keeps its file name, from which the compiler names its outputs.
  Copies Paths;
  std::set<const File *> Chosen = filesToCopy(Graph);
  Chosen.insert(&Graph.files().front());
  for (const File *Each : Chosen) {
    Paths[Each] = Folder.path() / std::to_string(RealPaths.size()) /
                  fs::path(Each->Path).filename();
    RealPaths[Paths[Each]] = Each->Path;
  }
  for (const auto &[Each, Path] : Paths)
    writeScratch(Path, redirect(*Each, Paths));

  const std::string &Main = Paths.at(&Graph.files().front());
  Changed.Arguments[Index].setValue(Main);
  mapPrefixes(Main, Source);
  if (Paths.size() > 1)
    redirectForced(Graph, Paths);
}

/// Under -fpreprocessed, gfortran takes a file for the one that its first line
/// names: it looks beside that for `include` files and modules.
void Substitution::substituteFortran(size_t Index, const std::string &Text) {
  const Argument &Source = Original.Arguments[Index];
  std::ostringstream Marked;
  // It would drop the first letter of a second line that is no marker.
  for (int Line = 0; Line < 2; ++Line)
    Marked << "# 1 " << std::quoted(originalName(Original, Source)) << '\n';
  Marked << Text.substr(Text.starts_with(ByteOrderMark) ? ByteOrderMark.size()
                                                        : 0);
  const fs::path Copy = Folder.path() / fs::path(Source.Value).filename();
  writeScratch(Copy, Marked.str());
  Changed.Arguments[Index].setValue(Copy);
  append(Flags, {"-fpreprocessed", "-nocpp"});
}

/// Clang's coverage ignores `#line`. But Clang can read one file for another.
void Substitution::remap(const std::vector<RewrittenFile> &Files) {
  for (const RewrittenFile &Each : Files) {
    const std::string Copy = Folder.path() / std::to_string(RealPaths.size());
    RealPaths[Copy] = Each.Path;
    writeScratch(Copy, Each.Text);
    append(Flags,
           {"-Xclang", "-remap-file", "-Xclang", Each.Path + ";" + Copy});
  }
}

/// Maps the folder of \p Copy to what the user's own maps make of \p Source's.
void Substitution::mapPrefixes(const std::string &Copy,
                               const std::string &Source) {
  const std::string Real = directoryPrefix(Source);
  const auto Mapped = [&](std::string_view Option) {
    std::string Result = Real;
    for (const Argument &Each : Original.Arguments) {
      if (!Each.startsWith({Option, "-ffile-prefix-map="}))
        continue;
      const std::string Map = Each.Name.substr(Each.Name.find('=') + 1);
      const size_t Split = Map.rfind('=');
      if (Split != std::string::npos && Real.starts_with(Map.substr(0, Split)))
        Result = Map.substr(Split + 1) + Real.substr(Split);
    }
    return directoryPrefix(Copy) + "=" + Result;
  };
  Flags.push_back("-ffile-prefix-map=" + Mapped("-fdebug-prefix-map="));
}

std::string Substitution::redirect(const File &Real, const Copies &Paths) {
  std::ostringstream Text;
  Text << "#line 1 " << std::quoted(Real.Path) << '\n';
  size_t Done = Real.Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
  for (size_t Each = 0; Each < Real.Edges.size(); ++Each) {
    const auto &[Target, Beside] = Real.Edges[Each];
    std::string Path = Paths.contains(Target) ? Paths.at(Target) : Beside;
    if (Path.empty())
      continue;
    const HeaderName &Name = Real.Contents.Includes[Each];
    Text << Real.Text.substr(Done, Name.Offset - Done)
         << quoteHeader(Path.starts_with('/') ? Path : Anchor + Path);
    Done = Name.Offset + Name.Length;
  }
  // Only as a last resort, since every other file's includes look there too.
  if (Real.Contents.HasComputedInclude)
    Flags.push_back("-iquote" + (directoryPrefix(Real.Path).empty()
                                     ? "."
                                     : directoryPrefix(Real.Path)));
  Text << Real.Text.substr(Done);
  return Text.str();
}

void Substitution::redirectForced(const IncludeGraph &Graph,
                                  const Copies &Paths) {
  for (size_t Index = 0; Index < Original.Arguments.size(); ++Index) {
    const Argument &Option = Original.Arguments[Index];
    // It may hold a header as it was. The header itself is forced as well.
    if (Option.Name == "-include-pch") {
      if (!Original.has({"-include"}))
        throw Error("a header is rewritten, so '-include-pch " + Option.Value +
                    "' cannot be used; name its header with -include instead");
      Changed.Arguments[Index].Spelling.clear();
    }
    if (Option.Name != "-include" ||
        !Paths.contains(Graph.forced(Option.Value)))
      continue;
    if (std::ranges::count_if(Original.Arguments, &Argument::isSource) > 1)
      throw Error("'-include " + Option.Value +
                  "' is rewritten for each source; compile them one at a time");
    Changed.Arguments[Index].setValue(Paths.at(Graph.forced(Option.Value)));
  }
}

int Substitution::compile(const Words &Extra, const std::string &Dependency) {
  Words Arguments = spell(Changed.Arguments);
  append(Arguments, Flags);
  if (!Original.compilesFortran())
    Arguments.push_back("-fmacro-prefix-map=" + Anchor + "=");
  append(Arguments, Extra);
  if (std::string Text = formatResponseFile(Arguments);
      Text.size() > LongestCommand / 2) {
    fs::path Path = Folder.path() / "arguments";
    writeScratch(Path, Text);
    Arguments = {"@" + Path.string()};
    // MPI wrappers look for this, and not in response files.
    if (Original.has({"-c"}))
      Arguments.emplace_back("-c");
  }
  Words Line = Changed.Compiler;
  append(Line, Arguments);
  // `bear` lists the commands that it sees, so it must see the real source too.
  if (std::getenv("INTERCEPT_REPORT_DESTINATION") && Original.has({"-c"})) {
    Words Typed = Original.Compiler;
    append(Typed, spell(Original.Arguments));
    run({.Arguments = Typed});
  }
  const bool ToOutput = std::ranges::count(Original.values({"-MF"}), "-") > 0;
  const Completion Done = run({.Arguments = Line, .Capture = ToOutput});
  if (ToOutput) {
    std::cout << mendDependencies(Done.Output, Dependency);
    std::cerr << Done.Errors;
  }

  for (const Argument &Source : Original.Arguments)
    for (const std::string &Path :
         Source.isSource() ? Original.dependencyFiles(Source) : Words()) {
      const std::string Text = fs::is_regular_file(Path) ? readFile(Path) : "";
      if (const std::string Mended = mendDependencies(Text, Dependency);
          Mended != Text)
        writeScratch(fs::absolute(Path), Mended);
    }
  return Done.exitStatus();
}

std::string
Substitution::mendDependencies(std::string Text,
                               const std::string &Dependency) const {
  size_t FirstCopy = Text.find(escapeForMake(Folder.path()));
  if (FirstCopy == std::string::npos)
    return Text;
  // After the source, which make's $< expects to come first.
  if (!Dependency.empty())
    Text.insert(endOfRule(Text, FirstCopy), " " + escapeForMake(Dependency));
  for (const auto &[Copy, Real] : RealPaths)
    replaceAll(Text, escapeForMake(Copy), escapeForMake(Real));
  replaceAll(Text, escapeForMake(Anchor), "");
  return Text;
}

} // namespace shingle::compiler
