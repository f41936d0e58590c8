// Rank 1 passes on each tile as it comes. Rank 0 stops halfway until rank 2 has
// the first tile, so this would hang if rank 1 waited for the whole message.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=800 SHINGLE_DEPTH=64 %mpiexec_sync -n 3 %t
// RUN: env SHINGLE_TILE=800 SHINGLE_DEPTH=64 SHINGLE_CHECK=1 %mpiexec -n 3 %t
#include "Inputs/harness.h"

enum { N = 2000, DATA = 0, TOKEN };

static void send_halfway(long *a) {
  SITE_HAVING(site, PRODUCER, "first", "line", 0);
  shingle_expect_send(&site, a, N, MPI_LONG, 1, DATA, WORLD);
  DESCRIBE_SWEEP(writes, site, a, N);
  STRIPS(site, i, N) {
    if (i == N / 2)
      MPI_Recv(NULL, 0, MPI_BYTE, 2, TOKEN, WORLD, MPI_STATUS_IGNORE);
    a[i] = i;
  }
  EXPECT(!shingle_send(&site, a, N, MPI_LONG, 1, DATA, WORLD));
}

static void forward(long *a) {
  SITE_HAVING(site, CONSUMER, "unchanged", "line", 0);
  while (shingle_describing(&site))
    shingle_statement(&site);
  EXPECT(!shingle_recv(&site, a, N, MPI_LONG, 0, DATA, WORLD,
                       MPI_STATUS_IGNORE));
  EXPECT(!shingle_send(&site, a, N, MPI_LONG, 2, DATA, WORLD));
  shingle_finish(&site);
}

static void add_one(long *a) {
  SITE_HAVING(in, CONSUMER, "in", "line", 0);
  SITE_HAVING(out, PRODUCER, "out", "line", 0);
  shingle_chain(&in, &out);
  shingle_expect_send(&out, a, N, MPI_LONG, 2, DATA, WORLD);
  DESCRIBE_SWEEP(writes, in, a, N);
  EXPECT(!shingle_recv(&in, a, N, MPI_LONG, 0, DATA, WORLD, MPI_STATUS_IGNORE));
  STRIPS(in, i, N)
  a[i]++;
  shingle_finish(&in);
  EXPECT(!shingle_send(&out, a, N, MPI_LONG, 2, DATA, WORLD));
}

static void receive(long *a, int added) {
  SITE_HAVING(site, CONSUMER, "last", "line", 0);
  DESCRIBE_SWEEP(reads, site, a, N);
  EXPECT(!shingle_recv(&site, a, N, MPI_LONG, 1, DATA, WORLD,
                       MPI_STATUS_IGNORE));
  STRIPS(site, i, N) {
    EXPECT(a[i] == i + added);
    if (i == 0)
      MPI_Send(NULL, 0, MPI_BYTE, 0, TOKEN, WORLD);
  }
  shingle_finish(&site);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  for (int added = 0; added < 2; added++) {
    long *a = cells(N);
    if (rank == 0)
      send_halfway(a);
    else if (rank == 1)
      (added ? add_one : forward)(a);
    else
      receive(a, added);
    free(a);
  }
  MPI_Finalize();
}
