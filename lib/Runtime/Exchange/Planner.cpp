// Takes the steps of a kernel in turn.
#include "Planner.h"

#include "NestPlanner.h"
#include "Runtime/Execution/Auditor.h"
#include "Support/Scoped.h"

namespace shingle::runtime::exchange {
namespace {

using inspector::Op;

/// Bounds the time of one piece of code, in iterations and calls.
constexpr int64_t FuelForPiece = 1 << 24;

bool holdsSteps(const Code &Within) {
  return Within.Op == Op::Nest || Within.Op == Op::Enter ||
         std::ranges::any_of(Within.Operands, holdsSteps);
}

NestSchedule::Form formOf(const Code &Nest) {
  const auto Body = bodyOf(Nest.Operands.back());
  return Nest.B & inspector::Guarded ? NestSchedule::Form::Guarded
         : !Body.empty() && Body.back().Op == Op::Level
             ? NestSchedule::Form::Cut
             : NestSchedule::Form::Flat;
}

/// One run of the site's inspector.
class Planner {
public:
  Planner(const Inspection &Of, Plan &Into)
      : Of(Of), Into(Into), At(*Into.Open), Kernel(&Into.Root) {
    Run.AloneInTeam = Of.InTeam && !has(inspector::WholeTeam);
    Run.Mpi.WorkIsPutOff = has(inspector::KernelFirst);
    Run.allow(Of.Seconds);
    Run.OnStep = [this](const Code &Step) { step(Step); };
  }

  /// Gives whether the plan is complete.
  bool run() {
    Run.Memory.begin(/*Replayed=*/true);
    Run.Fuel = FuelForPiece;
    Run.runSite(Of.Site, Into.Keys);
    if (Ended && !Run.halted())
      keepPiece();
    else if (!Run.halted())
      settle();
    Into.CutShort = Run.outOfTime();
    Into.Stale |= Into.CutShort || Run.MayPass || Run.Mpi.MayPass;
    if (!Run.Failure.empty())
      Into.Limit = Run.Failure;
    // What follows is unknown, and may conflict with anything.
    At.Order.Void |= Run.halted() && !Paused && has(inspector::KernelFirst);
    return !Paused;
  }

  /// What was relied on since the last chunk.
  Premises takePremises() { return {Inputs.take(), Run.Mpi.takeInputs()}; }

  /// The steps that this run has come to.
  int Steps = 0;

private:
  bool has(inspector::SiteFlags Flag) const { return Of.Site.Body.A & Flag; }
  void pause() {
    Paused = true;
    Run.halt();
  }

  /// Ends a stretch of replayed code, and gives whether the kernel can be
  /// entered early as far as here.
  bool settle() {
    const auto Touches = Run.Memory.touches();
    const bool ChangesCaller =
        std::ranges::any_of(Touches, [&](const Touch &Each) {
          return Each.Writes && Each.Memory.At.Low < FirstOwnBlock;
        });
    if (!Run.certain())
      Run.halt("whether a loop is reached cannot be told in advance");
    else if (Run.HasEffect || ChangesCaller)
      Run.halt("a statement ahead of the loop has an effect, and gives a value "
               "that the loop needs");
    else if (!At.Order.addReplayed(Touches))
      Run.halt("a statement ahead of the loop needs what the exchange writes");
    Run.Memory.noteInputs(Inputs);
    Run.Memory.begin(/*Replayed=*/true);
    return Run.reached();
  }

  void keepPiece() {
    At.Order.addStaying(Run.Memory.touches());
    Run.Memory.noteInputs(Inputs);
  }

  /// Inspects code that runs once, in its own place.
  template <class Action>
  void piece(const std::function<void()> &Note, Action Act) {
    const Scoped Plain(Run.OnStep, nullptr);
    const Scoped Drains(Run.Memory.Drain, Note);
    Run.Memory.begin(/*Replayed=*/false);
    Run.Fuel = FuelForPiece;
    Act();
    Note();
    if (!Run.certain())
      Run.halt("the code may end the job, or leave the site");
    Run.HasEffect = false;
    Run.Memory.begin(/*Replayed=*/true);
  }

  void exchange(const Code &Step) {
    const Scoped Inside(Run.InExchange, true);
    if (Auditor::enabled())
      Into.Declared = std::make_unique<Touched>();
    piece(
        [&] {
          At.Order.addExchange(Run.Memory);
          Run.Memory.noteInputs(Inputs);
          for (const Touch &Each : Run.Memory.touches())
            if (Into.Declared)
              Into.Declared->add(Each.Memory, Each.Writes);
        },
        [&] { Run.run(Step.Operands); });
    Into.Given = takePremises();
    Into.Bytes = Run.Mpi.Bytes;
    if (At.Order.Exhausted)
      Run.halt("the exchange uses an address that cannot be told in advance");
    At.Steps = Steps;
    if (!Run.halted())
      pause();
  }

  template <class Action> void skip(Action Act) {
    piece([&] { keepPiece(); }, Act);
    if (At.Order.Exhausted)
      Run.halt("a statement ahead of the loop may write anywhere");
  }

  void nest(const Code &Step) {
    const bool IsFree =
        has(inspector::AnyOrder) && !(Step.B & inspector::Copies);
    // Threads add up their shares of a pass, so even a split changes a sum.
    const bool Rounds = Step.B & inspector::OnlyRounds &&
                        Step.B & (inspector::Threaded | inspector::Orphaned);
    if (Steps <= Into.StayingSteps || (Rounds && !IsFree) ||
        (has(inspector::WholeTeam) && !(Step.B & inspector::Orphaned)) ||
        (has(inspector::KernelFirst) && Step.B & inspector::Carries))
      return skip([&] {
        Run.run(Step.Operands);
        // The clause is a promise about this nest alone.
        if (IsFree && !has(inspector::KernelFirst))
          Run.halt();
      });
    if (Run.AloneInTeam && Step.B & inspector::Orphaned)
      return Run.halt(
          "the site is in a parallel region that another function began");
    std::unique_ptr<NestSchedule> &Schedule = Kernel->step(Step.A).Nest;
    if (!Schedule)
      Schedule = std::make_unique<NestSchedule>(
          formOf(Step), *Kernel, Step.A,
          Step.B & (inspector::Threaded | inspector::Orphaned));
    Schedule->KeepsShares =
        Step.B & (inspector::KeepsShares | inspector::Orphaned);
    const bool AnyOrder = IsFree && !has(inspector::KernelFirst);
    const Scoped Plain(Run.OnStep, nullptr);
    Run.run(std::span(Step.Operands).first(Step.Operands.size() - 1));
    NestPlanner Iterations(Run, At, Inputs, Step, *Schedule,
                           {AnyOrder, [this] { return settle(); }});
    const NestPlanner::Outcome Result = Iterations.plan();
    Into.Chunks.push_back({takePremises(), Schedule.get(), Iterations.Units,
                           Iterations.HasWork && !Iterations.Units.empty()});
    if (!Iterations.Why.empty())
      Into.Limit = Iterations.Why;
    At.Steps = Result == NestPlanner::Outcome::Finished ? Steps : Steps - 1;
    // The order of the nest's iterations is now open, and so is what they
    // touch.
    if (Result == NestPlanner::Outcome::Stopped ||
        (Result == NestPlanner::Outcome::Finished && AnyOrder))
      Run.halt();
    else
      pause();
  }

  void enter(const Code &Step, bool IsNew) {
    const Code &Call = Step.Operands.back();
    Run.run(std::span(Step.Operands).first(Step.Operands.size() - 1));
    const Routine *Callee = Run.reached() ? Run.calleeOf(Call) : nullptr;
    if (!Callee || !settle())
      return;
    if (!holdsSteps(Callee->Body))
      return IsNew ? skip([&] { Run.call(Call, *Callee); }) : void();
    std::unique_ptr<shingle_kernel> &Inner = Kernel->step(Step.A).Callee;
    if (!Inner) {
      Inner = std::make_unique<shingle_kernel>();
      Inner->Caller = Kernel;
      Inner->StepInCaller = static_cast<int>(Step.A);
    }
    const Scoped Inside(Kernel, Inner.get());
    const Scoped Own(FirstOwnBlock, Run.Memory.nextKeptBlock());
    Run.call(Call, *Callee);
    if (!Ended && Run.reached())
      settle();
  }

  void step(const Code &Step) {
    if (Ended)
      return Step.Op == Op::Pin ? void() : Run.run(Step.Operands);
    if (Step.Op == Op::Pin)
      return At.Order.pin({Run.evaluate(Step.Operands[0]), Step.Operands[1].A});
    if (!settle())
      return;
    const bool IsNew = ++Steps > At.Steps;
    if (Step.Op == Op::End && !has(inspector::KernelFirst)) {
      Run.halt(Into.Chunks.empty() ? Step.Text : "");
    } else if (Step.Op == Op::End) {
      // All the rest is one piece that stays.
      Ended = true;
      Run.Memory.begin(/*Replayed=*/false);
      Run.Memory.Drain = [this] { keepPiece(); };
    } else if (Step.Op == Op::Enter) {
      enter(Step, IsNew);
    } else if (IsNew && Step.Op == Op::Exchange) {
      exchange(Step);
    } else if (IsNew && Step.Op == Op::Nest) {
      nest(Step);
    } else if (IsNew) {
      skip([&] { Run.run(Step.Operands); });
    }
    // A later run passes over the step, so none may know what it sets.
    Run.forget(Step);
  }

  const Inspection &Of;
  Plan &Into;
  Frontier &At;
  Interpreter Run{At.Order.Written};
  InputCollector Inputs;
  shingle_kernel *Kernel;
  int64_t FirstOwnBlock = InspectedMemory::FirstPrivate;
  bool Paused = false, Ended = false;
};

} // namespace

void beginPlan(const Inspection &Of, Plan &Into) {
  Into.Open =
      std::make_unique<Frontier>(Of.Site.Body.A & inspector::KernelFirst);
  if (Planner(Of, Into).run())
    Into.Open.reset();
}

void extendPlan(const Inspection &Of, Plan &Into) {
  auto Once = std::make_unique<Planner>(Of, Into);
  const bool Complete = Once->run();
  const Precedence &Order = Into.Open->Order;
  if (Order.Void || Order.Overtaken) {
    // The next plan may do better by leaving more in place.
    Into.StayingSteps = Order.Void ? 0 : Once->Steps;
    Into.Stale |= !Order.Void;
    Into.Chunks.clear();
    if (Into.Limit.empty())
      Into.Limit = "the work changes what the exchange, or later work, needs";
  } else if (!Complete) {
    return;
  } else if (Of.Site.Body.A & inspector::KernelFirst) {
    Into.Chunks.push_back({Once->takePremises(), nullptr, {}, false});
  } else {
    while (!Into.Chunks.empty() && !Into.Chunks.back().HasWork)
      Into.Chunks.pop_back();
  }
  Once.reset();
  Into.Open.reset();
}

} // namespace shingle::runtime::exchange
