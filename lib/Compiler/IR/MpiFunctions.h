/// \file
/// What every front end must know of the MPI functions that are not among the
/// operations of Shared/MpiOps.def. Names are as in C.
#ifndef SHINGLE_COMPILER_IR_MPIFUNCTIONS_H
#define SHINGLE_COMPILER_IR_MPIFUNCTIONS_H

#include <algorithm>
#include <string_view>

namespace shingle::compiler {

inline bool isMpiFunction(std::string_view Function) {
  return Function.starts_with("MPI_") || Function.starts_with("PMPI_") ||
         Function.starts_with("MPIX_");
}

/// Whether it involves no other rank, and writes at most one object through
/// each pointer.
inline bool isLocalQuery(std::string_view Function) {
  static constexpr std::string_view Queries[] = {"MPI_Cart_rank",
                                                 "MPI_Cart_shift",
                                                 "MPI_Cartdim_get",
                                                 "MPI_Comm_rank",
                                                 "MPI_Comm_remote_size",
                                                 "MPI_Comm_size",
                                                 "MPI_Error_class",
                                                 "MPI_Get_count",
                                                 "MPI_Initialized",
                                                 "MPI_Pcontrol",
                                                 "MPI_Type_get_extent",
                                                 "MPI_Type_size",
                                                 "MPI_Wtick",
                                                 "MPI_Wtime"};
  return std::ranges::count(Queries, Function) > 0;
}

} // namespace shingle::compiler

#endif
