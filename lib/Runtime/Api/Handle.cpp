// Checks what a caller was built for, and reads its descriptor.
#include "Runtime/Api/Handle.h"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace shingle::runtime {

static_assert(SHINGLE_WHOLE == WholeMessage);

namespace {

/// The first version with descriptors, and the size that they had in it.
constexpr int OldestVersion = 2;
constexpr int OldestSize =
    offsetof(shingle_descriptor, tuning_) + sizeof(const char *);

/// Handles differ in type between families, so nothing of MPI may be called.
[[noreturn]] void failWithoutMpi(const std::string &Message) {
  std::fprintf(stderr, "shingle: error: %s\n", Message.c_str());
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

[[noreturn]] void failOnVersion() {
  failWithoutMpi(
      "this program was rewritten by another version of Shingle than "
      "libshingle's; rebuild it");
}

const char *familyName(int Family) {
  return Family == 1 ? "MPICH" : Family == 2 ? "Open MPI" : "another MPI";
}

SiteRole roleOf(int Role) {
  switch (Role) {
  case SHINGLE_PRODUCER:
    return SiteRole::Producer;
  case SHINGLE_CONSUMER:
  case SHINGLE_EXCHANGE:
    return SiteRole::Consumer;
  case SHINGLE_AGGREGATOR:
    return SiteRole::Aggregator;
  case SHINGLE_ROUNDS:
    return SiteRole::Rounds;
  default:
    failOnVersion();
  }
}

/// \p Given has this runtime's size.
void open(shingle_site &Handle, const shingle_descriptor &Given) {
  if (!Given.name_ || !Given.file_)
    failWithoutMpi("a site needs a name and a file");
  requireFamily(Given.mpi_family_, Given.file_);
  const Site &Where = Site::of({.Name = Given.name_,
                                .File = Given.file_,
                                .Line = Given.line_,
                                .Match = Given.match_,
                                .Tile = Given.tile_,
                                .Depth = Given.depth_,
                                .Tuning = Given.tuning_,
                                .Role = roleOf(Given.role_)});
  Handle.abi_ = OpenHandle;
  Handle.role_ = Given.role_;
  Handle.name_ = Where.Name;
  Handle.file_ = Where.File;
  Handle.line_ = Where.Line;
  Handle.match_ = Where.Match;
  Handle.tile_ = Where.Tile;
  Handle.depth_ = Where.Depth;
  Handle.tuning_ = &Where;
  Handle.state_ = nullptr;
}

} // namespace

void requireFamily(int Family, const char *Caller) {
  if (Family != SHINGLE_MPI_FAMILY)
    failWithoutMpi(std::string(Caller) + " was compiled for " +
                   familyName(Family) + ", but libshingle for " +
                   familyName(SHINGLE_MPI_FAMILY) +
                   "; build Shingle with the program's MPI");
}

void openHandle(shingle_site &Handle, const shingle_descriptor &Given) {
  constexpr int KnownSize = sizeof Given;
  if (Given.version_ < OldestVersion ||
      Given.version_ > SHINGLE_NEWEST_VERSION || Given.size_ < OldestSize)
    failOnVersion();
  if (Given.size_ == KnownSize)
    return open(Handle, Given);
  // A member that either side lacks is zero, which means that its clause is
  // absent. One that the caller uses and this runtime lacks cannot be ignored.
  const auto *Bytes = reinterpret_cast<const char *>(&Given);
  const int Common = std::min(Given.size_, KnownSize);
  if (std::any_of(Bytes + Common, Bytes + Given.size_,
                  [](char Byte) { return Byte != 0; }))
    failOnVersion();
  shingle_descriptor Known{};
  std::memcpy(&Known, Bytes, Common);
  open(Handle, Known);
}

void openVersion1Handle(shingle_site &Handle) {
  if (Handle.abi_ >> 8 != 1)
    failOnVersion();
  open(Handle, {.version_ = 1,
                .size_ = sizeof(shingle_descriptor),
                .mpi_family_ = Handle.abi_ & 0xff,
                .role_ = Handle.role_,
                .name_ = Handle.name_,
                .file_ = Handle.file_,
                .line_ = Handle.line_,
                .match_ = Handle.match_,
                .tile_ = Handle.tile_,
                .depth_ = Handle.depth_,
                .tuning_ = static_cast<const char *>(Handle.tuning_)});
}

} // namespace shingle::runtime
