// The C interface of the MPI calls. Those that block are generated from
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
  if (!exchange::Task::current() || receivesIntercepted(C))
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

/// Whether a stand-in takes a site, and then just what MPI's function takes.
template <class Result, class... Parameters>
static constexpr bool standsIn(Result (*)(shingle_site *, Parameters...),
                               int (*)(Parameters...)) {
  return true;
}

// An operation that shingle.h lacks, or declares otherwise than MPI does, stops
// the build here. Each parameter is named after its role.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PARAMETER(Name) Argument<mpi::Role::Name>::Type Name
#define DEFINE_CALL(Name, ShortName, ...)                                      \
  static_assert(standsIn(shingle_expect_##ShortName, MPI_##Name));             \
  extern "C" int shingle_##ShortName(                                          \
      shingle_site *Handle, SHINGLE_OPS_EACH(PARAMETER, __VA_ARGS__)) {        \
    return makeCall(Handle, callOf<mpi::Op::Name>(__VA_ARGS__));               \
  }                                                                            \
  extern "C" void shingle_expect_##ShortName(                                  \
      shingle_site *Handle, SHINGLE_OPS_EACH(PARAMETER, __VA_ARGS__)) {        \
    expectCall(Handle, callOf<mpi::Op::Name>(__VA_ARGS__));                    \
  }
#define MPI_OPERATION(Name, ShortName, Family, ...)                            \
  static_assert(standsIn(shingle_##ShortName, MPI_##Name));                    \
  SHINGLE_OPS_IF_BLOCKING(Family, DEFINE_CALL(Name, ShortName, __VA_ARGS__))
#include "Shared/MpiOps.def"
// NOLINTEND(bugprone-macro-parentheses)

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

int shingle_isend(shingle_site *Handle, const void *Data, int Count,
                  MPI_Datatype Type, int Peer, int Tag, MPI_Comm Comm,
                  MPI_Request *Request) {
  const RuntimeEntry Here;
  const Call C = callOf<mpi::Op::Send>(Data, Count, Type, Peer, Tag, Comm);
  if (Consumer *Deferring = consumerOf(Handle, &C))
    return Deferring->startRequest(C, Request);
  const auto Original = [&] {
    return MPI_Isend(Data, Count, Type, Peer, Tag, Comm, Request);
  };
  Rounds *Passes = currentRounds(Handle);
  return Passes ? Passes->startRequest(C, Request, Original) : Original();
}

int shingle_irecv(shingle_site *Handle, void *Data, int Count,
                  MPI_Datatype Type, int Peer, int Tag, MPI_Comm Comm,
                  MPI_Request *Request) {
  const RuntimeEntry Here;
  const Call C = callOf<mpi::Op::Recv>(Data, Count, Type, Peer, Tag, Comm,
                                       MPI_STATUS_IGNORE);
  if (Consumer *Deferring = consumerOf(Handle, &C))
    return Deferring->startRequest(C, Request);
  const auto Original = [&] {
    return startOriginalReceive(C.In, Comm, Request);
  };
  Rounds *Passes = currentRounds(Handle);
  return Passes ? Passes->startRequest(C, Request, Original) : Original();
}

int shingle_wait(shingle_site *Handle, MPI_Request *Request,
                 MPI_Status *Status) {
  if (!Handle)
    return shingle_working_wait(Request, Status);
  const RuntimeEntry Here;
  if (Consumer *Deferring = Request ? consumerOf(Handle) : nullptr)
    return Deferring->wait(Request, Status);
  if (Rounds *Passes = Request ? currentRounds(Handle) : nullptr;
      Passes && !Passes->wait({Request, 1}, Status == MPI_STATUS_IGNORE))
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
      Passes && !Passes->wait(std::span(Requests, Count),
                              Statuses == MPI_STATUSES_IGNORE))
    return MPI_SUCCESS;
  return MPI_Waitall(Count, Requests, Statuses);
}

void *shingle_later() { return laterBuffer(); }

MPI_Status *shingle_unread(shingle_site *Handle, MPI_Status *Status) {
  return Handle ? MPI_STATUS_IGNORE : Status;
}
