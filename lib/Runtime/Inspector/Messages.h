// What the MPI calls of inspected code touch, and what that answer relies on.
#ifndef SHINGLE_RUNTIME_INSPECTOR_MESSAGES_H
#define SHINGLE_RUNTIME_INSPECTOR_MESSAGES_H

#include "Binding.h"
#include "Memory.h"
#include "RequestRecords.h"

#include <set>
#include <unordered_map>

namespace shingle::runtime::exchange {

/// The part of an inspection's inputs that is behind MPI's handles. Check it
/// only after the memory that the handles came from.
class MpiInputs {
public:
  bool unchanged() const;

private:
  friend class Messages;

  struct Communicator {
    HeldHandle Handle;
    int Rank, Ranks;
    /// The inspector took a call on it to succeed.
    bool Communicates;
  };
  struct Pending {
    int64_t Address;
    Binding In;
    bool Starts;
    RequestRecord Record;
  };
  std::vector<Communicator> Communicators;
  std::vector<std::pair<HeldHandle, std::shared_ptr<const Layout>>> Types;
  std::vector<Pending> Requests;
};

/// A handle that inspected code gives to MPI.
struct Handle {
  Range Value;
  /// It is a constant of MPI's, and so valid even in code that never runs.
  bool Predefined;
};

/// A member that gives a string has failed, and says why.
class Messages {
public:
  explicit Messages(InspectedMemory &Memory) : Memory(Memory) {}

  const char *transfer(const Range &Buffer, const Range &Count, Handle Type,
                       const Range &Peer, Handle Comm, bool Receives);
  void probe() { LargestReceive = INT32_MAX, ReceivedAs.clear(); }
  void makeRequest(const Range &At);
  /// A request in a private block is the code's own, unless bytes of unknown
  /// origin went there: those may be the handle of one from before the site.
  void overwrite(const Range &At, int64_t Length);
  bool mayHoldOthers(const Range &At, int64_t Length) const;
  const char *useRequests(const Range &At, const Range &Count, bool Starts);

  Range rank(Handle Comm, bool AskSize);
  Range count(const Range &Status, Handle Type);

  MpiInputs takeInputs() { return std::exchange(Relied, {}); }

  /// That of the code under way.
  Binding In = Binding::C;
  /// No work runs ahead of the exchange, so a request that is under way as the
  /// site begins has the same memory to itself as in the original.
  bool WorkIsPutOff = false;
  /// The latest failure may not come again, though all inputs are the same.
  bool MayPass = false;
  int64_t Bytes = 0;

private:
  MpiInputs::Communicator *communicator(Handle Comm);
  const Layout *layout(Handle Type);
  void touch(const Range &Base, int64_t Length, const Layout &Type,
             bool Writes);
  const char *useRequest(int64_t At, bool Starts);

  InspectedMemory &Memory;
  MpiInputs Relied;
  /// The requests that the code has made, and those that it has awaited.
  std::set<int64_t> Made, Awaited;
  /// For each private block, the hull of what was overwritten.
  std::unordered_map<int64_t, Interval> Overwritten;
  int64_t LargestReceive = 0;
  std::set<const Layout *> ReceivedAs;
};

} // namespace shingle::runtime::exchange

#endif
