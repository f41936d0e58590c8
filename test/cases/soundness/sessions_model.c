// The program uses MPI 4's sessions, so MPI_COMM_WORLD and MPI_COMM_SELF do not exist.
// expect: rewritten
// ranks: 2
#include "case.h"

int main(void) {
  int rank, ranks, n = 1000;
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "case", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  long *mine = calloc(n, sizeof *mine), *all = calloc(n, sizeof *all);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    mine[i] = payload(rank, i, 0);
  MPI_Allreduce(mine, all, n, MPI_LONG, MPI_SUM, comm);
  if (rank == 0)
    printf("%ld %ld\n", all[0], all[n - 1]);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  MPI_Session_finalize(&session);
  return 0;
}
