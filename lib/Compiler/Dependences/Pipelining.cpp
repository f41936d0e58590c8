/// \file
/// Reaching definitions, by phase. A value may pass from a replayed statement
/// to any later one of its round, and within one phase. It may pass to the next
/// round too if only replayed statements set it, and in no other way.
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

/// What is known at one point of a round.
struct Definitions {
  Writers Reaching;
  std::set<SlotId> SetThisRound;

  void merge(Definitions Other) {
    for (auto &[Id, Phases] : Other.Reaching)
      Reaching[Id].merge(Phases);
    std::erase_if(SetThisRound,
                  [&](SlotId Id) { return !Other.SetThisRound.contains(Id); });
  }
};

class PipelineChecker {
public:
  PipelineChecker(const Region &Code, const Evaluation &Evaluated)
      : Code(Code), Evaluated(Evaluated), Loop(Code.Strips.Loops[0].Loop) {
    ir::walk(Loop, [&](const ir::Node *N) {
      if (const StatementFacts *Done = factsOf(N))
        Steps.push_back({N, Code.Phases.at(N), Done});
      return true;
    });
    for (const Step &Each : Steps) {
      Made.insert(Each.Done->Made.begin(), Each.Done->Made.end());
      for (const SlotId Id : Each.Done->Written)
        AllWriters[Id].insert(Each.In);
    }
  }

  std::optional<Refusal> checkReads(const ir::Node *Body, Definitions &Now) {
    for (const ir::Node *Each : statementsOf(Body)) {
      const StatementFacts *Done = factsOf(Each);
      if (!Done)
        continue;
      const Phase In = Code.Phases.at(Each);
      for (const SlotId Id : Done->Exposed)
        if (!mayRead(Id, In, Now))
          return refuse(Each->At,
                        variableName(Id) + " brings a value here from another "
                                           "round, or another part of this one",
                        "compute it from the loop variable, at the top of the "
                        "loop's body");
      noteWrites(*Done, In, Now.Reaching);
      Now.SetThisRound.insert(Done->Killed.begin(), Done->Killed.end());
      if (In != Phase::Fork)
        continue;
      Definitions Otherwise = Now;
      if (auto Refused = checkReads(ir::get<ir::If>(Each).Then, Now))
        return Refused;
      if (auto Refused = checkReads(ir::get<ir::If>(Each).Else, Otherwise))
        return Refused;
      Now.merge(std::move(Otherwise));
    }
    return std::nullopt;
  }

  /// The passes of one phase keep their order, and the last pass replays the
  /// last round.
  std::optional<Refusal> checkFinalValues() {
    const SlotUse &Body = Evaluated.Scalars.Loops[0].Body;
    for (const auto &[Id, Phases] : AllWriters) {
      const bool Replayed = Phases.contains(Phase::Replayed);
      if ((Phases.size() > 1 ||
           (Replayed && Body.ConditionallySet.contains(Id))) &&
          !Made.contains(Id) && !diesWith(Id, Loop) && !carry(Id))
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

  std::set<SlotId> Carried;

private:
  struct Step {
    const ir::Node *Statement;
    Phase In;
    const StatementFacts *Done;
  };

  static Refusal refuse(Location At, std::string Message, std::string Remedy) {
    return {Reason::NotPipelined, At, std::move(Message), std::move(Remedy)};
  }

  /// A statement that is never reached has none.
  const StatementFacts *factsOf(const ir::Node *Statement) const {
    const auto Found = Evaluated.Facts.Statements.find(Statement);
    return Found == Evaluated.Facts.Statements.end() ? nullptr : &Found->second;
  }

  /// Leaves \p Id to the runtime, if only replayed statements set it.
  bool carry(SlotId Id) {
    if (AllWriters.at(Id) != std::set{Phase::Replayed} ||
        !Evaluated.Facts.Places.contains(Id))
      return false;
    Carried.insert(Id);
    return true;
  }

  bool mayRead(SlotId Id, Phase In, const Definitions &Now) {
    const bool IsOld = !Now.SetThisRound.contains(Id) && !Made.contains(Id);
    const Writers &From = IsOld ? AllWriters : Now.Reaching;
    const auto Found = From.find(Id);
    return Found == From.end() ||
           std::ranges::all_of(Found->second, [&](Phase Writer) {
             return Writer == Phase::Replayed
                        ? !IsOld || carry(Id)
                        : Writer == In && Writer != Phase::Calls;
           });
  }

  const Region &Code;
  const Evaluation &Evaluated;
  const ir::Node *Loop;
  std::vector<Step> Steps;
  std::set<SlotId> Made;
  Writers AllWriters;
};

} // namespace

OrRefusal<std::set<SlotId>> checkPipelining(const Region &Code,
                                            const Evaluation &Evaluated) {
  PipelineChecker Passes(Code, Evaluated);
  Definitions AtStart;
  if (auto Refused = Passes.checkReads(
          ir::get<ir::Loop>(Code.Strips.Loops[0].Loop).Body, AtStart))
    return *Refused;
  if (auto Refused = Passes.checkFinalValues())
    return *Refused;
  if (auto Refused = Passes.checkOrder())
    return *Refused;
  return Passes.Carried;
}

} // namespace shingle::compiler
