// Converts between a Call and the argument list of a C function, by the roles
// in Shared/MpiOps.def. No operation's arguments are spelled out anywhere else
// in the runtime.
#ifndef SHINGLE_RUNTIME_MPI_ARGUMENTS_H
#define SHINGLE_RUNTIME_MPI_ARGUMENTS_H

#include "Runtime/Mpi/Call.h"

#include <utility>

namespace shingle::runtime {

/// The C type of the argument with this role, and its place in a Call. \p Large
/// is for a large-count form.
template <mpi::Role, bool Large = false> struct Argument;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WIDENING(Name, CType, LargeType, Field)                                \
  template <bool Large> struct Argument<mpi::Role::Name, Large> {              \
    using Type = std::conditional_t<Large, LargeType, CType>;                  \
    static void set(Call &C, Type Value) { C.Field = Value; }                  \
    static Type get(const Call &C) { return Type(C.Field); }                   \
  };
#define ARGUMENT(Name, CType, Field) WIDENING(Name, CType, CType, Field)
// NOLINTEND(bugprone-macro-parentheses)
ARGUMENT(Buffer, void *, In.Buffer)
WIDENING(Count, int, MPI_Count, In.Count)
ARGUMENT(Type, MPI_Datatype, In.Type)
ARGUMENT(SendBuffer, const void *, Out.Buffer)
WIDENING(SendCount, int, MPI_Count, Out.Count)
WIDENING(SendCounts, const int *, const MPI_Count *, Out.Counts)
WIDENING(SendOffsets, const int *, const MPI_Aint *, Out.Displacements)
ARGUMENT(SendAddresses, const MPI_Aint *, Out.Displacements)
ARGUMENT(SendType, MPI_Datatype, Out.Type)
ARGUMENT(SendTypes, const MPI_Datatype *, Out.Types)
ARGUMENT(SendTag, int, Out.Tag)
ARGUMENT(Destination, int, Out.Peer)
ARGUMENT(ReceiveBuffer, void *, In.Buffer)
WIDENING(ReceiveCount, int, MPI_Count, In.Count)
WIDENING(ReceiveCounts, const int *, const MPI_Count *, In.Counts)
WIDENING(ReceiveOffsets, const int *, const MPI_Aint *, In.Displacements)
ARGUMENT(ReceiveAddresses, const MPI_Aint *, In.Displacements)
ARGUMENT(ReceiveType, MPI_Datatype, In.Type)
ARGUMENT(ReceiveTypes, const MPI_Datatype *, In.Types)
ARGUMENT(ReceiveTag, int, In.Tag)
ARGUMENT(Source, int, In.Peer)
ARGUMENT(Operator, MPI_Op, Reduction)
ARGUMENT(Root, int, Root)
ARGUMENT(Communicator, MPI_Comm, Comm)
ARGUMENT(Request, MPI_Request *, Request)
ARGUMENT(Status, MPI_Status *, Status)
#undef ARGUMENT
#undef WIDENING

template <mpi::Op Id, size_t Position, bool Large>
using ArgumentAt = Argument<mpi::operation(Id).Roles[Position], Large>;

/// The call that `MPI_<Id>(Given...)` would make, or its large-count form.
template <mpi::Op Id, bool Large = false, class... Values>
Call callOf(Values... Given) {
  constexpr const mpi::Operation &Row = mpi::operation(Id);
  static_assert(Row.arguments() == sizeof...(Values));
  Call C{.Op = mpi::blocking(Id), .Large = Large};
  [&]<size_t... I>(std::index_sequence<I...>) {
    (ArgumentAt<Id, I, Large>::set(C, Given), ...);
  }(std::index_sequence_for<Values...>());
  // One datatype, and the counts with it, serve both directions.
  if constexpr (Row.has(mpi::Role::Type)) {
    C.Out.Type = C.In.Type;
    C.Out.Count = C.In.Count;
    C.Out.Counts = C.In.Counts;
  }
  if constexpr (Row.has(mpi::Role::Buffer))
    C.Out.Buffer = C.In.Buffer;
  return C;
}

/// Calls \p Target with the arguments of \p C in C's order, and then \p More.
template <mpi::Op Id, bool Large = false, class Function, class... Extra>
int applyTo(Function Target, const Call &C, Extra... More) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return Target(ArgumentAt<Id, I, Large>::get(C)..., More...);
  }(std::make_index_sequence<mpi::operation(Id).arguments()>());
}

} // namespace shingle::runtime

#endif
