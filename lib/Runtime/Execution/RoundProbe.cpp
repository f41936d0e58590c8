// Checks each call of a round as it is announced.
#include "Runtime/Execution/RoundProbe.h"

#include "Runtime/Comm/MatchingEngine.h"
#include "Runtime/Mpi/Address.h"
#include "Runtime/Schedule/IntervalIndex.h"

#include <algorithm>

namespace shingle::runtime {

RequestTokens::~RequestTokens() {
  for (auto *List : {&Out, &Spare})
    for (MPI_Request &Each : *List)
      MPI_Request_free(&Each);
}

MPI_Request RequestTokens::give() {
  // Some MPIs share one handle among all requests of MPI_PROC_NULL.
  if (Spare.empty())
    MPI_Recv_init(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF,
                  &Spare.emplace_back());
  Out.push_back(Spare.back());
  Spare.pop_back();
  return Out.back();
}

bool RequestTokens::take(MPI_Request &Request) {
  if (std::erase(Out, Request) == 0)
    return false;
  Spare.push_back(std::exchange(Request, MPI_REQUEST_NULL));
  return true;
}

void RoundProbe::noteStatuses(std::span<const MPI_Status> Statuses,
                              SiteWork &Job) {
  Job.checkStatuses({addressOf(Statuses.data()),
                     addressOf(Statuses.data() + Statuses.size())});
  object("the program may read the status");
}

void RoundProbe::note(const Call &C, int Before, SiteWork &Job) {
  const CommContext *Context = CommContext::of(C.Comm);
  if (!Context)
    return Job.doubt("the communicator is not an intracommunicator");
  const RankInfo Here = Context->rankInfo();
  const Work &W = Job.accesses();
  const std::vector<Interval> Arrays = C.arrayMemory(Here);
  if (anyOverlap(Arrays, W.Variables) ||
      std::ranges::any_of(lastTouches(W, Arrays, Touch::Write),
                          [](Step S) { return S >= 0; }) ||
      std::ranges::any_of(Memory, [&](const RoundMemory &Earlier) {
        return anyOverlap(Arrays, Earlier.Received);
      }))
    return Job.doubt("the counts or displacements may change before the call");
  if (!C.valid(Here))
    return Job.doubt("the arguments are not valid");
  const CallBuffers Data(C, Here);
  Job.checkCall(Data, C.Reduction);

  if (Data.Out.hasGaps() || Data.In.hasGaps())
    object("the datatype has gaps");
  if (C.Op == mpi::Op::Exscan || traitsOf(C.Op).Neighbourhood)
    object("the call may leave a part of its buffer as it was");
  if (C.Status != MPI_STATUS_IGNORE)
    noteStatuses({C.Status, 1}, Job);
  // Such blocks may lie anywhere, and a second buffer spans them all.
  if ((C.Out.Buffer == MPI_BOTTOM && Data.Out.bytes() > 0) ||
      (C.In.Buffer == MPI_BOTTOM && Data.In.bytes() > 0))
    object("the buffer is MPI_BOTTOM");
  if (!errorsAreFatal(C.Comm))
    object("the call may return an error, so it completes before it returns");
  if (isPointToPoint(C.Op) && receivesIntercepted(C))
    object("a probe has taken the message already");
  if (std::ranges::any_of(
          Calls, [&](const Call &Earlier) { return Earlier.orders(C); }))
    object("the call had to wait for an earlier one");
  Calls.push_back(C);
  Memory.push_back({Before, Data.Out.blockMemory(), Data.written()});
}

} // namespace shingle::runtime
