// The memory by which a round runs ahead of the one before it: copies for its
// calls to work on, and of what its head overwrites.
#ifndef SHINGLE_RUNTIME_EXECUTION_SECONDBUFFERS_H
#define SHINGLE_RUNTIME_EXECUTION_SECONDBUFFERS_H

#include "Runtime/Stream/Side.h"

namespace shingle::runtime {

/// Memory of the runtime's that is laid out as some of the program's.
class Mirror {
public:
  Mirror() = default;
  explicit Mirror(Interval Original);

  /// Where the program's \p Address has its copy.
  char *at(int64_t Address) const;
  void load(Interval Memory) const;
  void store(Interval Memory) const;
  void swap(Interval Memory) const;

private:
  Buffer Copy;
  int64_t Shift = 0;
};

/// One call, moved to memory of its own. Its datatypes have no gaps.
class CallCopy {
public:
  /// Copies the data that \p Original sends.
  CallCopy(const Call &Original, RankInfo Here);
  CallCopy(const CallCopy &) = delete;
  CallCopy &operator=(const CallCopy &) = delete;

  const Call &call() const { return Moved; }
  /// Gives the program what the call, now complete, has received.
  void deliver() const;

private:
  Call Moved;
  Mirror Out, In;
  std::vector<Interval> Received;
  MPI_Status Status;
};

/// A buffer in two versions: as the next round's head leaves it, and as this
/// round's tail must find it.
class Snapshot {
public:
  /// To be made before the head runs.
  explicit Snapshot(Interval Memory);

  /// Puts the old bytes back for the tail, and then the new ones again.
  void rewind();
  void replay() const;

private:
  Interval Memory;
  /// Whichever version the program does not have.
  Mirror Other;
  bool Changed = false;
};

} // namespace shingle::runtime

#endif
