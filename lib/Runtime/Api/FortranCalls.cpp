// The Fortran interface of the MPI calls. shingle_fortran_<name> takes a site,
// and then what MPI's own subroutine takes. An expectation takes each argument
// as a 64-bit value. Those that move data are generated from Shared/MpiOps.def.
#include "Runtime/Api/Fortran.h"
#include "Runtime/Api/Handle.h"
#include "Shared/MpiOpsMacros.h"

#include <array>
#include <atomic>
#include <mutex>

using namespace shingle;
using namespace shingle::runtime;
using namespace shingle::runtime::fortran;
using enum mpi::Role;

namespace {

/// Each binding has its own variables for these.
struct Sentinels {
  const void *InPlace, *Bottom, *NoStatus, *NoStatuses;
};

/// MPI has three bindings. The first Count entries never change.
struct {
  std::mutex Adding;
  std::array<Sentinels, 3> All = {};
  std::atomic<size_t> Count = 0;
} Bindings;

bool isSentinel(const void *Given, const void *Sentinels::*Which) {
  const std::span Known(Bindings.All.data(), Bindings.Count.load());
  return std::ranges::any_of(
      Known, [&](const Sentinels &Each) { return Each.*Which == Given; });
}

/// Sites are aligned, so this bit of a handle is free.
constexpr shingle_int WithoutStatus = 1;

shingle_site *handleOf(shingle_int Site) {
  return reinterpret_cast<shingle_site *>(Site & ~WithoutStatus);
}

/// What C takes for an argument. It lasts to the end of the full expression.
template <mpi::Role Is, bool Large> auto passed(shingle_int Site, void *Given) {
  if constexpr (Is == Request)
    return NewRequest(static_cast<MPI_Fint *>(Given));
  else if constexpr (Is == Status)
    return Site & WithoutStatus ? MPI_STATUS_IGNORE : fromReference<Is>(Given);
  else
    return fromReference<Is, Large>(Given);
}

} // namespace

void *fortran::buffer(void *Given) {
  return isSentinel(Given, &Sentinels::InPlace)  ? MPI_IN_PLACE
         : isSentinel(Given, &Sentinels::Bottom) ? MPI_BOTTOM
                                                 : Given;
}

/// Programs mix the two up, and some libraries let them.
static bool isIgnored(const void *Given) {
  return isSentinel(Given, &Sentinels::NoStatus) ||
         isSentinel(Given, &Sentinels::NoStatuses);
}

MPI_Status *fortran::status(void *Given) {
  return isIgnored(Given) ? MPI_STATUS_IGNORE
                          : static_cast<MPI_Status *>(Given);
}

MPI_Status *fortran::statuses(void *Given) {
  return isIgnored(Given) ? MPI_STATUSES_IGNORE
                          : static_cast<MPI_Status *>(Given);
}

extern "C" {

void shingle_use_mpi(const MPI_Fint *World, const void *InPlace,
                     const void *Bottom, const void *NoStatus,
                     const void *NoStatuses) {
  if (isSentinel(InPlace, &Sentinels::InPlace))
    return;
  // Each family fixes the value of this handle.
  if (*World == 0x44000000 || *World == 0)
    requireFamily(*World ? 1 : 2, "this program");
  const std::lock_guard Lock(Bindings.Adding);
  if (!isSentinel(InPlace, &Sentinels::InPlace)) {
    Bindings.All.at(Bindings.Count) = {InPlace, Bottom, NoStatus, NoStatuses};
    ++Bindings.Count;
  }
}

shingle_int shingle_without_status(shingle_int Site) {
  return Site ? Site | WithoutStatus : 0;
}

void *shingle_in_place() { return MPI_IN_PLACE; }

MPI_Status *shingle_status_ignore() { return MPI_STATUS_IGNORE; }

shingle_int shingle_comm_rank(shingle_int Comm) {
  return shingle_rank(fromValue<Communicator>(Comm));
}

shingle_int shingle_comm_size(shingle_int Comm) {
  return shingle_size(fromValue<Communicator>(Comm));
}

// Each parameter is named after its role. `c` ends the names of the large-count
// forms, and is empty for the others.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REFERENCE(Name) void *Name
#define VALUE(Name) shingle_int Name
#define FROM_REFERENCE(Name) passed<mpi::Role::Name, false>(Site, Name)
#define FROM_REFERENCE_c(Name) passed<mpi::Role::Name, true>(Site, Name)
#define FROM_VALUE(Name) fromValue<mpi::Role::Name>(Name)
#define FROM_VALUE_c(Name) fromValue<mpi::Role::Name, true>(Name)
#define DEFINE(Name, c, ...)                                                   \
  void shingle_fortran_##Name##c(shingle_int Site,                             \
                                 SHINGLE_OPS_EACH(REFERENCE, __VA_ARGS__),     \
                                 MPI_Fint *Error) {                            \
    setError(Error, shingle_##Name##c(                                         \
                        handleOf(Site),                                        \
                        SHINGLE_OPS_EACH(FROM_REFERENCE##c, __VA_ARGS__)));    \
  }
#define DEFINE_EXPECTATION(Name, c, ...)                                       \
  void shingle_fortran_expect_##Name##c(                                       \
      shingle_site *Site, SHINGLE_OPS_EACH(VALUE, __VA_ARGS__)) {              \
    shingle_expect_##Name##c(Site,                                             \
                             SHINGLE_OPS_EACH(FROM_VALUE##c, __VA_ARGS__));    \
  }
#define DEFINE_FORMS(Family, Name, c, ...)                                     \
  SHINGLE_OPS_IF_DATA(Family, DEFINE(Name, c, __VA_ARGS__))                    \
  SHINGLE_OPS_IF_BLOCKING(Family, DEFINE_EXPECTATION(Name, c, __VA_ARGS__))    \
  SHINGLE_OPS_IF_COLLECTIVE(Family, DEFINE(i##Name, c, __VA_ARGS__, Request))  \
  SHINGLE_OPS_IF_START(Family, DEFINE(matched_##Name, c, __VA_ARGS__))

#define MPI_OPERATION(Name, ShortName, Family, ...)                            \
  DEFINE_FORMS(Family, ShortName, , __VA_ARGS__)
#include "Shared/MpiOps.def"
#if MPI_VERSION >= 4
#define MPI_OPERATION(Name, ShortName, Family, ...)                            \
  DEFINE_FORMS(Family, ShortName, _c, __VA_ARGS__)
#include "Shared/MpiOps.def"
#endif

#define DEFINE_WAITS(Name)                                                     \
  void shingle_fortran_##Name(shingle_int Site, MPI_Fint *Handle,              \
                              void *Result, MPI_Fint *Error) {                 \
    setError(Error, shingle_##Name(handleOf(Site), Requests(Handle, 1).data(), \
                                   passed<Status, false>(Site, Result)));      \
  }                                                                            \
  void shingle_fortran_##Name##all(shingle_int Site, const int *Length,        \
                                   MPI_Fint *Handles, void *Results,           \
                                   MPI_Fint *Error) {                          \
    setError(Error,                                                            \
             shingle_##Name##all(handleOf(Site), *Length,                      \
                                 Requests(Handles, *Length).data(),            \
                                 Site &WithoutStatus ? MPI_STATUSES_IGNORE     \
                                                     : statuses(Results)));    \
  }
DEFINE_WAITS(wait)
DEFINE_WAITS(matched_wait)
DEFINE(barrier, , Communicator)
// NOLINTEND(bugprone-macro-parentheses)

// The stand-ins for probes belong to no site.

void shingle_fortran_probe(const int *Peer, const int *Tag, void *Comm,
                           void *Result, MPI_Fint *Error) {
  setError(Error,
           shingle_mpi_probe(*Peer, *Tag, fromReference<Communicator>(Comm),
                             status(Result)));
}

void shingle_fortran_iprobe(const int *Peer, const int *Tag, void *Comm,
                            int *Found, void *Result, MPI_Fint *Error) {
  setError(Error,
           shingle_mpi_iprobe(*Peer, *Tag, fromReference<Communicator>(Comm),
                              Found, status(Result)));
  // gfortran's logicals are 0 or 1.
  *Found = *Found != 0;
}

} // extern "C"
