// What lies behind a shingle_site. Version 1 of the interface fills in all its
// members, and the runtime opens it at first use. From version 2 on, generated
// code has it opened from a descriptor. Either way it then holds:
//
//   abi_                  OpenHandle
//   name_, file_, line_   the Site's own, for the profiler
//   tuning_               the Site
//   state_                the Execution or the Task under way, or null
#ifndef SHINGLE_RUNTIME_API_HANDLE_H
#define SHINGLE_RUNTIME_API_HANDLE_H

#include "Runtime/Execution/Rounds.h"
#include "shingle/shingle.h"

namespace shingle::runtime {

/// No version of the interface has this number.
constexpr int OpenHandle = -1;

/// Ends the job unless libshingle is built for that SHINGLE_MPI_FAMILY, as
/// \p Caller was.
void requireFamily(int Family, const char *Caller);

/// Both end the job if the caller was built for another MPI or a later runtime.
void openHandle(shingle_site &Handle, const shingle_descriptor &Given);
void openVersion1Handle(shingle_site &Handle);

inline const Site &siteOf(shingle_site &Handle) {
  if (Handle.abi_ != OpenHandle)
    openVersion1Handle(Handle);
  return *static_cast<const Site *>(Handle.tuning_);
}

/// Null if none is under way, or if \p Handle is null.
inline Execution *currentExecution(const shingle_site *Handle) {
  return Handle ? static_cast<Execution *>(Handle->state_) : nullptr;
}

/// The same, if the site is one of rounds.
inline Rounds *currentRounds(const shingle_site *Handle) {
  return Handle && Handle->role_ == SHINGLE_ROUNDS
             ? static_cast<Rounds *>(currentExecution(Handle))
             : nullptr;
}

/// Null unless the description of \p Handle is open.
inline Description *descriptionOf(const shingle_site *Handle) {
  Execution *E = currentExecution(Handle);
  return E ? E->work().description() : nullptr;
}

namespace exchange {
class Task;
} // namespace exchange

/// The same, for an exchange site.
inline exchange::Task *currentTask(const shingle_site *Handle) {
  return Handle && Handle->role_ == SHINGLE_EXCHANGE
             ? static_cast<exchange::Task *>(Handle->state_)
             : nullptr;
}

/// Begins one unless one is under way.
inline Execution &executionOf(shingle_site &Handle) {
  Execution *Current = currentExecution(&Handle);
  return Current ? *Current : Execution::begin(siteOf(Handle), Handle.state_);
}

} // namespace shingle::runtime

#endif
