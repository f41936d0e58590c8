// A preloaded PMPI observer, so that the runner need not take Shingle's report
// on trust.
//
// SPY_LOG=DIR    each rank writes DIR/RANK, one JSON line per WATCH of case.h
// SPY_ISSEND=1   standard sends become synchronous
#include "../cases/case.h"

#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/prctl.h>

enum { COLLECTIVE = CASE_MAX_RANKS, MAX_CELL = 64, MAX_PERSISTENT = 8192 };

static struct {
  bool open;
  const void *cell;
  size_t size;
  unsigned char before[MAX_CELL];
  long posts[CASE_MAX_RANKS + 1]; // by destination, then COLLECTIVE
  long bytes, early_bytes;
} execution;

static struct {
  MPI_Request request;
  int peer;
  long bytes;
} persistent[MAX_PERSISTENT];
static int persistent_count;

static bool synchronous;

__attribute__((constructor)) static void start(void) {
  synchronous = getenv("SPY_ISSEND") != NULL;
  // Hydra moves each rank out of the launcher's process group.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

// Executions

static int rank_in(MPI_Comm comm) {
  int rank;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

static bool cell_unchanged(void) {
  return execution.cell &&
         memcmp(execution.cell, execution.before, execution.size) == 0;
}

static void close_execution(void) {
  const char *folder = getenv("SPY_LOG");
  bool wanted = execution.open && folder;
  execution.open = false;
  if (!wanted)
    return;

  long most = 0;
  for (int peer = 0; peer <= COLLECTIVE; peer++)
    if (execution.posts[peer] > most)
      most = execution.posts[peer];

  char path[4096];
  snprintf(path, sizeof path, "%s/%d", folder, rank_in(MPI_COMM_WORLD));
  FILE *log = fopen(path, "a");
  if (!log) {
    perror(path);
    abort();
  }
  fprintf(log,
          "{\"watched\": %d, \"stale\": %d, \"posts\": %ld, \"bytes\": %ld, "
          "\"early\": %ld}\n",
          execution.cell != NULL, cell_unchanged(), most, execution.bytes,
          execution.early_bytes);
  fclose(log);
}

int MPI_Pcontrol(const int level, ...) {
  if (level == CASE_CLOSE)
    close_execution();
  if (level != CASE_OPEN)
    return MPI_SUCCESS;

  memset(&execution, 0, sizeof execution);
  va_list arguments;
  va_start(arguments, level);
  execution.cell = va_arg(arguments, const void *);
  size_t size = va_arg(arguments, size_t);
  va_end(arguments);
  execution.size = size < MAX_CELL ? size : MAX_CELL;
  if (execution.cell)
    memcpy(execution.before, execution.cell, execution.size);
  execution.open = true;
  return MPI_SUCCESS;
}

// Counting

static void record(int peer, long bytes) {
  if (!execution.open || bytes <= 0)
    return;
  execution.posts[peer]++;
  execution.bytes += bytes;
  if (cell_unchanged())
    execution.early_bytes += bytes;
}

static long bytes_of(MPI_Count count, MPI_Datatype type) {
  int size = 0;
  if (count > 0)
    PMPI_Type_size(type, &size);
  return count * size;
}

static long bytes_to(int peer, MPI_Count count, MPI_Datatype type,
                     MPI_Comm comm) {
  return peer < 0 || peer == rank_in(comm) ? 0 : bytes_of(count, type);
}

static long total(const int *counts, MPI_Comm comm) {
  int ranks;
  PMPI_Comm_size(comm, &ranks);
  long sum = 0;
  for (int p = 0; p < ranks; p++)
    sum += counts[p];
  return sum;
}

// Point-to-point sends

#define SEND(name, synchronous_name, Count)                                    \
  int MPI_##name(const void *buffer, Count count, MPI_Datatype type, int peer, \
                 int tag, MPI_Comm comm, MPI_Request *request) {               \
    int code = (synchronous ? PMPI_##synchronous_name : PMPI_##name)(          \
        buffer, count, type, peer, tag, comm, request);                        \
    if (code == MPI_SUCCESS)                                                   \
      record(peer, bytes_to(peer, count, type, comm));                         \
    return code;                                                               \
  }

SEND(Isend, Issend, int)
SEND(Issend, Issend, int)
#if MPI_VERSION >= 4
SEND(Isend_c, Issend_c, MPI_Count)
SEND(Issend_c, Issend_c, MPI_Count)
#endif

int MPI_Send_init(const void *buffer, int count, MPI_Datatype type, int peer,
                  int tag, MPI_Comm comm, MPI_Request *request) {
  int code = (synchronous ? PMPI_Ssend_init : PMPI_Send_init)(
      buffer, count, type, peer, tag, comm, request);
  if (code == MPI_SUCCESS && persistent_count < MAX_PERSISTENT) {
    persistent[persistent_count].request = *request;
    persistent[persistent_count].peer = peer;
    persistent[persistent_count++].bytes = bytes_to(peer, count, type, comm);
  }
  return code;
}

int MPI_Request_free(MPI_Request *request) {
  for (int i = 0; i < persistent_count; i++)
    if (persistent[i].request == *request)
      persistent[i] = persistent[--persistent_count];
  return PMPI_Request_free(request);
}

int MPI_Startall(int count, MPI_Request requests[]) {
  for (int r = 0; r < count; r++)
    for (int i = 0; i < persistent_count; i++)
      if (persistent[i].request == requests[r])
        record(persistent[i].peer, persistent[i].bytes);
  return PMPI_Startall(count, requests);
}

int MPI_Start(MPI_Request *request) { return MPI_Startall(1, request); }

// Collectives. Only ratios matter, so each counts one rank's share, from
// arguments valid there.

#define LIST(...) __VA_ARGS__
#define COLLECTIVE_CALL(name, parameters, arguments, bytes)                    \
  int MPI_##name(LIST parameters, MPI_Comm comm, MPI_Request *request) {       \
    int code = PMPI_##name(LIST arguments, comm, request);                     \
    if (code == MPI_SUCCESS && execution.open)                                 \
      record(COLLECTIVE, bytes);                                               \
    return code;                                                               \
  }

#define SENT const void *s, int sn, MPI_Datatype st
#define SENT_V const void *s, const int sn[], const int sd[], MPI_Datatype st
#define RECEIVED void *r, int rn, MPI_Datatype rt
#define RECEIVED_V void *r, const int rn[], const int rd[], MPI_Datatype rt
#define REDUCED const void *s, void *r, int n, MPI_Datatype t, MPI_Op op

// clang-format off
COLLECTIVE_CALL(Ibcast, (void *b, int n, MPI_Datatype t, int root), (b, n, t, root), bytes_of(n, t))
COLLECTIVE_CALL(Ireduce, (REDUCED, int root), (s, r, n, t, op, root), bytes_of(n, t))
COLLECTIVE_CALL(Iallreduce, (REDUCED), (s, r, n, t, op), bytes_of(n, t))
COLLECTIVE_CALL(Ireduce_scatter_block, (REDUCED), (s, r, n, t, op), bytes_of(n, t))
COLLECTIVE_CALL(Ireduce_scatter, (const void *s, void *r, const int n[], MPI_Datatype t, MPI_Op op),
                (s, r, n, t, op), bytes_of(total(n, comm), t))
COLLECTIVE_CALL(Ialltoall, (SENT, RECEIVED), (s, sn, st, r, rn, rt), bytes_of(rn, rt))
COLLECTIVE_CALL(Iallgather, (SENT, RECEIVED), (s, sn, st, r, rn, rt), bytes_of(rn, rt))
COLLECTIVE_CALL(Ialltoallv, (SENT_V, RECEIVED_V), (s, sn, sd, st, r, rn, rd, rt),
                bytes_of(total(rn, comm), rt))
COLLECTIVE_CALL(Iallgatherv, (SENT, RECEIVED_V), (s, sn, st, r, rn, rd, rt),
                bytes_of(total(rn, comm), rt))
COLLECTIVE_CALL(Igather, (SENT, RECEIVED, int root), (s, sn, st, r, rn, rt, root),
                bytes_to(root, sn, st, comm))
COLLECTIVE_CALL(Igatherv, (SENT, RECEIVED_V, int root), (s, sn, st, r, rn, rd, rt, root),
                bytes_to(root, sn, st, comm))
COLLECTIVE_CALL(Iscatter, (SENT, RECEIVED, int root), (s, sn, st, r, rn, rt, root),
                root == rank_in(comm) ? bytes_of(sn, st) : 0)
COLLECTIVE_CALL(Iscatterv, (SENT_V, RECEIVED, int root), (s, sn, sd, st, r, rn, rt, root),
                root == rank_in(comm) ? bytes_of(total(sn, comm), st) : 0)
// clang-format on
