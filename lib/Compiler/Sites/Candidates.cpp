/// \file
/// Each call is tried as a consumer, and the nearest loop before it as a
/// producer.
#include "Compiler/Sites/Candidates.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/FormSites.h"
#include "Compiler/Sites/StripMining.h"

namespace shingle::compiler {
namespace {

bool hasLoop(const FunctionSites &Tried) {
  for (const Chain &Sites : Tried.Chains)
    for (const Site &Each : Sites)
      if (!Each.Works.empty() && !Each.Works.back().Nests.empty())
        return true;
  return false;
}

class Search {
public:
  Search(FrontEnd &Language, const std::set<const ir::Node *> &Marked)
      : Unit(Language), Marked(Marked) {}

  void visit(const ir::Node *Statement) {
    const bool InBlock = ir::is<ir::Block>(Statement);
    const ir::Node *Loop = nullptr;
    for (const ir::Node *Part : Statement->Parts) {
      if (Part->Ty && !InBlock)
        continue;
      const std::vector<SiteCall> Calls = findSiteCalls(Part);
      const bool Loops = holdsLoop(Part);
      if (Calls.empty()) {
        Loop = Loops ? Part : Loop;
        continue;
      }
      const SiteCall &First = Calls.front();
      if (Loops || !InBlock ||
          ir::is<ir::Block, ir::Switch, ir::Try, ir::Label>(Part)) {
        visit(Part);
      } else {
        if (Loop && First.Op->Kind != mpi::Family::Start &&
            First.Op->sendBuffer())
          attempt(Loop, First);
        attempt(Part, First);
      }
      Loop = nullptr;
    }
  }

  std::vector<Candidate> Found;

private:
  void attempt(const ir::Node *Statement, const SiteCall &Call) {
    const Location At = Unit.Language.pragmaPlace(Statement);
    if (Marked.contains(Statement) ||
        std::ranges::count(Found, At, &Candidate::Statement) > 0)
      return;
    const bool OnLoop = !callsMpi(Statement),
               NeedsMatch = OnLoop && !Call.Op->isCollective();
    Mark Trial{At};
    Trial.Settings.Match = NeedsMatch ? "id" : "";
    Unit.Claims.clear();
    const FunctionSites Tried = formSites(Unit, {{&Trial, Statement}});
    std::optional<Refusal> Refused = Tried.Verdicts.front().Refused;
    // A call with no loop after it is no candidate at all.
    if (!OnLoop && (Refused ? Refused->Why == Reason::NoLoop ||
                                  Refused->Why == Reason::NoCall
                            : !hasLoop(Tried)))
      return;
    // One end of a match alone would abort the job, and only the user knows
    // which receive is the other.
    if (!Refused && NeedsMatch)
      Refused = {Reason::NeedsMatch, Call.Call->At,
                 "the far end expects one whole message",
                 "this loop can be overlapped if both it and the receive get a "
                 "pragma with the "
                 "same 'match' clause"};
    Found.push_back({At, Call.Call->At, OnLoop, Call.Op, Refused});
  }

  SiteContext Unit;
  const std::set<const ir::Node *> &Marked;
};

} // namespace

std::vector<Candidate>
findCandidates(FrontEnd &Language, const std::set<const ir::Node *> &Marked) {
  Search Finder(Language, Marked);
  for (const ir::Function *Each : Language.module().Functions)
    Finder.visit(Each->body());
  return std::move(Finder.Found);
}

} // namespace shingle::compiler
