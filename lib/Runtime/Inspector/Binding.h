// MPI's handles as inspected code holds them. C's are integers in some MPIs and
// pointers in others. Fortran's are always integers.
#ifndef SHINGLE_RUNTIME_INSPECTOR_BINDING_H
#define SHINGLE_RUNTIME_INSPECTOR_BINDING_H

#include "Runtime/Mpi/Address.h"

#include <mpi.h>
#include <type_traits>

namespace shingle::runtime::exchange {

enum class Binding { C, Fortran };

/// Keep this, and not what it converts to: a Fortran handle that has been freed
/// may come back for another object.
struct HeldHandle {
  int64_t Value;
  Binding In;

  bool operator==(const HeldHandle &) const = default;

  MPI_Comm communicator() const {
    return In == Binding::C ? as<MPI_Comm>() : MPI_Comm_f2c(as<MPI_Fint>());
  }
  MPI_Datatype datatype() const {
    return In == Binding::C ? as<MPI_Datatype>() : MPI_Type_f2c(as<MPI_Fint>());
  }

private:
  template <class Object> Object as() const {
    if constexpr (std::is_pointer_v<Object>)
      return reinterpret_cast<Object>(Value);
    else
      return static_cast<Object>(Value);
  }
};

inline int64_t requestBytes(Binding In) {
  return In == Binding::C ? sizeof(MPI_Request) : sizeof(MPI_Fint);
}

inline MPI_Request requestAt(int64_t Address, Binding In) {
  void *Held = pointerTo(Address);
  return In == Binding::C ? *static_cast<MPI_Request *>(Held)
                          : MPI_Request_f2c(*static_cast<MPI_Fint *>(Held));
}

} // namespace shingle::runtime::exchange

#endif
