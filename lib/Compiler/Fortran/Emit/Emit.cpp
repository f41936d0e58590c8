/// \file
/// Edits a chain's loops and calls. A `do` gets a new header, an MPI call a new
/// name, and an array assignment or a call of the BLAS a narrower twin. The
/// rest is added around them.
#include "Emit.h"
#include "ArrayStatements.h"
#include "Binding.h"
#include "Dialect.h"
#include "Folding.h"
#include "Loops.h"
#include "Panels.h"
#include "Tree.h"

#include "Compiler/Rewrite/ChainEmitter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {
namespace {

class Emitter : public ChainEmitter {
public:
  Emitter(const Chain &Sites, const Lowering &Lowered,
          const RewriteOptions &Options, Edits &Out, Dialect &Language)
      : ChainEmitter(Sites, Options, Out, Language), Lowered(Lowered), Out(Out),
        Language(Language), Start(Out.statementAt(Sites.front().Start.Begin)) {}

private:
  std::string handle(size_t Index) const override {
    return isLed() ? Out.freshName(variable(Index) + "_held") : variable(Index);
  }

  Lines declaration(size_t Index) override {
    const Literals Says = literalsOf(Sites[Index]);
    const std::string Site = Language.variable("integer(8)", variable(Index)),
                      Storage =
                          Language.variable("integer(8), target, dimension(16)",
                                            Out.freshName(Site + "_storage"));
    Lines Text = {
        fmt::format("{} = shingle_site_in({}, {}, {}, {}, {}, {}, {}, {}, {})",
                    Site, Storage, Says.Role, Says.Name, Says.File, Says.Line,
                    Says.Match, Says.Tile, Says.Depth, Says.Tuning)};
    if (isLed()) {
      Text.push_back(Language.newInteger(handle(Index)));
      append(Text, onMaster({Language.assignment(handle(Index), Site)}));
    }
    return Text;
  }

  Lines serverDeclaration(const std::string &Taken) override {
    return {Language.variable("integer(8)", variable(0)) + " = " + Taken};
  }

  void openChain(Lines Declarations) override {
    Out.above(Start, Declarations);
  }

  /// Each thread that comes to a site runs it by itself.
  void closeChain() override {
    for (const std::string &Each : Language.variables())
      Out.privatize(Start, Each);
  }

  void list(size_t Index, const Lines &Calls) override {
    if (Index == 0)
      Out.above(Start, {"if (shingle_is_new(" + variable(0) + ") /= 0) then"});
    Lines Text;
    append(Text, Calls, 1);
    if (Index + 1 == Sites.size())
      Text.emplace_back("end if");
    Out.above(Start, Text);
  }

  void retire(Span Pragma) override { Out.retire(Pragma); }

  Lines openWork(const Work &Each) override {
    for (const auto *List :
         {&Each.Described.Expected, &Each.Described.EarlyReceives})
      for (const Expectation &Expected : *List)
        declareExpectation(*Start.In, *Expected.Op, Out);
    return {};
  }

  /// Whether \p Holder is a variable that a callee has borrowed.
  bool isBorrowed(const std::string &Holder) const {
    return !Language.variables().contains(Holder);
  }

  void lend(const Lending &Step, const std::string &Holder) override {
    const Statement &Calling = Out.statementAt(Step.Call.Begin);
    Out.justAbove(Calling,
                  Language.call("shingle_lend", {Holder, quoted(Step.Key)}));
    if (isBorrowed(Holder))
      Out.share(Calling, Holder);
  }

  void borrow(const Lending &Step, const std::string &Borrowed) override {
    const Scope &Callee = *Out.statementAt(Step.Entry).In;
    useRuntime(Callee, Out);
    Out.declare(Callee, {"integer(8) :: " + Borrowed});
    Out.atEntry(Callee, Language.call("shingle_borrow_into",
                                      {Borrowed, quoted(Step.Key)}));
    if (unitOf(&Callee)->Result)
      Out.atEntry(Callee, {"call shingle_keep(" + Borrowed +
                           ") ! Or gfortran may take this function for pure."});
  }

  /// A wrapper returns while its buffers are still in use. gfortran would not
  /// think so, unless it is shown that their addresses may have been kept.
  void keepArguments(const Lending &Step) {
    const Statement &Calling = Out.statementAt(Step.Call.Begin);
    Lines Text;
    for (const Expr *Each : variablesPassedBy(Calling)) {
      const Symbol &Passed = *as<Name>(Each)->Named;
      // Any call may touch these.
      if (Passed.Target || Passed.Pointer || Passed.Common ||
          Passed.Owner->Is == Scope::Kind::Module)
        continue;
      const bool IsObject =
          Passed.Ty.Polymorphic ||
          (Passed.Ty.Derived && Passed.Ty.Derived->HasBindings);
      if (IsObject && Passed.Form == Shape::AssumedSize)
        continue;
      Text.push_back(fmt::format("  call shingle_keep{}({})",
                                 IsObject ? "_object" : "", Each->Text));
    }
    if (Text.empty())
      return;
    Text.insert(Text.begin(),
                "if (" + handle(0) +
                    " == 0) then ! Never, but gfortran cannot tell.");
    Text.emplace_back("end if");
    Out.above(Calling, Text);
  }

  void emitCall(const std::string &Holder, const CallSyntax &Call) override {
    const Statement &Calling = Out.statementAt(Call.Whole.Begin);
    announceBinding(*Start.In, *as<fortran::Call>(&Calling), Out);
    if (!Call.Through.empty())
      Out.once(fmt::format("keep {}", Call.Through.front().Call.Begin),
               [&] { keepArguments(Call.Through.front()); });
    if (Out.replaces(Calling) && !Call.UnreadStatus)
      return;
    redirect(Calling,
             {.Name = Call.standIn(),
              .Arguments = static_cast<size_t>(Call.Op->arguments()),
              .Site = Call.UnreadStatus
                          ? "shingle_without_status(" + Holder + ")"
                          : Holder,
              .Starts = Call.Op->Kind == mpi::Family::Start &&
                        !Call.OfMatchedRequest},
             Out);
    if (isBorrowed(Holder))
      Out.share(Calling, Holder);
  }

  /// A new variable for \p User, which may be in a callee. Each thread that
  /// comes there has its own.
  std::string variableFor(const Statement &User, const std::string &Type,
                          const std::string &Wanted) {
    const std::string Name = Out.freshName(Wanted);
    Out.declare(*User.In, {Type + " :: " + Name});
    Out.privatize(User, Name);
    return Name;
  }

  std::string stateOf(const LoopSyntax &Loop, const std::string &Type) {
    return variableFor(Out.statementAt(Loop.Whole.Begin), "type(" + Type + ")",
                       Type + suffix(Loop.Own.Begin));
  }

  Lines teamBarrier() override { return {"!$omp barrier"}; }

  std::string teamFor(const Statement &User, const std::string &Name,
                      Lines &Text) {
    const std::string Team =
        variableFor(User, "integer(8), target, dimension(16)", Name);
    variableFor(User, "integer(8)", Team + "_host");
    Out.declare(*User.In, {"include 'shingle/teams.fi'"});
    append(Text, Language.call("shingle_open_team", {Team}));
    return Team;
  }

  std::string openTeam(Location Near, Lines &Text) override {
    return teamFor(Out.statementAt(Near), "shingle_team" + suffix(Near), Text);
  }

  Lines meet(const std::string &Team) override {
    const std::string Host = Out.freshName(Team + "_host");
    return {"!$omp single", Host + " = shingle_address(" + Team + ")",
            "!$omp end single copyprivate(" + Host + ")",
            "call shingle_join_team(" + Team + ", " + Host + ")"};
  }

  void leaveToMaster(const SingleSyntax &Single) override {
    const Statement &Construct = Out.statementAt(Single.Whole.Begin);
    Out.rename(Construct, "master");
    Out.below(Construct, teamBarrier());
  }

  /// The master asks for each strip, and the others take a copy.
  void emitSharedStrips(const std::string &Holder, const LoopSyntax &Loop) {
    const std::string Strip = stateOf(Loop, "shingle_strip"),
                      Bytes = "storage_size(" + Strip + ", 8) / 8";
    const Statement &Whole = Out.statementAt(Loop.Whole.Begin);
    Lines Opening, Closing = teamBarrier();
    const std::string Team = teamFor(Whole, Strip + "_team", Opening);
    const auto Offering = [&](Lines Steps) {
      append(Steps, Language.call("shingle_offer", {Team, Strip, Bytes}));
      return onMaster(Steps);
    };
    append(Opening, meet(Team));
    append(Opening, Offering(cutHeader(Strip, Holder, Loop)));
    append(Opening, {"do", "!$omp barrier"});
    append(Opening, Language.call("shingle_take", {Team, Strip, Bytes}), 1);
    Opening.push_back("  if (.not. " + Strip + "%more) exit");
    append(Closing, Offering(Language.call("shingle_advance", {Strip})));
    append(Closing, {"end do", "!$omp barrier"});
    Out.above(Whole, Opening);
    Out.below(Whole, Closing);
  }

  void emitPolling(const std::string &Holder, const LoopSyntax &Loop) override {
    const std::string Ticker = stateOf(Loop, "shingle_ticker");
    const Statement &Whole = Out.statementAt(Loop.Whole.Begin);
    Out.above(Whole,
              {fmt::format("{} = shingle_ticker({}, 0, 0)", Ticker, Holder)});
    Out.atStartOfBody(
        Out.statementAt(Loop.Body.Begin),
        {fmt::format("if ({0}%next == {0}%end) call shingle_poll({0})", Ticker),
         fmt::format("{0}%next = {0}%next + 1", Ticker)});
    Out.below(Whole, {"call shingle_end_polling(" + Ticker + ")"});
  }

  /// Both give the call that begins the strips.
  Lines cutHeader(const std::string &Strip, const std::string &Holder,
                  const LoopSyntax &Loop) {
    const Statement &Header = Out.statementAt(Loop.Body.Begin);
    const LoopControl &Cut = as<Do>(&Header)->Controls[Loop.Level];
    const std::string First = widened(Cut.First), Last = widened(Cut.Last),
                      Step = widened(Cut.Step);
    Out.share(Header, Strip);
    if (beginsWithLoop(Out.statementAt(Loop.Whole.Begin), Header)) {
      Out.replaceControl(Header,
                         controlOf(Header, {{&Cut, boundsIn(Strip, Cut)}}));
      return Language.call("shingle_begin_strips",
                           {Strip, Holder, First, Last, Step});
    }
    // Code comes between, so the bounds stay where they are.
    const auto At = [&](const char *Offset) {
      return First + " + " + Strip + Offset + (Cut.Step ? " * " + Step : "");
    };
    const bool Descends = Cut.Step && *Cut.Step->Constant < 0;
    const Bounds New{At("%from"),
                     fmt::format("shingle_{}({}, {})", Descends ? "max" : "min",
                                 At("%to"), Last)};
    Out.replaceControl(Header, controlOf(Header, {{&Cut, New}}));
    return Language.call("shingle_begin_offsets", {Strip, Holder});
  }

  /// Uncut, it runs as it was written. It may then reallocate its target, or
  /// read what it writes.
  Lines cutAssignment(const std::string &Strip, const std::string &Holder,
                      const LoopSyntax &Loop) {
    const Statement &Whole = Out.statementAt(Loop.Body.Begin);
    const auto [Text, LastOffset, Spares] = *cut(
        *as<Assignment>(&Whole),
        {{Loop.Level,
          {Strip + "%from", Strip + "%to", Out.freshName(Strip + "_lower")}}});
    Out.justAbove(Whole, {"if (" + Strip + "%whole) then"});
    Out.below(Whole, {"else",
                      fmt::format("  {0}%to = shingle_min({0}%to, int({1}, 8))",
                                  Strip, LastOffset)});
    for (const auto &[Spare, Bound] : Spares) {
      Out.declare(*Whole.In, {"integer(8) :: " + Spare});
      Out.below(Whole, {"  " + Spare + " = " + Bound});
    }
    Out.below(Whole, {Out.lineMarker(Whole.Head.Begin), "  " + Text, "end if"});
    return Language.call("shingle_begin_offsets", {Strip, Holder});
  }

  /// Uncut, it runs as it was written. Its arrays may then have gaps.
  Lines cutPanels(const std::string &Strip, const std::string &Holder,
                  const LoopSyntax &Loop) {
    const Statement &Whole = Out.statementAt(Loop.Body.Begin);
    Out.justAbove(Whole, {"if (" + Strip + "%whole) then"});
    Out.below(Whole, {"else"});
    Out.below(Whole, callOnPanel(Whole, Lowered.nodeOf(&Whole), Strip, Out));
    Out.below(Whole, {"end if"});
    return Language.call("shingle_begin_offsets", {Strip, Holder});
  }

  /// Takes the running counters past the iterations of \p Own that are not in
  /// the strip.
  void moveCounters(const Statement &Own, const std::string &Strip,
                    const LoopOrder &Order, const std::string &StepSuffix) {
    const std::string Trips = tripsVariable(StepSuffix),
                      After = fmt::format("shingle_max({} - {}%until, 0_8)",
                                          Trips, Strip);
    const auto Add = [&](const std::string &Name, const std::string &Amount) {
      return Lines{fmt::format("{0} = int({0} + {1}, {2})", Name, Amount,
                               lookUp(Own.In, Name)->Ty.Kind)};
    };
    for (const auto &[Name, Step] : Order.DerivedSteps) {
      const std::string Times = " * " + stepVariable(Name, StepSuffix);
      Out.above(Own, Add(Name, fmt::format("{}%before{}", Strip, Times)));
      Out.below(Own, Add(Name, After + Times));
    }
    for (const std::string &Name : Order.Measured) {
      Out.above(Own, Add(Name, fmt::format("shingle_skip_before({0}%site, "
                                           "{0}%before, int({1}, 8))",
                                           Strip, Name)));
      Out.below(Own,
                Add(Name, fmt::format(
                              "shingle_skip_after({}%site, {}, {}, int({}, 8))",
                              Strip, After, Trips, Name)));
    }
  }

  /// The test is at the bottom, so that gfortran sees the loop's variable set.
  void emitStrips(const std::string &Holder, const LoopSyntax &Loop,
                  const LoopOrder &Order,
                  const std::string &StepSuffix) override {
    if (Loop.Shared)
      return emitSharedStrips(Holder, Loop);
    const std::string Strip = stateOf(Loop, "shingle_strip");
    const Statement &Whole = Out.statementAt(Loop.Whole.Begin),
                    &Own = Out.statementAt(Loop.Own.Begin);
    Out.above(Whole, Loop.Form == LoopSyntax::Kind::Panels
                         ? cutPanels(Strip, Holder, Loop)
                     : as<Do>(&Out.statementAt(Loop.Body.Begin))
                         ? cutHeader(Strip, Holder, Loop)
                         : cutAssignment(Strip, Holder, Loop));
    Out.above(Whole, {"do"});
    moveCounters(Own, Strip, Order, StepSuffix);
    Out.below(Whole, {"  call shingle_advance(" + Strip + ")",
                      "  if (.not. " + Strip + "%more) exit", "end do"});
  }

  void openFused(const std::string &Holder, const std::string &More,
                 FusedSpan Statements) override {
    Language.variable("integer", More);
    Out.above(Statements.Begin,
              {More + " = shingle_first_round(" + Holder + ")", "do"});
  }

  void closeFused(const std::string &Holder, const std::string &More,
                  FusedSpan Statements) override {
    Out.below(Statements.End, Statements.Begin,
              {"  " + More + " = shingle_next_round(" + Holder + ")",
               "  if (" + More + " == 0) exit", "end do"});
  }

  void hoist(Span Moved, Location To) override {
    const Statement &Written = Out.statementAt(Moved.Begin);
    Out.above(To, {Out.withoutEdits().excerpt({&Written})});
    Out.replace(Written, {"! Shingle: moved above the loop"});
  }

  void emitProgress(const LoopSyntax &Loop) override {
    const Statement &Header = Out.statementAt(Loop.Body.Begin);
    useRuntime(*Header.In, Out);
    Out.atStartOfBody(Header, {"call shingle_progress()"});
  }

  const Lowering &Lowered;
  Edits &Out;
  Dialect &Language;
  const Statement &Start;
};

} // namespace

std::optional<Refusal> emitRuntime(const Chain &Sites, const Lowering &Lowered,
                                   const RewriteOptions &Options, Edits &Out) {
  Edits Tried = Out;
  Dialect Language(Lowered, *Out.statementAt(Sites.front().Start.Begin).In,
                   Tried);
  Emitter(Sites, Lowered, Options, Tried, Language).run();
  if (const Symbol *Hiding = Tried.hidesIntrinsic())
    return Refusal{
        Reason::Unsupported, Hiding->At ? Hiding->At : Sites.front().At,
        "'" + Hiding->Name +
            "' hides the intrinsic function that generated code needs",
        "give it another name"};
  Out = std::move(Tried);
  return std::nullopt;
}

} // namespace shingle::compiler::fortran
