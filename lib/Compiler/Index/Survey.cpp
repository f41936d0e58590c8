/// \file
/// Follows the includes of all units that share a search path at once.
#include "Compiler/Index/Survey.h"

#include "Compiler/Command/IncludeGraph.h"
#include "Compiler/Index/Cache.h"
#include "Compiler/Index/Flags.h"
#include "Compiler/Index/ModuleFiles.h"
#include "Compiler/Index/Summary.h"
#include "Support/Units.h"

#include <algorithm>
#include <array>
#include <utility>

namespace shingle::compiler {

const Identifiers &SourceFile::names() const {
  if (!Names && Form == Syntax::C) {
    Names = Identifiers::of(Text);
  } else if (!Names) {
    Folded = lowercase(Text);
    Names = Identifiers::ofFortran(Text, Folded, Form);
  }
  return *Names;
}

bool SurveyedUnit::mentions(std::string_view Word) const {
  const std::string Name =
      Compile.Source.isFortran() ? lowercase(Word) : std::string(Word);
  return std::ranges::any_of(Files, [&](const SourceFile *File) {
    return File->names().All.contains(Name);
  });
}

bool SurveyedUnit::defines(std::string_view Function) const {
  return std::ranges::any_of(Files, [&](const SourceFile *File) {
    return File->names().Functions.contains(Function);
  });
}

bool SurveyedUnit::makesRequests() const {
  return std::ranges::any_of(std::array{"MPI_Irecv", "MPI_Isend", "MPI_Issend",
                                        "MPI_Recv_init", "MPI_Send_init",
                                        "MPI_Ssend_init"},
                             [&](const char *Call) { return mentions(Call); });
}

bool SurveyedUnit::mayShareMemory() const {
  return std::ranges::any_of(
      std::array{"MAP_SHARED", "MPI_Win_allocate", "MPI_Win_allocate_c",
                 "MPI_Win_allocate_shared", "MPI_Win_allocate_shared_c",
                 "MPI_Win_create", "MPI_Win_create_c", "MPI_Win_create_dynamic",
                 "shmat"},
      [&](const char *Word) { return mentions(Word); });
}

const std::string &SurveyedUnit::digest() const {
  if (!Digest.empty())
    return Digest;
  // System headers test reserved names, and NDEBUG.
  Words Fields = {
      flagsDigest(Compile), macrosDigest(Compile, [&](std::string_view Name) {
        return Name.starts_with('_') || Name == "NDEBUG" || mentions(Name);
      })};
  for (const SourceFile *File : Files)
    append(Fields, {File->Path, compiler::digest({File->Text})});
  for (const SurveyedUnit *Used : Uses)
    Fields.push_back(Used->digest());
  Fields.push_back(fingerprintFiles(OtherModules));
  return Digest = compiler::digest(Fields);
}

Words SurveyedUnit::missingHeaders() const {
  const WorkingDirectory Within(Compile.Directory);
  const IncludeOptions Options =
      IncludeOptions::of(Compile.Command, Compile.Source);
  const IncludeGraph Graph(Compile.Source.Value, Options);
  Words Places;
  for (const IncludeGraph::File &File : Graph.files()) {
    Words Folders = Options.QuotedDirs;
    append(Folders, Options.AngledDirs);
    Folders.push_back(directoryPrefix(File.Path) + ".");
    for (size_t Each = 0; Each < File.Edges.size(); ++Each)
      for (const std::string &Folder :
           File.Edges[Each].Target ? Words() : Folders)
        Places.push_back(
            realPath(Compile.Directory,
                     Folder + "/" + File.Contents.Includes[Each].Name));
  }
  return Places;
}

ProjectSurvey::ProjectSurvey(std::vector<Unit> Compiles) {
  Units.reserve(Compiles.size());
  std::map<std::pair<std::string, IncludeOptions>, std::vector<SurveyedUnit *>>
      Groups;
  for (Unit &Compile : Compiles) {
    IncludeOptions Options =
        IncludeOptions::of(Compile.Command, Compile.Source);
    SurveyedUnit &Each = Units.emplace_back(SurveyedUnit{std::move(Compile)});
    Each.Marked = std::ranges::any_of(
        std::exchange(Options.Macros, {}),
        [](const std::string &Macro) { return scan(Macro).Marked; });
    Groups[{Each.Compile.Directory, Options}].push_back(&Each);
  }

  for (const auto &[Search, Members] : Groups) {
    const std::string &Directory = Search.first;
    const WorkingDirectory Within(Directory);
    Words Sources;
    for (const SurveyedUnit *Each : Members)
      Sources.push_back(Each->Compile.Source.Value);
    const IncludeGraph Graph(Sources, Search.second);

    const auto Add = [&](const std::string &Name, const std::string &Text) {
      const std::string Path = realPath(Directory, Name);
      return &Files
                  .try_emplace(Path, SourceFile{Path, Text, Search.second.Form})
                  .first->second;
    };
    std::map<const IncludeGraph::File *, const SourceFile *> Added;
    for (SurveyedUnit *Each : Members) {
      const IncludeGraph::File *Source = Graph.find(Each->Compile.Source.Value);
      if (!Source) {
        Each->Files = {Add(Each->Compile.Source.Value, "")};
        continue;
      }
      for (const IncludeGraph::File *File : Graph.unitOf(*Source)) {
        const SourceFile *&Known = Added[File];
        if (!Known)
          Known = Add(File->Path, File->Text);
        Each->Files.push_back(Known);
        Each->Marked |= File->Contents.Marked;
        append(Each->Modules, File->Contents.Modules);
        append(Each->UsedModules, File->Contents.UsedModules);
      }
    }
  }
  linkModules(Units);
}

} // namespace shingle::compiler
