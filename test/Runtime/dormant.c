// A site that has settled on blocking bypasses the runtime, and still streams
// again when a call grows, by its count or by its datatype.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TUNING=%S/Inputs/dormant.json %mpiexec_sync -n 2 %t
#include "Inputs/harness.h"

enum { N = 4096 };
static long mine[2][N], all[2][2 * N];
static int originals, calls;

int MPI_Allgather(const void *send, int send_count, MPI_Datatype send_type,
                  void *recv, int count, MPI_Datatype type, MPI_Comm comm) {
  originals++;
  return PMPI_Allgather(send, send_count, send_type, recv, count, type, comm);
}

// Gathers two arrays, in elements of `width` cells. Returns whether the runtime
// took any notice before the calls.
static int gather(const int lengths[2], int width, int blocking) {
  MPI_Datatype type;
  MPI_Type_contiguous(width, MPI_LONG, &type);
  MPI_Type_commit(&type);
  SITE(site, PRODUCER, "pair");
  for (int a = 0; a < 2; a++)
    shingle_expect_allgather(&site, mine[a], lengths[a] / width, type, all[a],
                             lengths[a] / width, type, WORLD);
  const int noticed = site.state_ != NULL;
  while (shingle_describing(&site)) {
    shingle_loop(&site, N, 0);
    CELLS(writes, site, mine[0], 1, 1);
    CELLS(writes, site, mine[1], 1, 1);
  }
  calls++;
  STRIPS(site, i, N)
  mine[0][i] = -(mine[1][i] = payload(rank, i, calls));
  originals = 0;
  for (int a = 0; a < 2; a++)
    shingle_allgather(&site, mine[a], lengths[a] / width, type, all[a],
                      lengths[a] / width, type, WORLD);
  EXPECT(!site.state_ && originals == blocking);
  for (int a = 0; a < 2; a++)
    for (int i = 0; i < 2 * lengths[a]; i++)
      EXPECT(all[a][i] ==
             (2 * a - 1) * payload(i / lengths[a], i % lengths[a], calls));
  MPI_Type_free(&type);
  return noticed;
}

static void fall_asleep(void) {
  // The memory of a site goes with any communicator that the runtime has seen.
  MPI_Comm passing;
  MPI_Comm_dup(WORLD, &passing);
  SITE(site, PRODUCER, "passing");
  shingle_bcast(&site, mine, 1, MPI_LONG, 0, passing);
  MPI_Comm_free(&passing);
  EXPECT(gather((int[]){1, 1}, 1, 2));
  EXPECT(!gather((int[]){1, 1}, 1, 2));
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  fall_asleep();
  EXPECT(gather((int[]){N, 1}, 1, 1));
  fall_asleep();
  EXPECT(!gather((int[]){1, N}, 1, 1));
  EXPECT(gather((int[]){1, N}, 1, 1));
  fall_asleep();
  // Only rank 0's count stays as it was.
  EXPECT(gather((int[]){N, N}, rank == 0 ? N : 1, 0) == (rank != 0));
  MPI_Finalize();
}
