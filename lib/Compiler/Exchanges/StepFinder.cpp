/// \file
/// One pass over the statements, in order.
#include "StepFinder.h"

#include "BackEdge.h"
#include "Compiler/IR/Callees.h"
#include "Liveness.h"
#include "LoopNests.h"
#include "Support/Scoped.h"

namespace shingle::compiler {

using namespace ir;
using Kind = Step::Kind;

namespace {

bool intersect(const Symbols &Left, const Symbols &Right) {
  return std::ranges::any_of(
      Left, [&](const Symbol *Each) { return Right.contains(Each); });
}

/// The variables that a loop, a test or a call in \p Statements may depend on.
Symbols neededBy(const Nodes &Statements) {
  Symbols Needed;
  for (size_t Before = SIZE_MAX;
       std::exchange(Before, Needed.size()) != Needed.size();)
    for (const Node *Each : Statements)
      walk(Each, [&](const Node *N) {
        const Symbol *Set = is<Declare>(N) ? get<Declare>(N).Named
                            : targetOf(N)  ? localOf(targetOf(N))
                                           : nullptr;
        if (is<Loop, Call>(N) || Needed.contains(Set) || loopUnder(N) ||
            isInHeader(N))
          Needed.merge(mentionedIn(N));
        else if (is<If>(N))
          Needed.merge(mentionedIn(get<If>(N).Test));
        return !is<Loop>(N);
      });
  return Needed;
}

/// Whether the value of \p N may differ from one entry to the next.
bool isOfTheMoment(const Node *N) {
  return (is<Effect>(N) && get<Effect>(N).Kind == EffectKind::ThreadNumber) ||
         asksTeamSize(N) ||
         (calleeOf(N) && calleeOf(N)->Does == Purpose::Timer);
}

/// A call that is left out gives 0.
bool divides(const Node *N) {
  return is<Update>(N) && (get<Update>(N).Op == BinaryOp::Divide ||
                           get<Update>(N).Op == BinaryOp::Remainder);
}

/// The call that \p Statement makes, if it does no more than keep the result in
/// a register or return it.
const Node *callAt(const Node *Statement) {
  const Node *N = Statement;
  if (is<Declarations>(N) && N->Parts.size() == 1 && is<Declare>(N->Parts[0]) &&
      isRegister(get<Declare>(N->Parts[0]).Named))
    N = get<Declare>(N->Parts[0]).Value;
  else if (isJump(N, JumpKind::Return))
    N = get<Jump>(N).Value;
  else if (const Node *Target = targetOf(N);
           is<Variable>(Target) && localOf(Target) && N->Parts.size() == 2 &&
           isRegister(localOf(Target)) && !divides(N))
    N = N->Parts[1];
  while (is<Convert, FullExpression>(N))
    N = N->Parts[0];
  const bool IsPlain =
      is<Call>(N) && !N->Designates &&
      (N->Ty->isVoid() ||
       (N->Ty->isArithmetic() && N->Ty->Digits < IntegerKind::Enumeration));
  // An argument's call would borrow the kernel that is lent for this one.
  return IsPlain && std::ranges::all_of(N->Parts,
                                        [](const Node *Part) {
                                          return isQuiet(Part) &&
                                                 !reaches(Part, is<Loop>);
                                        })
             ? N
             : nullptr;
}

/// Whether \p N gives new values to registers, and does nothing else.
bool onlyStepsRegisters(const Node *N) {
  N = asWritten(N);
  if (is<Sequence>(N))
    return std::ranges::all_of(N->Parts, onlyStepsRegisters);
  const Node *Target = targetOf(N);
  return is<Variable>(Target) && localOf(Target) &&
         isRegister(localOf(Target)) && std::ranges::all_of(N->Parts, isQuiet);
}

class StepFinder {
public:
  StepFinder(KernelFinder &Unit, const Nodes &Statements, bool IsSite,
             Symbols Unavailable = {}, Symbols Unusable = {},
             bool CrossesBackEdge = false)
      : Unit(Unit), Language(Unit.Code.Language), Top(Statements),
        IsSite(IsSite), CrossesBackEdge(CrossesBackEdge),
        Needed(neededBy(Statements)), Unavailable(std::move(Unavailable)),
        Unusable(std::move(Unusable)) {}

  Kernel run() {
    size_t Kept = 0;
    for (size_t I = 0; I < Top.size() && Why.empty(); ++I) {
      const int Before = Count;
      take(Top[I]);
      Kept = Count > Before ? I + 1 : Kept;
    }
    Made.Statements.assign(Top.begin(),
                           Top.begin() + static_cast<ptrdiff_t>(Kept));
    std::erase_if(Made.Marked, [&](const auto &Each) {
      return std::ranges::none_of(Made.Statements, [&](const Node *Own) {
        return isWithin(Each.first, Own);
      });
    });
    return std::move(Made);
  }

private:
  Finding at(const Node *N, std::string Text) const {
    const auto [File, Line, Column] =
        Language.general().module().sources().resolve(N->At);
    return {File, Line, std::move(Text)};
  }
  void blame(const Finding &Fault) {
    if (!Made.WhyNoNest && Made.Nests.empty())
      Made.WhyNoNest = Fault;
  }

  /// The variable that keeps \p N out of an early entry, if any.
  const Symbol *lacking(const Node *N) const {
    for (const Symbol *Each : exposedIn({N}))
      if (Unavailable.contains(Each))
        return Each;
    for (const Symbol *Each : mentionedIn(N))
      if (Unusable.contains(Each))
        return Each;
    return nullptr;
  }

  Step &mark(const Node *N, Kind Form) {
    return Made.Marked.insert_or_assign(N, Step{Form, N}).first->second;
  }
  bool findSyntax(const Node *N, Kind As) {
    const auto Text = Language.stepSyntax(N, As);
    if (Text)
      Made.Syntax[N] = {.Statement = *Text, .InRegion = InRegion};
    return static_cast<bool>(Text);
  }
  void loseAssigned(const Node *N) {
    for (const Symbol *Each : assignedIn(N))
      if (isRegister(Each))
        Unavailable.insert(Each);
  }
  /// Also the local objects, which \p N may fill through their addresses.
  void loseAll(const Node *N) {
    loseAssigned(N);
    for (const Symbols &Named : {assignedIn(N), mentionedIn(N)})
      for (const Symbol *Each : Named)
        if (!isRegister(Each) && isOwn(Each))
          Unusable.insert(Each);
  }
  void end(const Node *N, const Finding &Fault) {
    blame(Fault);
    Why = Why.empty() ? Fault.Text : Why;
    mark(N, Kind::End).Why = Why;
    findSyntax(N, Kind::End);
  }

  void take(const Node *N) {
    if (!N)
      return;
    if (!Why.empty())
      return end(N, {});
    if (CrossesBackEdge && isInHeader(N))
      return takeHeader(N);
    if (takeExit(N) || takeGroup(N) || takeCall(N) || takeNest(N))
      return;
    if (!Made.WhyNoNest && Made.Nests.empty() && !loopUnder(N))
      blameCall(N);
    takePlain(N);
  }

  /// Whether an early entry can work out \p Test, as the program will.
  bool canForesee(const Node *Test) const {
    return isQuiet(Test) && !lacking(Test) && !reaches(Test, isOfTheMoment);
  }

  void takeHeader(const Node *N) {
    const bool IsTest = isHeaderTest(N);
    const auto Text = Language.headerSyntax(N);
    if (!Text ||
        (IsTest ? !canForesee(N) : !onlyStepsRegisters(N) || lacking(N))) {
      Why = "it cannot be told in advance whether the time loop goes on";
      return blame(at(N, Why));
    }
    mark(N, IsTest ? Kind::Exit : Kind::Replay);
    Made.Syntax[N] = {.Statement = {*Text}};
  }

  bool takeExit(const Node *N) {
    const Nodes Arm = CrossesBackEdge && !InRegion ? exitArmOf(N) : Nodes();
    if (Arm.empty() || !canForesee(get<If>(N).Test) ||
        !findSyntax(N, Kind::Exit) ||
        !std::ranges::all_of(Arm, [&](const Node *Each) {
          return findSyntax(Each, Kind::Exit);
        }))
      return false;
    mark(N, Kind::Exit);
    ++Guards;
    return true;
  }

  /// For a statement that calls a kernel, but cannot be an Enter.
  void blameCall(const Node *N) {
    walk(N, [&](const Node *Part) {
      const Function *Callee = calleeOf(Part);
      if (!is<Call>(Part) || !Callee || Callee->IsLibrary)
        return true;
      if (userCallee(Part)
              ? !Unit.kernelOf(Callee).Nests.empty()
              : !Unit.kernelsElsewhere(Language.targetOf(Part)).empty())
        blame(at(Part, "the call of '" + Callee->Name +
                           "' cannot be made early: it must stand alone, with "
                           "arguments that are known by then and have no "
                           "effect"));
      return true;
    });
  }

  /// Why the runtime would give up in \p N, whichever way it goes.
  Finding obstacleIn(const Node *N) {
    const Reach Does = Unit.Code.reachOf(Nodes{N});
    if (Does.usesMpi())
      return at(N, "an MPI call comes before the loop, or is in it");
    if (Does.Obstacle || !Does.Missing || Unit.Outlines)
      return Does.Obstacle;
    if (Made.Nests.empty() && !Made.WhyNoNest)
      Made.Missing = Does.Missing->Word;
    return at(N, "the body of '" + Does.Missing->Word + "' is not visible");
  }

  /// What one arm makes available is not so in the other, nor after both.
  void takeArms(const If &Branch) {
    Symbols Other = Unavailable;
    const Finding Blamed = Made.WhyNoNest;
    take(Branch.Then);
    // An arm such as one that gathers the grid now and then ends only the plans
    // that come to it.
    if (CrossesBackEdge && !InRegion && !Why.empty() &&
        !contains(Branch.Else, [](const Node *N) { return !is<Block>(N); })) {
      Why.clear();
      Made.WhyNoNest = Blamed;
      ++Guards;
    }
    std::swap(Other, Unavailable);
    take(Branch.Else);
    Unavailable.merge(Other);
  }

  bool takeGroup(const Node *N) {
    const auto *Branch = as<If>(N);
    const bool IsRegion = isParallelRegion(N) && !InRegion;
    if ((!is<Block>(N) && !Branch && !IsRegion) || aborts(N) ||
        (Branch && (!Branch->Setup.empty() || !isQuiet(Branch->Test) ||
                    lacking(Branch->Test))) ||
        (IsRegion && !hasPlainClauses(get<Directive>(N))))
      return false;
    // One with no work in it is passed over as a whole, unless it has no text
    // of its own, as an arm of Fortran's `if` has none.
    const bool IsSkippable =
        Language.stepSyntax(N, Kind::Skip) || hasOuterJump(N);
    if (IsSkippable && !contains(N, is<Loop, Call>) &&
        !(CrossesBackEdge && contains(N, is<Jump, MpiCall>)))
      return false;
    const int GuardsBefore = Guards;
    const Kernel Before = Made;
    const auto Kept = std::tuple(Count, Why, Unavailable, Unusable);
    const bool HasText = findSyntax(N, Kind::Group);
    {
      const Scoped Inside(InRegion, InRegion || IsRegion);
      const Scoped First(FirstInRegion, IsRegion ? Count : FirstInRegion);
      if (Branch)
        takeArms(*Branch);
      else
        for (const Node *Each :
             IsRegion ? Nodes{get<Directive>(N).Body} : N->Parts)
          take(Each);
    }
    // The copy at a site leaves out what does not run early.
    const bool IsWhole =
        std::ranges::all_of(Made.Marked, [&](const auto &Each) {
          return !IsSite || !isWithin(Each.first, N) ||
                 Each.second.Form == Kind::Replay ||
                 Made.Syntax.contains(Each.first);
        });
    if ((IsSkippable && Count == std::get<0>(Kept) && Guards == GuardsBefore) ||
        !HasText || !IsWhole || (IsRegion && !Why.empty())) {
      const auto Blamed = std::pair(Made.WhyNoNest, Made.Missing);
      Made = Before;
      Guards = GuardsBefore;
      std::tie(Made.WhyNoNest, Made.Missing) = Blamed;
      std::tie(Count, Why, Unavailable, Unusable) = Kept;
      return false;
    }
    mark(N, Kind::Group).Number = Count - 1;
    if (IsRegion) {
      Made.Syntax.at(N).DefaultClause = Language.defaultClauseOf(N);
      Made.SharesLoops = Before.SharesLoops;
      loseAssigned(N);
    }
    return true;
  }

  bool hasPlainClauses(const Directive &Region) const {
    return std::ranges::all_of(Region.Clauses, [&](const Node *Each) {
      const auto *Given = as<Clause>(Each);
      return Given && Given->Kind != ClauseKind::FromStart &&
             isQuiet(Given->Value) && !lacking(Each) &&
             std::ranges::all_of(Given->Items, [](const Node *Item) {
               return is<Variable>(Item) && localOf(Item) &&
                      isRegister(localOf(Item));
             });
    });
  }

  void inherit(const auto &Callee) {
    blame(Callee.WhyNoNest);
    if (!Made.TiedBy &&
        std::ranges::all_of(Made.Nests, [](const Finding &Each) {
          return Each.Text == Kernel::OnlyCopies;
        }))
      Made.TiedBy = Callee.TiedBy;
    Made.SharesLoops |= Callee.SharesLoops;
    for (const Finding &Each : Callee.Nests)
      if (std::ranges::count(Made.Nests, Each) == 0)
        Made.Nests.push_back(Each);
  }

  bool takeCall(const Node *N) {
    const Node *Own = InRegion ? nullptr : callAt(N);
    const auto Text = Own ? Language.expressionSyntax(Own) : std::nullopt;
    if (!Text || lacking(Own) || (IsSite && is<Jump>(N)) ||
        !findSyntax(N, Kind::Enter))
      return false;
    const auto &Parts = get<Call>(Own);
    // A compiler may drop such a call where its value is not used.
    if (Parts.Callee && Parts.Callee->Promise != Purity::None)
      return false;
    const bool IsHere = Parts.Direct && Parts.Callee->Defined;
    const CallTarget Called = IsHere ? CallTarget() : Language.targetOf(Own);
    bool Enters =
        !IsHere && Unit.Outlines && !(Parts.Callee && Parts.Callee->IsLibrary);
    for (const Function *Each :
         IsHere ? std::vector{Parts.Callee} : Unit.Code.findHere(Called)) {
      const Kernel &Inner = Unit.kernelOf(Each);
      inherit(Inner);
      Made.Missing = Made.Missing.empty() ? Inner.Missing : Made.Missing;
      if (Inner.hasWork()) {
        Made.Callees.push_back(Each);
        std::ranges::copy(Inner.Calls, std::back_inserter(Made.Calls));
        Enters = true;
      }
    }
    if (!IsHere) {
      for (const FunctionOutline *Each : Unit.kernelsElsewhere(Called)) {
        inherit(*Each);
        Enters = true;
      }
      for (const FunctionOutline *Each : Unit.Code.findElsewhere(Called))
        blame(Each->WhyNoNest);
    }
    if (!Enters)
      return false;
    if (!IsHere)
      Made.Calls.push_back(Called);
    Step &Entering = mark(N, Kind::Enter);
    Entering.Number = Count++;
    Entering.Call = Own;
    Made.Syntax.at(N).Call = *Text;
    loseAssigned(N);
    return true;
  }

  bool takeNest(const Node *N) {
    if (!loopUnder(N))
      return false;
    const auto Fails = [&](const Finding &Fault) {
      blame(Fault);
      return false;
    };
    auto Found = findNest(N, [&](const LoopNest::Level &Each) {
      return Language.levelSyntax(Each).has_value();
    });
    if (const auto *Fault = std::get_if<std::string>(&Found))
      return Fails(
          at(loopUnder(N), "the loop cannot run in parts, as " + *Fault));
    LoopNest &Nest = std::get<LoopNest>(Found);
    // Each entry has its own stack, so a table there is made again each time.
    const bool FillsOwnTable =
        std::ranges::any_of(assignedIn(N), [&](const Symbol *Each) {
          return !isRegister(Each) && isOwn(Each) && !declares(N, Each) &&
                 std::ranges::count(Nest.Scratch, Each) == 0;
        });
    if (FillsOwnTable)
      return Fails(at(loopUnder(N), "the loop writes a local array that "
                                    "outlasts its iterations"));
    if (const Symbol *Lacked = lacking(N))
      return Fails(
          at(loopUnder(N), "the loop needs '" + Lacked->Name +
                               "', which is not known until its turn"));
    if (InRegion &&
        (!(Nest.Flags & inspector::Orphaned) || !Nest.Carried.empty()))
      return Fails(at(loopUnder(N),
                      "each thread runs the loop, or has a sum, of its own"));
    if (const Finding Fault = IsSite && hasStatic(N)
                                  ? at(N, "the loop declares a static variable")
                                  : obstacleIn(N);
        Fault || !findSyntax(N, Kind::Nest))
      return Fails(Fault);
    // As with an `omp simd` sum, even a split changes the result.
    const std::string ByLanes = Language.roundsByLanes(Nest.Levels.back().Loop);
    if (!ByLanes.empty() && Nest.Flags & inspector::InOrder &&
        !(Nest.Flags & inspector::OnlyRounds))
      return Fails(
          at(loopUnder(N),
             "to cut the loop would change the rounding of '" + ByLanes + "'"));
    if (!ByLanes.empty())
      Nest.Flags |=
          inspector::InOrder | inspector::OnlyRounds |
          (Nest.Flags & inspector::Orphaned ? 0 : inspector::Threaded);
    for (const LoopNest::Level &Each : Nest.Levels)
      Made.Syntax.at(N).Levels.push_back(*Language.levelSyntax(Each));
    const Entity *Sum = ByLanes.empty() ? roundedBy(Nest) : nullptr;
    const std::string Tie = Sum ? Sum->Name : ByLanes;
    Kernel Own{
        .Nests = {at(loopUnder(N),
                     Nest.Flags & inspector::Copies ? Kernel::OnlyCopies : "")},
        .TiedBy = Tie.empty() ? Finding() : at(loopUnder(N), Tie),
        .SharesLoops = (Nest.Flags & inspector::Orphaned) != 0};
    inherit(Own);
    if (InRegion)
      Nest.Flags = (Nest.Flags & ~inspector::Orphaned) | inspector::Threaded;
    Step &Marked = mark(N, Kind::Nest);
    Marked.Number = Count++;
    Marked.Nest = std::move(Nest);
    loseAssigned(N);
    return true;
  }

  static bool declares(const Node *Code, const Symbol *Named) {
    return contains(Code, [&](const Node *N) {
      return is<Declare>(N) && get<Declare>(N).Named == Named;
    });
  }
  static bool hasStatic(const Node *Code) {
    return contains(Code, [](const Node *N) {
      return is<Declare>(N) && !get<Declare>(N).Named->isAutomatic();
    });
  }
  /// Whether each entry has a \p Variable of its own.
  bool isOwn(const Symbol *Variable) const {
    return Variable && Variable->isAutomatic() &&
           (!IsSite || isRegister(Variable) ||
            std::ranges::any_of(Top, [&](const Node *Each) {
              return declares(Each, Variable);
            }));
  }

  /// Whether \p N is meant to compute something local that later steps need.
  /// The runtime makes sure that it does no more.
  bool isWorthReplaying(const Node *N) const {
    Symbols Gives = assignedIn(N);
    for (const Symbol *Each : mentionedIn(N))
      if (!isRegister(Each) && isOwn(Each))
        Gives.insert(Each);
    std::erase_if(Gives, [&](const Symbol *Each) {
      return !is<Declarations>(N) && declares(N, Each);
    });
    const bool IsLocal = !contains(N, [&](const Node *Part) {
      return is<Directive>(Part) ||
             (targetOf(Part) && !is<Bound>(targetOf(Part)) &&
              !is<Convert>(targetOf(Part)) && !isOwn(localOf(targetOf(Part))));
    });
    // What a loop leaves in its counter is not what it is for.
    if (loopUnder(N)) {
      const Symbols Live = liveAfter(N);
      std::erase_if(Gives,
                    [&](const Symbol *Each) { return !Live.contains(Each); });
    }
    return IsLocal && intersect(Gives, Needed);
  }

  void takePlain(const Node *N) {
    const bool Declares = is<Declarations>(N), Jumps = hasOuterJump(N);
    const bool IsTop = std::ranges::count(Top, N) > 0;
    const bool CanSkip = !Jumps && (!Declares || (IsSite && IsTop));
    const bool CanReplay =
        !lacking(N) && !(IsSite && (Jumps || hasStatic(N))) &&
        !(InRegion && Count > FirstInRegion) &&
        !contains(N, [](const Node *Part) {
          return is<Label>(Part) && !get<Label>(Part).Name.empty();
        });
    if (Declares && std::ranges::any_of(assignedIn(N), endsWithCode))
      return end(
          N, at(N, "an object with a destructor is made ahead of the loop"));
    // Whatever its exit status, that is no crash: a checkpoint may come first.
    if (CrossesBackEdge && reaches(N, finalizesMpi))
      return end(N, at(N, "the program may end before the loop's turn comes"));
    if (const Finding Fault = Jumps ? Finding() : obstacleIn(N))
      return end(N, Fault);
    if (CanReplay && (!CanSkip || isWorthReplaying(N) ||
                      (Declares && get<Declarations>(N).NamesOthers))) {
      mark(N, Kind::Replay);
      findSyntax(N, Kind::Replay);
      for (const Symbol *Each : assignedIn(N))
        if (Declares || (is<Assign>(N) && localOf(targetOf(N)) == Each))
          Unavailable.erase(Each);
      if (reaches(N, isOfTheMoment))
        loseAll(N);
      if (!IsSite || Made.Syntax.contains(N))
        return;
    }
    if (!CanSkip || (!findSyntax(N, Kind::Skip) && !(IsSite && IsTop)) ||
        (Declares && get<Declarations>(N).NamesOthers))
      return end(N, at(N, Jumps ? "a jump may pass over the loop"
                                : "a statement ahead of the loop can neither "
                                  "run early nor be left out"));
    mark(N, Kind::Skip);
    loseAssigned(N);
    if (Declares)
      Unusable.merge(assignedIn(N));
  }

  KernelFinder &Unit;
  ExchangeFrontEnd &Language;
  const Nodes &Top;
  const bool IsSite, CrossesBackEdge;
  const Symbols Needed;

  Symbols Unavailable, Unusable;
  Kernel Made;
  int Count = 0, FirstInRegion = 0;
  /// How many branches have been found that an early entry must not take.
  int Guards = 0;
  bool InRegion = false;
  /// Set once a statement has ended the steps.
  std::string Why;
};

} // namespace

Kernel findSteps(KernelFinder &Unit, const Function *Defined) {
  return StepFinder(Unit, Defined->body()->Parts, /*IsSite=*/false).run();
}

Kernel findSteps(KernelFinder &Unit, const Nodes &Statements,
                 Symbols Unavailable, Symbols Unusable, bool CrossesBackEdge) {
  return StepFinder(Unit, Statements, /*IsSite=*/true, std::move(Unavailable),
                    std::move(Unusable), CrossesBackEdge)
      .run();
}

} // namespace shingle::compiler
