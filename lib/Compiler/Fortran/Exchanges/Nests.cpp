/// \file
/// A `do` keeps its text, and the first and the last get new bounds. An array
/// assignment stays as it is for when there is no pass, beside a narrower twin
/// in loops of its own. A `do concurrent` or a `forall` is narrowed in the same
/// way, but in place.
#include "Nests.h"

#include "Compiler/Exchanges/Liveness.h"
#include "Compiler/Fortran/Emit/ArrayStatements.h"
#include "Compiler/Fortran/Emit/Loops.h"
#include "Compiler/Fortran/Emit/Tree.h"
#include "Shared/InspectorCode.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

bool isInteger(const Expr *Bound) {
  return !Bound || Bound->Ty.Is == Category::Integer;
}

Bounds boundsOf(const LoopControl &Control) {
  return {widened(Control.First), widened(Control.Last), widened(Control.Step)};
}

/// Whether a variable passes between the iterations of \p Loop.
bool carriesVariable(const ir::Node *Loop) {
  const Symbols Exposed = exposedIn({Loop});
  return std::ranges::any_of(assignedIn(Loop), [&](const ir::Symbol *Each) {
    return isRegister(Each) && Exposed.contains(Each);
  });
}

/// New loops around a statement.
struct Wrapping {
  Lines Heads, Ends;

  void nest(const Lines &Head, Lines End) {
    append(Heads, Head);
    append(End, Ends);
    Ends = std::move(End);
  }
};

class NestCutter {
public:
  NestCutter(const LoopNest &Nest, const std::string &Pass,
             const std::string &Suffix, const Lowering &Lowered,
             NewVariables &Variables, Edits &Out)
      : Levels(Nest.Levels), Guarded(Nest.Flags & inspector::Guarded),
        Pass(Pass), Suffix(Suffix), Lowered(Lowered), Variables(Variables),
        Out(Out) {}

  void run() {
    for (size_t I = 0; I < Levels.size(); ++I) {
      const auto *Loop = as<Do>(&loopAt(I));
      if (!Loop)
        return cutAssignment(I);
      if (Loop->Is == Do::Kind::Counted) {
        cutLoop(I);
      } else {
        cutConcurrent(I);
        I += Loop->Controls.size() - 1;
      }
    }
  }

private:
  const Statement &loopAt(size_t Level) const {
    return *Lowered.statementOf(Levels[Level].Loop);
  }
  const Statement &wholeAt(size_t Level) const {
    return *Lowered.statementOf(Levels[Level].Whole);
  }
  bool isLast(size_t Level) const { return Level + 1 == Levels.size(); }
  bool hasSpans(size_t Level) const {
    return Level == 0 || (isLast(Level) && !Guarded);
  }

  /// Lets \p Inner see a variable that is set just above \p Outer.
  void share(const std::string &Variable, const Statement &Inner,
             const Statement &Outer) {
    for (const Statement *Team : teamsAround(Inner, &Outer))
      Out.addClause(*Team, "shared(" + Variable + ")");
  }

  /// The arguments that tell the present row.
  std::string row() const {
    std::string Text = fmt::format("{}, {}", Pass, Indices.size());
    for (size_t I = 0; I < 3; ++I)
      Text += ", " + (I < Indices.size() ? Indices[I] : "0_8");
    return Text;
  }
  Lines guard() const {
    return {"if (" + Pass + " /= 0) then",
            "  if (shingle_is_due(" + row() + ") == 0) cycle", "end if"};
  }

  std::string spansOf(size_t Level) {
    return Variables.add(
        "type(shingle_spans)",
        Out.freshName((Level == 0 ? "shingle_outer" : "shingle_inner") +
                      Suffix),
        wholeAt(Level));
  }
  Lines openSpans(size_t Level, const Bounds &Own) {
    const std::string Spans = spansOf(Level);
    const std::string Call =
        fmt::format("call shingle_{}_spans({}, {}, {}, {}, {})",
                    Level == 0 ? "outer" : "row", Spans,
                    Level == 0 ? Pass : row(), Own.First, Own.Last, Own.Step);
    const std::string Repeat = "do while (" + Spans + "%more)";
    if (Level == 0)
      return {Call, Repeat};
    // A short row cannot afford a call that it does not need.
    return {"if (" + Pass + " == 0) then",
            fmt::format("  {} = shingle_spans(0, 0, 0, {}, {}, {}, .true.)",
                        Spans, Own.Step, Own.First, Own.Last),
            "else",
            "  " + Call,
            "end if",
            Repeat};
  }
  Lines closeSpans(size_t Level) {
    return {"  if (" + spansOf(Level) + "%next == 0) exit",
            "  call shingle_advance_span(" + spansOf(Level) + ")", "end do"};
  }

  void cutLoop(size_t Level) {
    const Statement &Whole = wholeAt(Level), &Loop = loopAt(Level);
    const LoopControl &Control = as<Do>(&Loop)->Controls.front();
    if (hasSpans(Level)) {
      const std::string Spans = spansOf(Level);
      share(Pass, Whole, wholeAt(0));
      share(Spans, Loop, Whole);
      Out.above(Whole, openSpans(Level, boundsOf(Control)));
      Out.replaceControl(
          Loop, controlOf(Loop, {{&Control, boundsIn(Spans, Control)}}));
      Out.below(Whole, closeSpans(Level));
    }
    Indices.push_back("int(" + nameIn(*Loop.In, *Control.Variable) + ", 8)");
    if (isLast(Level) && Guarded) {
      share(Pass, Loop, wholeAt(0));
      Out.atStartOfBody(Loop, guard());
    }
  }

  /// Adds the loops for a level that has no `do` of its own, and gives the
  /// bounds that are left of \p Own within them.
  Bounds wrap(size_t Level, Bounds Own, Wrapping &Around) {
    if (hasSpans(Level)) {
      Around.nest(openSpans(Level, Own), closeSpans(Level));
      Own.First = spansOf(Level) + "%from";
      Own.Last = spansOf(Level) + "%to";
    }
    if (isLast(Level) && !Guarded)
      return {Own.First, Own.Last};
    const std::string Index = Variables.add(
        "integer(8)",
        Out.freshName(fmt::format("shingle_index{}_{}", Suffix, Level)),
        loopAt(Level));
    Around.nest({fmt::format("do {} = {}, {}, {}", Index, Own.First, Own.Last,
                             Own.Step)},
                {"end do"});
    Indices.push_back(Index);
    if (isLast(Level))
      append(Around.Heads, guard());
    return {Index, Index};
  }

  /// The levels from \p First on are its indices, the last one first.
  void cutConcurrent(size_t First) {
    const Statement &Loop = loopAt(First);
    const std::vector<LoopControl> &Controls = as<Do>(&Loop)->Controls;
    share(Pass, Loop, wholeAt(0));
    Wrapping Around;
    NewBounds Changed;
    for (size_t I = 0; I < Controls.size() && First + I < Levels.size(); ++I) {
      const LoopControl &Control = Controls[Controls.size() - 1 - I];
      Changed[&Control] = wrap(First + I, boundsOf(Control), Around);
    }
    Out.above(Loop, Around.Heads);
    Out.replaceControl(Loop, controlOf(Loop, Changed));
    Out.below(Loop, Around.Ends);
  }

  /// All the levels from \p First on are its dimensions, the last one first.
  void cutAssignment(size_t First) {
    const Statement &Whole = loopAt(First);
    const Assignment &Written = *as<Assignment>(&Whole);
    share(Pass, Whole, wholeAt(0));
    Wrapping Around;
    Box Part;
    for (size_t Level = First; Level < Levels.size(); ++Level) {
      const int Axis =
          Written.Target->Rank - 1 - static_cast<int>(Level - First);
      const std::string Last = cut(Written, {{Axis, {}}})->LastOffset;
      const Bounds Own =
          wrap(Level, {"0_8", "int(" + Last + ", 8)", "1_8"}, Around);
      Part[Axis] = {Own.First, Own.Last};
    }
    Lines Text = {"else"};
    append(Text, Around.Heads, 1);
    for (auto &[Axis, Own] : Part)
      Own.Spare =
          Out.freshName(fmt::format("shingle_lower{}_{}", Suffix, Axis));
    const CutAssignment Narrow = cut(Written, Part).value();
    for (const auto &[Spare, Bound] : Narrow.Spares)
      append(Text, {Variables.add("integer(8)", Spare, Whole) + " = " + Bound},
             1);
    append(Text, {Out.lineMarker(Whole.Head.Begin), "  " + Narrow.Text});
    append(Text, Around.Ends, 1);
    Text.emplace_back("end if");
    Out.above(Whole, {"if (" + Pass + " == 0) then"});
    Out.below(Whole, Text);
  }

  const std::vector<LoopNest::Level> &Levels;
  const bool Guarded;
  const std::string &Pass, &Suffix;
  const Lowering &Lowered;
  NewVariables &Variables;
  Edits &Out;
  /// Of the levels so far.
  Lines Indices;
};

} // namespace

std::string NewVariables::add(const std::string &Type, const std::string &Name,
                              const Statement &At) {
  Declarations.insert(Type + " :: " + Name);
  Out.privatize(At, Name);
  return Name;
}

bool canCut(const LoopNest::Level &Own, const Lowering &Lowered) {
  const Statement *Written = Lowered.statementOf(Own.Loop);
  if (const auto *Loop = as<Do>(Written)) {
    const ir::Node *Outermost = Lowered.nodeOf(Written);
    if (Loop->Is == Do::Kind::While || !ir::is<ir::Loop>(Outermost) ||
        (Loop->Is == Do::Kind::Counted ? Outermost : Own.Whole) != Own.Loop)
      return false;
    // gfortran chooses the order of several indices, which a sum would show.
    if (Loop->Controls.size() > 1 && carriesVariable(Outermost))
      return false;
    return std::ranges::all_of(Loop->Controls, [](const LoopControl &Each) {
      return isInteger(Each.First) && isInteger(Each.Last) &&
             isInteger(Each.Step);
    });
  }
  // A plain copy is no work, and may overlap its source in rows that no plan
  // has looked at.
  const auto *Assigning = as<Assignment>(Written);
  if (!Assigning || !ir::is<ir::Loop>(Lowered.nodeOf(Written)) ||
      isVariable(Assigning->Value))
    return false;
  Box All;
  for (int Axis = 0; Axis < Assigning->Target->Rank; ++Axis)
    if (All[Axis] = {}; !cut(*Assigning, {{Axis, {}}}))
      return false;
  return cut(*Assigning, All).has_value();
}

void cutNest(const LoopNest &Nest, const std::string &Pass,
             const std::string &Suffix, const Lowering &Lowered,
             NewVariables &Variables, Edits &Out) {
  NestCutter(Nest, Pass, Suffix, Lowered, Variables, Out).run();
}

} // namespace shingle::compiler::fortran
