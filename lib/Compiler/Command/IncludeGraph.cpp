/// \file
/// Follows includes by the search rules that GCC and Clang share.
#include "Compiler/Command/IncludeGraph.h"

#include "Compiler/Command/FortranScan.h"
#include "Compiler/Command/Installation.h"
#include "Support/Files.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

namespace shingle::compiler {

std::string directoryPrefix(const std::string &Path) {
  return Path.substr(0, Path.rfind('/') + 1);
}

IncludeOptions IncludeOptions::of(const CompileCommand &Command) {
  IncludeOptions Options{Command.values({"-iquote"}), Command.values({"-I"}),
                         Command.values({"-include", "-imacros"}),
                         Command.values({"-D"})};
  const char *Variable = std::getenv("CPATH");
  std::string_view List = Variable ? Variable : "";
  for (size_t Begin = 0, End = 0; End < List.size(); Begin = End + 1) {
    End = std::min(List.find(':', Begin), List.size());
    Options.AngledDirs.emplace_back(
        Begin == End ? "." : List.substr(Begin, End - Begin));
  }
  // A folder that is named both ways is searched only as a system folder.
  for (const std::string &Folder : Command.values({"-isystem"}))
    std::erase(Options.AngledDirs, Folder);
  return Options;
}

IncludeOptions IncludeOptions::of(const CompileCommand &Command,
                                  const Argument &Source) {
  IncludeOptions Options = of(Command);
  if (!Source.isFortran())
    return Options;
  Options.Form =
      Command.isFixedForm(Source) ? Syntax::FixedForm : Syntax::FreeForm;
  // Where an `include` line looks, whichever file it is in.
  Options.QuotedDirs.insert(Options.QuotedDirs.begin(),
                            directoryPrefix(originalName(Command, Source)) +
                                ".");
  append(Options.AngledDirs, Command.values({"-J"}));
  return Options;
}

IncludeGraph::IncludeGraph(const std::string &Source, IncludeOptions Given,
                           const Overlay &Texts)
    : IncludeGraph(Words{Source}, std::move(Given), Texts) {}

IncludeGraph::IncludeGraph(const Words &Sources, IncludeOptions Given,
                           const Overlay &Texts)
    : Options(std::move(Given)) {
  std::erase(Options.AngledDirs, SystemIncludeDirectory);
  for (const auto &[Path, Text] : Texts)
    if (auto Id = identify(Path))
      Replacements.emplace(*Id, Text);
  for (const std::string &Source : Sources)
    add(Source);
  if (Files.empty())
    return;
  for (const std::string &Name : Options.Forced)
    Forced[Name] = resolve({.Name = Name}, "").Target;
  // Resolving adds to the queue.
  for (size_t Next = 0; Next < Files.size(); ++Next) {
    File &Includer = Files[Next];
    for (const HeaderName &Header : Includer.Contents.Includes)
      Includer.Edges.push_back(resolve(Header, Includer.Path));
  }
}

std::optional<IncludeGraph::Identity>
IncludeGraph::identify(const std::string &Path) {
  struct stat Status;
  if (stat(Path.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode) ||
      access(Path.c_str(), R_OK) != 0)
    return std::nullopt;
  return Identity(Status.st_dev, Status.st_ino);
}

const IncludeGraph::File *IncludeGraph::add(const std::string &Path) {
  auto Id = identify(Path);
  if (!Id)
    return nullptr;
  const File *&Known = ByIdentity[*Id];
  if (Known)
    return Known;
  auto Replacement = Replacements.find(*Id);
  bool Overlaid = Replacement != Replacements.end();
  Files.push_back(
      {Path, Overlaid ? Replacement->second : readFile(Path), Overlaid});
  Files.back().Contents = scan(Files.back().Text, Options.Form);
  return Known = &Files.back();
}

const IncludeGraph::File *IncludeGraph::search(const std::string &Name,
                                               bool Angled) {
  auto [Entry, IsNew] = Searches.try_emplace({Name, Angled});
  if (!IsNew)
    return Entry->second;
  for (const std::string &Folder :
       Angled ? Options.AngledDirs : Options.QuotedDirs)
    if (const File *Found =
            add(Folder + (Folder.ends_with('/') ? "" : "/") + Name))
      return Entry->second = Found;
  return Entry->second = Angled ? nullptr : search(Name, /*Angled=*/true);
}

IncludeGraph::Edge IncludeGraph::resolve(const HeaderName &Header,
                                         const std::string &Includer) {
  if (Header.Name.starts_with('/'))
    return {add(Header.Name), ""};
  if (!Header.Angled) {
    std::string Beside = directoryPrefix(Includer) + Header.Name;
    if (const File *Found = add(Beside))
      return {Found, Beside};
  }
  return {search(Header.Name, Header.Angled), ""};
}

const IncludeGraph::File *IncludeGraph::find(const std::string &Path) const {
  auto Id = identify(Path);
  return Id && ByIdentity.contains(*Id) ? ByIdentity.at(*Id) : nullptr;
}

const IncludeGraph::File *IncludeGraph::forced(const std::string &Name) const {
  return Forced.contains(Name) ? Forced.at(Name) : nullptr;
}

std::vector<const IncludeGraph::File *>
IncludeGraph::unitOf(const File &Source) const {
  std::vector<const File *> Read;
  std::set<const File *> Seen = {nullptr};
  const auto Visit = [&](const File *Each) {
    if (Seen.insert(Each).second && !Each->Path.ends_with("/mpi.h") &&
        !Each->Path.ends_with("/mpif.h"))
      Read.push_back(Each);
  };
  Visit(&Source);
  for (const auto &[Name, Header] : Forced)
    Visit(Header);
  // Visiting adds to the queue.
  for (size_t Next = 0; Next < Read.size(); ++Next)
    for (const Edge &Include : Read[Next]->Edges)
      Visit(Include.Target);
  return Read;
}

bool IncludeGraph::isMarked() const {
  return std::ranges::any_of(
             Files, [](const File &Each) { return Each.Contents.Marked; }) ||
         (!Files.empty() &&
          std::ranges::any_of(Options.Macros, [](const std::string &Macro) {
            return scan(Macro).Marked;
          }));
}

bool IncludeGraph::isIncomplete() const {
  return std::ranges::any_of(
      Files, [](const File &Each) { return Each.Contents.HasComputedInclude; });
}

bool IncludeGraph::includesRuntime() const {
  return Searches.contains({"shingle/shingle.h", true}) ||
         Searches.contains({"shingle/shingle.fi", true});
}

} // namespace shingle::compiler
