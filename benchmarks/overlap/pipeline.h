// The hand-written pipeline that Shingle has to match. It knows that there is
// one peer, posts every receive first, sends each tile as it is finished, with
// no limit on depth, and polls after every 16 KiB of work.
#ifndef PIPELINE_H
#define PIPELINE_H

#include <mpi.h>

#include <stddef.h>

enum { POLL_BYTES = 16384, MOST_TILES = 4096 };

// Works on the rows [begin, end) of the messages.
typedef void rows_function(void *state, int begin, int end);

// Either message and either function may be null.
struct pipeline {
  const void *out;
  void *in;
  int rows;
  size_t row_bytes;
  rows_function *produce, *consume;
};

struct queue {
  MPI_Request requests[MOST_TILES];
  int posted, done;
};

static inline void poll_queue(struct queue *queue) {
  for (int flag = 1; flag && queue->done < queue->posted; queue->done += flag)
    MPI_Test(&queue->requests[queue->done], &flag, MPI_STATUS_IGNORE);
}

static inline int least(int a, int b) { return a < b ? a : b; }

static inline int rows_in(size_t bytes, struct pipeline line) {
  return (int)((bytes + line.row_bytes - 1) / line.row_bytes);
}

static inline void run_pipeline(struct pipeline line, void *state,
                                size_t tile_bytes) {
  static struct queue sends, receives;
  sends.posted = sends.done = receives.posted = receives.done = 0;
  int rank, tile = rows_in(tile_bytes, line), strip = rows_in(POLL_BYTES, line);
  int tiles = (line.rows + tile - 1) / tile;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (tiles > MOST_TILES)
    MPI_Abort(MPI_COMM_WORLD, 1);

  for (int t = 0; line.in && t < tiles; t++)
    MPI_Irecv((char *)line.in + t * tile * line.row_bytes,
              least(tile, line.rows - t * tile) * (int)line.row_bytes, MPI_BYTE,
              1 - rank, t, MPI_COMM_WORLD,
              &receives.requests[receives.posted++]);

  for (int t = 0; t < tiles; t++) {
    int begin = t * tile, end = least(begin + tile, line.rows);
    for (int row = begin; line.produce && row < end; row += strip) {
      poll_queue(&sends);
      poll_queue(&receives);
      line.produce(state, row, least(row + strip, end));
    }
    if (line.out)
      MPI_Isend((const char *)line.out + begin * line.row_bytes,
                (end - begin) * (int)line.row_bytes, MPI_BYTE, 1 - rank, t,
                MPI_COMM_WORLD, &sends.requests[sends.posted++]);
  }

  for (int row = 0; line.consume && row < line.rows; row += strip) {
    int end = least(row + strip, line.rows);
    do {
      poll_queue(&sends);
      poll_queue(&receives);
    } while (line.in && receives.done * tile < end);
    line.consume(state, row, end);
  }
  while (sends.done < sends.posted || receives.done < receives.posted) {
    poll_queue(&sends);
    poll_queue(&receives);
  }
}

#endif
