// Agrees on settings, and makes each policy at its first use.
#include "Runtime/Policy/CommPolicies.h"

#include "Runtime/Comm/Lifetime.h"
#include "Runtime/Mpi/TimedCollective.h"

#include <cassert>

namespace shingle::runtime {

void CommPolicies::agree(const Site &Who) {
  assert(!agreed());
  const MPI_Comm Comm = Context.comm();
  // Whether to check is not agreed yet, so every rank joins the barrier.
  Settings Shared = localSettings();
  const TimedCollective Barrier(
      Who, Shared.patience(),
      [&](MPI_Request *Request) { return MPI_Ibarrier(Comm, Request); });
  MPI_Bcast(&Shared, sizeof Shared, MPI_BYTE, 0, Comm);
  Agreed = Shared;
  if (Shared.Tuned)
    Tuning = shareTuning(Comm);
  if (Shared.Report)
    reportOver(Comm);
  if (Shared.How == Mode::Off || !Context.agreeOnRoom())
    return;
  if (Shared.How == Mode::Auto)
    OneNode = Context.agreeOnOneNode();
  Context.shadow(0);
}

const char *CommPolicies::obstacle() const {
  if (hasClosed())
    return "MPI_Finalize is under way";
  return Agreed && Agreed->How != Mode::Off && !Context.hasShadow(0)
             ? "too many communicators are in use to make a private one"
             : nullptr;
}

void CommPolicies::rendezvous(const Site &Who, uint64_t Signature) {
  assert(agreed() && Agreed->Check);
  // The two conjunctions are complements only if all signatures are equal.
  uint64_t Common[] = {Signature, ~Signature};
  const TimedCollective Comparison(
      Who, Agreed->patience(), [&](MPI_Request *Request) {
        return MPI_Iallreduce(MPI_IN_PLACE, Common, 2, MPI_UINT64_T, MPI_BAND,
                              Context.comm(), Request);
      });
  if (Common[0] != ~Common[1])
    fatal(Who, "the ranks differ in their site, operation, root or message "
               "size; sites that meet need the same 'match'");
}

Policy &CommPolicies::policy(const Site &Who, const PolicyKey &Key,
                             const TransportFacts &Way) {
  noteReached(Who);
  const Protocol Wire = Who.protocolOf(Key.Op);
  const bool Collective = isCollective(Wire);
  const PolicyContext Given{
      .Environment = &settings(Wire),
      .Tuning = Collective ? Tuning
                : localSettings().Tuned
                    ? localTuning(/*Decides=*/Key.Op != mpi::Op::Recv)
                    : nullptr,
      .Wire = Wire,
      .Comm = Context.comm(),
      .Ranks = Context.rankInfo().Ranks,
      .SharedMemory = Collective && OneNode,
      .Op = Key.Op,
      .Bits = Key.Bits,
      .Way = Way};
  const std::string Id =
      (isMatched(Wire) ? std::string("match ") + Who.Match : Who.Name) +
      (Way.BatchBytes ? " aggregated" : "");
  const auto Thread =
      Collective ? std::thread::id() : std::this_thread::get_id();
  const std::lock_guard Lock(Mutex);
  return Policies.try_emplace({Id, Key, Thread}, Given).first->second;
}

} // namespace shingle::runtime
