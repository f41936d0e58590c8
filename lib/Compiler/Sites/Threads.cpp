/// \file
/// Each strip is an OpenMP construct of its own, so its clauses start afresh.
#include "Compiler/Sites/Threads.h"

namespace shingle::compiler {
namespace {

using ir::ClauseKind;

bool restarts(const ir::Clause &Clause) {
  return Clause.Kind == ClauseKind::FromStart ||
         (Clause.Kind == ClauseKind::FirstPrivate &&
          std::ranges::any_of(Clause.Items, [](const ir::Node *Item) {
            const ir::Symbol *Variable = variableOf(Item);
            return !Variable || !Variable->Ty->isScalar() ||
                   !Variable->Unchanging;
          }));
}

bool mayRound(const ir::Clause &Clause) {
  return Clause.Kind == ClauseKind::Reduction &&
         Clause.Combines != ir::Combiner::MinOrMax &&
         (Clause.Combines == ir::Combiner::UserDefined ||
          !std::ranges::all_of(Clause.Items, [](const ir::Node *Item) {
            return Item->Ty->isInteger();
          }));
}

/// The directives that the whole region stands in, outermost first.
ir::Nodes directivesAround(const Region &Code) {
  ir::Nodes Around = pathTo(Code.Statements.front()->Parent);
  std::erase_if(Around, std::not_fn(ir::is<ir::Directive>));
  return Around;
}

/// Whether one thread runs its body, from the start to the end.
bool isSolo(const ir::Node *Directive) {
  using enum ir::DirectiveKind;
  const ir::DirectiveKind Kind = ir::get<ir::Directive>(Directive).Kind;
  return Kind == Master || Kind == Single || Kind == Critical;
}

bool privatises(const ir::Node *Directive, const ir::Symbol *Variable) {
  return std::ranges::any_of(
      ir::get<ir::Directive>(Directive).Clauses, [&](const ir::Node *Each) {
        return ir::is<ir::Clause>(Each) &&
               std::ranges::count(ir::get<ir::Clause>(Each).Items, Variable,
                                  ir::variableOf) > 0;
      });
}

/// A description names the callees' variables where the site stands. Within
/// \p Directive, such a name may mean a thread's copy, or be forbidden.
std::optional<Refusal> checkNamesWithin(const FrontEnd &Language,
                                        const ir::Node *Directive,
                                        const Evaluation &Evaluated) {
  const bool Withholds = Language.withholdsVariables(Directive);
  std::optional<Refusal> Refused;
  for (const ir::Function *Callee : Evaluated.Facts.Callees)
    ir::walk(Callee->body(), [&](const ir::Node *N) {
      const ir::Symbol *Named =
          ir::is<ir::Variable>(N) ? variableOf(N) : nullptr;
      if (Named && !Callee->encloses(Named->Owner) && !Named->CompileTime &&
          (privatises(Directive, Named) ||
           (Withholds && !mentions(Directive, Named))))
        Refused = Refusal{Reason::OpenMP, Directive->At,
                          "'" + Callee->Name + "' uses '" + Named->Name +
                              "', which this directive does not share",
                          "pass it as an argument"};
      return !Refused;
    });
  return Refused;
}

std::optional<Refusal> checkPlace(const FrontEnd &Language, const Region &Code,
                                  const Work &Made) {
  const ir::Nodes Around = directivesAround(Code);
  for (const ir::Node *Each : Around) {
    // Threads that each made the calls would each be a site.
    const bool HasOneCaller =
        Each != Around.back() || Made.RunBy != Crew::Alone;
    if (!isSolo(Each) && !(isParallelRegion(Each) && HasOneCaller))
      return insideDirective("site", Each);
    if (auto Refused = checkNamesWithin(Language, Each, *Made.Evaluated))
      return Refused;
  }
  return std::nullopt;
}

/// Only an `omp for` may stand in a parallel region that its strips do not
/// repeat.
std::optional<Refusal> checkWayToLoop(const FrontEnd &Language,
                                      const Region &Code, size_t Index,
                                      const Work &Made) {
  const StripLoop &Strips = Code.Strips.Loops[Index];
  const ir::Nodes Way = directivesTo(Code, Strips.Through, Strips.outermost());
  if (!Way.empty() &&
      (!isShared(Strips) || Way.size() > 1 || !isParallelRegion(Way.front())))
    return insideDirective("loop", Way.back());
  if (!isShared(Strips))
    return std::nullopt;
  if (!Code.admits(Technique::SharedLoop))
    return Code.Strips.isFused()
               ? Refusal{Reason::OpenMP, Strips.Whole->At,
                         "an 'omp for' cannot take turns with other loops",
                         "mark it alone, or make it a 'parallel for'"}
               : insideDirective("loop", Strips.Whole);
  if (!Way.empty() && Language.withholdsVariables(Way.front()))
    return Refusal{Reason::OpenMP, Way.front()->At,
                   "the 'default' clause keeps the site from these threads",
                   "drop the clause, or give the loop a region of its own"};
  // A team meets at the pragma. Only a loop that is sure to follow shows that
  // all its threads come there.
  if (Way.empty() && Made.Evaluated->Found.Loops[Index].Self->Outer)
    return Refusal{Reason::OpenMP, Strips.Whole->At,
                   "the threads may pass this shared loop by",
                   "put the test around the pragma, the loop and the call"};
  return std::nullopt;
}

/// Each function on the way to \p N gets variables, which must be a thread's
/// own.
std::optional<Refusal> checkOwnVariables(const FrontEnd &Language,
                                         CallChain Through, const ir::Node *N) {
  Through.push_back(N);
  for (const ir::Node *Each : Through)
    if (const ir::Function *Function = functionOf(Each);
        Language.keepsVariables(Function))
      return Refusal{Reason::OpenMP, Function->At,
                     "'" + Function->Name +
                         "' saves all its variables, so its threads would "
                         "share those of the site",
                     "list the variables that are to be saved"};
  return std::nullopt;
}

} // namespace

std::optional<Refusal> planThreads(FrontEnd &Language, const Region &Code,
                                   Work &Made) {
  Made.RunBy = crewOf(Code);
  if (auto Refused = checkPlace(Language, Code, Made))
    return Refused;
  for (size_t I = 0; I < Made.Loops.size(); ++I) {
    const StripLoop &Strips = Code.Strips.Loops[I];
    if (auto Refused = checkWayToLoop(Language, Code, I, Made))
      return Refused;
    Made.Loops[I].Shared = isShared(Strips);
    if (Made.RunBy == Crew::Alone && !isShared(Strips))
      continue;
    if (auto Refused = checkOwnVariables(Language, Strips.Through, Strips.Loop))
      return Refused;
  }
  if (Made.RunBy == Crew::Alone)
    return std::nullopt;
  if (!Code.admits(Technique::Team))
    return Refusal{Reason::OpenMP, Code.Statements.front()->At,
                   "a team of threads can only take one loop in strips",
                   "mark the loop that stands next to the call"};
  for (const auto *Calls : {&Code.Consumed, &Code.Produced})
    for (const SiteCall &Call : *Calls) {
      if (auto Refused = checkOwnVariables(Language, Call.Through, Call.Call))
        return Refused;
      const ir::Node *Caller = callerOf(Code, Call);
      if (ir::get<ir::Directive>(Caller).Kind != ir::DirectiveKind::Single)
        continue;
      const auto Syntax = Language.singleSyntax(Caller);
      if (!Syntax)
        return Syntax.refusal();
      Made.Singles.push_back(*Syntax);
    }
  return std::nullopt;
}

Refusal insideDirective(const std::string &What, const ir::Node *Directive) {
  return {Reason::OpenMP, Directive->At,
          "the " + What + " is inside an OpenMP construct",
          "put the pragma above the OpenMP directive, on a 'parallel for'"};
}

std::optional<Refusal> checkOutsideDirectives(const std::string &What,
                                              const ir::Node *N) {
  for (const ir::Node *Around : pathTo(N->Parent))
    if (ir::is<ir::Directive>(Around))
      return insideDirective(What, Around);
  return std::nullopt;
}

std::optional<Refusal> checkDirectivesOn(const StripLoop &Strips,
                                         LoopSyntax::Kind Form, bool AnyOrder) {
  for (const ir::Node *Around : pathTo(Strips.Loop)) {
    const auto *Directive = ir::as<ir::Directive>(Around);
    if (!Directive || !isWithin(Around, Strips.outermost()))
      continue;
    if (Form != LoopSyntax::Kind::Counted)
      return Refusal{Reason::LoopForm, Strips.Loop->At,
                     "the header of this OpenMP loop cannot be cut into strips",
                     "write it as 'for (int i = first; i < bound; i += step)'"};
    for (const ir::Node *Each : Directive->Clauses) {
      const auto *Clause = ir::as<ir::Clause>(Each);
      if (Clause && restarts(*Clause))
        return Refusal{
            Reason::OpenMP, Each->At,
            "each strip would start this OpenMP clause afresh",
            "compute the value from the loop variable, and drop the clause"};
      if (Clause && mayRound(*Clause) && !AnyOrder &&
          std::ranges::any_of(Clause->Items, [](const ir::Node *Item) {
            return Item->Ty->isArray() || ir::is<ir::Slice>(Item);
          }))
        return Refusal{
            Reason::OpenMP, Each->At,
            "each strip would reduce this array by itself",
            "add 'order(any)' if the loop only accumulates into it, and "
            "its last bits may vary"};
      if (Clause && mayRound(*Clause) && !AnyOrder)
        return Refusal{Reason::OpenMP, Each->At,
                       "strips would change how this reduction rounds",
                       "add 'order(any)' if its last bits may vary"};
    }
  }
  if (const auto *Above = ir::as<ir::Directive>(Strips.Loop->Parent);
      isParallelRegion(Strips.Whole) && !(Above && Above->OnLoop))
    return Refusal{Reason::OpenMP, Strips.Loop->At,
                   "every thread runs the whole loop",
                   "share it with 'omp for'"};
  return std::nullopt;
}

} // namespace shingle::compiler
