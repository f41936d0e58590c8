/// \file
/// The body of a directive is evaluated once, for all its threads. Whatever it
/// sets is unknown afterwards.
#include "Compiler/Effects/Directives.h"
#include "Compiler/Effects/Containers.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/Schedules.h"
#include "Compiler/Effects/Teams.h"

namespace shingle::compiler {
namespace {

using ir::ClauseKind;
using ir::DirectiveKind;

/// In the directives of a strip loop, and not in its iterations.
bool isPerStrip(const Context &C) {
  return C.Where.StripLoop && !C.Where.Iterating;
}

void noteCombined(Context &C, const ir::Node *Item) {
  const Value Given = evaluate(C, Item);
  const LValue First = Given.pointee();
  if (ir::is<ir::Slice>(Item)) {
    const auto Size = C.Address.sizeOf(First, Item->Ty->Element);
    C.Loops.Combined.emplace_back(First, Given.Int && Size
                                             ? std::optional(*Given.Int * *Size)
                                             : std::nullopt);
  } else if (!Item->Ty->isScalar() || !variableOf(Item)) {
    C.Loops.Combined.emplace_back(First, C.Address.sizeOf(First, Item->Ty));
  }
}

void evaluateValue(Context &C, const ir::Node *N, const ir::Clause &Clause) {
  const EffectSummary Before = C.Run.Tally;
  const auto Number = number(C, Clause.Value);
  if (!isPerStrip(C))
    return;
  if (C.Run.since(Before).hasEffect())
    C.Run.refuse(Reason::OpenMP, N->At,
                 "this clause has a side effect, which each strip would repeat",
                 "compute its value into a variable above the pragma");
  // An iteration may rely on an earlier one of its chunk.
  if (!isSchedule(Clause) || Number == 1 || C.Code.Settings.AnyOrder)
    return;
  if (!Number)
    C.Run.refuse(Reason::OpenMP, N->At,
                 "the size of the chunks is not known before the loop",
                 "compute it into a variable above the pragma");
  C.Record.Found.Loops[*C.Where.StripLoop].Chunk = Number;
}

/// For an item of which each thread gets a copy.
void privatise(Context &C, const ir::Node *Item, ClauseKind Kind, Location At) {
  if (const ir::Record *Layout = Item->Ty->innermost()->Layout;
      Layout && !Layout->Trivial &&
      (!Layout->IsLibrary || Layout->RunsCodeAtEnd ||
       (isPerStrip(C) && !C.Code.Settings.AnyOrder)))
    C.Run.refuse(
        Reason::OpenMP, At,
        "each thread's copy of this object is made and destroyed by code "
        "that the clause hides",
        "declare the object inside the loop");
  // The copy starts from the original, which must have arrived.
  if (Kind == ClauseKind::FirstPrivate && Item->Designates)
    touchContents(C, Access::Kind::Read, locate(C, Item), Item->Ty, At);
  if (Kind == ClauseKind::LastPrivate || Kind == ClauseKind::Reduction)
    noteCombined(C, Item);
  const ir::Symbol *Variable = variableOf(Item);
  // A reduction's copy starts from the operator's identity.
  if (Kind == ClauseKind::Reduction && Variable)
    if (const auto Copy = locate(C, Item).Local; Copy && Copy->Id)
      C.Now.Slots[Copy->Id] = {};
  if (Kind == ClauseKind::Private && Variable && isPerStrip(C))
    C.Scalars.Uses.Loops[*C.Where.StripLoop].Private.insert({Variable});
  if (!Item->Ty->isScalar() || ir::is<ir::Slice>(Item))
    C.Record.Found.PrivateState = true;
}

bool excludes(const ir::Directive &Directive) {
  return Directive.Kind == DirectiveKind::Atomic ||
         Directive.Kind == DirectiveKind::Critical;
}

/// Whether the site's own thread makes its calls within \p N.
bool holdsSiteCall(const Context &C, const ir::Node *N) {
  const auto IsWithin = [&](const SiteCall &Call) {
    return callerOf(C.Code, Call) == N;
  };
  return !C.Where.InDirective && crewOf(C.Code) != Crew::Alone &&
         (std::ranges::any_of(C.Code.Consumed, IsWithin) ||
          std::ranges::any_of(C.Code.Produced, IsWithin));
}

/// Whether the site can bear a directive whose team was started elsewhere.
/// Threads that do not follow its strips must learn nothing from it, as they
/// would from the barrier that ends a consumer's `single`.
bool bearsOrphan(const Context &C, const ir::Node *N) {
  const DirectiveKind Kind = ir::get<ir::Directive>(N).Kind;
  const Crew Runs = crewOf(C.Code);
  if (Runs != Crew::Master)
    return Runs == Crew::Team;
  return Kind == DirectiveKind::Master ||
         (C.Code.Consumed.empty() &&
          N == callerOf(C.Code, C.Code.Produced.back()));
}

/// Whether all threads that take part run code that is seen here.
bool checkTeam(Context &C, const ir::Node *N, const ir::Directive &Directive) {
  if (Directive.Kind == DirectiveKind::Other)
    C.Run.refuse(
        Reason::OpenMP, N->At,
        "this OpenMP directive may defer its work or move it to a device",
        "use 'parallel for' or 'simd'");
  else if (C.Where.Team || Directive.Kind == DirectiveKind::Parallel ||
           Directive.Kind == DirectiveKind::Simd || excludes(Directive) ||
           bearsOrphan(C, N))
    return true;
  else if (Directive.OnLoop)
    C.Run.refuse(Reason::OpenMP, N->At,
                 "the loop is shared among threads that were started elsewhere",
                 "make it a 'parallel for', or let 'omp master' or 'omp "
                 "single' make the call");
  else
    C.Run.refuse(
        Reason::OpenMP, N->At,
        "this directive synchronises with threads that were started elsewhere",
        "share the loop with 'omp for' and leave the call to 'omp master', or "
        "make the call outside the parallel region");
  return false;
}

void synchronise(Context &C, const ir::Node *N,
                 const ir::Directive &Directive) {
  const bool OnlyReads = findClause(Directive, ClauseKind::Read);
  C.Run.Tally.SharedReads += Directive.Kind == DirectiveKind::Critical ||
                             OnlyReads ||
                             findClause(Directive, ClauseKind::Capture);
  if (!OnlyReads)
    C.Mem.signal(N->At);
  if (SlotUse *Use = C.Scalars.current())
    Use->Synchronises = true;
}

void executeBody(Context &C, const ir::Node *N,
                 const ir::Directive &Directive) {
  const bool Calls = holdsSiteCall(C, N),
             Forks = Directive.Kind == DirectiveKind::Parallel,
             Shares = Directive.Kind == DirectiveKind::Worksharing ||
                      (Directive.Kind == DirectiveKind::Single && !Calls);
  const ScalarTracker::Watch Changes(C.Scalars);
  const Scoped Inside(C.Where.InDirective, !Calls);
  const Scoped Team(C.Where.Team, Forks || Shares ? N : C.Where.Team);
  const auto Run = [&] { execute(C, Directive.Body); };
  const auto Forget = [&] {
    for (const SlotId Id : Changes.Written)
      C.Now.Slots[Id] = {};
  };
  // Another thread may have been here first.
  if (excludes(Directive)) {
    dryRun(C, Run);
    Forget();
  }
  const std::set<SlotId> Defined = C.Now.Defined;
  C.Loops.NextIsShared = Directive.OnLoop;
  if (Directive.OnLoop || Forks || Calls)
    Run();
  else
    perhaps(C, Run);
  // What was set may have been a thread's own copy.
  Forget();
  if (Forks)
    C.Now.Defined = Defined;
}

} // namespace

void touchCombined(Context &C, Location At) {
  for (const auto &[First, Bytes] : C.Loops.Combined)
    for (const auto Mode : {Access::Kind::Read, Access::Kind::Write})
      C.Mem.touchBytes(Mode, First, Bytes, At);
}

void transfer(Context &C, const ir::Node *N, const ir::Clause &Clause) {
  if (Clause.Kind == ClauseKind::RuntimeSchedule &&
      C.Program.Facts.SetsSchedule && isPerStrip(C) &&
      !C.Code.Settings.AnyOrder)
    C.Run.refuse(Reason::OpenMP, N->At,
                 "strips may split the chunks that 'omp_set_schedule' asks for",
                 "write the schedule in the clause, or add 'order(any)'");
  if (Clause.Value)
    evaluateValue(C, N, Clause);
  for (const ir::Node *Item : Clause.Items)
    privatise(C, Item, Clause.Kind, N->At);
}

void transfer(Context &C, const ir::Node *N, const ir::Directive &Directive) {
  if (!checkTeam(C, N, Directive))
    return;
  if (excludes(Directive) || Directive.Kind == DirectiveKind::Ordered)
    synchronise(C, N, Directive);
  const size_t CombinedAround = C.Loops.Combined.size();
  for (const ir::Node *Clause : Directive.Clauses)
    evaluate(C, Clause);

  Schedule Unused;
  Schedule &Threads = C.Where.StripLoop
                          ? C.Scalars.Uses.Loops[*C.Where.StripLoop].Threads
                          : Unused;
  if (const auto Refused = isPerStrip(C) || C.Where.Repeated
                               ? checkReductions(N, Threads, C.Program.Facts)
                               : std::nullopt)
    C.Run.refuse(Refused->Why, Refused->At, Refused->Message, Refused->Remedy);
  if (isPerStrip(C)) {
    noteSchedule(Directive, C.Program.Facts, Threads);
    // Its team, which strips do not start, may be of one thread.
    Threads.MayBeAlone |= isShared(C.Code.Strips.Loops[*C.Where.StripLoop]);
  } else {
    touchCombined(C, N->At);
    C.Loops.Combined.resize(CombinedAround);
  }
  if (Directive.Body)
    executeBody(C, N, Directive);
  C.Loops.Combined.resize(CombinedAround);
}

} // namespace shingle::compiler
