/// \file
/// Bernstein's conditions, on a survey of the statements. Text that has moved
/// cannot move back, so nothing is left to a run-time check.
#include "Compiler/Sites/Hoisting.h"
#include "Compiler/Effects/SmallCalls.h"
#include "Compiler/IR/Callees.h"
#include "Compiler/Sites/StripMining.h"

namespace shingle::compiler {
namespace {

/// The variable that \p Made lies in, or that owns the block that it lies in.
const ir::Symbol *holderOf(const Access &Made) {
  const Allocation In = Made.Base ? Made.Base->In : Allocation();
  return In.Form == Allocation::Kind::Variable ||
                 In.Form == Allocation::Kind::Block
             ? static_cast<const ir::Symbol *>(In.Declaration)
             : nullptr;
}

/// Whether the use \p N of a scalar leaves no pointer to it behind.
bool leavesNoPointer(const ir::Node *N) {
  const ir::Node *User = N->Parent;
  if (targetOf(User) == N)
    return !User->Designates || ir::is<ir::Load>(User->Parent) ||
           (!User->Parent->Ty && !ir::is<ir::Declare, ir::Jump>(User->Parent));
  if (!ir::is<ir::AddressOf>(User))
    return ir::is<ir::Load>(User);
  do
    User = User->Parent;
  while (ir::is<ir::Convert>(User));
  return ir::is<ir::MpiCall>(User) &&
         (ir::get<ir::MpiCall>(User).Model || isSmallCall(User));
}

/// Whether the address of \p Variable goes only to calls of MPI that are done
/// with it when they return, as that of a rank does.
bool staysPrivate(const ir::Symbol *Variable, const ir::Function *Site) {
  return Variable->Ty->isScalar() && Variable->isAutomatic() &&
         Variable->Owner == Site && !Variable->Captured &&
         !contains(Site->body(), [&](const ir::Node *N) {
           return ir::is<ir::Unsupported>(N) ||
                  (ir::is<ir::Variable>(N) && variableOf(N) == Variable &&
                   !leavesNoPointer(N));
         });
}

/// Whether \p Other cannot reach the variable or the block of \p Own, though it
/// goes through a pointer of unknown origin.
bool cannotReach(const Access &Other, const Access &Own,
                 const ir::Function *Site, const SourceMap &Sources) {
  const ir::Symbol *Holder = holderOf(Own);
  if (Holder && Holder != holderOf(Other) &&
      Own.Base->In.Form == Allocation::Kind::Variable &&
      staysPrivate(Holder, Site))
    return true;
  if (!Holder || !Other.Base)
    return false;
  // The pointer got its value before that memory existed.
  const auto *Pointer =
      Other.Base->is(Opcode::Variable)
          ? static_cast<const ir::Symbol *>(Other.Base->Op.Named)
          : nullptr;
  const auto IsLocal = [&](const ir::Symbol *Each) {
    return Each->isAutomatic() && Each->Owner == Site;
  };
  if (Pointer && Pointer->Unchanging && IsLocal(Pointer) && IsLocal(Holder) &&
      ((Pointer->Kept == ir::Storage::Parameter &&
        !(Pointer->Ty->isReference() && Pointer->Ty->Element->isPointer())) ||
       (Pointer->Ty->isPointer() && Sources.isBefore(Pointer->At, Holder->At) &&
        !contains(Site->body(), [](const ir::Node *N) {
          return isJump(N, ir::JumpKind::Goto);
        }))))
    return true;
  // A store of a number lies within one object.
  const ir::Node *Stored = targetOf(Other.Cause);
  return Own.Base->In.Form == Allocation::Kind::Variable && Stored &&
         Other.Mode == Access::Kind::Write && Stored->Ty->isArithmetic() &&
         Holder->Ty->isScalar() && Holder->Ty->Bytes &&
         Stored->Ty->Bytes > Holder->Ty->Bytes;
}

bool mayConflict(const Access &Left, const Access &Right,
                 const ir::Function *Site, const SourceMap &Sources) {
  using enum Access::Kind;
  if (Left.Mode == File || Right.Mode == File)
    return Left.Mode == Right.Mode;
  if (Left.Mode == Read && Right.Mode == Read)
    return false;
  return !(Left.Base && Right.Base &&
           areApart(Left.Base->In, Right.Base->In)) &&
         !cannotReach(Left, Right, Site, Sources) &&
         !cannotReach(Right, Left, Site, Sources);
}

class Hoister {
public:
  Hoister(SiteContext &Unit, const Region &Survey)
      : Language(Unit.Language), Site(Survey.function()),
        Visible(Language.namesAt(Survey.Statements.front())),
        Evaluated(findEffects(Language.module(), Survey, *Visible)) {}

  bool knows(const ir::Node *Statement) const {
    return Evaluated.Facts.Statements.contains(Statement);
  }

  /// Whether \p Statement may run ahead of all that are \p Kept.
  bool canHoist(const ir::Node *Statement, const ir::Nodes &Kept) const {
    const auto Text = spanOf(Language, {Kept.front(), Statement});
    return !factsOf(Statement).Ordered && isSelfContained(Statement) && Text &&
           Language.canMoveAcross(*Text) && !hidesName(Statement, Kept) &&
           std::ranges::all_of(Kept, [&](const ir::Node *Each) {
             return commute(factsOf(Statement), factsOf(Each));
           });
  }

  /// Whether \p Statement only gives its first value to a running counter of
  /// \p Loop. Fused code must do that again for each strip.
  bool startsCounterOf(const ir::Node *Statement, const ir::Node *Loop) const {
    const StatementFacts &Sets = factsOf(Statement), &Runs = factsOf(Loop);
    return !holdsLoop(Statement) && !Sets.Written.empty() && holdsLoop(Loop) &&
           std::ranges::all_of(Sets.Written, [&](SlotId Id) {
             return Id.Variable && Id.Variable->Ty->isArithmetic() &&
                    Runs.Exposed.contains(Id) && Runs.Written.contains(Id);
           });
  }

private:
  const StatementFacts &factsOf(const ir::Node *Statement) const {
    return Evaluated.Facts.Statements.at(Statement);
  }

  /// Whether all that it does shows in its facts.
  static bool isSelfContained(const ir::Node *Statement) {
    return !ir::reaches(Statement, [](const ir::Node *N) {
      const auto *Declared = ir::as<ir::Declare>(N);
      const auto *Group = ir::as<ir::Declarations>(N);
      return ir::is<ir::Free, ir::Synchronize, ir::Callback, ir::Directive>(
                 N) ||
             (N->Ty && (N->Ty->Atomic || N->Ty->Volatile)) ||
             (ir::is<ir::Call>(N) && !userCallee(N)) ||
             (Declared &&
              (Declared->IsGuard || !Declared->Named->isAutomatic())) ||
             (Group && Group->NamesOthers);
    });
  }

  /// Whether it declares a name that means something else to the others.
  bool hidesName(const ir::Node *Statement, const ir::Nodes &Kept) const {
    return ir::is<ir::Declarations>(Statement) &&
           std::ranges::any_of(Statement->Parts, [&](const ir::Node *Step) {
             const auto *Declared = ir::as<ir::Declare>(Step);
             if (!Declared)
               return false;
             const std::string &Name = Declared->Named->Name;
             const auto Uses = [&](const ir::Node *N) {
               return (calleeOf(N) && calleeOf(N)->Name == Name) ||
                      (variableOf(N) && variableOf(N)->Name == Name &&
                       !variableOf(N)->isAutomatic()) ||
                      (N->Ty && N->Ty->Name == Name);
             };
             return Visible->lookUp(Name).index() != 0 ||
                    std::ranges::any_of(Kept, [&](const ir::Node *Each) {
                      return contains(Each, Uses) ||
                             Language.spells(Each, Name);
                    });
           });
  }

  /// Whether \p One uses a pointer of unknown origin, which may lead into a
  /// slot that \p Other uses. No access stands for the use of a slot.
  bool mayMeetSlots(const StatementFacts &One,
                    const StatementFacts &Other) const {
    const auto IsInReach = [&](SlotId Id) {
      return !Other.Made.contains(Id) &&
             (!Id.Variable || !Id.Variable->Ty->isScalar() ||
              Id.Variable->AddressTaken);
    };
    const Access *All = Evaluated.Found.Accesses.data();
    return std::any_of(All + One.FirstAccess, All + One.EndAccess,
                       [](const Access &Each) {
                         return !Each.Base && Each.Mode != Access::Kind::File;
                       }) &&
           (std::ranges::any_of(Other.Exposed, IsInReach) ||
            std::ranges::any_of(Other.Written, IsInReach));
  }

  bool commute(const StatementFacts &Late, const StatementFacts &Early) const {
    if (Late.Synchronises || Early.Synchronises)
      return false;
    for (const SlotId Id : Late.Exposed)
      if (Early.Written.contains(Id))
        return false;
    for (const SlotId Id : Late.Written)
      if (Early.Exposed.contains(Id) ||
          (Early.Written.contains(Id) &&
           !(Late.Made.contains(Id) && Early.Made.contains(Id)) &&
           !(Id.Variable && onlyCounts(Id.Variable))))
        return false;
    if (mayMeetSlots(Late, Early) || mayMeetSlots(Early, Late))
      return false;
    const std::vector<Access> &All = Evaluated.Found.Accesses;
    for (size_t I = Late.FirstAccess; I < Late.EndAccess; ++I)
      for (size_t J = Early.FirstAccess; J < Early.EndAccess; ++J)
        if (mayConflict(All[I], All[J], Site, Language.module().sources()))
          return false;
    return true;
  }

  FrontEnd &Language;
  const ir::Function *Site;
  const std::unique_ptr<Names> Visible;
  const Evaluation Evaluated;
};

struct Parted {
  ir::Nodes Hoisted, Kept;
};

/// Hoists all that it can of \p Statements, but for those that \p Stay.
Parted hoistGreedily(const Hoister &Moves, const Marks &Marked,
                     const ir::Nodes &Statements, const ir::Nodes &Stay) {
  Parted Made;
  for (const ir::Node *Each : Statements) {
    if (!Moves.knows(Each))
      break;
    const bool Stays = std::ranges::count(Stay, Each) > 0;
    if (!Stays && !Made.Kept.empty() && !Marked.anyIn(Each) &&
        Moves.canHoist(Each, Made.Kept))
      Made.Hoisted.push_back(Each);
    else if (ir::is<ir::Declarations>(Each))
      break; // Nothing that moves, nor the description, may see its names.
    else
      Made.Kept.push_back(Each);
  }
  return Made;
}

} // namespace

bool hoistAboveLoop(SiteContext &Unit, const Marks &Marked,
                    RegionPlan &Planned) {
  Region Survey{
      .Statements = {Planned.Statements.begin(), Planned.Statements.end() - 1},
      .Settings = Planned.Settings,
      .Surveys = true};
  const std::vector<StripMining> Loops = findStripMinings(Planned.Looping);
  if (Survey.Statements.size() < 2 || Loops.empty() || Survey.isInTry() ||
      Unit.Language.module().Facts.SharedMemory ||
      ir::is<ir::Declarations>(Planned.Looping) ||
      Planned.Statements.back()->Parent != Planned.Looping->Parent)
    return false;
  // The clause speaks of the calls in that loop.
  if (Planned.Settings.Writes)
    Survey.Strips = Loops.back();

  const Hoister Moves(Unit, Survey);
  const Parted Most = hoistGreedily(Moves, Marked, Survey.Statements, {});
  ir::Nodes Counters;
  for (const ir::Node *Each : Most.Hoisted)
    if (std::ranges::any_of(Most.Kept, [&](const ir::Node *Loop) {
          return Moves.startsCounterOf(Each, Loop);
        }))
      Counters.push_back(Each);
  Planned.Hoisted =
      hoistGreedily(Moves, Marked, Survey.Statements, Counters).Hoisted;
  std::erase_if(Planned.Statements, [&](const ir::Node *Each) {
    return std::ranges::count(Planned.Hoisted, Each) > 0;
  });
  return !Planned.Hoisted.empty();
}

} // namespace shingle::compiler
