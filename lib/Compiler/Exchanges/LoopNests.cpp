/// \file
/// Goes down the perfectly nested loops, and back up until the variables allow
/// it.
#include "LoopNests.h"

#include "Compiler/Dependences/Reductions.h"
#include "Compiler/Sites/Nests.h"
#include "Liveness.h"
#include "Shared/InspectorCode.h"

namespace shingle::compiler {

using namespace ir;
using Level = LoopNest::Level;

namespace {

/// Generated code numbers rows by at most three loops.
constexpr size_t MaxRowLevels = 3;

const Node *bodyOf(const Level &Own) { return get<Loop>(Own.Loop).Body; }

bool isLeftBy(const Node *Around, JumpKind Kind) {
  return contains(get<Loop>(Around).Body, [&](const Node *N) {
    if (!isJump(N, Kind))
      return false;
    while (!is<Loop, Breakable>(N) &&
           !(Kind == JumpKind::Break && is<Switch>(N)))
      N = N->Parent;
    return N == Around;
  });
}

bool headerMentions(const CountedLoop &Header, const Symbols &Changed) {
  return std::ranges::any_of(Changed, [&](const Symbol *Each) {
    return mentions(Header.First, Each) || mentions(Header.Bound, Each) ||
           mentions(Header.Amount, Each);
  });
}

/// An array statement may begin by reallocating its target. It is not cut if it
/// does.
bool mayReallocate(const Node *N) {
  return is<Loop>(N) && get<Loop>(N).CutIf.Target;
}

/// What the bounds of \p Nest must not depend on.
Symbols changedBy(const Node *Nest) {
  return assignedIn(mayReallocate(Nest) ? get<Loop>(Nest).Body : Nest);
}

std::optional<Level> levelAt(const Node *Statement) {
  const Node *Own = loopUnder(Statement);
  auto Header = Own ? asCounted(Own) : std::nullopt;
  if (!Header)
    return std::nullopt;
  if (mayReallocate(Own) && is<Sequence>(Header->First))
    Header->First = Header->First->Parts.back();
  if (!isQuiet(Header->First) || isLeftBy(Own, JumpKind::Break) ||
      headerMentions(*Header, changedBy(Own)))
    return std::nullopt;
  return Level{Own, Statement, *Header};
}

/// The statements of \p Outer's body, ahead of its last.
Nodes leading(const Level &Outer) {
  const Node *Body = bodyOf(Outer);
  return is<Block>(Body) && !Body->Parts.empty()
             ? Nodes(Body->Parts.begin(), Body->Parts.end() - 1)
             : Nodes();
}

bool onlySetsRegisters(const Node *Statement) {
  if (is<Declarations>(Statement))
    return std::ranges::all_of(Statement->Parts, onlySetsRegisters);
  if (const auto *Made = as<Declare>(Statement))
    return isRegister(Made->Named) && isQuiet(Made->Value);
  const auto *Store = as<Assign>(Statement);
  return Store && is<Variable>(Store->Target) && localOf(Store->Target) &&
         isRegister(localOf(Store->Target)) && isQuiet(Store->Value);
}

/// The loop within \p Outer, if it is worth being a level.
std::optional<Level> levelWithin(const Level &Outer, bool IsCollapsed) {
  // A short loop is better unrolled than cut.
  constexpr int64_t Short = 8;
  const Node *Body = bodyOf(Outer);
  const auto Inner = levelAt(
      is<Block>(Body) && !Body->Parts.empty() ? Body->Parts.back() : Body);
  if (!Inner || !std::ranges::all_of(leading(Outer), onlySetsRegisters))
    return std::nullopt;
  const auto *Above = as<Directive>(Inner->Whole);
  // A bound from a table, as in a sparse row, makes each run of the loop short.
  const Symbols Varying = assignedIn(Outer.Loop);
  const auto IsFromTable = [&](const Node *N) {
    return is<Element>(N) &&
           std::ranges::any_of(
               Varying, [&](const Symbol *Each) { return mentions(N, Each); });
  };
  const bool IsRagged =
      contains(Inner->Header.Bound, IsFromTable) ||
      std::ranges::any_of(leading(Outer), [&](const Node *Each) {
        return contains(Each, IsFromTable) &&
               headerMentions(Inner->Header, assignedIn(Each));
      });
  if (!IsCollapsed &&
      (IsRagged || Inner->Header.trips().value_or(Short + 1) <= Short))
    return std::nullopt;
  return Above && Above->Kind == DirectiveKind::Worksharing ? std::nullopt
                                                            : Inner;
}

/// Whether \p N is an atomic or a critical section with just one store.
bool merges(const Node *N) {
  const auto *Above = as<Directive>(N);
  if (!Above || (Above->Kind != DirectiveKind::Atomic &&
                 Above->Kind != DirectiveKind::Critical))
    return false;
  int Stores = 0;
  walk(N, [&](const Node *Part) {
    Stores += targetOf(Part) ? 1 + is<Element>(targetOf(Part))
                             : 2 * (calleeOf(Part) && !isQuiet(Part));
    return true;
  });
  return Stores == 1;
}

class Judge {
public:
  explicit Judge(LoopNest &Nest)
      : Nest(Nest), Whole(Nest.Levels.front().Whole), Last(Nest.Levels.back()) {
  }

  /// Gives why the nest will not do, or nothing.
  std::string run() {
    std::string Why = shape();
    Why = Why.empty() ? variables() : Why;
    for (const Level &Each : Nest.Levels)
      if (Why.empty() && is<Directive>(Each.Whole))
        Why = clauses(get<Directive>(Each.Whole));
    return Why;
  }

private:
  std::string shape() {
    const std::vector<Level> &Levels = Nest.Levels;
    bool Guarded = Levels.size() == 1 && contains(bodyOf(Last), is<Loop>);
    for (size_t I = 0; I < Levels.size(); ++I) {
      if (I > 0 && I + 1 < Levels.size() && !leading(Levels[I]).empty())
        Nest.Flags |= inspector::Coarse;
      const auto *Above = as<Directive>(Levels[I].Whole);
      if (!Above)
        continue;
      const size_t End = I + Above->Collapses.value_or(1);
      if (End > Levels.size())
        return "its collapsed loops cannot all be cut";
      // Spans would share the iterations out among the threads in another way.
      const bool IsOrphaned = Above->Kind == DirectiveKind::Worksharing;
      Guarded |= End == Levels.size() && (End > I + 1 || IsOrphaned);
      Nest.Flags |= IsOrphaned ? inspector::Orphaned | inspector::KeepsShares
                    : Above->Kind == DirectiveKind::Parallel
                        ? inspector::Threaded
                        : 0;
    }
    const size_t Rows = Levels.size() - !Guarded;
    for (size_t I = 1; I < Rows; ++I)
      if (I >= MaxRowLevels ||
          headerMentions(Levels[I].Header, changedBy(Whole)))
        return "its collapsed loops cannot all be cut";
    Nest.Flags |= (Guarded ? inspector::Guarded : 0) |
                  (onlyCopies(Levels.front().Loop) ? inspector::Copies : 0);
    return "";
  }

  bool isDeclaredWithin(const Symbol *Named, const Node *Code) const {
    return contains(Code, [&](const Node *N) {
      return is<Declare>(N) && get<Declare>(N).Named == Named;
    });
  }

  /// Whether code of the nest other than its last loop's body uses \p Named.
  bool isUsedBetween(const Symbol *Named) const {
    bool Found = false;
    walk(Whole, [&](const Node *N) {
      Found |= is<Variable>(N) && get<Variable>(N).Named == Named;
      return N != bodyOf(Last) && !is<Clause>(N);
    });
    return Found;
  }

  /// Whether the threads' values of \p Named are only merged into one variable,
  /// so that it does not show which thread ran an iteration.
  bool isOnlyMerged(const Symbol *Named) const {
    bool Shows = false;
    walk(functionOf(Whole)->body(), [&](const Node *N) {
      Shows |= is<Variable>(N) && get<Variable>(N).Named == Named &&
               targetOf(N->Parent) != N;
      return N != Whole && !merges(N);
    });
    return !Shows;
  }

  std::string carry(const Symbol *Named) {
    const std::string Name = "'" + Named->Name + "'";
    const bool Subscripts = contains(Whole, [&](const Node *N) {
      return is<Element>(N) && mentions(get<Element>(N).Index, Named);
    });
    if (isUsedBetween(Named) || isDeclaredWithin(Named, Whole) ||
        !Named->Ty->isArithmetic() || Subscripts)
      return Name + " runs on from one iteration to the next";
    Nest.Carried.push_back(Named);
    Nest.Flags |= inspector::Carries;
    if (isExactReduction(Last.Loop, Named))
      return Nest.Flags & inspector::Orphaned && !isOnlyMerged(Named)
                 ? "each thread's own value of " + Name + " is used later"
                 : "";
    Nest.Flags |= inspector::InOrder;
    OthersTie |= Named->Ty->isInteger();
    Nest.Flags = OthersTie ? Nest.Flags & ~inspector::OnlyRounds
                           : Nest.Flags | inspector::OnlyRounds;
    return OthersTie && Nest.Flags & (inspector::Threaded | inspector::Orphaned)
               ? Name + " ties each thread's iterations together"
               : "";
  }

  std::string variables() {
    const Symbols Assigned = assignedIn(Whole),
                  InBody = assignedIn(bodyOf(Last)),
                  Exposed = exposedIn({bodyOf(Last)}),
                  FromOutside = exposedIn({Whole}), Live = liveAfter(Whole);
    std::vector Ordered(Assigned.begin(), Assigned.end());
    std::ranges::sort(Ordered, {}, &Symbol::At);
    for (const Symbol *Each : Ordered) {
      const bool Passes = (InBody.contains(Each) && Exposed.contains(Each)) ||
                          FromOutside.contains(Each);
      const bool IsOwn = isDeclaredWithin(Each, Whole);
      if (!isRegister(Each)) {
        if (!IsOwn && !Passes && !Live.contains(Each) && Each->Ty->isArray() &&
            Each->Ty->Bytes && onlyElementsAreUsed(Each) &&
            !isUsedBetween(Each))
          Nest.Scratch.push_back(Each);
      } else if (Passes) {
        if (std::string Why = carry(Each); !Why.empty())
          return Why;
      } else if (!IsOwn && Live.contains(Each)) {
        return "the value that it leaves in '" + Each->Name + "' is used later";
      }
    }
    return "";
  }

  std::string clauses(const Directive &Above) {
    constexpr const char *Refused =
        "one of its OpenMP clauses ties it to whole runs";
    for (const Node *Each : Above.Clauses) {
      const auto *Given = as<Clause>(Each);
      if (!Given || Given->Kind == ClauseKind::LastPrivate ||
          Given->Kind == ClauseKind::FromStart || !isQuiet(Given->Value))
        return Refused;
      for (const Node *Item : Given->Items) {
        const Symbol *Named = is<Variable>(Item) ? localOf(Item) : nullptr;
        const bool IsCarried = std::ranges::count(Nest.Carried, Named) > 0;
        if (Given->Kind != ClauseKind::Reduction) {
          if (!Named || IsCarried ||
              (!isRegister(Named) && mentions(Above.Body, Named) &&
               std::ranges::count(Nest.Scratch, Named) == 0))
            return Refused;
        } else if (is<Slice>(Item) || !Item->Ty->isArithmetic() ||
                   Given->Combines == Combiner::UserDefined ||
                   !mentions(Above.Body, variableOf(Item))) {
          return Refused;
        } else if (!Item->Ty->isInteger() &&
                   (!IsCarried || Given->Combines != Combiner::MinOrMax)) {
          // Lanes, like threads, each add up their own share of a pass.
          Nest.Flags |=
              inspector::InOrder | inspector::OnlyRounds |
              (Nest.Flags & inspector::Orphaned ? 0 : inspector::Threaded);
        }
      }
    }
    return OthersTie && Nest.Flags & inspector::OnlyRounds ? Refused : "";
  }

  LoopNest &Nest;
  const Node *const Whole;
  const Level &Last;
  /// A variable ties the iterations by more than its rounding.
  bool OthersTie = false;
};

} // namespace

const Node *loopUnder(const Node *Statement) {
  if (const auto *Above = as<Directive>(Statement);
      Above && Above->OnLoop && Above->Kind != DirectiveKind::Other)
    Statement = Above->Body;
  return is<Loop>(Statement) ? Statement : nullptr;
}

std::variant<LoopNest, std::string>
findNest(const Node *Statement,
         const std::function<bool(const Level &)> &CanEdit) {
  const auto Outermost = levelAt(Statement);
  if (!Outermost || !CanEdit(*Outermost))
    return "it is not written as 'for (int i = first; i < bound; i += step)', "
           "with no 'break'";
  if (contains(Statement, [](const Node *N) {
        return isJump(N, JumpKind::Return) || isJump(N, JumpKind::Goto) ||
               (is<Label>(N) && !get<Label>(N).Name.empty());
      }))
    return "a jump may leave it";
  std::vector Levels = {*Outermost};
  for (int64_t Collapsed = 0; Levels.size() <= MaxRowLevels;) {
    const auto *Above = as<Directive>(Levels.back().Whole);
    Collapsed =
        std::max(Collapsed, Above ? Above->Collapses.value_or(0) : 0) - 1;
    const auto Inner = levelWithin(Levels.back(), Collapsed > 0);
    if (!Inner || !CanEdit(*Inner))
      break;
    Levels.push_back(*Inner);
  }
  for (;; Levels.pop_back()) {
    LoopNest Nest{Levels};
    std::string Why = Judge(Nest).run();
    if (Why.empty())
      return Nest;
    if (Levels.size() == 1)
      return Why;
  }
}

const Entity *roundedBy(const LoopNest &Nest) {
  const Node *Outermost = Nest.Levels.front().Loop;
  const Entity *Found = nullptr;
  walk(Outermost, [&](const Node *N) {
    const Node *Target = targetOf(N);
    if (Found || !Target || !Target->Ty->is(TypeKind::Real))
      return !Found;
    if (Nest.Flags & inspector::OnlyRounds && is<Variable>(Target) &&
        (std::ranges::count(Nest.Carried, variableOf(Target)) > 0 ||
         !localOf(Target)))
      Found = variableOf(Target);
    // A sum into other iterations' elements, as of the forces on a pair.
    const Node *Inner = enclosing<Loop>(N);
    if (Nest.Levels.size() == 1 && is<Update>(N) && Inner != Outermost &&
        !localOf(Target) &&
        std::ranges::any_of(assignedIn(Inner), [&](const Symbol *Each) {
          return mentions(Target, Each);
        }))
      walk(Target, [&](const Node *Part) {
        Found = Found ? Found
                : is<Member>(Part)
                    ? static_cast<const Entity *>(get<Member>(Part).Selected)
                : is<Variable>(Part) ? variableOf(Part)
                                     : nullptr;
        return true;
      });
    return true;
  });
  return Found;
}

bool needsRegion(const Steps &Marked, const Node *Nest) {
  const Node *Region = enclosing<Directive>(Nest);
  return Region && !Marked.contains(Region) &&
         contains(Nest, [](const Node *N) {
           return is<Clause>(N) &&
                  get<Clause>(N).Kind == ClauseKind::FirstPrivate;
         });
}

} // namespace shingle::compiler
