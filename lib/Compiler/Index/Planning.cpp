/// \file
/// Parses the marked units whose sites may reach others, and what they reach.
#include "Compiler/Index/Planning.h"

#include "Compiler/Index/Json.h"

#include <algorithm>

namespace shingle::compiler {
namespace {

class Planner {
public:
  explicit Planner(Analyses &Parses) : Parses(Parses) {}

  Summary run(bool WithDeciders) && {
    for (const auto &[Path, File] : Parses.survey().files())
      Roles[Path] = {};
    for (const SurveyedUnit &Each : Parses.survey().units())
      if (Each.Marked && Parses.calls().sitesMayLeave(Each))
        gatherNeeds(Each);
    const std::vector<SurveyedUnit> &Units = Parses.survey().units();
    Wanted.TellsOfSharing =
        std::ranges::any_of(Units, &SurveyedUnit::Marked) &&
        std::ranges::any_of(Units, &SurveyedUnit::mayShareMemory);
    for (const SurveyedUnit &Each : Parses.survey().units())
      assignPart(Each);

    Summary Result;
    Result.Macros.assign(Macros.begin(), Macros.end());
    Result.Wanted = toJson(Wanted);
    for (auto &[Path, Role] : Roles) {
      Result.Paths.push_back(Path);
      Result.Roles.push_back(std::move(Role));
    }
    if (WithDeciders)
      listDeciders(Result);
    return Result;
  }

private:
  void gatherNeeds(const SurveyedUnit &Marked) {
    auto [Found, Used] = Parses.needsOf(Marked);
    watch(Marked, Found);
    if (Found.Needs != Contribution())
      Reached.insert(&Marked);
    Wanted.Inspected.merge(Found.Needs.Inspected);
    Wanted.Kernels.merge(Found.Needs.Kernels);
    Wanted.Servers.merge(Found.Needs.Servers);
    Wanted.RecordsRequests |= Found.Needs.RecordsRequests;
    for (const SurveyedUnit *Each : Used)
      if (Consulted.insert(Each).second)
        watch(*Each, Parses.outlinesOf(*Each));
  }

  /// Notes what else than an edit could change the parse of \p Parsed. A macro
  /// that is merely used, as one with a file's own name is, does not count.
  void watch(const SurveyedUnit &Parsed, const Analysis &Found) {
    for (const SourceFile *File : Parsed.Files)
      for (const std::string_view Name : File->names().Tested)
        Macros.emplace(Name);
    for (const std::string &Path : Parsed.OtherModules)
      Roles.try_emplace(Path);
    if (Found.Errors.empty())
      return;
    const Identifiers Blamed = Identifiers::of(Found.Errors);
    for (const std::string_view Name : Blamed.All)
      Macros.emplace(Name);
    for (const std::string &Path : Parsed.missingHeaders())
      Roles.try_emplace(Path);
  }

  void assignPart(const SurveyedUnit &Compile) {
    Words Part;
    if (Consulted.contains(&Compile))
      for (const FunctionOutline &Each : Parses.outlinesOf(Compile).Outlines) {
        if (Wanted.Inspected.contains(Each.Id))
          Part.push_back("inspected " + Each.Id);
        if (Wanted.Kernels.contains(Each.Id))
          Part.push_back("kernel " + Each.Id);
        if (Wanted.Servers.contains(Each.Id))
          Part.push_back("server " + Each.Id);
      }
    if (!Part.empty())
      Reached.insert(&Compile);
    if (Wanted.RecordsRequests && Compile.makesRequests())
      Part.emplace_back("requests");
    if (Wanted.TellsOfSharing && Compile.mayShareMemory())
      Part.emplace_back("sharing");
    std::ranges::sort(Part);
    // A database may compile one source in several ways.
    Summary::Role &Role = Roles[Compile.source().Path];
    Role.IsSource = true;
    if (!Part.empty())
      Role.Part += digest(Part);
  }

  void listDeciders(Summary &Result) {
    auto Deciders = Parses.calls().likelyCallers(MaxLikelyCallees);
    const auto Place = [&](const SourceFile *File) {
      return std::ranges::lower_bound(Result.Paths, File->Path) -
             Result.Paths.begin();
    };
    for (const SurveyedUnit &Each : Parses.survey().units()) {
      Summary::Role &Role = Result.Roles[Place(&Each.source())];
      std::set<const SourceFile *> &Files = Deciders[&Each.source()];
      if (!Role.Part.empty())
        for (const SurveyedUnit *Other : Reached)
          Files.insert(&Other->source());
      Files.erase(&Each.source());
      for (const SourceFile *File : Files)
        Role.Deciders += std::to_string(Place(File)) + ' ';
    }
  }

  Analyses &Parses;
  Contribution Wanted;
  std::set<const SurveyedUnit *> Consulted;
  /// The units with a site that needs something, or a function that is needed.
  std::set<const SurveyedUnit *> Reached;
  std::set<std::string> Macros;
  std::map<std::string, Summary::Role> Roles;
};

} // namespace

Summary plan(Analyses &Parses, bool WithDeciders) {
  return Planner(Parses).run(WithDeciders);
}

} // namespace shingle::compiler
