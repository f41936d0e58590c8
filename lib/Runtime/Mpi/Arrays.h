// The program's arrays of counts, offsets and datatypes, whose elements differ
// with the form of the call and with its language.
#ifndef SHINGLE_RUNTIME_MPI_ARRAYS_H
#define SHINGLE_RUNTIME_MPI_ARRAYS_H

#include "Runtime/Mpi/Address.h"
#include "Runtime/Schedule/Footprint.h"

#include <mpi.h>

#include <concepts>
#include <cstring>
#include <vector>

namespace shingle::runtime {

/// Points at elements of type `int`, `MPI_Count` or `MPI_Aint`, or is null.
class Integers {
public:
  Integers() = default;
  template <std::signed_integral T>
  Integers(const T *First) : First(First), Width(sizeof(T)) {}

  explicit operator bool() const { return First; }
  /// As they were given.
  template <std::signed_integral T> explicit operator const T *() const {
    return static_cast<const T *>(First);
  }

  int64_t operator[](size_t I) const {
    return Width == sizeof(int) ? at<int>(I) : at<int64_t>(I);
  }
  Interval memory(int Length) const {
    return {addressOf(First), addressOf(First) + (First ? Length * Width : 0)};
  }
  /// Points at a copy from now on, which lies in \p Storage.
  void copyInto(std::vector<int64_t> &Storage, int Length) {
    if (!First || Length == 0)
      return;
    Storage.resize(Length);
    First = std::memcpy(Storage.data(), First, Length * Width);
  }

private:
  template <class T> T at(size_t I) const {
    T Value = 0;
    std::memcpy(&Value, static_cast<const char *>(First) + I * sizeof Value,
                sizeof Value);
    return Value;
  }

  const void *First = nullptr;
  int64_t Width = sizeof(int);
};

/// Points at C's handles of datatypes or at Fortran's, or is null.
class Datatypes {
public:
  Datatypes() = default;
  Datatypes(const MPI_Datatype *Given) : Address(addressOf(Given)) {}

  /// Fortran's handles in a form that passes through the C interface. They
  /// cannot be converted on the way, since a call may be expected before they
  /// are set. Handles are aligned, so the lowest bit is free to mark them.
  static const MPI_Datatype *ofFortran(const MPI_Fint *Handles) {
    return reinterpret_cast<const MPI_Datatype *>(addressOf(Handles) | 1);
  }
  bool areFortran() const { return (Address & 1) && *this; }

  explicit operator bool() const { return first() != 0; }
  /// Only for C's.
  explicit operator const MPI_Datatype *() const {
    return reinterpret_cast<const MPI_Datatype *>(first());
  }

  MPI_Datatype operator[](size_t I) const {
    return areFortran()
               ? MPI_Type_f2c(reinterpret_cast<const MPI_Fint *>(first())[I])
               : static_cast<const MPI_Datatype *>(*this)[I];
  }
  Interval memory(int Length) const {
    const int64_t Width = areFortran() ? sizeof(MPI_Fint) : HandleBytes;
    return {first(), first() + (*this ? Length * Width : 0)};
  }
  /// Points at a copy from now on, which lies in \p Storage and is C's.
  void copyInto(std::vector<MPI_Datatype> &Storage, int Length) {
    if (!*this)
      return;
    Storage.assign(Length + 1, MPI_DATATYPE_NULL);
    for (int I = 0; I < Length; ++I)
      Storage[I] = (*this)[I];
    Address = addressOf(Storage.data());
  }

private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): in Open MPI it is a pointer.
  static constexpr size_t HandleBytes = sizeof(MPI_Datatype);

  int64_t first() const { return Address & ~int64_t{1}; }

  int64_t Address = 0;
};

} // namespace shingle::runtime

#endif
