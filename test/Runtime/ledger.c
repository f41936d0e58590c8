// With the ledger, tiles travel by MPI_Put and by no send, and a message may be
// larger than the ring that it passes through.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: export SHINGLE_TRANSPORT=ledger
// RUN: env SHINGLE_TILE=50000 %mpiexec -n 3 %t
// RUN: env SHINGLE_TILE=4M SHINGLE_DEPTH=99 MPIR_CVAR_NOLOCAL=1 %mpiexec -n 2 %t
//
// RUN: %mpicc -O1 %shingle_cflags %S/collectives.c %shingle_libs -o %t.all
// RUN: env SHINGLE_TILE=100 SHINGLE_DEPTH=1 %mpiexec -n 2 %t.all
// RUN: env SHINGLE_TILE=1000 SHINGLE_CHECK=1 %mpiexec -n 5 %t.all 7
// RUN: %mpicc -O1 %shingle_cflags %S/calls.c %shingle_libs -o %t.calls
// RUN: env SHINGLE_TILE=256 %mpiexec -n 3 %t.calls
#include "Inputs/harness.h"

enum { N = 400001 };
static long put_bytes, sends;

int MPI_Put(const void *from, int count, MPI_Datatype type, int target,
            MPI_Aint place, int target_count, MPI_Datatype target_type,
            MPI_Win window) {
  put_bytes += count;
  return PMPI_Put(from, count, type, target, place, target_count, target_type,
                  window);
}

int MPI_Isend(const void *from, int count, MPI_Datatype type, int peer, int tag,
              MPI_Comm comm, MPI_Request *request) {
  sends++;
  return PMPI_Isend(from, count, type, peer, tag, comm, request);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  long *mine = cells(N), *all = cells((long)N * ranks);
  for (int round = 0; round < 2; round++) {
    SITE(site, PRODUCER, "share");
    put_bytes = 0;
    shingle_expect_allgather(&site, mine, N, MPI_LONG, all, N, MPI_LONG, WORLD);
    DESCRIBE_SWEEP(writes, site, mine, N)
    STRIPS(site, i, N) {
      mine[i] = payload(rank, i, round);
      EXPECT(round > 0 || i < N - 1 || put_bytes > 0);
    }
    shingle_allgather(&site, mine, N, MPI_LONG, all, N, MPI_LONG, WORLD);
    EXPECT(sends == 0 && put_bytes >= (ranks - 1L) * N * (long)sizeof *mine);
    for (long i = 0; i < (long)N * ranks; i++)
      EXPECT(all[i] == payload(i / N, i % N, round));
  }
  free(mine);
  free(all);
  MPI_Finalize();
}
