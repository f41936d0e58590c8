// The C interface of sites and their work. All of it accepts a null site.
#include "Runtime/Api/Handle.h"
#include "Runtime/Exchange/Task.h"
#include "Runtime/Execution/Bypass.h"
#include "Runtime/Execution/InnerPolls.h"
#include "Runtime/Execution/RuntimeEntry.h"
#include "Runtime/Mpi/PerThread.h"

#include <cstring>
#include <set>
#include <utility>

using namespace shingle;
using namespace shingle::runtime;

namespace {

/// The site that shingle_lend has handed over. Its key is kept apart, so that
/// to look at this costs no more than a load.
[[gnu::tls_model("initial-exec")]] thread_local shingle_site *Lent = nullptr;
struct LentKey {
  /// It ends in a null character, and never shrinks.
  std::vector<char> Text;
};

/// A copy of \p Text that lasts as long as the thread.
const char *keep(std::string_view Text) {
  auto &Kept = perThread<std::set<std::string, std::less<>>>();
  const auto Found = Kept.find(Text);
  return (Found != Kept.end() ? Found : Kept.emplace(Text).first)->c_str();
}

/// Runs \p Act on the scheduler that \p Enter gives. Does nothing if the work
/// runs in one piece.
template <auto Enter = &Execution::enterWork, class Action>
void schedule(shingle_site *Handle, Action Act) {
  if (Execution *E = currentExecution(Handle)) {
    const RuntimeEntry Here;
    if (StripScheduler *Strips = (E->*Enter)())
      Act(*Strips);
  }
}

using Use = Description::Use;

void describe(shingle_site *Handle, Use Kind, const volatile void *Base,
              shingle_int Size, shingle_int Offset, shingle_int Width,
              shingle_int Advance) {
  if (Description *D = descriptionOf(Handle))
    D->elements(Kind, addressOf(Base), Size, Offset, Width, Advance);
}

} // namespace

// Sites

void shingle_init_site(shingle_site *Storage,
                       const shingle_descriptor *Descriptor) {
  openHandle(*Storage, *Descriptor);
}

shingle_site *shingle_open(const shingle_descriptor *Descriptor) {
  auto *Handle = new shingle_site{};
  openHandle(*Handle, *Descriptor);
  return Handle;
}

void shingle_close(shingle_site *Handle) {
  shingle_finish(Handle);
  delete Handle;
}

void shingle_chain(shingle_site *Earlier, shingle_site *Later) {
  const RuntimeEntry Here;
  if (Earlier && Later)
    executionOf(*Earlier).chain(executionOf(*Later));
}

void shingle_finish(shingle_site *Handle) {
  if (Lent == Handle)
    Lent = nullptr;
  if (exchange::Task *Own = currentTask(Handle)) {
    Handle->state_ = nullptr;
    Own->finish();
  } else if (Execution *E = currentExecution(Handle)) {
    const RuntimeEntry Here;
    E->finish();
  }
}

void shingle_unwind(shingle_site *Handle) { shingle_finish(Handle); }

void shingle_lend(shingle_site *Handle, const char *Key) {
  if (!Handle)
    return;
  Lent = Handle;
  std::vector<char> &Text = perThread<LentKey>().Text;
  const size_t Bytes = std::strlen(Key) + 1;
  if (Text.size() < Bytes)
    Text.resize(Bytes);
  std::memcpy(Text.data(), Key, Bytes);
}

shingle_site *shingle_borrow(const char *Key) {
  return Lent && std::strcmp(perThread<LentKey>().Text.data(), Key) == 0
             ? std::exchange(Lent, nullptr)
             : nullptr;
}

void shingle_list_site(const char *Name, const char *File, int Line,
                       const char *Match, shingle_int Tile) {
  listSite({Name, File, Line, Match, Tile});
}

void shingle_list_work(const char *File, int Line, int Kind) {
  listWork(File, Line, Kind == SHINGLE_COPIES);
}

void shingle_list_wildcards() { noteWildcards(); }

// Describing the work

int shingle_describing(shingle_site *Handle) {
  if (!Handle ||
      (!currentExecution(Handle) && bypassesDescription(siteOf(*Handle))))
    return 0;
  const RuntimeEntry Here;
  return executionOf(*Handle).toggleDescription();
}

void shingle_doubt(shingle_site *Handle, const char *Why) {
  if (Execution *E = currentExecution(Handle))
    E->work().doubt(keep(Why));
  else if (Handle)
    SiteMemo::of(siteOf(*Handle)).WhyUndescribed = keep(Why);
}

int shingle_in_doubt(shingle_site *Handle) {
  Execution *E = currentExecution(Handle);
  return !E || E->checkForDoubt();
}

void shingle_statement(shingle_site *Handle) {
  if (Description *D = descriptionOf(Handle))
    D->statement();
}

void shingle_loop(shingle_site *Handle, shingle_int Trips, int Flags) {
  const auto Has = [Flags](int Flag) { return (Flags & Flag) != 0; };
  if (Description *D = descriptionOf(Handle))
    D->loop({.Trips = Trips,
             .Threaded = Has(SHINGLE_THREADED),
             .Reorderable = Has(SHINGLE_REORDERABLE),
             .Independent = Has(SHINGLE_INDEPENDENT),
             .LastStaysLast = Has(SHINGLE_LAST_STAYS_LAST),
             .Fused = Has(SHINGLE_FUSED),
             .Nested = Has(SHINGLE_NESTED),
             .Proportional = Has(SHINGLE_PROPORTIONAL)});
}

void shingle_chunk(shingle_site *Handle, shingle_int Iterations) {
  if (Description *D = descriptionOf(Handle))
    D->chunk(Iterations);
}

void shingle_iteration(shingle_site *Handle, shingle_int Iteration) {
  if (Description *D = descriptionOf(Handle))
    D->iteration(Iteration);
}

void shingle_writes(shingle_site *Handle, const volatile void *Base,
                    shingle_int Offset, shingle_int Width,
                    shingle_int Advance) {
  describe(Handle, Use::Write, Base, 1, Offset, Width, Advance);
}

void shingle_writes_elements(shingle_site *Handle, const volatile void *Base,
                             shingle_int Size, shingle_int First,
                             shingle_int Count, shingle_int Advance) {
  describe(Handle, Use::Write, Base, Size, First, Count, Advance);
}

void shingle_reads(shingle_site *Handle, const volatile void *Base,
                   shingle_int Offset, shingle_int Width, shingle_int Advance) {
  describe(Handle, Use::Read, Base, 1, Offset, Width, Advance);
}

void shingle_reads_elements(shingle_site *Handle, const volatile void *Base,
                            shingle_int Size, shingle_int First,
                            shingle_int Count, shingle_int Advance) {
  describe(Handle, Use::Read, Base, Size, First, Count, Advance);
}

void shingle_depends(shingle_site *Handle, const volatile void *Base,
                     shingle_int Offset, shingle_int Width,
                     shingle_int Advance) {
  describe(Handle, Use::Invariant, Base, 1, Offset, Width, Advance);
}

void shingle_depends_elements(shingle_site *Handle, const volatile void *Base,
                              shingle_int Size, shingle_int First,
                              shingle_int Count, shingle_int Advance) {
  describe(Handle, Use::Invariant, Base, Size, First, Count, Advance);
}

void shingle_reads_anything(shingle_site *Handle) {
  if (Description *D = descriptionOf(Handle))
    D->readsAnything();
}

void shingle_uses_files(shingle_site *Handle) {
  if (Description *D = descriptionOf(Handle))
    D->usesFiles();
}

void shingle_unlisted(shingle_site *Handle, int Kind) {
  if (Description *D = descriptionOf(Handle))
    D->unlisted(Kind == SHINGLE_OTHER_ALLOCATIONS);
}

void shingle_assigns(shingle_site *Handle, const volatile void *Variable,
                     shingle_int Width) {
  if (Description *D = descriptionOf(Handle))
    D->assigns(addressOf(Variable), Width);
}

void shingle_private(shingle_site *Handle, const volatile void *Base,
                     shingle_int Offset, shingle_int Width) {
  describe(Handle, Use::Private, Base, 1, Offset, Width, 0);
}

void shingle_carries(shingle_site *Handle, volatile void *Variable,
                     shingle_int Width) {
  if (Description *D = descriptionOf(Handle))
    D->carries(addressOf(Variable), Width);
}

void shingle_fits(shingle_site *Handle, shingle_int Low, shingle_int High,
                  shingle_int Value, shingle_int Advance) {
  if (Description *D = descriptionOf(Handle))
    D->fits(Low, High, Value, Advance);
}

void shingle_across(shingle_site *Handle, shingle_int Count,
                    shingle_int Stride) {
  if (Description *D = descriptionOf(Handle))
    D->across({Count, Stride});
}

void shingle_across_elements(shingle_site *Handle, shingle_int Count,
                             shingle_int Stride) {
  if (Description *D = descriptionOf(Handle))
    D->acrossElements({Count, Stride});
}

void shingle_cycles(shingle_site *Handle, shingle_int First,
                    shingle_int Advance, shingle_int Period,
                    shingle_int PerQuotient, shingle_int PerRemainder) {
  if (Description *D = descriptionOf(Handle))
    D->cycles({First, Advance, Period, PerQuotient, PerRemainder});
}

void shingle_accumulates(shingle_site *Handle) {
  if (Description *D = descriptionOf(Handle))
    D->accumulates();
}

// Running the work

void shingle_reach(shingle_site *Handle, int Statement) {
  schedule(Handle, [&](StripScheduler &S) { S.reachStatement(Statement); });
}

shingle_range shingle_first_range(shingle_site *Handle) {
  if (Rounds *Passes = currentRounds(Handle)) {
    const RuntimeEntry Here;
    return Passes->firstPass();
  }
  shingle_range Range = WholeLoop;
  schedule<&Execution::enterLoop>(
      Handle, [&](StripScheduler &S) { Range = S.firstRange(); });
  return Range;
}

shingle_range shingle_next_range(shingle_site *Handle) {
  if (Rounds *Passes = currentRounds(Handle)) {
    const RuntimeEntry Here;
    return Passes->nextPass();
  }
  shingle_range Range = NoMoreRanges;
  schedule(Handle, [&](StripScheduler &S) { Range = S.nextRange(); });
  return Range;
}

void shingle_leave_loop(shingle_site *Handle) {
  schedule(Handle, [](StripScheduler &S) { S.leaveLoop(); });
}

int shingle_first_round(shingle_site *Handle) {
  schedule(Handle, [](StripScheduler &S) { S.firstRound(); });
  return 1;
}

int shingle_next_round(shingle_site *Handle) {
  bool More = false;
  schedule(Handle, [&](StripScheduler &S) { More = S.nextRound(); });
  return More;
}

shingle_int shingle_skip_before(shingle_site *Handle, shingle_int Before,
                                shingle_int Counter) {
  shingle_int Distance = 0;
  schedule(Handle, [&](StripScheduler &S) {
    Distance = S.counters().skipBefore(Before, Counter);
  });
  return Distance;
}

shingle_int shingle_skip_after(shingle_site *Handle, shingle_int After,
                               shingle_int Trips, shingle_int Counter) {
  shingle_int Distance = 0;
  schedule(Handle, [&](StripScheduler &S) {
    Distance = S.counters().skipAfter(After, Trips, Counter);
  });
  return Distance;
}

int shingle_in_first_round(shingle_site *Handle, int Statement) {
  bool Runs = true;
  schedule(Handle,
           [&](StripScheduler &S) { Runs = S.reachInFirstRound(Statement); });
  return Runs;
}

int shingle_in_last_round(shingle_site *Handle, int Statement) {
  bool Runs = true;
  schedule(Handle,
           [&](StripScheduler &S) { Runs = S.reachInLastRound(Statement); });
  return Runs;
}

int shingle_runs(shingle_site *Handle, int Phase) {
  Rounds *Passes = currentRounds(Handle);
  return !Passes || Passes->runs(Phase);
}

void shingle_progress() { pollFromInnerLoop(); }
