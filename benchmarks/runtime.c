// Times the runtime alone, through calls such as the compiler emits. Each round
// runs the original and the streamed form in turn, and the medians are printed.
//
//   runtime alltoall|matched [BYTES]   with compute balanced to the transfer
//   runtime fusion                     64-byte sends
//   runtime fallback                   what a call that blocks costs extra
#include <shingle/shingle.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define SITE(role, name, match)                                                \
  shingle_site site = {SHINGLE_ABI, role, name, __FILE__, __LINE__,            \
                       match,       0,    0,    NULL,     NULL}

enum { WARM_UP = 24, ROUNDS = 21, SMALL_CALLS = 20000 };

static int rank, ranks, count, effort = 8;
static double *send, *recv;

__attribute__((noinline)) static void compute(long begin, long end,
                                              int blocks) {
  for (long i = begin; i < end; i++)
    for (int p = 0; p < blocks; p++) {
      double x = (double)(i + p);
      for (int k = 0; k < effort; k++)
        x = x * 0.999 + 1.0;
      send[(long)p * count + i] = x;
    }
}

static void produce(shingle_site *site, int blocks) {
  while (shingle_describing(site)) {
    shingle_loop(site, count, 0);
    shingle_writes(site, send, 0, sizeof *send, sizeof *send);
    shingle_across(site, blocks, count * (shingle_int)sizeof *send);
  }
  for (shingle_strip s = shingle_first_strip(site, 0, 1); shingle_more(s);
       s = shingle_next_strip(s))
    compute(shingle_from(s), shingle_until(s, count), blocks);
}

static void alltoall_compute(void) { compute(0, count, ranks); }

static void alltoall_transfer(void) {
  MPI_Alltoall(send, count, MPI_DOUBLE, recv, count, MPI_DOUBLE, WORLD);
}

static void alltoall_streamed(void) {
  SITE(SHINGLE_PRODUCER, "alltoall", NULL);
  shingle_expect_alltoall(&site, send, count, MPI_DOUBLE, recv, count,
                          MPI_DOUBLE, WORLD);
  produce(&site, ranks);
  shingle_alltoall(&site, send, count, MPI_DOUBLE, recv, count, MPI_DOUBLE,
                   WORLD);
}

static void matched_compute(void) { compute(0, rank == 0 ? count : 0, 1); }

static void matched_transfer(void) {
  if (rank == 0)
    MPI_Send(send, count, MPI_DOUBLE, 1, 0, WORLD);
  else if (rank == 1)
    MPI_Recv(recv, count, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void matched_streamed(void) {
  SITE(SHINGLE_PRODUCER, "matched", "matched");
  if (rank == 0) {
    shingle_expect_send(&site, send, count, MPI_DOUBLE, 1, 0, WORLD);
    produce(&site, 1);
    shingle_send(&site, send, count, MPI_DOUBLE, 1, 0, WORLD);
  } else if (rank == 1) {
    shingle_recv(&site, recv, count, MPI_DOUBLE, 0, 0, WORLD,
                 MPI_STATUS_IGNORE);
  }
}

static void small_sends(shingle_site *site) {
  for (int i = 0; i < SMALL_CALLS; i++)
    if (rank == 0)
      shingle_send(site, send + 8 * i, 8, MPI_DOUBLE, 1, 0, WORLD);
    else if (rank == 1)
      shingle_recv(site, recv + 8 * i, 8, MPI_DOUBLE, 0, 0, WORLD,
                   MPI_STATUS_IGNORE);
  shingle_finish(site);
}

static void unfused(void) { small_sends(NULL); }

static void fused(void) {
  SITE(SHINGLE_FUSION, "fused", "fused");
  small_sends(&site);
}

static void small_reductions(int marked) {
  for (int i = 0; i < SMALL_CALLS; i++) {
    SITE(SHINGLE_PRODUCER, "small", NULL);
    if (marked) {
      shingle_expect_allreduce(&site, send, recv, 1, MPI_DOUBLE, MPI_SUM,
                               MPI_COMM_SELF);
      produce(&site, 1);
      shingle_allreduce(&site, send, recv, 1, MPI_DOUBLE, MPI_SUM,
                        MPI_COMM_SELF);
    } else {
      compute(0, count, 1);
      MPI_Allreduce(send, recv, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
    }
  }
}

static void unmarked(void) { small_reductions(0); }
static void fallen_back(void) { small_reductions(1); }

static double timed(void (*action)(void)) {
  MPI_Barrier(WORLD);
  double seconds = -MPI_Wtime();
  action();
  seconds += MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  return seconds;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) -
         (*(const double *)a < *(const double *)b);
}

// The last action is the streamed one, which may be learning at first.
static void interleave(int actions, void (*const action[])(void),
                       double median[]) {
  double samples[4][ROUNDS];
  for (int round = 0; round < WARM_UP; round++)
    timed(action[actions - 1]);
  for (int round = 0; round < ROUNDS; round++)
    for (int a = 0; a < actions; a++)
      samples[a][round] = timed(action[a]);
  for (int a = 0; a < actions; a++) {
    qsort(samples[a], ROUNDS, sizeof(double), ascending);
    median[a] = samples[a][ROUNDS / 2];
  }
}

static void (*work)(void), (*transfer)(void);

static void blocking(void) {
  work();
  transfer();
}

static void overlap(void (*streamed)(void)) {
  for (int attempt = 0; attempt < 8; attempt++) {
    const double ratio = timed(transfer) / timed(work);
    effort = 1 + (int)(effort * (attempt < 2 ? ratio : (1 + ratio) / 2));
  }
  double t[4];
  interleave(4, (void (*const[])(void)){work, transfer, blocking, streamed}, t);
  if (rank == 0)
    printf("compute %.2f ms, transfer %.2f ms, blocking %.2f ms, streamed %.2f "
           "ms: "
           "%.2f times blocking, %.2f of the limit\n",
           1e3 * t[0], 1e3 * t[1], 1e3 * t[2], 1e3 * t[3], t[2] / t[3],
           (t[0] > t[1] ? t[0] : t[1]) / t[3]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &ranks);
  const char *what = argc > 1 ? argv[1] : "";
  count = (int)((argc > 2 ? atol(argv[2]) : 4 << 20) / (long)sizeof *send);
  send = calloc((size_t)ranks * count + 8 * SMALL_CALLS, sizeof *send);
  recv = calloc((size_t)ranks * count + 8 * SMALL_CALLS, sizeof *recv);
  double t[2];
  int status = EXIT_SUCCESS;
  if (!strcmp(what, "alltoall")) {
    work = alltoall_compute, transfer = alltoall_transfer;
    overlap(alltoall_streamed);
  } else if (!strcmp(what, "matched") && ranks > 1) {
    work = matched_compute, transfer = matched_transfer;
    overlap(matched_streamed);
  } else if (!strcmp(what, "fusion") && ranks > 1) {
    interleave(2, (void (*const[])(void)){unfused, fused}, t);
    if (rank == 0)
      printf("%.0f ns a message, %.0f ns fused: %.1f times\n",
             1e9 * t[0] / SMALL_CALLS, 1e9 * t[1] / SMALL_CALLS, t[0] / t[1]);
  } else if (!strcmp(what, "fallback")) {
    count = 1;
    interleave(2, (void (*const[])(void)){unmarked, fallen_back}, t);
    if (rank == 0)
      printf("%.0f ns extra a call\n", 1e9 * (t[1] - t[0]) / SMALL_CALLS);
  } else {
    fprintf(stderr, "usage: runtime alltoall|matched|fusion|fallback [BYTES]; "
                    "matched and fusion need two ranks\n");
    status = EXIT_FAILURE;
  }
  free(send);
  free(recv);
  MPI_Finalize();
  return status;
}
