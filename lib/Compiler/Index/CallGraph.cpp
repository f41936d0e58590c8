/// \file
/// Searches the graph of names, forwards from sites and backwards from MPI.
#include "Compiler/Index/CallGraph.h"

#include "Support/Units.h"

#include <algorithm>

namespace shingle::compiler {
namespace {

/// Fortran's names come in lower case.
bool startsWithAny(std::string_view Name,
                   std::initializer_list<std::string_view> Prefixes) {
  const bool Folded = Name.starts_with("mpi_");
  return std::ranges::any_of(Prefixes, [&](std::string_view Each) {
    return Folded ? Name.starts_with(lowercase(Each)) : Name.starts_with(Each);
  });
}

bool usesRequest(std::string_view Name) {
  return startsWithAny(Name, {"MPI_Wait", "MPI_Test", "MPI_Start"});
}

bool isPointToPoint(std::string_view Name) {
  return usesRequest(Name) ||
         startsWithAny(Name, {"MPI_Send", "MPI_Ssend", "MPI_Isend",
                              "MPI_Issend", "MPI_Recv", "MPI_Irecv"});
}

} // namespace

CallGraph::CallGraph(const ProjectSurvey &Project) : Project(Project) {
  for (const auto &[Path, File] : Project.files()) {
    for (const auto &[Name, Mentions] : File.names().Functions)
      Definitions[Name].push_back({&File, &Mentions, /*IsMacro=*/false});
    for (const auto &[Name, Mentions] : File.names().Macros)
      Definitions[Name].push_back({&File, &Mentions, /*IsMacro=*/true});
  }
  Identifiers::Set Unnamed = {"operator"};
  for (const auto &[Path, File] : Project.files())
    for (const std::string_view Name : addressesTakenIn(File))
      Unnamed.insert(Name);
  for (const std::string_view Name : Unnamed)
    for (const Definition &Each : definitions(Name))
      CalledUnnamed.insert(Each.File);
}

const std::vector<CallGraph::Definition> &
CallGraph::definitions(std::string_view Name) const {
  static const std::vector<Definition> None;
  const auto Found = Definitions.find(Name);
  return Found == Definitions.end() ? None : Found->second;
}

std::vector<std::string_view>
CallGraph::addressesTakenIn(const SourceFile &File) const {
  std::vector<std::string_view> Names;
  for (const std::string_view Name : File.names().Uncalled)
    if (std::ranges::any_of(definitions(Name), [&](const Definition &Each) {
          return !Each.IsMacro && (File.names().Qualified.contains(Name) ||
                                   !Each.File->names().Methods.contains(Name));
        }))
      Names.push_back(Name);
  return Names;
}

bool CallGraph::search(
    const std::set<std::string_view> &Roots,
    const std::function<bool(std::string_view)> &Stops) const {
  std::vector<std::string_view> Queue(Roots.begin(), Roots.end());
  Identifiers::Set Seen(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next < Queue.size(); ++Next) {
    if (Stops(Queue[Next]))
      return true;
    for (const Definition &Each : definitions(Queue[Next]))
      for (const std::string_view Name : *Each.Mentions)
        if (Seen.insert(Name).second)
          Queue.push_back(Name);
  }
  return false;
}

bool CallGraph::sitesMayLeave(const SurveyedUnit &Marked) const {
  if (Project.units().size() == 1)
    return false;
  const std::set<const SourceFile *> Own(Marked.Files.begin(),
                                         Marked.Files.end());
  std::set<std::string_view> Roots;
  for (const SourceFile *File : Marked.Files) {
    if (File->names().HidesPragma)
      return true;
    Roots.insert(File->names().AfterPragma.begin(),
                 File->names().AfterPragma.end());
  }
  // With no roots, the pragma comes from the command line.
  if (Roots.empty() || !std::ranges::includes(Own, CalledUnnamed))
    return true;
  return search(Roots, [&](std::string_view Name) {
    if (usesRequest(Name))
      return std::ranges::any_of(Project.units(), [&](const auto &Other) {
        return &Other != &Marked && Other.makesRequests();
      });
    // A name that the unit declares and nothing seems to define may have a
    // definition that a macro writes.
    if (definitions(Name).empty())
      return std::ranges::any_of(Marked.Files, [&](const SourceFile *File) {
        return File->names().Declared.contains(Name);
      });
    return std::ranges::any_of(definitions(Name), [&](const Definition &Each) {
      return !Each.IsMacro && !Own.contains(Each.File);
    });
  });
}

Identifiers::Set CallGraph::communicatingNames() const {
  std::unordered_map<std::string_view, std::vector<std::string_view>> Callers;
  std::vector<std::string_view> Queue;
  for (const auto &[Caller, Each] : Definitions)
    for (const Definition &Defined : Each)
      for (const std::string_view Name : *Defined.Mentions)
        if (isPointToPoint(Name))
          Queue.push_back(Caller);
        else if (Definitions.contains(Name))
          Callers[Name].push_back(Caller);
  Identifiers::Set Names;
  for (size_t Next = 0; Next < Queue.size(); ++Next)
    if (Names.insert(Queue[Next]).second)
      for (const std::string_view Caller : Callers[Queue[Next]])
        Queue.push_back(Caller);
  return Names;
}

std::map<const SourceFile *, std::set<const SourceFile *>>
CallGraph::likelyCallers(size_t Limit) const {
  std::set<const SourceFile *> Sources;
  for (const SurveyedUnit &Each : Project.units())
    Sources.insert(&Each.source());
  const Identifiers::Set Communicating = communicatingNames();
  const auto Communicates = [&](std::string_view Name) {
    return isPointToPoint(Name) || Communicating.contains(Name);
  };

  std::map<const SourceFile *, std::set<const SourceFile *>> Callers;
  for (const auto &Entry : Project.files()) {
    const SourceFile *Caller = &Entry.second;
    std::set<std::string_view> Roots;
    for (const auto &[Name, Mentions] : Caller->names().Functions)
      if (std::ranges::any_of(Mentions, Communicates))
        Roots.insert(Mentions.begin(), Mentions.end());
    size_t Listed = 0;
    search(Roots, [&](std::string_view Name) {
      for (const Definition &Each : definitions(Name))
        if (Listed < Limit && !Each.IsMacro && Each.File != Caller &&
            Sources.contains(Each.File))
          Listed += Callers[Each.File].insert(Caller).second;
      return Listed == Limit;
    });
  }
  return Callers;
}

} // namespace shingle::compiler
