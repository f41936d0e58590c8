// The C interface of the MPI calls. Those that move data are generated from
// Shared/MpiOps.def.
#include "Runtime/Api/Handle.h"
#include "Runtime/Comm/MatchingEngine.h"
#include "Runtime/Exchange/Task.h"
#include "Runtime/Execution/Bypass.h"
#include "Runtime/Execution/Consumer.h"
#include "Runtime/Execution/RuntimeEntry.h"
#include "Runtime/Mpi/Arguments.h"
#include "Shared/MpiOpsMacros.h"

using namespace shingle;
using namespace shingle::runtime;

/// A callee that was edited for a stream may also be called from an exchange
/// site, whose kernel should then run while the call waits.
static int callWithoutSite(const Call &C) {
  if (!exchange::Task::current() || receivesIntercepted(C) || C.Large)
    return runOriginal(C);
  const Message &Out = C.Out, &In = C.In;
  switch (C.Op) {
  case mpi::Op::Send:
  case mpi::Op::Ssend:
    return (C.Op == mpi::Op::Send ? shingle_working_send
                                  : shingle_working_ssend)(
        Out.Buffer, Out.Count, Out.Type, Out.Peer, Out.Tag, C.Comm);
  case mpi::Op::Recv:
    return shingle_working_recv(In.writable(), In.Count, In.Type, In.Peer,
                                In.Tag, C.Comm, C.Status);
  case mpi::Op::Sendrecv:
    return shingle_working_sendrecv(Out.Buffer, Out.Count, Out.Type, Out.Peer,
                                    Out.Tag, In.writable(), In.Count, In.Type,
                                    In.Peer, In.Tag, C.Comm, C.Status);
  case mpi::Op::Sendrecv_replace:
    return shingle_working_sendrecv_replace(In.writable(), In.Count, In.Type,
                                            Out.Peer, Out.Tag, In.Peer, In.Tag,
                                            C.Comm, C.Status);
  default:
    return runOriginal(C);
  }
}

static int makeCall(shingle_site *Handle, const Call &C) {
  if (!Handle)
    return callWithoutSite(C);
  if (!currentExecution(Handle) && bypassesCall(siteOf(*Handle), C))
    return runOriginal(C);
  const RuntimeEntry Here;
  return executionOf(*Handle).call(C);
}

static void expectCall(shingle_site *Handle, const Call &C) {
  if (!Handle ||
      (!currentExecution(Handle) && bypassesExpected(siteOf(*Handle), C)))
    return;
  const RuntimeEntry Here;
  executionOf(*Handle).expect(C);
}

/// Null if the original call will do. Only a consumer has anything to put off.
/// \p Started is the call that starts a request, or null for a wait.
static Consumer *consumerOf(shingle_site *Handle,
                            const Call *Started = nullptr) {
  if (!Handle || siteOf(*Handle).Role != SiteRole::Consumer)
    return nullptr;
  if (!currentExecution(Handle) &&
      (Started ? bypassesCall(siteOf(*Handle).forRequests(), *Started)
               : bypassesWait()))
    return nullptr;
  return static_cast<Consumer *>(&executionOf(*Handle));
}

static int startCollective(shingle_site *Handle, Call C, MPI_Request *Request) {
  C.Request = Request;
  *Request = MPI_REQUEST_NULL;
  return makeCall(Handle, C);
}

static int startOrdinary(shingle_site *Handle, const Call &Start) {
  const RuntimeEntry Here;
  // Its stream is made by the wait, when nothing is left to start.
  Call Blocking = Start;
  Blocking.Request = nullptr;
  if (Consumer *Deferring = consumerOf(Handle, &Blocking))
    return Deferring->startRequest(Blocking, Start.Request);
  const auto Original = [&] { return runOriginal(Start); };
  Rounds *Passes = currentRounds(Handle);
  return Passes ? Passes->startRequest(Blocking, Start.Request, Original)
                : Original();
}

static int startMatched(shingle_site *Handle, const Call &Start) {
  return Handle && siteOf(*Handle).protocolOf(Start.Op) == Protocol::Matched
             ? makeCall(Handle, Start)
             : startOrdinary(Handle, Start);
}

/// Whether a stand-in takes a site, and then just what MPI's function takes.
template <class Result, class... Parameters>
static constexpr bool standsIn(Result (*)(shingle_site *, Parameters...),
                               int (*)(Parameters...)) {
  return true;
}

// An operation that shingle.h lacks, or declares otherwise than MPI does, stops
// the build here. Each parameter is named after its role. `c` ends the names of
// the large-count forms, and is empty for the others.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define IS_LARGE false
#define IS_LARGE_c true
#define PARAMETER(Name) Argument<mpi::Role::Name>::Type Name
#define PARAMETER_c(Name) Argument<mpi::Role::Name, true>::Type Name
#define DEFINE(Result, Function, Original, c, ...)                             \
  static_assert(standsIn(Function##c, Original##c));                           \
  extern "C" Result Function##c(shingle_site *Handle,                          \
                                SHINGLE_OPS_EACH(PARAMETER##c, __VA_ARGS__))
#define CALL(Name, c, ...) callOf<mpi::Op::Name, IS_LARGE##c>(__VA_ARGS__)

#define DEFINE_BLOCKING(Name, ShortName, c, ...)                               \
  DEFINE(int, shingle_##ShortName, MPI_##Name, c, __VA_ARGS__) {               \
    return makeCall(Handle, CALL(Name, c, __VA_ARGS__));                       \
  }                                                                            \
  DEFINE(void, shingle_expect_##ShortName, MPI_##Name, c, __VA_ARGS__) {       \
    expectCall(Handle, CALL(Name, c, __VA_ARGS__));                            \
  }
#define DEFINE_COLLECTIVE_START(Name, ShortName, c, ...)                       \
  DEFINE(int, shingle_i##ShortName, MPI_I##ShortName, c, __VA_ARGS__,          \
         Request) {                                                            \
    return startCollective(Handle, CALL(Name, c, __VA_ARGS__), Request);       \
  }
#define DEFINE_START(Name, ShortName, c, ...)                                  \
  DEFINE(int, shingle_##ShortName, MPI_##Name, c, __VA_ARGS__) {               \
    return startOrdinary(Handle, CALL(Name, c, __VA_ARGS__));                  \
  }                                                                            \
  DEFINE(int, shingle_matched_##ShortName, MPI_##Name, c, __VA_ARGS__) {       \
    return startMatched(Handle, CALL(Name, c, __VA_ARGS__));                   \
  }
#define DEFINE_FORMS(Family, ...)                                              \
  SHINGLE_OPS_IF_BLOCKING(Family, DEFINE_BLOCKING(__VA_ARGS__))                \
  SHINGLE_OPS_IF_COLLECTIVE(Family, DEFINE_COLLECTIVE_START(__VA_ARGS__))      \
  SHINGLE_OPS_IF_START(Family, DEFINE_START(__VA_ARGS__))

#define MPI_OPERATION(Name, ShortName, Family, ...)                            \
  static_assert(standsIn(shingle_##ShortName, MPI_##Name));                    \
  DEFINE_FORMS(Family, Name, ShortName, , __VA_ARGS__)
#include "Shared/MpiOps.def"
#if MPI_VERSION >= 4
#define MPI_OPERATION(Name, ShortName, Family, ...)                            \
  DEFINE_FORMS(Family, Name, ShortName, _c, __VA_ARGS__)
#include "Shared/MpiOps.def"
#endif
// NOLINTEND(bugprone-macro-parentheses)

int shingle_wait(shingle_site *Handle, MPI_Request *Request,
                 MPI_Status *Status) {
  if (!Handle)
    return shingle_working_wait(Request, Status);
  const RuntimeEntry Here;
  if (Consumer *Deferring = Request ? consumerOf(Handle) : nullptr)
    return Deferring->wait(Request, Status);
  if (Rounds *Passes = Request ? currentRounds(Handle) : nullptr;
      Passes && !Passes->wait({Request, 1},
                              Status == MPI_STATUS_IGNORE ? nullptr : Status))
    return MPI_SUCCESS;
  return MPI_Wait(Request, Status);
}

int shingle_waitall(shingle_site *Handle, int Count, MPI_Request *Requests,
                    MPI_Status *Statuses) {
  if (!Handle)
    return shingle_working_waitall(Count, Requests, Statuses);
  const RuntimeEntry Here;
  if (Consumer *Deferring =
          Requests && Count > 0 ? consumerOf(Handle) : nullptr)
    return Deferring->waitAll(std::span(Requests, Count), Statuses);
  if (Rounds *Passes = Requests && Count > 0 ? currentRounds(Handle) : nullptr;
      Passes &&
      !Passes->wait(std::span(Requests, Count),
                    Statuses == MPI_STATUSES_IGNORE ? nullptr : Statuses))
    return MPI_SUCCESS;
  return MPI_Waitall(Count, Requests, Statuses);
}

int shingle_matched_wait(shingle_site *Handle, MPI_Request *Request,
                         MPI_Status *Status) {
  Execution *Current = currentExecution(Handle);
  if (!Current || !Request)
    return shingle_working_wait(Request, Status);
  const RuntimeEntry Here;
  return Current->waitForMatched({Request, 1},
                                 Status == MPI_STATUS_IGNORE ? nullptr : Status,
                                 /*Single=*/true);
}

int shingle_matched_waitall(shingle_site *Handle, int Count,
                            MPI_Request *Requests, MPI_Status *Statuses) {
  Execution *Current = currentExecution(Handle);
  if (!Current || Count < 0 || (!Requests && Count > 0))
    return shingle_working_waitall(Count, Requests, Statuses);
  const RuntimeEntry Here;
  return Current->waitForMatched(
      std::span(Requests, Count),
      Statuses == MPI_STATUSES_IGNORE ? nullptr : Statuses, /*Single=*/false);
}

int shingle_barrier(shingle_site *Handle, MPI_Comm Comm) {
  if (!Handle)
    return MPI_Barrier(Comm);
  const RuntimeEntry Here;
  return StreamSet::ofThisThread().barrier(Comm);
}

void *shingle_later() { return laterBuffer(); }

MPI_Status *shingle_unread(shingle_site *Handle, MPI_Status *Status) {
  return Handle ? MPI_STATUS_IGNORE : Status;
}
