// Preloaded into tests. Makes standard sends synchronous, as MPI allows, so
// that code which relies on buffering hangs at any message size.
#include <mpi.h>

// The launcher is preloaded too, and has no MPI.
#pragma weak PMPI_Issend
#pragma weak PMPI_Ssend
#pragma weak PMPI_Ssend_init

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest,
             int tag, MPI_Comm comm) {
  return PMPI_Ssend(buf, count, datatype, dest, tag, comm);
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest,
              int tag, MPI_Comm comm, MPI_Request *request) {
  return PMPI_Issend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest,
                  int tag, MPI_Comm comm, MPI_Request *request) {
  return PMPI_Ssend_init(buf, count, datatype, dest, tag, comm, request);
}
