// Collects, merges and writes the report.
//
// A rank that never reaches a site never enters the runtime, so no collective
// over the whole job is possible. Records move to the first rank of each
// communicator in use, and those ranks add them to the file under a lock.
#include "Report.h"

#include "Channel.h"
#include "shingle/Support/Error.h"
#include "shingle/Support/Files.h"
#include "shingle/Support/Units.h"
#include "shingle/shingle.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

namespace shingle {
namespace {

using Json = nlohmann::ordered_json;

struct Sums {
  int64_t Calls = 0, Streamed = 0, Bytes = 0, Overlapped = 0;
  double Seconds = 0, CallSeconds = 0;
  std::string Reason;

  void add(const Sums &More) {
    Calls += More.Calls;
    Streamed += More.Streamed;
    Bytes += More.Bytes;
    Overlapped += More.Overlapped;
    Seconds += More.Seconds;
    CallSeconds += More.CallSeconds;
    if (!More.Reason.empty())
      Reason = More.Reason;
  }
};

/// The calls of one communicator size and one power of two of message size.
struct Row {
  Sums Total;
  int64_t MessageBytes = 0, Reporters = 0;
  Choice Latest;
  std::string Why;

  void add(const Row &More) {
    Total.add(More.Total);
    MessageBytes = std::max(MessageBytes, More.MessageBytes);
    Reporters += More.Reporters;
    if (Why.empty() || (More.Latest.Streams && !Latest.Streams)) {
      Latest = More.Latest;
      Why = More.Why;
    }
  }
};

struct Entry {
  std::string Match;
  bool Whole = false;
  std::map<std::pair<int, int>, Row> Rows;
};

/// By file, line and name.
using Records = std::map<std::tuple<std::string, int, std::string>, Entry>;

std::mutex Mutex;

/// Never destroyed: MPI_Finalize may run among the static destructors.
Records &held() {
  static auto *Only = new Records;
  return *Only;
}

void put(Json &Into, const Sums &S) {
  Into["calls"] = S.Calls;
  Into["streamed"] = S.Streamed;
  Into["bytes"] = S.Bytes;
  Into["bytes_overlapped"] = S.Overlapped;
  Into["seconds"] = S.Seconds;
  Into["call_seconds"] = S.CallSeconds;
  if (S.Overlapped == 0 && !S.Reason.empty())
    Into["reason"] = S.Reason;
}

Sums totalOf(const Entry &E) {
  Sums Total;
  for (const auto &[Key, R] : E.Rows)
    Total.add(R.Total);
  return Total;
}

std::string serialize(const Records &All) {
  Json Sites = Json::array();
  for (const auto &[Place, E] : All) {
    const auto &[File, Line, Name] = Place;
    Json Site = {{"name", Name}, {"file", File}, {"line", Line}};
    if (!E.Match.empty())
      Site["match"] = E.Match;
    if (E.Whole)
      Site["whole"] = true;
    put(Site, totalOf(E));
    for (const auto &[Key, R] : E.Rows) {
      Json Item = {{"ranks", Key.first},
                   {"message_bytes", R.MessageBytes},
                   {"reporters", R.Reporters}};
      put(Item, R.Total);
      Item["tile"] = R.Latest.Tile;
      Item["depth"] = R.Latest.Depth;
      Item["poll_us"] = R.Latest.PollMicroseconds;
      Item["transport"] =
          R.Latest.Via == Transport::Ledger ? "ledger" : "messages";
      Item["choice"] = R.Why;
      Site["rows"].push_back(std::move(Item));
    }
    Sites.push_back(std::move(Site));
  }
  const Json Report = {{"format", 1}, {"sites", std::move(Sites)}};
  return Report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void merge(Records &Into, const std::string &Text) {
  const Json Report = Json::parse(Text);
  for (const Json &Site : Report.at("sites")) {
    Entry &E = Into[{Site.at("file"), Site.at("line"), Site.at("name")}];
    E.Match = Site.value("match", "");
    E.Whole = Site.value("whole", false);
    for (const Json &Item : Site.at("rows")) {
      const Row R{{Item.at("calls"), Item.at("streamed"), Item.at("bytes"),
                   Item.at("bytes_overlapped"), Item.at("seconds"),
                   Item.at("call_seconds"), Item.value("reason", "")},
                  Item.at("message_bytes"),
                  Item.at("reporters"),
                  {.Streams = Item.at("tile") != 0,
                   .Tile = Item.at("tile"),
                   .Depth = Item.at("depth"),
                   .PollMicroseconds = Item.at("poll_us"),
                   .Via = Item.at("transport") == "ledger"
                              ? Transport::Ledger
                              : Transport::Messages},
                  Item.at("choice")};
      E.Rows[{Item.at("ranks"), sizeClass(R.MessageBytes)}].add(R);
    }
  }
}

void printTable(const Records &All) {
  int Width = 4;
  for (const auto &[Place, E] : All)
    Width = std::max<int>(Width, std::get<2>(Place).size());
  const auto Print = [&](const std::array<std::string, 7> &Cells) {
    std::fprintf(stderr, "%-*s %9s %9s %10s %10s %10s  %s\n", Width,
                 Cells[0].c_str(), Cells[1].c_str(), Cells[2].c_str(),
                 Cells[3].c_str(), Cells[4].c_str(), Cells[5].c_str(),
                 Cells[6].c_str());
  };
  Print(
      {"site", "calls", "streamed", "bytes", "overlapped", "seconds", "place"});
  for (const auto &[Place, E] : All) {
    const auto &[File, Line, Name] = Place;
    const Sums S = totalOf(E);
    const bool Explain = S.Overlapped == 0 && !S.Reason.empty();
    Print(
        {Name, std::to_string(S.Calls), std::to_string(S.Streamed),
         formatBytes(S.Bytes),
         S.Bytes ? formatPercent(1.0 * S.Overlapped / S.Bytes) : "-",
         formatNumber(S.Seconds),
         File + ":" + std::to_string(Line) + (Explain ? ": " + S.Reason : "")});
  }
}

/// Every rank loads the library before MPI_Init lets any of them go on, so this
/// is the one moment when an earlier job's report can be cleared.
const struct Destination {
  bool Table = false;
  std::filesystem::path File;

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
  if (write(File.get(), Text.data(), Text.size()) != std::ssize(Text))
    throw Error(std::strerror(errno));
  std::error_code NotRegular;
  std::filesystem::resize_file(Target.File, Text.size(), NotRegular);
}

} // namespace

void record(const Site &Where, const Tally &T) {
  const int64_t MessageBytes = T.MessageBytes.value_or(0);
  const std::lock_guard Lock(Mutex);
  Entry &E = held()[{Where.File, Where.Line, Where.Name}];
  E.Match = Where.Match ? Where.Match : "";
  E.Whole = Where.Tile == SHINGLE_WHOLE;
  Row &R = E.Rows[{T.Ranks, sizeClass(MessageBytes)}];
  R.Total.add({T.Calls, T.Streamed, T.Bytes, T.Overlapped, T.Seconds,
               T.CallSeconds, T.Reason ? T.Reason : ""});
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
  if (held().empty())
    return;
  if (Target.Table)
    return printTable(held());
  try {
    if (!Target.File.empty())
      addToFile(held());
  } catch (const std::exception &Failure) {
    // The job's own results are worth more than its report.
    std::fprintf(stderr,
                 "shingle: warning: SHINGLE_REPORT was not written: %s\n",
                 Failure.what());
    printTable(held());
  }
}

} // namespace shingle
