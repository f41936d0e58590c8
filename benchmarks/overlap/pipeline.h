// The hand-written pipeline that Shingle has to match. It knows that there is
// one peer, posts every receive first, sends each tile as it is finished, and
// polls after every 16 KiB of work.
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
  int depth; // The most tiles in flight, or 0 for no limit.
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

struct traffic {
  struct pipeline line;
  int peer, tile, ready; // `ready` tiles of `tile` rows may be sent.
  struct queue sends, receives;
};

static inline size_t tile_offset(const struct traffic *traffic, int t) {
  return traffic->line.row_bytes * traffic->tile * t;
}

static inline int tile_size(const struct traffic *traffic, int t) {
  return least(traffic->tile, traffic->line.rows - t * traffic->tile) *
         (int)traffic->line.row_bytes;
}

static inline void send_ready(struct traffic *traffic) {
  struct queue *sends = &traffic->sends;
  int depth = traffic->line.depth ? traffic->line.depth : MOST_TILES;
  for (int t; (t = sends->posted) < least(traffic->ready, sends->done + depth);)
    MPI_Isend((const char *)traffic->line.out + tile_offset(traffic, t),
              tile_size(traffic, t), MPI_BYTE, traffic->peer, t, MPI_COMM_WORLD,
              &sends->requests[sends->posted++]);
}

static inline void progress(struct traffic *traffic) {
  poll_queue(&traffic->sends);
  poll_queue(&traffic->receives);
  send_ready(traffic);
}

static inline void run_pipeline(struct pipeline line, void *state,
                                size_t tile_bytes) {
  static struct traffic traffic;
  struct queue *sends = &traffic.sends, *receives = &traffic.receives;
  int rank, tile = rows_in(tile_bytes, line), strip = rows_in(POLL_BYTES, line);
  int tiles = (line.rows + tile - 1) / tile;
  if (tiles > MOST_TILES)
    MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  traffic.line = line;
  traffic.peer = 1 - rank;
  traffic.tile = tile;
  traffic.ready = sends->posted = sends->done = 0;
  receives->posted = receives->done = 0;

  for (int t = 0; line.in && t < tiles; t++)
    MPI_Irecv((char *)line.in + tile_offset(&traffic, t),
              tile_size(&traffic, t), MPI_BYTE, traffic.peer, t, MPI_COMM_WORLD,
              &receives->requests[receives->posted++]);

  for (int t = 0; t < tiles; t++) {
    int end = least((t + 1) * tile, line.rows);
    for (int row = t * tile; line.produce && row < end; row += strip) {
      progress(&traffic);
      line.produce(state, row, least(row + strip, end));
    }
    traffic.ready += line.out != NULL;
    send_ready(&traffic);
  }

  for (int row = 0; line.consume && row < line.rows; row += strip) {
    int end = least(row + strip, line.rows);
    do
      progress(&traffic);
    while (line.in && receives->done * tile < end);
    line.consume(state, row, end);
  }
  while (sends->done < traffic.ready || receives->done < receives->posted)
    progress(&traffic);
}

#endif
