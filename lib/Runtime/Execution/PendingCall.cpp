// Decides whether a call streams, and opens its stream.
#include "Runtime/Execution/PendingCall.h"

#include "Runtime/Comm/Lifetime.h"
#include "Runtime/Mpi/Neighbours.h"
#include "Runtime/Transport/Transports.h"

#include <cassert>
#include <string_view>

namespace shingle::runtime {

static constexpr const char *Invalid = "the arguments are not valid";

/// Clears the way for a blocking collective, if there may be one.
bool PendingCall::prepareToBlock(bool MayBlock) {
  if (MayBlock)
    Streams->drain();
  else
    FallbackReason =
        "the ranks had to agree first, which only the first pending call can";
  return MayBlock;
}

/// Whether it is the first call of a neighbourhood collective that may stream.
bool PendingCall::lacksLanes() const {
  return traitsOf(Args.Op).Neighbourhood && settings().How != Mode::Off &&
         !Policies->obstacle() && !Neighbours::of(Args.Comm)->lanes(Args.Op);
}

/// Why a valid call cannot stream, whatever its policy.
const char *PendingCall::obstacle() const {
  if (const Lanes *Links = traitsOf(Args.Op).Neighbourhood
                               ? Neighbours::of(Args.Comm)->lanes(Args.Op)
                               : nullptr;
      Links && Links->MostToOnePeer > MostTilesPerMessage)
    return "the topology has too many links between two ranks";
  if (isCollective(Wire))
    return Policies->obstacle();
  if (Wire == Protocol::Ordinary && Args.Op == mpi::Op::Sendrecv_replace &&
      MessageBytes > INT_MAX)
    return "the message is too long to be copied whole";
  return Wire == Protocol::Ordinary && receivesIntercepted(Args)
             ? "a probe has taken the message already"
             : nullptr;
}

Policy &PendingCall::findPolicy(SiteMemo &Memo) const {
  const RankInfo Here = Context->rankInfo();
  const PolicyKey Key = SiteMemo::keyOf(Args, Here, MessageBytes);
  if (Policy *Known = Memo.find(Args, Key))
    return *Known;
  const Transport &Usual = chooseTransport({Args, Wire, Here.Ranks});
  Policy &Found =
      Policies->policy(*Where, Key, {.Levels = Usual.Levels(Here.Ranks)});
  Memo.remember(Args, Here, Key, Found);
  return Found;
}

void PendingCall::decide(SiteMemo &Memo, bool MayBlock) {
  assert(!decided());
  Context = CommContext::of(Args.Comm);
  if (!Context || !Args.valid(Context->rankInfo())) {
    Chosen = {.Why = Context ? Invalid
                     : hasWorld()
                         ? "the communicator is not an intracommunicator"
                         : "MPI was started by a session, without MPI_Init"};
    Context = nullptr;
    Policies = nullptr;
    return;
  }
  Policies = &CommPolicies::of(*Context);
  if (isCollective(Wire) && !Policies->agreed() && !hasClosed()) {
    if (!prepareToBlock(MayBlock))
      return;
    Policies->agree(*Where);
  }
  if (lacksLanes()) {
    if (!prepareToBlock(MayBlock))
      return;
    Neighbours::of(Args.Comm)->surveyLanes(Args.Op);
  }
  MessageBytes = Args.messageBytes(Context->rankInfo());
  if (const char *Why = obstacle()) {
    Chosen = {.Why = Why};
    return;
  }
  Rule = &findPolicy(Memo);
  if (Rule->mustAgree()) {
    if (!prepareToBlock(MayBlock))
      return;
    meetPeers();
  }
  Chosen = Rule->choose(*Where, MessageBytes, BesideWork);
  Memo.noteChoice(*Rule);

  // The original call reports an operator that does not fit the datatype on
  // every rank. In a stream, only the ranks that combine would find out.
  if (streams() && isReduction(Args.Op) &&
      !operatorIsDefined(Args.Reduction, Args.In.Type))
    Chosen = {.Why = Invalid};

  // The other end expects a control message, however the data travels.
  if (!streams() && Wire == Protocol::Matched &&
      localSettings().How != Mode::Off) {
    FallbackReason = Chosen->Why;
    streamWhole();
  }
}

void PendingCall::streamWhole() {
  assert(decided() && !isCollective(Wire));
  if (!streams())
    Chosen = {.How = Delivery::Whole,
              .Tile = WholeMessage,
              .Depth = 1,
              .Why = Chosen->Why};
}

void PendingCall::undecide() {
  if (Chosen && Rule)
    Rule->takeBack(*Chosen);
  Chosen.reset();
}

void PendingCall::open(CallBuffers Data, bool MayBlock) {
  assert(streams() && Context && !Transfer);
  const Transport &Way = chooseTransport(
      {Args, Wire, Context->rankInfo().Ranks, Chosen->How,
       /*Rings=*/Chosen->Via == Medium::Rma && Context->mayHaveRings()});
  if (Way.openingBlocks(*Context)) {
    if (!prepareToBlock(MayBlock))
      return;
    meetPeers();
  }
  Transfer = Way.open(setup(), std::move(Data));
}

void PendingCall::adopt(MPI_Request Request) {
  assert(streams() && Wire == Protocol::Ordinary && !Transfer);
  Transfer = adoptRequest(setup(), buffers(), Request);
}

void PendingCall::meetPeers() const {
  if (!Policies || !isCollective(Wire) || !Policies->agreed() ||
      !settings().Check)
    return;
  const bool Matched = isMatched(Wire);
  uint64_t Signature =
      std::hash<std::string_view>()(Matched ? Where->Match : Where->Name);
  for (int64_t Part : {static_cast<int64_t>(Args.Op), int64_t{Args.Root},
                       MessageBytes.value_or(-1),
                       int64_t{!Matched && Where->Role == SiteRole::Consumer}})
    Signature = Signature * 1000003 + Part;
  Policies->rendezvous(*Where, Signature);
}

/// Whether \p Fresh moves the same data as the call that was expected.
bool PendingCall::standsFor(const Call &Fresh) const {
  if (!Context || Fresh.Op != Args.Op || Fresh.Comm != Args.Comm ||
      Fresh.Root != Args.Root || Fresh.Reduction != Args.Reduction ||
      !Fresh.valid(Context->rankInfo()))
    return false;
  assert(Expected && "only a call that was opened early is decided early");
  const RankInfo Here = Context->rankInfo();
  Call Comparable = Fresh;
  if (Args.In.Buffer == laterBuffer() && Fresh.In.inPlace())
    Comparable.In = Args.In;
  else if (Args.In.Buffer == laterBuffer())
    Comparable.In.Buffer = laterBuffer();
  const auto SameEnvelope = [](const Message &A, const Message &B) {
    return A.Peer == B.Peer && A.Tag == B.Tag && A.inPlace() == B.inPlace();
  };
  const CallBuffers Now(Comparable, Here);
  return (!Args.sends(Here) || SameEnvelope(Args.Out, Comparable.Out)) &&
         (!Args.receives(Here) || SameEnvelope(Args.In, Comparable.In)) &&
         Now.Out.sameData(Expected->Out) && Now.In.sameData(Expected->In);
}

void PendingCall::refresh(const Call &Fresh) {
  if (decided() && !standsFor(Fresh)) {
    if (Transfer)
      fatal(*Where, "the call's arguments changed after its tiles were posted; "
                    "does the 'writes' clause leave something out?");
    undecide();
  }
  Args = Fresh;
  Wire = Where->protocolOf(Fresh.Op);
}

void PendingCall::cancel() {
  if (Transfer)
    fatal(*Where, "the work was left, by an exception or a jump, after tiles "
                  "had been posted; its call can no longer be skipped");
  undecide();
}

void PendingCall::learn(double Seconds) const {
  if (Rule)
    Rule->finished(Seconds);
}

Tally PendingCall::tally(Traffic Moved, Times Spent,
                         const char *Otherwise) const {
  assert(decided());
  Choice Used = *Chosen;
  Used.Via = Transfer ? Transfer->choice().Via : Medium::Messages;
  return {.Ranks = Context ? Context->rankInfo().Ranks : 0,
          .MessageBytes = MessageBytes,
          .Chosen = Used,
          .Streamed = Transfer != nullptr,
          .Bytes = Moved.Bytes,
          .Overlapped = Moved.Overlapped,
          .CallSeconds = CallSeconds,
          .Spent = Transfer ? Spent : Times{.Waiting = CallSeconds},
          .Reason = !streams()                     ? Chosen->Why
                    : Transfer && Moved.Bytes == 0 ? nullptr
                    : FallbackReason               ? FallbackReason
                                                   : Otherwise};
}

} // namespace shingle::runtime
