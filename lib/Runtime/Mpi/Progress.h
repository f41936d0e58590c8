// The progress engine: one table of a thread's requests in flight, so that
// every poll and every wait drives all of its streams.
#ifndef SHINGLE_RUNTIME_MPI_PROGRESS_H
#define SHINGLE_RUNTIME_MPI_PROGRESS_H

#include "Runtime/Mpi/Site.h"

#include <mpi.h>

#include <optional>
#include <vector>

namespace shingle::runtime {

/// What a request stands for, in its owner's terms.
struct Ticket {
  void *Subject = nullptr;
  int Number = 0;
};

/// Takes part in the thread's progress for as long as it lives.
class Client {
public:
  Client(const Client &) = delete;
  Client &operator=(const Client &) = delete;

  /// Posts whatever it can, without blocking.
  virtual void advance() {}
  /// Whether it awaits something that no request signals.
  virtual bool needsPolling() const { return false; }

protected:
  Client();
  virtual ~Client();

  /// One with nothing in flight may stand aside, and join again.
  void leave();
  void join();
  bool joined() const { return Joined; }

  /// Takes over the request that \p Post starts. If that fails, the request
  /// counts as complete at the next poll.
  template <class Starter> void post(Ticket Meaning, Starter Post) {
    MPI_Request Request = MPI_REQUEST_NULL;
    const int Code = Post(&Request);
    track(Meaning, Request, Code);
  }
  virtual void onCompletion(Ticket, const MPI_Status &) {}

  void noteError(int Code) { Error = Error == MPI_SUCCESS ? Code : Error; }

  size_t InFlight = 0;
  int Error = MPI_SUCCESS; ///< The first that was met.

private:
  friend class Progress;
  void track(Ticket Meaning, MPI_Request Request, int Code);

  bool Joined = false;
};

class Progress {
public:
  static Progress &ofThisThread();

  size_t requests() const { return Requests.size(); }
  bool busy() const;

  void poll();

  /// Drives everything until \p Done. If nothing completes for \p Patience
  /// seconds, the job ends in the name of \p Who.
  template <class Condition>
  void waitUntil(Condition Done, const Site &Who,
                 std::optional<double> Patience) {
    while (!Done()) {
      advance();
      if (!Done())
        waitForAny(Who, Patience);
    }
    IdleSince.reset();
  }

  /// Completes every request. Only for when no other needs to be posted.
  void waitForAll();

private:
  friend class Client;
  struct Owner {
    Client *Who;
    Ticket Meaning;
  };
  struct Completion {
    Owner Of;
    MPI_Status Status;
  };

  void advance();
  bool needsPolling() const;
  void waitForAny(const Site &Who, std::optional<double> Patience);
  bool completeSome(bool Block);
  bool retire(int Count, int Code);

  std::vector<Client *> Clients;
  std::vector<MPI_Request> Requests;
  std::vector<Owner> Owners;
  std::vector<int> Indices;
  std::vector<MPI_Status> Statuses;
  std::vector<Completion> Finished, Dispatching;
  std::optional<double> IdleSince;
};

} // namespace shingle::runtime

#endif
