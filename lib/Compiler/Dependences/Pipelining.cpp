/// \file
/// Reaching definitions, by phase. A value may pass from a replayed statement
/// to any later one of its round, and within one phase. It may pass in no other
/// way.
#include "Compiler/Dependences/Pipelining.h"

namespace shingle::compiler {
namespace {

/// For each slot, the phases whose writes may reach a point.
using Writers = std::map<SlotId, std::set<Phase>>;

std::string variableName(SlotId Id) {
  return Id.Variable ? "'" + Id.Variable->Name + "'" : "a temporary";
}

void noteWrites(const StatementFacts &Done, Phase By, Writers &Reaching) {
  for (const SlotId Id : Done.Written) {
    if (Done.Killed.contains(Id))
      Reaching[Id].clear();
    Reaching[Id].insert(By);
  }
}

/// Whether nothing can look at \p Id once \p Loop has ended.
bool diesWith(SlotId Id, const ir::Node *Loop) {
  const ir::Symbol *Variable = Id.Variable;
  if (!Variable || onlyCounts(Variable))
    return true;
  bool Outside = !Variable->isAutomatic() || Variable->AddressTaken ||
                 Variable->Owner != functionOf(Loop);
  ir::walk(functionOf(Loop)->body(), [&](const ir::Node *N) {
    Outside |= ir::is<ir::Variable>(N) && variableOf(N) == Variable;
    return N != Loop;
  });
  return !Outside;
}

class PipelineChecker {
public:
  PipelineChecker(const Region &Code, const ir::Nodes &Body,
                  const Evaluation &Evaluated)
      : Evaluated(Evaluated), Loop(Code.Strips.Loops[0].Loop) {
    // A statement that is never reached has no facts.
    for (const ir::Node *Each : Body)
      if (const auto Found = Evaluated.Facts.Statements.find(Each);
          Found != Evaluated.Facts.Statements.end())
        Steps.push_back({Each, Code.Phases.at(Each), &Found->second});
    for (const Step &Each : Steps) {
      Made.insert(Each.Done->Made.begin(), Each.Done->Made.end());
      for (const SlotId Id : Each.Done->Written)
        AllWriters[Id].insert(Each.In);
    }
  }

  std::optional<Refusal> checkReads() const {
    Writers Reaching;
    std::set<SlotId> SetThisRound;
    for (const Step &Each : Steps) {
      for (const SlotId Id : Each.Done->Exposed) {
        // An earlier round's value must be one that this phase alone keeps.
        const bool Carried = !SetThisRound.contains(Id) && !Made.contains(Id);
        const Writers &From = Carried ? AllWriters : Reaching;
        const auto Found = From.find(Id);
        if (Found != From.end() &&
            !std::ranges::all_of(Found->second, [&](Phase Writer) {
              return Writer == Phase::Replayed
                         ? !Carried
                         : Writer == Each.In && Writer != Phase::Calls;
            }))
          return refuse(Each.Statement->At,
                        variableName(Id) + " brings a value here from another "
                                           "round, or another part of this one",
                        "compute it from the loop variable, at the top of the "
                        "loop's body");
      }
      noteWrites(*Each.Done, Each.In, Reaching);
      SetThisRound.insert(Each.Done->Killed.begin(), Each.Done->Killed.end());
    }
    return std::nullopt;
  }

  /// The passes of one phase keep their order, and the last pass replays the
  /// last round.
  std::optional<Refusal> checkFinalValues() const {
    const SlotUse &Body = Evaluated.Scalars.Loops[0].Body;
    for (const auto &[Id, Phases] : AllWriters) {
      const bool Replayed = Phases.contains(Phase::Replayed);
      if ((Phases.size() > 1 ||
           (Replayed && Body.ConditionallySet.contains(Id))) &&
          !Made.contains(Id) && !diesWith(Id, Loop))
        return refuse(Loop->At,
                      variableName(Id) + " would be left with another value, "
                                         "once rounds overlap",
                      "declare it inside the loop");
    }
    return std::nullopt;
  }

  /// Only the head or the tail may do things whose order shows.
  std::optional<Refusal> checkOrder() const {
    std::set<Phase> Ordered;
    for (const Step &Each : Steps) {
      if (Each.Done->Ordered)
        Ordered.insert(Each.In);
      if (Ordered.size() > 1)
        return refuse(Each.Statement->At,
                      "output, clocks or random numbers on both sides of the "
                      "calls would change their order",
                      "keep them to one side");
      if (Each.Done->Synchronises)
        return refuse(Each.Statement->At,
                      "this may see what another thread does",
                      "read it above the loop");
    }
    if (Evaluated.Scalars.Loops[0].Body.LeavesCode)
      return refuse(Loop->At,
                    "passes would change which call of libm sets 'errno' last",
                    "test the results in place of 'errno'");
    for (const Access &Each : Evaluated.Found.Accesses)
      if (Each.Mode == Access::Kind::File)
        return refuse(Each.At,
                      "a message may be what tells another rank of this file",
                      "use the file outside the loop");
    return std::nullopt;
  }

private:
  struct Step {
    const ir::Node *Statement;
    Phase In;
    const StatementFacts *Done;
  };

  static Refusal refuse(Location At, std::string Message, std::string Remedy) {
    return {Reason::NotPipelined, At, std::move(Message), std::move(Remedy)};
  }

  const Evaluation &Evaluated;
  const ir::Node *Loop;
  std::vector<Step> Steps;
  std::set<SlotId> Made;
  Writers AllWriters;
};

} // namespace

std::optional<Refusal> checkPipelining(const Region &Code,
                                       const ir::Nodes &Body,
                                       const Evaluation &Evaluated) {
  const PipelineChecker Passes(Code, Body, Evaluated);
  if (auto Refused = Passes.checkReads())
    return Refused;
  if (auto Refused = Passes.checkFinalValues())
    return Refused;
  return Passes.checkOrder();
}

} // namespace shingle::compiler
