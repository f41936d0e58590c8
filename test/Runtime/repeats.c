// A consumer uses an earlier execution's order and streams again, but only for
// the same work and the same call. Rank 1 sends late, so a row is read too
// early if its message is taken to be due when an earlier one was.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_MODE=stream %mpiexec_sync -n 2 %t
#include "Inputs/harness.h"

#include <unistd.h>

enum { ROWS = 8, WIDTH = 600 };
static long u[ROWS][WIDTH], v[ROWS][WIDTH];

// The message goes to row `row + shift`, where the datatype makes the shift.
// Iteration i reads row i, or row ROWS - 1 - i.
struct step {
  int row, shift, sent, backwards;
};

static void run(struct step step, int by_request) {
  static int tag = 0;
  static MPI_Status status;
  static MPI_Datatype type = MPI_DATATYPE_NULL;
  static int type_shift = -1;
  tag++;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < WIDTH; j++)
      u[i][j] = rank ? tag : -1;
  if (rank == 1) {
    usleep(2000);
    MPI_Send(u, step.sent, MPI_LONG, 0, tag, WORLD);
    return;
  }
  // The new datatype is likely to get the handle of the old.
  if (type_shift != step.shift) {
    int first = (type_shift = step.shift) * WIDTH;
    if (type != MPI_DATATYPE_NULL)
      MPI_Type_free(&type);
    MPI_Type_create_indexed_block(1, WIDTH, &first, MPI_LONG, &type);
    MPI_Type_commit(&type);
  }

  SITE_HAVING(site, CONSUMER, "repeats", NULL, SHINGLE_WHOLE);
  int first = step.backwards ? ROWS - 1 : 0, way = step.backwards ? -1 : 1;
  while (shingle_describing(&site)) {
    shingle_statement(&site);
    shingle_loop(&site, ROWS, SHINGLE_REORDERABLE);
    CELLS(reads, site, u[first], WIDTH, way * WIDTH);
    CELLS(writes, site, v[first], WIDTH, way * WIDTH);
  }
  if (by_request) {
    MPI_Request request;
    shingle_irecv(&site, u[step.row], 1, type, 1, tag, WORLD, &request);
    shingle_wait(&site, &request, &status);
  } else {
    shingle_recv(&site, u[step.row], 1, type, 1, tag, WORLD, &status);
  }
  STRIPS(site, i, ROWS) {
    for (int j = 0; j < WIDTH; j++)
      v[first + way * i][j] = u[first + way * i][j];
  }
  shingle_finish(&site);

  EXPECT(status.MPI_TAG == tag);
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < WIDTH; j++)
      EXPECT(v[i][j] ==
             (i == step.row + step.shift && j < step.sent ? tag : -1));
}

// Freeing a communicator makes the site forget its earlier executions.
static void forget(void) {
  MPI_Comm spare;
  MPI_Comm_dup(WORLD, &spare);
  SITE_HAVING(site, CONSUMER, "forget", NULL, SHINGLE_WHOLE);
  shingle_send(&site, NULL, 0, MPI_LONG, MPI_PROC_NULL, 0, spare);
  shingle_finish(&site);
  MPI_Comm_free(&spare);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  const struct step usual = {.sent = WIDTH};
  const struct step others[] = {{.row = 3, .sent = WIDTH},
                                {.shift = 3, .sent = WIDTH},
                                {.backwards = 1, .sent = WIDTH},
                                {.sent = 0}};
  for (int by_request = 0; by_request < 2; by_request++)
    for (int other = 0; other < 4; other++)
      for (int first = 0; first < 2; first++) {
        forget();
        for (int turn = 0; turn < 6; turn++)
          run(turn / 3 == first ? usual : others[other], by_request);
      }
  MPI_Finalize();
}
