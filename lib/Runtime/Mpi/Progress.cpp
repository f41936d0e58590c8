// Tests and waits on the thread's requests, and tells their owners.
#include "Runtime/Mpi/Progress.h"

#include "Runtime/Mpi/PerThread.h"
#include "Support/Units.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

namespace shingle::runtime {

Client::Client() { join(); }

Client::~Client() { leave(); }

void Client::join() {
  assert(!Joined);
  Joined = true;
  Progress::ofThisThread().Clients.push_back(this);
}

void Client::leave() {
  if (std::exchange(Joined, false))
    std::erase(Progress::ofThisThread().Clients, this);
}

void Client::track(Ticket Meaning, MPI_Request Request, int Code) {
  Progress &P = Progress::ofThisThread();
  ++InFlight;
  if (Code == MPI_SUCCESS) {
    P.Requests.push_back(Request);
    P.Owners.push_back({this, Meaning});
    return;
  }
  MPI_Status Status{};
  Status.MPI_ERROR = Code;
  P.Finished.push_back({{this, Meaning}, Status});
}

Progress &Progress::ofThisThread() { return perThread<Progress>(); }

bool Progress::needsPolling() const {
  return !Finished.empty() ||
         std::ranges::any_of(Clients, &Client::needsPolling);
}

bool Progress::busy() const { return !Requests.empty() || needsPolling(); }

void Progress::advance() {
  for (Client *C : Clients)
    C->advance();
}

void Progress::poll() {
  advance();
  if (completeSome(/*Block=*/false))
    advance();
}

void Progress::waitForAny(const Site &Who, std::optional<double> Patience) {
  if (!busy())
    fatal(Who, "internal error: waiting with nothing in flight");
  if (completeSome(/*Block=*/!Patience && !needsPolling()) || !Patience) {
    IdleSince.reset();
    return;
  }
  const double Now = MPI_Wtime();
  IdleSince = IdleSince.value_or(Now);
  if (Now - *IdleSince > *Patience)
    fatal(Who, "a peer has not joined after " + formatDuration(*Patience) +
                   "; every rank in a marked call must reach it at the same "
                   "site, or at one with the same 'match' (the limit is "
                   "SHINGLE_CHECK_TIMEOUT)");
}

void Progress::waitForAll() {
  const int Count = static_cast<int>(Requests.size());
  Indices.resize(Count);
  Statuses.resize(Count);
  std::iota(Indices.begin(), Indices.end(), 0);
  retire(Count, MPI_Waitall(Count, Requests.data(), Statuses.data()));
}

bool Progress::completeSome(bool Block) {
  int Count = 0, Code = MPI_SUCCESS;
  if (!Requests.empty()) {
    Indices.resize(Requests.size());
    Statuses.resize(Requests.size());
    Code = (Block ? MPI_Waitsome : MPI_Testsome)(
        static_cast<int>(Requests.size()), Requests.data(), &Count,
        Indices.data(), Statuses.data());
  }
  return retire(Count, Code);
}

/// The table is put in order before any owner hears, since owners post more.
bool Progress::retire(int Count, int Code) {
  if (Code != MPI_SUCCESS) {
    int Class = MPI_SUCCESS;
    MPI_Error_class(Code, &Class);
    if (Class != MPI_ERR_IN_STATUS)
      fatal("MPI failed while completing requests");
  }
  for (int I = 0; I < Count; ++I) {
    if (Code == MPI_SUCCESS)
      Statuses[I].MPI_ERROR = MPI_SUCCESS;
    else if (Statuses[I].MPI_ERROR == MPI_ERR_PENDING)
      continue;
    Finished.push_back({Owners[Indices[I]], Statuses[I]});
    Owners[Indices[I]].Who = nullptr;
  }
  if (Finished.empty())
    return false;

  size_t Kept = 0;
  for (size_t I = 0; I < Requests.size(); ++I)
    if (Owners[I].Who) {
      Requests[Kept] = Requests[I];
      Owners[Kept++] = Owners[I];
    }
  Requests.resize(Kept);
  Owners.resize(Kept);

  Dispatching.swap(Finished);
  for (const auto &[Of, Status] : Dispatching) {
    assert(Of.Who->InFlight > 0);
    --Of.Who->InFlight;
    Of.Who->noteError(Status.MPI_ERROR);
    Of.Who->onCompletion(Of.Meaning, Status);
  }
  Dispatching.clear();
  return true;
}

} // namespace shingle::runtime
