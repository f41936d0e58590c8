/// \file
/// Answers the questions of the analysis, and then numbers the routines.
#include "StreamCallees.h"

#include "Compiler/Sites/Handover.h"

#include <utility>

namespace shingle::compiler {
namespace {

CallTarget directCallOf(const ir::Function &Callee) {
  return {.Id = Callee.Id, .Word = Callee.Name};
}

std::string obstacleIn(const Reach &Does) {
  if (Does.usesMpi())
    return "communicates";
  if (Does.Obstacle)
    return "cannot be inspected: " + Does.Obstacle.Text;
  if (Does.Missing)
    return "calls '" + Does.Missing->Word + "', which is not in the project";
  return Does.Targets.empty() ? "" : "may call back into this file";
}

/// Visits each site, with its function.
void forEachSite(
    UnitSites &Streams,
    const std::function<void(const ir::Function *, Site &)> &Visit) {
  for (std::vector<FunctionSites> &Instances : Streams)
    for (FunctionSites &Function : Instances)
      for (Chain &Sites : Function.Chains)
        for (Site &Each : Sites)
          Visit(Function.Function, Each);
}

std::vector<NamedCallee *> calleesOf(Site &Own) {
  std::vector<NamedCallee *> All;
  for (Work &Each : Own.Works) {
    for (NamedCallee &Inspected : Each.Described.Inspected)
      All.push_back(&Inspected);
    if (Each.Described.HandsTo)
      All.push_back(&*Each.Described.HandsTo);
  }
  return All;
}

} // namespace

OtherFiles otherFilesOf(ExchangeFrontEnd &Language, Project &Others) {
  struct Memo {
    CodeSurvey Code;
    std::map<const ir::Function *, std::optional<ExternalFunction>> Answers;
  };
  const auto Look =
      [](CodeSurvey &Code,
         const ir::Function &Callee) -> std::optional<ExternalFunction> {
    const auto Found = Code.findElsewhere(directCallOf(Callee));
    if (Found.empty() || !Code.Language.addressOf(Callee))
      return std::nullopt;
    // A folder may hold several programs, with functions of the same names.
    const FunctionOutline &First = *Found.front();
    return ExternalFunction{obstacleIn(Code.reachOf(directCallOf(Callee))),
                            Found.size() == 1 ? First.Matters
                                              : std::vector<bool>(),
                            {First.Serves.File, First.Serves.Line},
                            !First.Serves.Text.empty(),
                            First.WhyNotServes.Text};
  };
  return
      [Look, Kept = std::shared_ptr<Memo>(new Memo{{Language, &Others}, {}})](
          const ir::Function &Caller,
          const ir::Function &Callee) -> std::optional<ExternalFunction> {
        if (Callee.Id.empty() || !Kept->Code.Language.seesTable(Caller))
          return std::nullopt;
        const auto [Answer, IsNew] = Kept->Answers.try_emplace(&Callee);
        if (IsNew)
          Answer->second = Look(Kept->Code, Callee);
        return Answer->second;
      };
}

void outlineServer(SiteContext &Unit, ExchangeFrontEnd &Language,
                   const ir::Function &Defined, FunctionOutline &Into) {
  if (Into.Communicates || Into.Collective) {
    Into.WhyNotServes.Text = "it communicates";
  } else if (Defined.Kind != ir::FunctionKind::Named ||
             Defined.Promise != ir::Purity::None ||
             !Language.seesTable(Defined)) {
    Into.WhyNotServes.Text = "a function like this cannot be edited";
  } else if (const auto Made = buildServer(Unit, Defined)) {
    const Work &Own = Made->Works.front();
    const Location At = Own.Evaluated->Found.Loops.front().At;
    const bool Copies = std::ranges::any_of(Own.Nests, [&](const Nest &Each) {
      return Each.At == At && Each.Copies;
    });
    const FilePosition Place = Unit.Language.module().sources().resolve(At);
    Into.Serves = {Place.File, Place.Line, Copies ? "copies" : ""};
  } else {
    Into.WhyNotServes.Text = Made.refusal().Message;
  }
}

bool StreamCallees::anyIn(UnitSites &Streams) {
  bool Found = false;
  forEachSite(Streams, [&](const ir::Function *, Site &Each) {
    Found |= Each.Serves || !calleesOf(Each).empty();
  });
  return Found;
}

void StreamCallees::serve(const ir::Function &Defined) {
  SiteContext Unit(Code.Language.general());
  if (!Code.Language.seesTable(Defined))
    return;
  if (auto Made = buildServer(Unit, Defined))
    Streams.push_back({{&Defined, {{std::move(*Made)}}}});
}

void StreamCallees::require(ExchangeCode &Out) {
  forEachSite(Streams, [&](const ir::Function *Home, Site &Own) {
    if (Own.Serves || !calleesOf(Own).empty())
      Out.TableUsers.insert(Home);
    for (const Work &Each : Own.Works) {
      for (const NamedCallee &Callee : Each.Described.Inspected)
        for (const FunctionOutline *Reached :
             Code.reachOf(directCallOf(*Callee.Function)).Elsewhere)
          Out.Needs.Inspected.insert(Reached->Id);
      // The runtime knows a server by its inspector.
      if (const auto &Server = Each.Described.HandsTo)
        for (auto *List : {&Out.Needs.Inspected, &Out.Needs.Servers})
          List->insert(Server->Function->Id);
    }
  });
}

void StreamCallees::addRoutines(InspectorSet &All, std::set<size_t> &Roots) {
  const auto Add = [&](size_t &Routine, size_t Index) {
    Roots.insert(Routine = Index);
    Routines.push_back(&Routine);
  };
  forEachSite(Streams, [&](const ir::Function *Home, Site &Own) {
    if (Own.Serves)
      Add(*Own.Serves, All.routineOf(Home));
    for (NamedCallee *Each : calleesOf(Own))
      Add(Each->Routine, All.stubFor(*Each->Function, Each->Arguments.size()));
  });
}

void StreamCallees::renumber(const std::map<size_t, size_t> &Indices) {
  for (size_t *Each : std::exchange(Routines, {}))
    *Each = Indices.at(*Each);
}

} // namespace shingle::compiler
