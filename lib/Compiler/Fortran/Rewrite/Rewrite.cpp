/// \file
/// Runs the front end and the emitter over a program, and gives one verdict for
/// each directive.
#include "Rewrite.h"

#include "Compiler/Fortran/Emit/Directives.h"
#include "Compiler/Fortran/Emit/Editable.h"
#include "Compiler/Fortran/Emit/Emit.h"
#include "Compiler/Fortran/Emit/FrontEnd.h"
#include "Compiler/Fortran/Emit/Tree.h"
#include "Compiler/Fortran/Emit/Wording.h"
#include "Compiler/Fortran/Exchanges/Sites.h"
#include "Compiler/Rewrite/Diagnostics.h"

#include <span>

namespace shingle::compiler::fortran {
namespace {

/// The statement that \p Pragma stands on, or why the analysis has none.
OrRefusal<const ir::Node *> placeOf(const Mark &Pragma, const Directives &Found,
                                    const FrontEnd &Language) {
  const auto &Place = Found.Places.at(Pragma.At);
  if (!Place)
    return Place.refusal();
  const Statement &Marked = **Place;
  if (const auto Refused = checkDeclarations(*Marked.In, Pragma.At))
    return *Refused;
  for (const Statement *Around = Marked.Parent; Around; Around = Around->Parent)
    if (const auto *Unknown = as<Opaque>(Around))
      return Refusal{
          Reason::Unsupported, Around->Head.Begin,
          "it is within " + Unknown->What + ", which is not analysed",
          "move the loop and the call into a procedure of their own"};
  if (const ir::Node *Lowered = Language.lowering().nodeOf(&Marked))
    return Lowered;
  return checkEditable(Language.program().Text, Marked)
      .value_or(
          Refusal{Reason::Unsupported, Marked.Head.Begin,
                  "the statement is within code that is not analysed",
                  "move the loop and the call into a procedure of their own"});
}

MarkedUnit marked(FrontEnd &Language, ExchangeFrontEnd &OfExchanges,
                  const Directives &Found) {
  const auto StatementsIn = [&](const ir::Function *Function) {
    std::vector<MarkedStatement> Marked;
    for (const Mark &Each : Found.Marks)
      if (const auto Place = placeOf(Each, Found, Language);
          Place && functionOf(*Place) == Function)
        Marked.push_back({&Each, *Place});
    return Marked;
  };
  const auto Unplaced = [&](const Mark &Each) {
    return Verdict{.At = Each.At,
                   .Refused = placeOf(Each, Found, Language).refusal(),
                   .Matched = !Each.Settings.Match.empty()};
  };
  return {Language, &OfExchanges, Found.Marks, StatementsIn, Unplaced};
}

/// The loop that \p Cut cuts, or null for a call of the BLAS. Of the loops that
/// stand for one statement, level 0 is innermost.
const ir::Node *loopOf(const LoopSyntax &Cut, const Statement &Written,
                       const Lowering &Lowered) {
  ir::Nodes Levels;
  ir::walk(Lowered.nodeOf(&Written), [&](const ir::Node *N) {
    if (ir::is<ir::Loop>(N) &&
        (Levels.empty() || (N->Parent->Parent == Levels.back() &&
                            Lowered.statementOf(N) == &Written)))
      Levels.push_back(N);
    return true;
  });
  return Cut.Form != LoopSyntax::Kind::Panels && Cut.Level < std::ssize(Levels)
             ? Levels[Levels.size() - 1 - Cut.Level]
             : nullptr;
}

struct VectorCall {
  Location Loop;
  std::string Name;
};

/// The first whose rounding the strips of \p Sites may change against the
/// user's will.
std::optional<VectorCall> findVectorCall(const Chain &Sites,
                                         const Lowering &Lowered,
                                         VectorMath Vectors, const Edits &Out) {
  for (const Site &Each : Sites)
    for (const Work &Beside :
         Each.Settings.AnyOrder ? std::span<const Work>() : Each.Works)
      for (const LoopSyntax &Cut : Beside.Loops) {
        const Statement &Written = Out.statementAt(Cut.Body.Begin);
        const ir::Node *Loop = loopOf(Cut, Written, Lowered);
        if (std::string Name =
                Loop ? vectorFunctionOf(Loop, Vectors, Lowered) : "";
            !Name.empty())
          return VectorCall{Written.Head.Begin, std::move(Name)};
      }
  return std::nullopt;
}

/// Most procedures of other files hold no such function, so one that may be
/// inlined gets only a warning, in \p Said.
std::optional<Refusal> checkRounding(const Chain &Sites,
                                     const Lowering &Lowered,
                                     VectorMath Vectors, const Edits &Out,
                                     std::vector<Diagnostic> &Said) {
  const std::string Remedy = "add 'order(any)' if the last bits may vary, or "
                             "compile with '-fno-tree-loop-vectorize'";
  VectorMath InSight = Vectors;
  InSight.InlinesAcrossFiles = false;
  if (const auto Found = findVectorCall(Sites, Lowered, InSight, Out))
    return Refusal{Reason::LoopForm, Found->Loop,
                   "gfortran may vectorise '" + Found->Name +
                       "' here, and strips would change its rounding",
                   Remedy};
  if (const auto Found = findVectorCall(Sites, Lowered, Vectors, Out)) {
    Said.push_back({Diagnostic::Kind::Warning, Found->Loop,
                    "with '-flto', gfortran may vectorise '" + Found->Name +
                        "' here; strips then change the rounding of any "
                        "function such as 'sin' in it"});
    Said.push_back({Diagnostic::Kind::Note, Found->Loop, Remedy});
  }
  return std::nullopt;
}

void emit(FunctionSites &Function, const FrontEnd &Language,
          const RewriteOptions &Options, VectorMath Vectors, Edits &Out,
          std::vector<Diagnostic> &Said) {
  std::erase_if(Function.Chains, [&](const Chain &Sites) {
    auto Refused =
        checkRounding(Sites, Language.lowering(), Vectors, Out, Said);
    if (!Refused)
      Refused = Options.Emit == EmitKind::Runtime
                    ? emitRuntime(Sites, Language.lowering(), Options, Out)
                    : Refusal{Reason::NotPlain, Sites.front().At,
                              "there is no plain form for Fortran",
                              "drop '--emit=plain'"};
    if (Refused)
      withdraw(Sites, *Refused, Function.Verdicts);
    return Refused.has_value();
  });
}

} // namespace

RewriteResult rewrite(const Program &Source, const RewriteOptions &Options,
                      VectorMath Vectors, bool FastMath) {
  const Directives Found = findDirectives(Source);
  RewriteResult Result;
  Result.Diagnostics = Found.Errors;
  if (!Found.Errors.empty() ||
      (Found.Marks.empty() && !Options.Suggest && !Options.Outline &&
       Options.Wanted == Contribution()))
    return Result;
  FrontEnd Language(Source, FastMath);
  ExchangeFrontEnd OfExchanges(Language, Vectors);
  const MarkedUnit Unit = marked(Language, OfExchanges, Found);
  if (Options.Outline) {
    Result.Outlines = outline(OfExchanges, Found.Marks);
    return Result;
  }
  if (Options.Suggest) {
    std::vector<Candidate> Candidates = findCandidates(Unit);
    for (Candidate &Each : Candidates)
      if (Each.Refused)
        reword(*Each.Refused);
    Result.Diagnostics = suggest(Candidates, Source.Text, "!$shingle overlap",
                                 Result.Suggestions);
    return Result;
  }

  auto [Functions, Exchanges] = formUnit(Unit, Options, Result);
  Edits Out(Source);
  std::vector<Verdict> Verdicts;
  std::vector<Diagnostic> Warnings;
  for (std::vector<FunctionSites> &Instances : Functions) {
    emit(Instances.front(), Language, Options, Vectors, Out, Warnings);
    std::ranges::copy(Instances.front().Verdicts, std::back_inserter(Verdicts));
  }
  for (Verdict &Each : Verdicts)
    if (const auto &Place = Found.Places.at(Each.At); Each.Refused)
      reword(*Each.Refused, Place ? *Place : nullptr);
  std::ranges::sort(Verdicts, [&](const Verdict &Left, const Verdict &Right) {
    return Source.Text.isBefore(Left.At, Right.At);
  });
  Result.Diagnostics =
      report(std::move(Verdicts), Exchanges, Source.Text, Options);
  std::ranges::copy(Warnings, std::back_inserter(Result.Diagnostics));
  std::ranges::copy(routeProbes(takenCalls(Functions), Out),
                    std::back_inserter(Result.Diagnostics));
  emitExchanges(Exchanges, OfExchanges, Options, Out);
  if (!Out.empty() &&
      std::ranges::count(Result.Diagnostics, Diagnostic::Kind::Error,
                         &Diagnostic::Level) == 0)
    Result.Files = {{Source.Text.files().front().Path,
                     Out.apply(Options.NameOriginal), true}};
  return Result;
}

} // namespace shingle::compiler::fortran
