// Functions of another file that look like timers and loggers, or like packs, and do more.
// expect: rewritten, rewritten, rewritten, rewritten, rewritten, rewritten, rewritten, rewritten, refuse unknown-callee, refuse unknown-callee, refuse no-loop
// ranks: 2 3
// project: callees_in_project_parts.c
#include "twice.h"

enum { N = 3000 };
extern long *watched, seen;
extern int bound, which;
long *out, *in, *got;
void look(void), spoil(int at), shrink(void), advance(void), poke(void), note(long *cell);
void synchronise(void), call_back(void), pack_and_count(long *to, int *count), pack_and_swap(int n);
void pack_unless(long *to, int n, int skip), pack_by_helper(long *to, int n);

static void reads_message(void) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
  look();
  for (int i = 0; i < ranks * N; i++)
    got[i] = in[i] + seen;
}

static void writes_message(void) {
#pragma shingle overlap
  for (int i = 0; i < N; i++) {
    out[i] += i;
    if (i % 1000 == 999)
      spoil(3);
  }
  MPI_Allgather(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
}

static void changes_bound(void) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
  shrink();
  for (int i = 0; i < N; i++)
    got[i] = in[i + bound];
}

// One callee moves the place that the other writes.
static void one_steers_another(void) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
  advance();
  poke();
  for (int i = 0; i < ranks * N; i++)
    got[i] = in[i];
}

static void changes_local(void) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
  long shift = 0;
  note(&shift);
  for (int i = 0; i < N; i++)
    got[i] = in[i + shift];
}

static void pack_changes_count(void) {
  int count = 5;
#pragma shingle overlap
  pack_and_count(out, &count);
  MPI_Allgather(out, count, MPI_LONG, in, count, MPI_LONG, MPI_COMM_WORLD);
}

static void pack_changes_buffer(void) {
#pragma shingle overlap
  pack_and_swap(N);
  MPI_Allgather(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
}

static void caller_goes_on(long *to, int skip) {
#pragma shingle overlap
  pack_unless(to, N, skip);
  to[0] = -1;
  MPI_Allgather(to, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
}

static void communicates(void) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
  synchronise();
  for (int i = 0; i < ranks * N; i++)
    got[i] = in[i];
}

int next_offset(void) {
  static int offset;
  return offset = (offset + N / 2) % N;
}

static void calls_back(void) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
  call_back();
  for (int i = 0; i < ranks * N; i++)
    got[i] = in[i];
}

static void loop_is_deeper(void) {
#pragma shingle overlap
  pack_by_helper(out, N);
  MPI_Allgather(out, N, MPI_LONG, in, N, MPI_LONG, MPI_COMM_WORLD);
}

static void returns_early(void) { caller_goes_on(out, rank == 1); }

static void test(int rep) {
  void (*const each[])(void) = {reads_message, writes_message,     changes_bound,
                                one_steers_another, changes_local, pack_changes_count,
                                pack_changes_buffer, returns_early, communicates,
                                calls_back,    loop_is_deeper};
  out = calloc(ranks * N, sizeof *out), in = calloc(ranks * N, sizeof *in);
  got = calloc(ranks * N, sizeof *got);
  for (size_t k = 0; k < sizeof each / sizeof *each; k++) {
    for (int i = 0; i < ranks * N; i++)
      out[i] = payload(rank, i, rep) + k, in[i] = got[i] = 0;
    watched = each[k] == writes_message ? out : in + ranks * N - 1;
    bound = which = 0;
    each[k]();
    CHECKSUM(in, ranks * N);
    CHECKSUM(got, ranks * N);
  }
}
