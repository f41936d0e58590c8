/// \file
/// A nest keeps its text, but for the two ends of its first and last headers.
#include "Compiler/Exchanges/BackEdge.h"
#include "Emit.h"
#include "Exchanges.h"

#include "Compiler/Exchanges/LoopNests.h"

#include <fmt/format.h>

namespace shingle::compiler {
namespace {

using Kind = Step::Kind;

std::string nameAt(const Edits &Out, const char *Stem, Location At) {
  return Out.freshName(
      fmt::format("shingle_{}_{}", Stem, Out.where(At).second));
}

Lines stop(const KernelText &How, const StepSyntax &Text, int Number) {
  if (How.Return.empty() || Text.InRegion)
    return {};
  return {fmt::format("if (shingle_stops({}, {})) {{ {} }}", How.Holder, Number,
                      How.Return)};
}

/// Runs a level of a nest in the spans that begin with \p First.
void cut(const LoopNest::Level &Own, const LoopSyntax &Text,
         const std::string &Span, const std::string &First, Edits &Out) {
  const int Relation = Own.Header.Relation;
  Out.open(Text.Whole,
           {fmt::format("for (shingle_span {} = {};", Span, First),
            fmt::format(
                "     shingle_in_span({0}); {0} = shingle_next_span({0})) {{",
                Span)});
  Out.wrap(Text.First,
           fmt::format("({})shingle_span_from({}, (shingle_int)(",
                       Text.VariableType, Span),
           "))");
  Out.wrap(Text.Bound,
           fmt::format("({})shingle_span_until({}, {}, (shingle_int)(",
                       Text.ComparedType, Span,
                       !(Relation & inspector::Inclusive) ? 0
                       : Relation & inspector::Greater    ? 1
                                                          : -1),
           "))");
}

Lines carry(const LoopNest &Nest, const std::string &Pass, bool Restores) {
  Lines Text;
  for (size_t I = 0; I < Nest.Carried.size(); ++I)
    // Through a copy, so that the variable can stay in a register.
    Text.push_back(fmt::format(
        "if ({0}) {{ __typeof__({1}) shingle_held = {1}; shingle_{2}({0}, {3}, "
        "&shingle_held, sizeof shingle_held);{4} }}",
        Pass, Nest.Carried[I]->Name, Restores ? "restore" : "save", I,
        Restores ? " " + Nest.Carried[I]->Name + " = shingle_held;" : ""));
  return Text;
}

/// Gives a value to each variable that has none if \p Skipped is passed over.
/// An early entry never reads it, but the compiler cannot know, and would warn.
Lines standIns(const ir::Node *Skipped, bool IsCxx) {
  const Symbols Assigned = assignedIn(Skipped);
  Lines Text;
  ir::walk(functionOf(Skipped)->body(), [&](const ir::Node *N) {
    const auto *Made = ir::as<ir::Declare>(N);
    if (Made && !Made->Value && isRegister(Made->Named) &&
        Assigned.contains(Made->Named))
      Text.push_back(IsCxx
                         ? fmt::format("{0} = static_cast<__typeof__({0})>(0);",
                                       Made->Named->Name)
                         : Made->Named->Name + " = 0;");
    return N != Skipped;
  });
  return Text;
}

void emitNest(const Step &Own, const StepSyntax &Text, const KernelText &How,
              bool InOwnRegion, Edits &Out) {
  const std::vector<LoopNest::Level> &Levels = Own.Nest.Levels;
  const Location At = Levels.front().Loop->At;
  const std::string Pass = nameAt(Out, "pass", At),
                    Outer = nameAt(Out, "outer", At),
                    Inner = nameAt(Out, "inner", At);
  const bool Guarded = Own.Nest.Flags & inspector::Guarded,
             CutsRows = !Guarded && Levels.size() > 1;
  const size_t RowLevels = Levels.size() - !Guarded;
  std::string Row = fmt::format("{}, {}", Pass, RowLevels);
  for (size_t I = 0; I < 3; ++I)
    Row += I < RowLevels ? ", (shingle_int)" + Levels[I].Header.Counter->Name
                         : ", 0";

  Lines Before = {"{"}, After;
  append(Before,
         {fmt::format("const shingle_pass *{} = shingle_pass_of({}, {});", Pass,
                      How.Holder, Own.Number)},
         1);
  append(Before, carry(Own.Nest, Pass, /*Restores=*/true), 1);
  if (InOwnRegion)
    Before.emplace_back("#pragma omp parallel num_threads(1)");
  Out.open(Text.Statement, Before);
  cut(Levels.front(), Text.Levels.front(), Outer,
      "shingle_outer_span(" + Pass + ")", Out);
  if (Guarded)
    Out.above(Text.Levels.back().Body.Begin, {"if (shingle_due(" + Row + "))"});
  if (CutsRows) {
    cut(Levels.back(), Text.Levels.back(), Inner,
        "shingle_row_span(" + Row + ")", Out);
    Out.close(Text.Levels.back().Whole, {"}"});
  }
  for (size_t I = 0; I < Levels.size(); ++I)
    for (const Location Clause : Text.Levels[I].SharedClauses)
      Out.wrap({Clause, Clause}, "",
               fmt::format(" shared({}, {})", Pass,
                           CutsRows && I + 1 == Levels.size() ? Inner : Outer));
  Out.close(Text.Levels.front().Whole, {"}"});
  if (!How.Return.empty())
    append(After, carry(Own.Nest, Pass, /*Restores=*/false), 1);
  append(After, stop(How, Text, Own.Number), 1);
  After.emplace_back("}");
  Out.close(Text.Statement, After);
}

/// Puts \p Then after a statement, whose declarations stay in their scope.
void follow(const StepSyntax &Text, const Lines &Then,
            const std::function<void()> &Within, Edits &Out) {
  const bool Braces = Text.Statement.NeedsBraces && !Then.empty();
  if (Braces)
    Out.above(Text.Statement.Begin, {"{"});
  Within();
  if (!Then.empty())
    Out.below(Text.Statement.End, Text.Statement.Begin, Then);
  if (Braces)
    Out.below(Text.Statement.End, Text.Statement.Begin, {"}"});
}

} // namespace

void emitStep(const Kernel &Steps, const ir::Node *Statement,
              const KernelText &How, Edits &Out) {
  const auto Found = Steps.Marked.find(Statement);
  if (Found == Steps.Marked.end() || Found->second.Form == Kind::Replay)
    return;
  const Step &Own = Found->second;
  if (((Own.Form == Kind::End || Own.Form == Kind::Exit) && !How.IsCopy) ||
      (Own.Form == Kind::Skip && How.Return.empty()))
    return;
  const StepSyntax &Text = Steps.Syntax.at(Statement);
  if (Own.Form == Kind::Nest) {
    emitNest(Own, Text, How, How.IsCopy && needsRegion(Steps.Marked, Statement),
             Out);
  } else if (Own.Form == Kind::Enter) {
    follow(
        Text,
        ir::is<ir::Jump>(Statement) ? Lines() : stop(How, Text, Own.Number),
        [&] {
          const bool IsVoid = Own.Call == Statement || Own.Call->Ty->isVoid();
          Out.wrap(Text.Call,
                   fmt::format("(shingle_enters({}, {}) ? {}", How.Holder,
                               Own.Number, IsVoid ? "(void)" : ""),
                   IsVoid ? " : (void)0)" : " : 0)");
        },
        Out);
  } else if (Own.Form == Kind::Group) {
    const bool IsRegion = isParallelRegion(Statement);
    if (Text.DefaultClause)
      Out.wrap({Text.DefaultClause, Text.DefaultClause}, "",
               " shared(" + How.Holder + ")");
    follow(
        Text, IsRegion ? stop(How, Text, Own.Number) : Lines(),
        [&] {
          for (const ir::Node *Part : Statement->Parts)
            emitStep(Steps, Part, How, Out);
        },
        Out);
  } else if (Own.Form == Kind::Exit) {
    const ir::Nodes Arm = exitArmOf(Statement);
    for (const ir::Node *Each : Arm)
      Out.replace(Steps.Syntax.at(Each).Statement,
                  Each == Arm.back() ? How.Return : "{}");
  } else if (How.IsCopy) {
    Out.replace(Text.Statement, "{}");
  } else {
    Out.open(Text.Statement, {"if (!shingle_is_early(" + How.Holder + ")) {"});
    const Lines Otherwise =
        Text.InRegion ? Lines() : standIns(Statement, Out.isCxx());
    // An `else` after it must still find the `if` that it had.
    Out.close(Text.Statement,
              {Text.Statement.NeedsBraces || !Otherwise.empty()
                   ? fmt::format("}} else {{ {} }}", fmt::join(Otherwise, " "))
                   : "}"});
  }
}

void emitKernel(const ExchangeCode::Callee &Own, Edits &Out) {
  const Lending &Entry = Own.Steps.Entry;
  Out.once(fmt::format("kernel {}", Entry.Entry), [&] {
    const KernelText How{Out.freshName("shingle_own_kernel"),
                         Own.Function->Result->isVoid() ? "return;"
                                                        : "return 0;"};
    Out.below(Entry.Entry, Entry.Entry,
              {"  const shingle_kernel *" + How.Holder +
               " = shingle_borrow_kernel();"});
    for (const ir::Node *Each : Own.Steps.Statements)
      emitStep(Own.Steps, Each, How, Out);
  });
  forceInline(Entry, Out);
}

} // namespace shingle::compiler
