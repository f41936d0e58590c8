// Turns the arguments of a Fortran MPI call into C's, by their roles.
//
// A handle of mpi_f08 is a type that holds one integer, so by reference it
// looks like a handle of mpif.h. A status of either has the bytes of C's in the
// MPICH and Open MPI families. It is used in place, since a consumer fills it
// in after the call has returned.
#ifndef SHINGLE_RUNTIME_API_FORTRAN_H
#define SHINGLE_RUNTIME_API_FORTRAN_H

#include "Runtime/Mpi/Arguments.h"
#include "shingle/shingle.h"

#include <vector>

// A procedure without bind(c) gets underscores after its name, as many as
// gfortran's flags say.
#define WITH_UNDERSCORES(Name)                                                 \
  [[gnu::alias(#Name)]] decltype(Name) Name##_, Name##__

namespace shingle::runtime::fortran {

static_assert(std::is_same_v<MPI_Fint, int>,
              "arrays of counts pass as they are");

/// These know the sentinels that shingle_use_mpi has been told of.
void *buffer(void *Given);
MPI_Status *status(void *Given);
MPI_Status *statuses(void *Given);

constexpr bool isBuffer(mpi::Role Is) {
  using enum mpi::Role;
  return Is == Buffer || Is == SendBuffer || Is == ReceiveBuffer;
}

/// Whether C takes the argument by its address too.
constexpr bool isAddress(mpi::Role Is) {
  using enum mpi::Role;
  return isBuffer(Is) || Is == SendCounts || Is == SendOffsets ||
         Is == SendAddresses || Is == SendTypes || Is == ReceiveCounts ||
         Is == ReceiveOffsets || Is == ReceiveAddresses || Is == ReceiveTypes ||
         Is == Status;
}

/// The argument that has the value \p Given, which for an array or a status is
/// its address.
template <mpi::Role Is, bool Large = false>
typename Argument<Is, Large>::Type fromValue(shingle_int Given) {
  using enum mpi::Role;
  using Result = typename Argument<Is, Large>::Type;
  // MPICH's handles are all of one type, so the role decides.
  if constexpr (isBuffer(Is))
    return buffer(reinterpret_cast<void *>(Given));
  else if constexpr (Is == Status)
    return status(reinterpret_cast<void *>(Given));
  else if constexpr (Is == Type || Is == SendType || Is == ReceiveType)
    return MPI_Type_f2c(static_cast<MPI_Fint>(Given));
  else if constexpr (Is == SendTypes || Is == ReceiveTypes)
    return Datatypes::ofFortran(reinterpret_cast<const MPI_Fint *>(Given));
  else if constexpr (Is == Operator)
    return MPI_Op_f2c(static_cast<MPI_Fint>(Given));
  else if constexpr (Is == Communicator)
    return MPI_Comm_f2c(static_cast<MPI_Fint>(Given));
  else if constexpr (std::is_pointer_v<Result>)
    return reinterpret_cast<Result>(Given);
  else
    return static_cast<Result>(Given);
}

/// The argument that Fortran passes by the reference \p Given.
template <mpi::Role Is, bool Large = false>
typename Argument<Is, Large>::Type fromReference(void *Given) {
  using Scalar = std::conditional_t<Large && widens(Is), MPI_Count, MPI_Fint>;
  return fromValue<Is, Large>(isAddress(Is)
                                  ? reinterpret_cast<shingle_int>(Given)
                                  : *static_cast<const Scalar *>(Given));
}

/// Some requests as C has them. Fortran's handles follow when this ends.
class Requests {
public:
  Requests(MPI_Fint *Handles, int Count) : Handles(Handles) {
    for (int I = 0; I < Count; ++I)
      Converted.push_back(MPI_Request_f2c(Handles[I]));
  }
  Requests(const Requests &) = delete;
  Requests &operator=(const Requests &) = delete;
  ~Requests() {
    for (size_t I = 0; I < Converted.size(); ++I)
      Handles[I] = MPI_Request_c2f(Converted[I]);
  }

  MPI_Request *data() { return Converted.data(); }

private:
  MPI_Fint *Handles;
  std::vector<MPI_Request> Converted;
};

/// A request that a call is about to make. \p Handle is set when this ends.
class NewRequest {
public:
  explicit NewRequest(MPI_Fint *Handle) : Handle(Handle) {}
  NewRequest(const NewRequest &) = delete;
  NewRequest &operator=(const NewRequest &) = delete;
  ~NewRequest() { *Handle = MPI_Request_c2f(Made); }

  MPI_Request *data() { return &Made; }
  operator MPI_Request *() { return data(); }

private:
  MPI_Fint *Handle;
  MPI_Request Made = MPI_REQUEST_NULL;
};

/// \p Error is null if the program passes on an optional that is absent.
inline void setError(MPI_Fint *Error, int Code) {
  if (Error)
    *Error = Code;
}

} // namespace shingle::runtime::fortran

#endif
