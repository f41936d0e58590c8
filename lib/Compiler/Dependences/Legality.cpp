/// \file
/// Compares what each piece of code writes with what the others read.
#include "Compiler/Dependences/Legality.h"

namespace shingle::compiler {
namespace {

std::string nameOf(SlotId Id) {
  return Id.Variable ? "'" + Id.Variable->Name + "'"
                     : "a buffer made in the block";
}

class FusionChecker {
public:
  FusionChecker(const std::vector<StripLoop> &Loops, const ScalarUses &Scalars)
      : Loops(Loops), Scalars(Scalars) {
    for (const SlotUse &Each : Scalars.Intervening)
      Reset.insert(Each.Written.begin(), Each.Written.end());
  }

  /// The intervening code may set only what is not read in its old value.
  std::optional<Refusal> checkIntervening() const {
    for (size_t I = 0; I < Scalars.Intervening.size(); ++I)
      for (const SlotId Id : Scalars.Intervening[I].Written) {
        bool ReadsOld =
            std::ranges::any_of(Scalars.Intervening, [&](const SlotUse &Each) {
              return Each.UpwardExposed.contains(Id);
            });
        for (size_t Earlier = 0; Earlier < I; ++Earlier)
          ReadsOld |= body(Earlier).UpwardExposed.contains(Id) &&
                      !body(Earlier).Written.contains(Id);
        if (ReadsOld)
          return refuse(I,
                        nameOf(Id) + " changes between the loops, which would "
                                     "happen once for each strip",
                        "change it outside the block");
      }
    return std::nullopt;
  }

  /// What only the first strip sets is lost to the others, or set over again.
  std::optional<Refusal> checkPrologue() const {
    std::vector<const SlotUse *> Repeated;
    std::set<SlotId> Remade;
    for (const SlotUse &Each : Scalars.Intervening) {
      Repeated.push_back(&Each);
      Remade.insert(Each.Made.begin(), Each.Made.end());
    }
    for (const LoopUses &Each : Scalars.Loops)
      Repeated.push_back(&Each.Body);
    for (const SlotId Id : Scalars.Prologue.Written)
      for (const SlotUse *Each : Repeated)
        if (!Scalars.Prologue.Made.contains(Id) &&
            (Each->UpwardExposed.contains(Id) ||
             (Each->Written.contains(Id) && !Remade.contains(Id))))
          return refuse(0,
                        nameOf(Id) + " is set beside the call, which only the "
                                     "first strip makes",
                        "set it above the pragma");
    return std::nullopt;
  }

  std::optional<Refusal> checkLiveOut(size_t I, SlotId Id,
                                      LoopOrder &Order) const {
    const SlotUse &Use = body(I);
    const bool Conditional = Use.ConditionallySet.contains(Id),
               Nested = Loops[I].Nest;
    for (size_t Other = 0; Other <= Loops.size(); ++Other) {
      const bool Shares = Other < Loops.size() && Other != I &&
                          (body(Other).UpwardExposed.contains(Id) ||
                           (body(Other).Written.contains(Id) && Conditional));
      if (Shares || Scalars.Intervening[Other].UpwardExposed.contains(Id))
        return refuse(
            Other,
            nameOf(Id) + " passes from one loop to another, so it is "
                         "not final after a strip",
            "give each loop a variable of its own, or leave the first "
            "loop out of the block");
    }
    if (!Reset.contains(Id) && !Nested)
      return std::nullopt;
    if (Conditional && !Use.carries(Id))
      return refuse(I,
                    nameOf(Id) + " is set in some iterations only, and strips "
                                 "would change which is the last",
                    "declare it inside the loop");
    if (!Use.carries(Id))
      return std::nullopt;
    const auto Step = Use.Inductions.find(Id);
    if (Step == Use.Inductions.end() || !Step->second || !Id.Variable ||
        !Reset.contains(Id) || !Use.SetAhead.contains(Id) ||
        !Loops[I].Through.empty() || Id.Variable->Ty->isPointer())
      return refuse(I,
                    nameOf(Id) +
                        " runs on from one iteration to the next, which "
                        "strips would upset",
                    Nested ? "set it inside the block, or compute it from the "
                             "loop variables"
                           : "set it above the block");
    // A difference shows the step only if the variable cannot have wrapped.
    const ir::Type &Of = *Id.Variable->Ty;
    if (!Step->second->counters().empty() &&
        (Of.Bits == 64 || (Of.Bits == 32 && Of.Signed && !Of.Wraps)) &&
        !ir::enclosing<ir::Directive>(Loops[I].Loop))
      Order.Measured.insert(Id.Variable->Name);
    else
      Order.DerivedSteps[Id.Variable->Name] = *Step->second;
    return std::nullopt;
  }

  /// Calls whose order shows may be in one loop only, and that in no other.
  std::optional<Refusal> checkOrderedCalls(size_t I) const {
    const auto IsUpset = [&](auto SlotUse::*Member) {
      return body(I).*Member &&
             (Loops[I].Nest ||
              std::ranges::count_if(Scalars.Loops, [&](const LoopUses &Each) {
                return static_cast<bool>(Each.Body.*Member);
              }) > 1);
    };
    if (IsUpset(&SlotUse::LeavesCode))
      return refuse(I,
                    "strips would change which call of libm sets 'errno' last",
                    "keep such calls to one of the loops");
    if (IsUpset(&SlotUse::Ordered))
      return Refusal{Reason::NotFusable, *body(I).Ordered,
                     "strips would change the order of these calls",
                     "keep output and random numbers to one of the loops"};
    return std::nullopt;
  }

private:
  const SlotUse &body(size_t I) const { return Scalars.Loops[I].Body; }

  Refusal refuse(size_t I, std::string Message, std::string Remedy) const {
    return {Reason::NotFusable, Loops[std::min(I, Loops.size() - 1)].Loop->At,
            std::move(Message), std::move(Remedy)};
  }

  const std::vector<StripLoop> &Loops;
  const ScalarUses &Scalars;
  /// What the intervening code sets, for each strip.
  std::set<SlotId> Reset;
};

/// The clause of \p Directive that lists \p Variable, if any.
std::optional<ir::ClauseKind> clauseListing(const ir::Node *Directive,
                                            const ir::Symbol *Variable) {
  for (const ir::Node *Each : ir::get<ir::Directive>(Directive).Clauses)
    if (const auto *Clause = ir::as<ir::Clause>(Each);
        Clause && Variable &&
        std::ranges::count(Clause->Items, Variable, ir::variableOf) > 0)
      return Clause->Kind;
  return std::nullopt;
}

bool isReadOutside(const ir::Node *Loop, const ir::Symbol *Variable) {
  bool Read = !Variable->isAutomatic() || Variable->AddressTaken;
  ir::walk(functionOf(Loop)->body(), [&](const ir::Node *N) {
    Read |= ir::is<ir::Load>(N) && variableOf(N) == Variable;
    return N != Loop;
  });
  return Read || Variable->Owner != functionOf(Loop);
}

} // namespace

std::optional<Refusal> checkSharedLoop(const StripLoop &Strips,
                                       const LoopUses &Uses, bool AnyOrder) {
  const SlotUse &Loop = Uses.Body;
  const auto Remembers = [&](SlotId Id, bool Listed) {
    if (!Id.Variable || !Id.Variable->Ty->isScalar())
      return Loop.carries(Id) && (Uses.Threads.Fixed || Loop.Ordered ||
                                  Loop.LoadedFirst.contains(Id));
    // Where the schedule is open, no program can know a thread's last
    // iteration.
    return Loop.carries(Id) ||
           (!Listed && Loop.SetInBodies.contains(Id) &&
            (Uses.Threads.Fixed || Loop.ConditionallySet.contains(Id)) &&
            isReadOutside(Strips.Whole, Id.Variable));
  };
  // A loop with no known counter is refused later, for that.
  const ir::Node *Step = ir::get<ir::Loop>(Strips.Loop).Step;
  const SlotId Counter{Uses.Counter || !Step
                           ? Uses.Counter
                           : variableOf(targetOf(asWritten(Step)))};
  for (const SlotId Id : Loop.LiveOut) {
    const auto Clause = clauseListing(Strips.Whole, Id.Variable);
    if (Id == Counter || Clause == ir::ClauseKind::Reduction ||
        !Remembers(Id, Clause.has_value()) || (AnyOrder && !Clause))
      continue;
    return Refusal{Reason::OpenMP, Strips.Loop->At,
                   "strips would change what each thread keeps in " +
                       nameOf(Id),
                   "use a 'reduction' clause, or add 'order(any)' if it does "
                   "not matter which thread runs an iteration"};
  }
  return std::nullopt;
}

std::optional<Refusal> checkThreads(const StripLoop &Strips,
                                    const LoopUses &Uses) {
  // A combined `parallel for` has no other statements, and its private
  // variables can only be relied on if its schedule is pinned.
  if (!isParallelRegion(Strips.Whole) && !Uses.Threads.Pinned)
    return std::nullopt;
  const SlotUse &Loop = Uses.Body, &Before = Uses.Before, &After = Uses.After;
  const auto IsPerThread = [&](SlotId Id) {
    return Uses.Private.contains(Id) || Before.Made.contains(Id) ||
           After.Made.contains(Id);
  };
  const auto Refuse = [&](SlotId Id, std::string Message, const char *Remedy) {
    return Refusal{Reason::OpenMP,
                   Id.Variable && IsPerThread(Id) ? Id.Variable->At
                                                  : Strips.Loop->At,
                   std::move(Message), Remedy};
  };
  const SlotId Counter{Uses.Counter};
  for (const SlotId Id : Loop.LiveOut) {
    if (Id == Counter)
      continue;
    // Scratch space is written before it is read. Where the schedule is left
    // open, no correct program can count on what an earlier iteration left.
    const bool Scratch = !(Id.Variable && Id.Variable->Ty->isScalar()) &&
                         !Uses.Threads.Fixed && !Loop.Ordered &&
                         !Loop.LoadedFirst.contains(Id);
    if (Loop.carries(Id) &&
        (IsPerThread(Id) ? !Scratch : Before.Written.contains(Id)))
      return Refuse(
          Id, "each strip would start " + nameOf(Id) + " afresh",
          "compute it from the loop variable, or use a 'reduction' clause");
    if (After.Loaded.contains(Id) || Before.Loaded.contains(Id))
      return Refuse(
          Id,
          nameOf(Id) + " is used beside the shared loop, which would "
                       "happen once for each strip",
          "use it after the parallel region, or use a 'reduction' clause");
  }
  for (const SlotUse *Side : {&Before, &After})
    for (const SlotId Id : Side->Written)
      if (!IsPerThread(Id) && Id != Counter &&
          (Before.UpwardExposed.contains(Id) ||
           After.UpwardExposed.contains(Id) || Loop.Written.contains(Id) ||
           (Side == &After && Loop.UpwardExposed.contains(Id))))
        return Refuse(Id,
                      nameOf(Id) +
                          " changes beside the shared loop, which would "
                          "happen once for each strip",
                      "change it outside the parallel region");
  return std::nullopt;
}

std::optional<Refusal> checkFusion(const std::vector<StripLoop> &Loops,
                                   const ScalarUses &Scalars,
                                   std::vector<LoopOrder> &Orders) {
  const FusionChecker Block(Loops, Scalars);
  if (auto Refused = Block.checkIntervening())
    return Refused;
  if (auto Refused = Block.checkPrologue())
    return Refused;
  for (size_t I = 0; I < Loops.size(); ++I) {
    for (const SlotId Id : Scalars.Loops[I].Body.LiveOut)
      if (auto Refused = Block.checkLiveOut(I, Id, Orders[I]))
        return Refused;
    if (auto Refused = Block.checkOrderedCalls(I))
      return Refused;
  }
  return std::nullopt;
}

} // namespace shingle::compiler
