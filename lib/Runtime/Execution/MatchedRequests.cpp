// Trades tokens for streams, and fills in their statuses.
#include "Runtime/Execution/MatchedRequests.h"

#include <algorithm>

namespace shingle::runtime {

void MatchedRequests::add(Stream *Transfer, MPI_Request *Request) {
  // This is no traffic, so the program's tools need not see it.
  if (Transfer)
    PMPI_Recv_init(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF, Request);
  Started.push_back({*Request, Transfer});
}

bool MatchedRequests::holdsAll(std::span<const MPI_Request> Given) const {
  return std::ranges::all_of(Given, [&](MPI_Request Each) {
    return Each == MPI_REQUEST_NULL ||
           std::ranges::count(Started, Each, &Entry::Request) > 0;
  });
}

void MatchedRequests::release() const {
  for (const Entry &Each : Started)
    if (Each.Transfer)
      Each.Transfer->release();
}

int MatchedRequests::wait(std::span<MPI_Request> Given, MPI_Status *Statuses,
                          bool Single) {
  std::vector<Stream *> Transfers(Given.size());
  for (size_t I = 0; I < Given.size(); ++I) {
    const auto Found = std::ranges::find(Started, Given[I], &Entry::Request);
    if (Found == Started.end())
      continue;
    Transfers[I] = Found->Transfer;
    Started.erase(Found);
    if (Transfers[I])
      PMPI_Request_free(&Given[I]);
  }

  // This gives each stream an empty status, which is right for a send.
  int Code =
      Single ? MPI_Wait(Given.data(), Statuses ? Statuses : MPI_STATUS_IGNORE)
             : MPI_Waitall(static_cast<int>(Given.size()), Given.data(),
                           Statuses ? Statuses : MPI_STATUSES_IGNORE);
  for (size_t I = 0; I < Given.size(); ++I) {
    if (!Transfers[I])
      continue;
    if (Statuses && Transfers[I]->call().Op == mpi::Op::Recv)
      Transfers[I]->writeStatus(Statuses[I]);
    if (const int Error = Transfers[I]->error()) {
      Code = Single ? Error : MPI_ERR_IN_STATUS;
      if (Statuses && !Single)
        Statuses[I].MPI_ERROR = Error;
    }
  }
  return Code;
}

} // namespace shingle::runtime
