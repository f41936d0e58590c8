// What the threads of a team tell each other. The program's own OpenMP barriers
// order these calls, so the runtime needs no OpenMP of its own.
#include "Runtime/Execution/Auditor.h"
#include "Runtime/Mpi/Address.h"
#include "Runtime/Mpi/PerThread.h"
#include "shingle/shingle.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cstring>
#include <new>
#include <vector>

using namespace shingle::runtime;

namespace {

struct TeamInput {
  int64_t Value;
  /// The size of the object at Value, if that is on the thread's own stack and
  /// an equal copy will do. Else 0.
  int64_t CopyBytes;

  bool agreesWith(const TeamInput &Other) const {
    return Value == Other.Value ||
           (CopyBytes > 0 && CopyBytes == Other.CopyBytes &&
            std::memcmp(pointerTo(Value), pointerTo(Other.Value), CopyBytes) ==
                0);
  }
};

/// What a shingle_team holds.
struct Teammate {
  Teammate *Host = nullptr;
  /// Null for none. The list is the thread's, as it runs none of the program's
  /// code until the team has compared them.
  std::vector<TeamInput> *Inputs = nullptr;
  // These two are used only in the host.
  std::atomic<bool> Differs = false;
  std::array<char, 80> Offered = {};
};
static_assert(sizeof(Teammate) <= sizeof(shingle_team));

Teammate &teammateIn(const shingle_team *Team) {
  return *std::launder(
      reinterpret_cast<Teammate *>(const_cast<shingle_team *>(Team)));
}

} // namespace

void shingle_open_team(shingle_team *Team) { new (Team) Teammate; }

void shingle_team_input(shingle_team *Team, const volatile void *Base,
                        shingle_int Offset, shingle_int Width) {
  Teammate &Own = teammateIn(Team);
  if (!Own.Inputs) {
    Own.Inputs = &perThread<std::vector<TeamInput>>();
    Own.Inputs->clear();
  }
  const int64_t Value = addressOf(Base) + Offset;
  const bool IsCopy = Width > 0 && ownStack().overlaps({Value, Value + Width});
  Own.Inputs->push_back({Value, IsCopy ? Width : 0});
}

void shingle_join_team(shingle_team *Team, shingle_team *Host) {
  Teammate &Own = teammateIn(Team);
  Own.Host = &teammateIn(Host);
  if (Own.Inputs && !std::ranges::equal(*Own.Inputs, *Own.Host->Inputs,
                                        &TeamInput::agreesWith))
    Own.Host->Differs = true;
}

void shingle_check_team(shingle_site *Handle, const shingle_team *Team) {
  if (teammateIn(Team).Host->Differs)
    shingle_doubt(Handle, "the threads hold different values in a variable "
                          "that the work uses");
}

void shingle_offer(shingle_team *Team, const void *From, shingle_int Bytes) {
  auto &Offered = teammateIn(Team).Host->Offered;
  assert(Bytes <= std::ssize(Offered));
  std::memcpy(Offered.data(), From, Bytes);
}

void shingle_take(const shingle_team *Team, void *To, shingle_int Bytes) {
  std::memcpy(To, teammateIn(Team).Host->Offered.data(), Bytes);
}
