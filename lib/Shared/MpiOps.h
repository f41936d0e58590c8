/// \file
/// The table of MpiOps.def as values: what each operation is called, and which
/// of its arguments plays which role. It needs no MPI header.
#ifndef SHINGLE_SHARED_MPIOPS_H
#define SHINGLE_SHARED_MPIOPS_H

#include "Shared/MpiOpsMacros.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace shingle::mpi {

enum class Op {
#define MPI_OPERATION(Name, ...) Name,
#include "Shared/MpiOps.def"
  /// It moves no data, and so has no row. See mpi::Barrier.
  Barrier
};

enum class Family {
  Collective,
  Send,
  Receive,
  /// A send and a receive in one call.
  Exchange,
  /// Starts a send or a receive.
  Start,
  /// Starts a collective.
  CollectiveStart,
  /// Completes requests.
  Wait,
  Barrier
};

/// What an argument means to its operation. `Buffer`, `Count` and `Type` serve
/// both directions. `Addresses` are offsets that are always of type MPI_Aint.
enum class Role {
  None,
  Buffer,
  Count,
  Type,
  SendBuffer,
  SendCount,
  SendCounts,
  SendOffsets,
  SendAddresses,
  SendType,
  SendTypes,
  SendTag,
  Destination,
  ReceiveBuffer,
  ReceiveCount,
  ReceiveCounts,
  ReceiveOffsets,
  ReceiveAddresses,
  ReceiveType,
  ReceiveTypes,
  ReceiveTag,
  Source,
  Operator,
  Root,
  Communicator,
  Request,
  RequestCount,
  Status
};

/// Whether the argument is wider in a large-count form.
constexpr bool widens(Role Is) {
  using enum Role;
  return Is == Count || Is == SendCount || Is == SendCounts ||
         Is == SendOffsets || Is == ReceiveCount || Is == ReceiveCounts ||
         Is == ReceiveOffsets;
}

/// One function of MPI. All the forms of an operation have its Id.
struct Operation {
  Op Id;
  /// "MPI_Alltoall" and "alltoall".
  std::string_view Name, ShortName;
  Family Kind;
  /// In C's order, padded with Role::None.
  std::array<Role, 12> Roles;
  /// Its counts are of type MPI_Count, and its offsets of type MPI_Aint.
  bool Large = false;

  constexpr int arguments() const {
    return static_cast<int>(std::ranges::find(Roles, Role::None) -
                            Roles.begin());
  }
  /// The position of the argument that plays \p Wanted, counted from 0.
  constexpr std::optional<int> position(Role Wanted) const {
    const auto *Found = std::ranges::find(Roles, Wanted);
    return Found == Roles.end()
               ? std::nullopt
               : std::optional(static_cast<int>(Found - Roles.begin()));
  }
  constexpr bool has(Role Wanted) const { return position(Wanted).has_value(); }
  constexpr std::optional<int> sendBuffer() const {
    return position(has(Role::Buffer) ? Role::Buffer : Role::SendBuffer);
  }
  constexpr std::optional<int> receiveBuffer() const {
    return position(has(Role::Buffer) ? Role::Buffer : Role::ReceiveBuffer);
  }
  constexpr bool isCollective() const {
    return Kind == Family::Collective || Kind == Family::CollectiveStart;
  }
  constexpr bool isStart() const {
    return Kind == Family::Start || Kind == Family::CollectiveStart;
  }
  constexpr bool isBlocking() const {
    return !isStart() && Kind != Family::Wait;
  }
};

/// The rows of the table, in the order of Op, and then their other forms.
inline constexpr auto AllForms = [] {
  using enum Role;
  return std::array{
#define FORM(Id, Name, ShortName, Kind, Large, ...)                            \
  Operation{Op::Id, Name, ShortName, Family::Kind, {__VA_ARGS__}, Large},
#define MPI_OPERATION(Id, Name, Kind, ...)                                     \
  FORM(Id, "MPI_" #Id, #Name, Kind, false, __VA_ARGS__)
#include "Shared/MpiOps.def"
#define MPI_OPERATION(Id, Name, Kind, ...)                                     \
  SHINGLE_OPS_IF_DATA(                                                         \
      Kind, FORM(Id, "MPI_" #Id "_c", #Name "_c", Kind, true, __VA_ARGS__))    \
  SHINGLE_OPS_IF_COLLECTIVE(                                                   \
      Kind,                                                                    \
      FORM(Id, "MPI_I" #Name, "i" #Name, CollectiveStart, false, __VA_ARGS__,  \
           Request) FORM(Id, "MPI_I" #Name "_c", "i" #Name "_c",               \
                         CollectiveStart, true, __VA_ARGS__, Request))
#include "Shared/MpiOps.def"
#undef FORM
  };
}();

/// The rows alone.
inline constexpr auto Operations =
    std::span(AllForms).first<static_cast<size_t>(Op::Barrier)>();

/// A site takes one over only where it stands among a consumer's collectives.
/// Anywhere else it is a call like any other, and findOperation leaves it out.
inline constexpr Operation Barrier{Op::Barrier,
                                   "MPI_Barrier",
                                   "barrier",
                                   Family::Barrier,
                                   {Role::Communicator}};

constexpr const Operation &operation(Op Id) {
  return Operations[static_cast<size_t>(Id)];
}

/// The operation of the C function \p Name, or null.
constexpr const Operation *findOperation(std::string_view Name) {
  const auto *Found = std::ranges::find(AllForms, Name, &Operation::Name);
  return Found == AllForms.end() ? nullptr : Found;
}

/// The operation that blocks until what \p Id starts is complete, or else
/// \p Id itself.
constexpr Op blocking(Op Id) {
  return Id == Op::Isend ? Op::Send : Id == Op::Irecv ? Op::Recv : Id;
}

/// The same for a form that moves data. The two take the same arguments, but
/// for the request and the status.
constexpr const Operation &blockingForm(const Operation &Form) {
  return *std::ranges::find_if(AllForms, [&](const Operation &Each) {
    return Each.Id == blocking(Form.Id) && Each.Large == Form.Large;
  });
}

} // namespace shingle::mpi

#endif
