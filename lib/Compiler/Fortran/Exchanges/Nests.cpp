/// \file
/// A `do` keeps its text, and the first and the last get new bounds. An array
/// assignment stays as it is for when there is no pass, beside a narrower twin
/// in loops of its own.
#include "Nests.h"

#include "Compiler/Fortran/Emit/ArrayStatements.h"
#include "Compiler/Fortran/Emit/Loops.h"
#include "Compiler/Fortran/Emit/Tree.h"
#include "Shared/InspectorCode.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

/// The directives that start threads around \p Inner, as far out as \p Outer
/// and with that.
Statements teamsAround(const Statement &Inner, const Statement *Outer) {
  Statements Found;
  for (const Statement *Each = &Inner; Each != Outer && Each->Parent;) {
    Each = Each->Parent;
    if (const auto *Threads = as<OpenMp>(Each);
        Threads && Threads->Directive.starts_with("parallel"))
      Found.push_back(Each);
  }
  return Found;
}

bool isInteger(const Expr *Bound) {
  return !Bound || Bound->Ty.Is == Category::Integer;
}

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
      if (!as<Do>(&loopAt(I)))
        return cutAssignment(I);
      cutLoop(I);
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
      Out.above(Whole,
                openSpans(Level, {widened(Control.First), widened(Control.Last),
                                  widened(Control.Step)}));
      const bool StepVaries = Control.Step && !Control.Step->Constant;
      Out.replaceControl(Loop, controlOf(Loop, &Control,
                                         {Spans + "%from", Spans + "%to",
                                          StepVaries ? Spans + "%step" : ""}));
      Out.below(Whole, closeSpans(Level));
    }
    Indices.push_back("int(" + nameIn(*Loop.In, *Control.Variable) + ", 8)");
    if (isLast(Level) && Guarded) {
      share(Pass, Loop, wholeAt(0));
      Out.atStartOfBody(Loop, guard());
    }
  }

  /// All the levels from \p First on are its dimensions, the last one first.
  void cutAssignment(size_t First) {
    const Statement &Whole = loopAt(First);
    const Assignment &Written = *as<Assignment>(&Whole);
    share(Pass, Whole, wholeAt(0));
    Lines Text = {"else"}, Ends = {"end if"};
    const auto Nest = [&](const Lines &Head, const Lines &End) {
      append(Text, Head, 1);
      Lines Indented;
      append(Indented, End, 1);
      Ends.insert(Ends.begin(), Indented.begin(), Indented.end());
    };
    Box Part;
    for (size_t Level = First; Level < Levels.size(); ++Level) {
      const int Axis =
          Written.Target->Rank - 1 - static_cast<int>(Level - First);
      Offsets &Own = Part[Axis] = {
          "0_8", "int(" + cut(Written, {{Axis, {}}})->LastOffset + ", 8)"};
      if (hasSpans(Level)) {
        Nest(openSpans(Level, {Own.From, Own.To, "1_8"}), closeSpans(Level));
        Own = {spansOf(Level) + "%from", spansOf(Level) + "%to"};
      }
      if (isLast(Level) && !Guarded)
        break;
      const std::string Index = Variables.add(
          "integer(8)",
          Out.freshName(fmt::format("shingle_index{}_{}", Suffix, Level)),
          Whole);
      Nest({fmt::format("do {} = {}, {}", Index, Own.From, Own.To)},
           {"end do"});
      Indices.push_back(Index);
      Own = {Index, Index};
      if (isLast(Level))
        append(Text, guard(), 1);
    }
    for (auto &[Axis, Own] : Part)
      Own.Spare =
          Out.freshName(fmt::format("shingle_lower{}_{}", Suffix, Axis));
    const CutAssignment Narrow = cut(Written, Part).value();
    for (const auto &[Spare, Bound] : Narrow.Spares)
      append(Text, {Variables.add("integer(8)", Spare, Whole) + " = " + Bound},
             1);
    append(Text, {Out.lineMarker(Whole.Head.Begin), "  " + Narrow.Text});
    append(Text, Ends);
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
  for (const Statement *Team : teamsAround(At, nullptr))
    Out.addClause(*Team, "private(" + Name + ")");
  return Name;
}

bool canCut(const LoopNest::Level &Own, const Lowering &Lowered) {
  const Statement *Written = Lowered.statementOf(Own.Loop);
  if (const auto *Loop = as<Do>(Written)) {
    if (Loop->Is != Do::Kind::Counted || Lowered.nodeOf(Written) != Own.Loop)
      return false;
    const LoopControl &Control = Loop->Controls.front();
    return isInteger(Control.First) && isInteger(Control.Last) &&
           isInteger(Control.Step);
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
