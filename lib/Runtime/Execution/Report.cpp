// Collects, merges and writes the report.
//
// A rank that never reaches a site never enters the runtime, so no collective
// over the whole job is possible. Records move to the first rank of each
// communicator in use, and those ranks add them to the file under a lock.
#include "Runtime/Execution/Report.h"

#include "Runtime/Execution/Records.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

namespace shingle::runtime {
namespace {

using namespace report;

std::mutex Mutex;

/// Never destroyed: MPI_Finalize may run among the static destructors.
Records &held() {
  static auto *Only = new Records;
  return *Only;
}

/// The sites that the program holds, without rows.
Records &listed() {
  static auto *Only = new Records;
  return *Only;
}
thread_local Entry *LatestListed = nullptr;
bool Written = false;

/// Every rank loads the library before MPI_Init lets any of them go on, so this
/// is the one moment when an earlier job's report can be cleared.
const struct Destination {
  bool Table = false;
  std::filesystem::path File;
  pid_t Process = getpid();

  Destination() {
    if (const char *Path = reportPath(); Path && std::strcmp(Path, "-") == 0) {
      Table = true;
    } else if (Path) {
      std::error_code Missing;
      File = std::filesystem::absolute(Path, Missing);
      std::filesystem::resize_file(File, 0, Missing);
    }
  }
} &Target = *new Destination;

void addToFile(Records All) {
  const Descriptor File(Target.File, O_WRONLY | O_CREAT);
  flock(File.get(), LOCK_EX);
  if (std::filesystem::is_regular_file(Target.File))
    if (const std::string Others = readFile(Target.File); !Others.empty())
      merge(All, Others);
  const std::string Text = serialize(All);
  // In place, since the lock is on this very file.
  if (::write(File.get(), Text.data(), Text.size()) != std::ssize(Text))
    throw Error(std::strerror(errno));
  std::error_code NotRegular;
  std::filesystem::resize_file(Target.File, Text.size(), NotRegular);
}

/// MPI cannot be asked once it has ended, or if the runtime was never entered.
bool isFirstRank() {
  for (const char *Name :
       {"PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"})
    if (const char *Rank = std::getenv(Name))
      return std::strcmp(Rank, "0") == 0;
  return true;
}

void write(Records All) {
  Written = true;
  for (const auto &[Id, Known] : listed()) {
    Entry &E = All.try_emplace(Id, Known).first->second;
    E.Work = Known.Work;
  }
  if (Target.Table)
    return printTable(All);
  try {
    if (!Target.File.empty())
      addToFile(All);
  } catch (const std::exception &Failure) {
    // The job's own results are worth more than its report.
    std::fprintf(stderr,
                 "shingle: warning: SHINGLE_REPORT was not written: %s\n",
                 Failure.what());
    printTable(All);
  }
}

[[gnu::destructor]] void writeAtExit() {
  if (getpid() == Target.Process &&
      (!held().empty() || (!Written && !listed().empty() && isFirstRank())))
    write(std::exchange(held(), {}));
}

} // namespace

void listSite(const Pragma &Where) {
  const std::lock_guard Lock(Mutex);
  LatestListed = &listed()[{Where.File, Where.Line, Where.Name}];
  LatestListed->Match = Where.Match ? Where.Match : "";
  LatestListed->Whole = Where.asksForWhole();
  if (!LatestListed->Work)
    LatestListed->Work.emplace();
}

void listWork(const char *File, int Line, bool Copies) {
  const std::lock_guard Lock(Mutex);
  const Loop New{File, Line, Copies};
  if (LatestListed && LatestListed->Work &&
      std::ranges::count(*LatestListed->Work, New) == 0)
    LatestListed->Work->push_back(New);
}

void record(const Site &Where, const Tally &T) {
  const int64_t MessageBytes = T.MessageBytes.value_or(0);
  const std::lock_guard Lock(Mutex);
  Entry &E = held()[{Where.File, Where.Line, Where.Name}];
  E.Match = Where.Match ? Where.Match : "";
  E.Whole = Where.asksForWhole();
  Row &R = E.Rows[{T.Ranks, sizeClass(MessageBytes)}];
  R.Total.add({T.Calls, T.Streamed, T.Bytes, T.Overlapped, T.Seconds,
               T.CallSeconds, T.Spent.Hidden, T.Spent.Waiting,
               T.Reason ? T.Reason : ""});
  R.MessageBytes = std::max(R.MessageBytes, MessageBytes);
  R.Reporters = 1;
  R.Latest = T.Chosen;
  R.Why = T.Chosen.Why;
}

void gatherReport(MPI_Comm Comm) {
  int Rank = 0, Ranks = 0;
  MPI_Comm_rank(Comm, &Rank);
  MPI_Comm_size(Comm, &Ranks);
  // Up a binomial tree.
  for (int Bit = 1; Bit < Ranks; Bit *= 2) {
    if (Rank & Bit) {
      const std::string Text = serialize(held());
      held().clear();
      Written = true;
      MPI_Send(Text.data(), Text.size(), MPI_CHAR, Rank - Bit, 0, Comm);
      return;
    }
    if (Rank + Bit >= Ranks)
      continue;
    MPI_Status Status;
    int Length = 0;
    MPI_Probe(Rank + Bit, 0, Comm, &Status);
    MPI_Get_count(&Status, MPI_CHAR, &Length);
    std::string Text(Length, '\0');
    MPI_Recv(Text.data(), Length, MPI_CHAR, Rank + Bit, 0, Comm,
             MPI_STATUS_IGNORE);
    merge(held(), Text);
  }
}

void writeReport() {
  if (!held().empty())
    write(std::exchange(held(), {}));
}

} // namespace shingle::runtime
