// Preloaded, to stand for a faulty transport: it flips a bit of every send.
#include <mpi.h>

#pragma weak PMPI_Isend

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest,
              int tag, MPI_Comm comm, MPI_Request *request) {
  ((char *)buf)[count - 1] ^= 1;
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}
