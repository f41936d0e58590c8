/// \file
/// Turns a chain of sites into calls of libshingle. Only loop headers and the
/// names of calls are changed; the rest is added around them.
#include "Emit.h"
#include "Exchanges.h"

#include "Compiler/Rewrite/ChainEmitter.h"

#include <fmt/format.h>

namespace shingle::compiler {
namespace {

class Emitter : public ChainEmitter {
public:
  Emitter(const Chain &Sites, const RewriteOptions &Options, Edits &Out,
          CDialect &Language)
      : ChainEmitter(Sites, Options, Out, Language), Out(Out) {}

private:
  void openChain(Lines Declarations) override {
    const Site &First = Sites.front();
    if (First.Start.NeedsBraces)
      Out.above(First.Start.Begin, {"{"});
    // Hoisted or not, the sites are ready where the chain begins.
    if (First.HoistEnd) {
      Declarations.insert(Declarations.begin(), "{");
      Out.above(First.HoistTo, Declarations);
    } else if (First.HoistTo) {
      Out.below(First.HoistTo, First.Start.Begin, Declarations);
    } else {
      Out.above(First.Start.Begin, Declarations);
    }
  }

  void closeChain() override {
    const Site &First = Sites.front();
    if (First.Start.NeedsBraces)
      Out.below(First.Start.End, First.Start.Begin, {"}"});
    if (First.HoistEnd)
      Out.below(First.HoistEnd, First.HoistTo, {"}"});
  }

  std::string handle(size_t Index) const override {
    if (isLed())
      return "shingle_on_master(&" + variable(Index) + ")";
    return (Sites[Index].Serves ? "" : "&") + variable(Index);
  }

  Lines serverDeclaration(const std::string &Taken) override {
    return {fmt::format("shingle_site *const {} = {};", variable(0), Taken)};
  }

  void retire(Span Pragma) override { compiler::retire(Out, Pragma); }

  Lines declaration(size_t Index) override {
    const Site &Each = Sites[Index];
    const Literals Says = literalsOf(Each);
    // A literal, so that saved source says which interface it was written for.
    constexpr int Version = 2;
    const std::string Descriptor = Out.freshName(variable(Index) + "_pragma");
    return {fmt::format("const shingle_descriptor {} = {{", Descriptor),
            fmt::format("    /* version */ {}, sizeof(shingle_descriptor), "
                        "SHINGLE_MPI_FAMILY, {},",
                        Version, Says.Role),
            fmt::format("    {}, {}, {},", Says.Name, Says.File, Says.Line),
            fmt::format(
                "    /* match */ {}, /* tile */ {}, /* depth */ {}, /* tuning "
                "*/ {}}};",
                Says.Match, Says.Tile, Says.Depth, Says.Tuning),
            fmt::format("shingle_site {} = shingle_make_site(&{});",
                        variable(Index), Descriptor)};
  }

  void list(size_t Index, const Lines &Calls) override {
    Out.atStartUp(Sites[Index].Start.Begin, Calls);
  }

  void lend(const Lending &Step, const std::string &Holder) override {
    Out.wrap(Step.Call,
             fmt::format("(shingle_lend({}, {}), ", Holder, quoted(Step.Key)),
             ")");
  }

  void borrow(const Lending &Step, const std::string &Borrowed) override {
    Out.below(Step.Entry, Step.Entry,
              {fmt::format("  shingle_site *const {} = shingle_borrow({});",
                           Borrowed, quoted(Step.Key))});
    forceInline(Step, Out);
  }

  void emitCall(const std::string &Holder, const CallSyntax &Call) override {
    Out.once(fmt::format("call {}", Call.Name.Begin), [&] {
      Out.replace(Call.Name, "shingle_" + Call.standIn());
      Out.wrap({Call.Arguments, Call.Arguments}, "", Holder + ", ");
    });
    if (const auto &Status = Call.UnreadStatus)
      Out.once(fmt::format("status {}", Call.Name.Begin), [&] {
        Out.wrap(*Status, "shingle_unread(" + Holder + ", ", ")");
      });
  }

  /// What a `for` header around \p Body sets, to have a variable of its own.
  std::string loopVariable(const std::string &Type, const std::string &Name,
                           Span Body) {
    if (!Out.isC89())
      return Type + " " + Name;
    Out.above(Body.Begin, {"{ " + Type + " " + Name + ";"});
    return Name;
  }

  void endLoopVariable(Span Body) {
    if (Out.isC89())
      Out.below(Body.End, Body.Begin, {"}"});
  }

  void emitPolling(const std::string &Holder, const LoopSyntax &Loop) override {
    const std::string Ticker =
        Out.freshName("shingle_ticker" + suffix(Loop.Own.Begin));
    Out.open(Loop.Whole,
             {"{", fmt::format("  shingle_ticker {} = shingle_make_ticker({});",
                               Ticker, Holder)});
    Out.above(Loop.Body.Begin, {"{ shingle_tick(&" + Ticker + ");"});
    Out.below(Loop.Body.End, Loop.Body.Begin, {"}"});
    Out.close(Loop.Whole, {"  shingle_stop_ticker(" + Ticker + ");", "}"});
  }

  void emitStrips(const std::string &Holder, const LoopSyntax &Loop,
                  const LoopOrder &Order,
                  const std::string &StepSuffix) override {
    if (Loop.Form == LoopSyntax::Kind::Algorithm) {
      Out.replace(Loop.Callee, "shingle_" + Loop.Algorithm);
      return Out.wrap({Loop.Arguments, Loop.Arguments}, "", Holder + ", ");
    }
    const std::string Strip =
        Out.freshName("shingle_strip" + suffix(Loop.Own.Begin));
    const bool Counted = Loop.Form == LoopSyntax::Kind::Counted;
    // The calls for a team have it as their first argument.
    std::string Called = "strip(";
    if (Loop.Shared) {
      const std::string Team = Out.freshName(Strip + "_team");
      Out.above(Loop.Whole.Begin, {"{ shingle_team " + Team + ";"});
      Called = "team_strip(&" + Team + ", ";
    }
    Out.open(
        Loop.Whole,
        {fmt::format("for ({} = shingle_first_{}{}, {}, {});",
                     loopVariable("shingle_strip", Strip, Loop.Whole), Called,
                     Holder, Counted ? firstValue(Loop, Out) : "0",
                     Counted ? Loop.Step : "1"),
         fmt::format("     shingle_more({0}); {0} = shingle_next_{1}{0})) {{",
                     Strip, Called)});
    if (Counted) {
      Out.replace(Loop.First, fmt::format("({})shingle_from({})",
                                          Loop.VariableType, Strip));
      Out.wrap(Loop.Bound,
               fmt::format("({})shingle_{}({}, ", Loop.ComparedType,
                           Loop.Inclusive ? "through" : "until", Strip),
               ")");
    } else if (Loop.Form == LoopSyntax::Kind::Panels) {
      Out.wrap(Loop.Bound,
               fmt::format("({})shingle_panel_extent({}, ", Loop.ComparedType,
                           Strip),
               ")");
      for (const auto &[Text, Type, Stride] : Loop.Pointers)
        Out.wrap(Text, fmt::format("({})shingle_panel({}, ", Type, Strip),
                 ", " + Stride + ")");
    } else {
      Out.wrap(Loop.Range, "shingle_slice_of(" + Strip + ", ", ")");
    }
    for (const Location At : Loop.SharedClauses)
      Out.wrap({At, At}, "", " shared(" + Strip + ")");

    Lines Before, After;
    for (const auto &[Counter, Step] : Order.DerivedSteps) {
      Before.push_back(fmt::format("  {} += shingle_before({}) * {};", Counter,
                                   Strip, stepVariable(Counter, StepSuffix)));
      After.push_back(fmt::format("  {} += shingle_after({}, {}) * {};",
                                  Counter, Strip, tripsVariable(StepSuffix),
                                  stepVariable(Counter, StepSuffix)));
    }
    for (const std::string &Counter : Order.Measured) {
      Before.push_back(fmt::format(
          "  {0} += shingle_skip_before({1}.site_, shingle_before({1}), {0});",
          Counter, Strip));
      After.push_back(fmt::format("  {0} += shingle_skip_after({1}.site_, "
                                  "shingle_after({1}, {2}), {2}, {0});",
                                  Counter, Strip, tripsVariable(StepSuffix)));
    }
    if (!Before.empty()) {
      Before.insert(Before.begin(), "{");
      After.emplace_back("}");
      Out.open(Loop.Own, Before);
      Out.close(Loop.Own, After);
    }
    Out.close(Loop.Whole, {"}"});
    endLoopVariable(Loop.Whole);
    if (Loop.Shared)
      Out.below(Loop.Whole.End, Loop.Whole.Begin, {"}"});
  }

  Lines teamBarrier() override { return {"shingle_team_barrier();"}; }

  std::string openTeam(Location Near, Lines &Text) override {
    const std::string Team = Out.freshName("shingle_team" + suffix(Near));
    append(Text,
           {"shingle_team " + Team + ";", "shingle_open_team(&" + Team + ");"});
    return "&" + Team;
  }

  Lines meet(const std::string &Team) override {
    return {"shingle_meet(" + Team + ");"};
  }

  void leaveToMaster(const SingleSyntax &Single) override {
    const StatementSpan &Whole = Single.Whole;
    if (Whole.NeedsBraces)
      Out.above(Whole.Begin, {"{"});
    Out.replace(Single.Directive, "#pragma omp master");
    Out.below(Whole.End, Whole.Begin, teamBarrier());
    if (Whole.NeedsBraces)
      Out.below(Whole.End, Whole.Begin, {"}"});
  }

  bool needsBraces(const Work &Each) const {
    return Each.First.NeedsBraces &&
           Each.First.Begin != Sites.front().Start.Begin;
  }

  Lines openWork(const Work &Each) override {
    Lines Opening = needsBraces(Each) ? Lines{"{"} : Lines{};
    // Before C23, no declaration may follow a label.
    if (Sites.front().HoistTo && Each.Fused)
      Opening.emplace_back(";");
    return Opening;
  }

  void closeWork(const Work &Each) override {
    if (needsBraces(Each))
      Out.below(Each.First.End, Each.First.Begin, {"}"});
  }

  void openFused(const std::string &Holder, const std::string &More,
                 FusedSpan Statements) override {
    const Lines Header = {
        fmt::format("for ({2} = shingle_first_round({1}); {0}; "
                    "{0} = shingle_next_round({1})){3}",
                    More, Holder, loopVariable("int", More, Statements),
                    Statements.IsBlock ? "" : " {")};
    if (Statements.IsBlock)
      Out.above(Statements.Begin, Header);
    else
      Out.open(Statements, Header);
  }

  void closeFused(const std::string &, const std::string &,
                  FusedSpan Statements) override {
    if (!Statements.IsBlock)
      Out.close(Statements, {"}"});
    endLoopVariable(Statements);
  }

  void hoist(Span Statement, Location To) override {
    Out.above(To, {Out.withoutEdits().excerpt(Statement)});
    Out.replace(Statement, "/* Shingle: moved above the loop */");
  }

  void emitProgress(const LoopSyntax &Loop) override {
    Out.above(Loop.Body.Begin, {"{ shingle_progress();"});
    Out.below(Loop.Body.End, Loop.Body.Begin, {"}"});
  }

  Edits &Out;
};

} // namespace

std::string firstValue(const LoopSyntax &Loop, const Edits &Out) {
  const std::string Text = Out.text(Loop.First);
  return Loop.FirstCast.empty() ? Text
                                : fmt::format("({})({})", Loop.FirstCast, Text);
}

void forceInline(const Lending &Callee, Edits &Out) {
  if (const Location At = Callee.ForceInlineAt)
    Out.once(fmt::format("inline {}", At), [&] {
      Out.wrap({At, At},
               Callee.DeclaredInline ? "__attribute__((always_inline)) "
                                     : "__attribute__((always_inline)) inline ",
               "");
    });
}

void emitRuntime(const Chain &Sites, const RewriteOptions &Options,
                 Edits &Out) {
  CDialect Language(Out.isC89(), tableName(Out));
  Emitter(Sites, Options, Out, Language).run();
}

} // namespace shingle::compiler
