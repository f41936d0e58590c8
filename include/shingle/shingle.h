/* The C interface of libshingle, which rewritten programs call.
 *
 * Each pragma becomes a shingle_site. The code around it says which memory the
 * work beside the MPI calls may touch, and the runtime turns that into
 * messages. One run through a site is an execution, and goes like this:
 *
 *   producer:    expect the calls, describe, run in strips, make the calls
 *   consumer:    describe, make the calls, run in strips, shingle_finish
 *   aggregation: make the calls many times, shingle_finish
 *   rounds:      describe, run the loop in passes, shingle_finish
 *
 * Only the calls and shingle_finish are required. A rank that skips the rest
 * does everything at the call, and still speaks the same protocol. So does one
 * whose description fails a run-time check, which is called doubt.
 *
 * The runtime copies every string that it keeps.
 *
 * Generated code needs no macro from this file, and names here that lack the
 * prefix end in an underscore, out of the way of the program's macros. */
#ifndef SHINGLE_SHINGLE_H
#define SHINGLE_SHINGLE_H

/* A file that only serves the sites of others may have no MPI to include. */
#ifndef SHINGLE_WITHOUT_MPI
#include <mpi.h>
#endif
#include <shingle/kernels.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The newest version of this interface. Generated code states the version that
 * it was written for as a literal, and all earlier versions go on working. */
enum { SHINGLE_NEWEST_VERSION = 2 };

/* The family of MPI that the including file is compiled for. */
#if defined(OPEN_MPI)
enum { SHINGLE_MPI_FAMILY = 2 };
#elif defined(MPICH_VERSION)
enum { SHINGLE_MPI_FAMILY = 1 };
#else
enum { SHINGLE_MPI_FAMILY = 0 };
#endif

/* Version 1 and the family, as code of that version names them. */
enum { SHINGLE_ABI = 0x100 + SHINGLE_MPI_FAMILY };

/* Marks a second argument whose memory may not be initialised yet. GCC would
 * take a pointer to const as a read of it, and warn. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define SHINGLE_ADDRESS_ONLY __attribute__((__access__(__none__, 2)))
#else
#define SHINGLE_ADDRESS_ONLY
#endif

/* Sites */

enum {
  SHINGLE_PRODUCER,   /* The calls follow the work, if any, and complete. */
  SHINGLE_CONSUMER,   /* The calls precede the work, and may return early. */
  SHINGLE_AGGREGATOR, /* A loop of calls, which travel in batches. */
  SHINGLE_EXCHANGE,   /* See exchanges.h. */
  SHINGLE_ROUNDS,     /* A loop of calls and work; see shingle_runs. */
  SHINGLE_FUSION = SHINGLE_AGGREGATOR /* Its name in version 1. */
};

/* A tile size: the message stays as it is, whatever the settings. */
enum { SHINGLE_WHOLE = -1 };

/* What a pragma says. Members are only ever added, at the end, and zero in one
 * of those means that its clause is absent. */
typedef struct shingle_descriptor {
  int version_;    /* Of the interface: a literal, 2 or more. */
  int size_;       /* sizeof(shingle_descriptor) */
  int mpi_family_; /* SHINGLE_MPI_FAMILY */
  int role_;
  const char *name_;
  const char *file_;
  int line_;
  const char *match_;  /* Null without the clause. */
  shingle_int tile_;   /* Bytes, SHINGLE_WHOLE, or 0 without the clause. */
  int depth_;          /* 0 without the clause. */
  const char *tuning_; /* The text of a baked-in tuning file, or null. */
} shingle_descriptor;

struct shingle_site;

/* Leaves a site by an exception. A consumer finishes its streams; a producer
 * that has posted ends the job and names the site. */
void shingle_unwind(struct shingle_site *site_);

#if defined(__cplusplus) && defined(__clang__)
/* shingle_make_site returns a copy, though the type has a destructor. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated"
#endif

/* The handle of a site, good for any number of executions in turn. It may be
 * moved between executions. Its members are the runtime's alone. They show here
 * because version 1 initialised them by position, so they can never change. */
typedef struct shingle_site {
  int abi_;
  int role_;
  const char *name_;
  const char *file_;
  int line_;
  const char *match_;
  shingle_int tile_;
  int depth_;
  const void *tuning_;
  void *state_; /* Null between executions. */
#ifdef __cplusplus
  ~shingle_site() {
    if (state_)
      shingle_unwind(this);
  }
#endif
} shingle_site;

#if defined(__cplusplus) && defined(__clang__)
#pragma clang diagnostic pop
#endif

/* Makes a handle in the caller's storage, which needs no closing. C and C++ use
 * it through shingle_make_site:
 *
 *   const shingle_descriptor pragma = {2, sizeof(shingle_descriptor), ...};
 *   shingle_site site = shingle_make_site(&pragma);
 *
 * The descriptor need not outlive the call, and MPI need not have started. The
 * job ends if this runtime cannot serve the descriptor's version, clauses or
 * family of MPI. */
void shingle_init_site(shingle_site *storage_,
                       const shingle_descriptor *descriptor_);

/* The same in storage of the runtime's, for callers that see a handle only as a
 * pointer. Closing does shingle_finish, and frees the handle. */
shingle_site *shingle_open(const shingle_descriptor *descriptor_);
void shingle_close(shingle_site *site_);

/* Joins a producer and a consumer for one execution, before either starts. A
 * producer shares its calls with the consumer after it; a consumer shares its
 * work with the producer after it. What is shared is addressed through the
 * earlier site. */
void shingle_chain(shingle_site *earlier_, shingle_site *later_);

/* Completes whatever any site but a producer still has under way. */
void shingle_finish(shingle_site *site_);

/* Hands a site to the function that this thread is about to call, which has
 * other callers too. shingle_borrow takes it if the keys are equal, and gives
 * null otherwise. Calls and strips of a null site do as the original did, and
 * to lend one does nothing. */
void shingle_lend(shingle_site *site_, const char *key_);
shingle_site *shingle_borrow(const char *key_);

/* Listing sites for the report
 *
 * A rewritten file lists its sites once, from a constructor, so that the report
 * also holds those that never run. Name, file and line identify a site, and are
 * those of its descriptor. Repeats are ignored, and MPI
 * need not have started. */
void shingle_list_site(const char *name_, const char *file_, int line_,
                       const char *match_, shingle_int tile_);

enum {
  SHINGLE_COMPUTES, /* Anything but the following. */
  SHINGLE_COPIES    /* Only copies memory, or fills it with one value. */
};

/* Names the outermost loop of a nest in the work of the site that was listed
 * last. A listed site with none has no loop. */
void shingle_list_work(const char *file_, int line_, int kind_);

/* Says that the program receives from MPI_ANY_SOURCE. It may then use one
 * message to hold back another, so no site sends ahead of what it receives. */
void shingle_list_wildcards(void);

#ifndef SHINGLE_WITHOUT_MPI

/* The calls. Each takes a site and then the arguments of its MPI namesake. One
 * that returns an error leaves nothing of its site under way. The table below
 * declares these forms of them:
 *
 * shingle_allreduce
 *   Makes the call.
 *
 * shingle_expect_allreduce
 *   Announces a producer's call, in any of its forms. Announce them in order,
 *   before the description, so that tiles can leave during the work.
 *
 *   The real call must then have the same arguments, unless the description has
 *   ended in doubt. So list with shingle_depends the memory that they were
 *   loaded from. Arrays of counts, offsets and datatypes need no listing, and
 *   are not read before the description ends.
 *
 *   Within a consumer's description, it only tells shingle_in_doubt what the
 *   call will receive into.
 *
 * shingle_iallreduce
 *   For a collective whose wait follows at once. It does as the blocking form
 *   does, and leaves MPI_REQUEST_NULL to be waited for.
 *
 * shingle_isend
 *   In a consumer, starts an ordinary request and notes its buffer.
 *
 * shingle_matched_isend
 *   At a site with a match, starts what shingle_send would do. Its request must
 *   go to shingle_matched_wait(all), and until then the program may communicate
 *   only through the site. A producer may start receives before it announces
 *   its other calls.
 *
 * shingle_allreduce_c, shingle_expect_allreduce_c, shingle_iallreduce_c, ...
 *   The same with large counts, under MPI 4. */

#define SHINGLE_BLOCKING(name, c, ...)                                         \
  int shingle_##name##c(shingle_site *site_, __VA_ARGS__);                     \
  SHINGLE_ADDRESS_ONLY                                                         \
  void shingle_expect_##name##c(shingle_site *site_, __VA_ARGS__);
#define SHINGLE_COLLECTIVE(name, c, ...)                                       \
  int shingle_##name##c(shingle_site *site_, __VA_ARGS__, MPI_Comm comm_);     \
  int shingle_i##name##c(shingle_site *site_, __VA_ARGS__, MPI_Comm comm_,     \
                         MPI_Request *request_);                               \
  SHINGLE_ADDRESS_ONLY                                                         \
  void shingle_expect_##name##c(shingle_site *site_, __VA_ARGS__,              \
                                MPI_Comm comm_);
#define SHINGLE_START(name, c, ...)                                            \
  int shingle_##name##c(shingle_site *site_, __VA_ARGS__, MPI_Comm comm_,      \
                        MPI_Request *request_);                                \
  int shingle_matched_##name##c(shingle_site *site_, __VA_ARGS__,              \
                                MPI_Comm comm_, MPI_Request *request_);

/* Runs of arguments, with counts of type N and offsets of type D. */
#define SHINGLE_OUT(N) const void *send_, N send_count_, MPI_Datatype send_type_
#define SHINGLE_OUT_V(N, D)                                                    \
  const void *send_, const N *send_counts_, const D *send_offsets_,            \
      MPI_Datatype send_type_
#define SHINGLE_OUT_W(N, D)                                                    \
  const void *send_, const N *send_counts_, const D *send_offsets_,            \
      const MPI_Datatype *send_types_
#define SHINGLE_IN(N) void *recv_, N recv_count_, MPI_Datatype recv_type_
#define SHINGLE_IN_V(N, D)                                                     \
  void *recv_, const N *recv_counts_, const D *recv_offsets_,                  \
      MPI_Datatype recv_type_
#define SHINGLE_IN_W(N, D)                                                     \
  void *recv_, const N *recv_counts_, const D *recv_offsets_,                  \
      const MPI_Datatype *recv_types_
#define SHINGLE_BOTH(N) void *buffer_, N count_, MPI_Datatype type_
#define SHINGLE_REDUCED(N)                                                     \
  const void *send_, void *recv_, N count_, MPI_Datatype type_, MPI_Op op_
#define SHINGLE_TO int destination_, int send_tag_
#define SHINGLE_FROM int source_, int recv_tag_

/* clang-format off */
#define SHINGLE_CALLS(N, D, c)                                                                     \
  SHINGLE_COLLECTIVE(allgather, c, SHINGLE_OUT(N), SHINGLE_IN(N))                                  \
  SHINGLE_COLLECTIVE(allgatherv, c, SHINGLE_OUT(N), SHINGLE_IN_V(N, D))                            \
  SHINGLE_COLLECTIVE(allreduce, c, SHINGLE_REDUCED(N))                                             \
  SHINGLE_COLLECTIVE(alltoall, c, SHINGLE_OUT(N), SHINGLE_IN(N))                                   \
  SHINGLE_COLLECTIVE(alltoallv, c, SHINGLE_OUT_V(N, D), SHINGLE_IN_V(N, D))                        \
  SHINGLE_COLLECTIVE(alltoallw, c, SHINGLE_OUT_W(N, D), SHINGLE_IN_W(N, D))                        \
  SHINGLE_COLLECTIVE(bcast, c, SHINGLE_BOTH(N), int root_)                                         \
  SHINGLE_COLLECTIVE(exscan, c, SHINGLE_REDUCED(N))                                                \
  SHINGLE_COLLECTIVE(gather, c, SHINGLE_OUT(N), SHINGLE_IN(N), int root_)                          \
  SHINGLE_COLLECTIVE(gatherv, c, SHINGLE_OUT(N), SHINGLE_IN_V(N, D), int root_)                    \
  SHINGLE_COLLECTIVE(neighbor_allgather, c, SHINGLE_OUT(N), SHINGLE_IN(N))                         \
  SHINGLE_COLLECTIVE(neighbor_allgatherv, c, SHINGLE_OUT(N), SHINGLE_IN_V(N, D))                   \
  SHINGLE_COLLECTIVE(neighbor_alltoall, c, SHINGLE_OUT(N), SHINGLE_IN(N))                          \
  SHINGLE_COLLECTIVE(neighbor_alltoallv, c, SHINGLE_OUT_V(N, D), SHINGLE_IN_V(N, D))               \
  SHINGLE_COLLECTIVE(neighbor_alltoallw, c, SHINGLE_OUT_W(N, MPI_Aint), SHINGLE_IN_W(N, MPI_Aint)) \
  SHINGLE_COLLECTIVE(reduce, c, SHINGLE_REDUCED(N), int root_)                                     \
  SHINGLE_COLLECTIVE(reduce_scatter, c, SHINGLE_REDUCED(const N *))                                \
  SHINGLE_COLLECTIVE(reduce_scatter_block, c, SHINGLE_REDUCED(N))                                  \
  SHINGLE_COLLECTIVE(scan, c, SHINGLE_REDUCED(N))                                                  \
  SHINGLE_COLLECTIVE(scatter, c, SHINGLE_OUT(N), SHINGLE_IN(N), int root_)                         \
  SHINGLE_COLLECTIVE(scatterv, c, SHINGLE_OUT_V(N, D), SHINGLE_IN(N), int root_)                   \
  SHINGLE_BLOCKING(send, c, SHINGLE_OUT(N), SHINGLE_TO, MPI_Comm comm_)                            \
  SHINGLE_BLOCKING(ssend, c, SHINGLE_OUT(N), SHINGLE_TO, MPI_Comm comm_)                           \
  SHINGLE_BLOCKING(recv, c, SHINGLE_IN(N), SHINGLE_FROM, MPI_Comm comm_, MPI_Status *status_)      \
  SHINGLE_BLOCKING(sendrecv, c, SHINGLE_OUT(N), SHINGLE_TO, SHINGLE_IN(N), SHINGLE_FROM,           \
                   MPI_Comm comm_, MPI_Status *status_)                                            \
  SHINGLE_BLOCKING(sendrecv_replace, c, SHINGLE_BOTH(N), SHINGLE_TO, SHINGLE_FROM,                 \
                   MPI_Comm comm_, MPI_Status *status_)                                            \
  SHINGLE_START(isend, c, SHINGLE_OUT(N), SHINGLE_TO)                                              \
  SHINGLE_START(irecv, c, SHINGLE_IN(N), SHINGLE_FROM)
/* clang-format on */

SHINGLE_CALLS(int, int, )
#if MPI_VERSION >= 4
SHINGLE_CALLS(MPI_Count, MPI_Aint, _c)
#endif

#undef SHINGLE_BLOCKING
#undef SHINGLE_COLLECTIVE
#undef SHINGLE_START
#undef SHINGLE_OUT
#undef SHINGLE_OUT_V
#undef SHINGLE_OUT_W
#undef SHINGLE_IN
#undef SHINGLE_IN_V
#undef SHINGLE_IN_W
#undef SHINGLE_BOTH
#undef SHINGLE_REDUCED
#undef SHINGLE_TO
#undef SHINGLE_FROM
#undef SHINGLE_CALLS

/* In a consumer, these put off the requests of shingle_isend and shingle_irecv
 * until the work needs them, and complete any others at once. */
int shingle_wait(shingle_site *site_, MPI_Request *request_,
                 MPI_Status *status_);
int shingle_waitall(shingle_site *site_, int count_, MPI_Request *requests_,
                    MPI_Status *statuses_);

/* The first of these completes all of the site's matched requests, as far as
 * their blocking forms would have. So the others must follow at once. */
int shingle_matched_wait(shingle_site *site_, MPI_Request *request_,
                         MPI_Status *status_);
int shingle_matched_waitall(shingle_site *site_, int count_,
                            MPI_Request *requests_, MPI_Status *statuses_);

/* A barrier after a consumer's collective, on the same communicator. It leaves
 * the collective under way. All ranks must make it at this site. */
int shingle_barrier(shingle_site *site_, MPI_Comm comm_);

/* Stands for a receive buffer that does not exist yet when a call is expected.
 */
void *shingle_later(void);

/* Stands for a status that the program never reads, and that may be gone before
 * the call completes. Gives MPI's value for "ignore" unless the site is null.
 */
MPI_Status *shingle_unread(shingle_site *site_, MPI_Status *status_);

/* Stand-ins for calls that belong to no site. Each has the type of its MPI
 * namesake.
 *
 * A matched send travels as tiles, or in a batch with others, which MPI's own
 * probes would misreport or miss. These probes report the message as the
 * program sent it. To do so they may take it from MPI, so a file that uses them
 * must use these receives too. */
int shingle_mpi_probe(int source_, int tag_, MPI_Comm comm_,
                      MPI_Status *status_);
int shingle_mpi_iprobe(int source_, int tag_, MPI_Comm comm_, int *found_,
                       MPI_Status *status_);
int shingle_mpi_recv(void *recv_, int recv_count_, MPI_Datatype recv_type_,
                     int source_, int recv_tag_, MPI_Comm comm_,
                     MPI_Status *status_);
int shingle_mpi_irecv(void *recv_, int recv_count_, MPI_Datatype recv_type_,
                      int source_, int recv_tag_, MPI_Comm comm_,
                      MPI_Request *request_);
int shingle_mpi_sendrecv(const void *send_, int send_count_,
                         MPI_Datatype send_type_, int destination_,
                         int send_tag_, void *recv_, int recv_count_,
                         MPI_Datatype recv_type_, int source_, int recv_tag_,
                         MPI_Comm comm_, MPI_Status *status_);

#endif /* SHINGLE_WITHOUT_MPI */

/* Describing the work
 *
 *   while (shingle_describing(site)) { parts and their footprints }
 *
 * The body runs at most once, and only if the runtime has use for it. Leaving
 * it by `break` means doubt. The work is a row of parts: statements, and at
 * most one loop, or one group of fused loops. It begins when the description
 * ends, in the first statement part. */
int shingle_describing(shingle_site *site_);

/* Gives up on overlap for this execution; `why_` is for the report. */
void shingle_doubt(shingle_site *site_, const char *why_);

/* Whether there is doubt so far, as when shingle_depends has named memory that
 * an earlier call has yet to receive. Ask before evaluating something that
 * could trap on a stale value, such as `p->n` or `n / k`. */
int shingle_in_doubt(shingle_site *site_);

/* Opens the next part. Statement parts are numbered from 0. */
void shingle_statement(shingle_site *site_);

enum {
  /* OpenMP threads share each strip. */
  SHINGLE_THREADED = 1,
  /* Only memory orders the iterations: where the footprints show them to be
   * independent, strips may run in any order. */
  SHINGLE_REORDERABLE = 2,
  /* The user says that the iterations are independent. */
  SHINGLE_INDEPENDENT = 4,
  /* In any order, the last iteration must run last. */
  SHINGLE_LAST_STAYS_LAST = 8,
  /* Runs each strip right after the loop described before it, if the trip
   * counts are equal and no dependence forbids it. */
  SHINGLE_FUSED = 16,
  /* Is nested in other loops, which each strip runs anew. That needs
   * independent iterations. */
  SHINGLE_NESTED = 32,
  /* If all fused loops have this, their trip counts need only have a common
   * divisor, and each strip takes the same share of each loop. Every one must
   * then ask for its first range just once in each round, in their order. */
  SHINGLE_PROPORTIONAL = 64
};

/* Opens a loop part of at most `trips_` iterations, numbered from 0. */
void shingle_loop(shingle_site *site_, shingle_int trips_, int flags_);

/* Makes the strips of the open loop multiples of `iterations_`, so that the
 * chunks of an OpenMP schedule hold the iterations that they did. */
void shingle_chunk(shingle_site *site_, shingle_int iterations_);

/* Confines the footprints that follow to one iteration of the open loop. With
 * -1 they hold for all of them again. */
void shingle_iteration(shingle_site *site_, shingle_int iteration_);

/* Footprints of the open part: iteration k may touch `width_` bytes at
 * `base_ + offset_ + k * step_`. The step is 0 in a statement or a single
 * iteration. The memory need not exist, and the numbers may be any at all. */
SHINGLE_ADDRESS_ONLY
void shingle_writes(shingle_site *site_, const volatile void *base_,
                    shingle_int offset_, shingle_int width_, shingle_int step_);
SHINGLE_ADDRESS_ONLY
void shingle_reads(shingle_site *site_, const volatile void *base_,
                   shingle_int offset_, shingle_int width_, shingle_int step_);
void shingle_reads_anything(shingle_site *site_);

/* The open part reads or writes a file, and a message may be what tells a rank
 * that it can. So a consumer's calls complete before the part, and the last
 * tile of each of a producer's messages leaves after it. */
void shingle_uses_files(shingle_site *site_);

enum {
  /* Accesses within allocations that hold none of the calls' buffers. */
  SHINGLE_OTHER_ALLOCATIONS = 1,
  /* State with no address at the pragma, such as a callee's statics. */
  SHINGLE_PRIVATE_STATE = 2
};

/* Says what the footprints of all parts leave out. The first kind means doubt
 * if a datatype may reach from one allocation into another, and either kind if
 * a reduction runs the program's own operator. */
void shingle_unlisted(shingle_site *site_, int kind_);

/* Memory that subscripts, bounds or expected arguments were read from. It means
 * doubt if any part writes it or any call of the site or its chain receives
 * into it. A consumer's call that does so completes before it returns. */
SHINGLE_ADDRESS_ONLY
void shingle_depends(shingle_site *site_, const volatile void *base_,
                     shingle_int offset_, shingle_int width_,
                     shingle_int step_);

/* A variable that the work assigns by name. It means doubt if any footprint
 * writes it too or any buffer holds it. A read of it keeps the iterations in
 * order and the loops apart. */
SHINGLE_ADDRESS_ONLY
void shingle_assigns(shingle_site *site_, const volatile void *variable_,
                     shingle_int width_);

/* A work array, as a footprint that `shingle_across` may repeat. No iteration
 * reads there what it has not written itself, and nor does any later code. So
 * fused loops may share it. */
SHINGLE_ADDRESS_ONLY
void shingle_private(shingle_site *site_, const volatile void *base_,
                     shingle_int offset_, shingle_int width_);

/* Means doubt unless `value_ + k * step_` stays within [low_, high_]. */
void shingle_fits(shingle_site *site_, shingle_int low_, shingle_int high_,
                  shingle_int value_, shingle_int step_);

/* Repeats the latest footprint or shingle_fits `count_` times, `stride_` apart,
 * as an inner loop does. A count below 1 empties it. */
void shingle_across(shingle_site *site_, shingle_int count_,
                    shingle_int stride_);

/* The same in elements of `size_` bytes: iteration k may touch `count_` of them
 * from `base_[first_ + k * step_]`. So a loop over rows of n that reads a row's
 * inner cells, `u[k * n + 1]` to `u[k * n + n - 2]`, is
 *
 *   shingle_reads_elements(site, u, sizeof u[0], 1, n - 2, n); */
SHINGLE_ADDRESS_ONLY
void shingle_writes_elements(shingle_site *site_, const volatile void *base_,
                             shingle_int size_, shingle_int first_,
                             shingle_int count_, shingle_int step_);
SHINGLE_ADDRESS_ONLY
void shingle_reads_elements(shingle_site *site_, const volatile void *base_,
                            shingle_int size_, shingle_int first_,
                            shingle_int count_, shingle_int step_);
SHINGLE_ADDRESS_ONLY
void shingle_depends_elements(shingle_site *site_, const volatile void *base_,
                              shingle_int size_, shingle_int first_,
                              shingle_int count_, shingle_int step_);

/* shingle_across, with `stride_` in the elements of the latest footprint. After
 * one in bytes, or after shingle_fits, the two are the same. */
void shingle_across_elements(shingle_site *site_, shingle_int count_,
                             shingle_int stride_);

/* Moves the latest footprint on, in iteration k, by a quotient and a remainder.
 * With x = first_ + k * step_, that is so many bytes:
 *
 *   x / period_ * per_quotient_ + x % period_ * per_remainder_ */
void shingle_cycles(shingle_site *site_, shingle_int first_, shingle_int step_,
                    shingle_int period_, shingle_int per_quotient_,
                    shingle_int per_remainder_);

/* Says of the latest footprint, in a SHINGLE_NESTED loop, that each loop around
 * that one is among its repeats, or makes up its width. If the repeats do not
 * overlap, each cell belongs to one iteration of those loops. So strips keep
 * the order of the writes to it. */
void shingle_accumulates(shingle_site *site_);

/* Indexed accesses
 *
 * A consumer may have these in its loop, and in any statement part but the
 * first. They keep the loop in order. `count[key[k]]++` is
 *
 *   shingle_writes_elements(site, count, sizeof count[0], 0, 1, 0);
 *   shingle_indexed(site, sizeof count[0], 0);
 *   shingle_reads_elements(site, key, sizeof key[0], 0, 1, 1);
 *   shingle_indices(site, sizeof key[0], 1);
 *
 * The runtime reads the indices of each strip just before it runs. */

/* The latest footprint is moved on by `scale_ * (index + bias_)` bytes. */
void shingle_indexed(shingle_site *site_, shingle_int scale_,
                     shingle_int bias_);

enum {
  SHINGLE_QUOTIENT = 1, /* `/` or `>>` */
  SHINGLE_REMAINDER,    /* `%` */
  SHINGLE_MASK          /* `&` */
};

/* Applies an operation to `index + bias_`, before that is scaled. */
void shingle_index_operation(shingle_site *site_, int operation_,
                             shingle_int operand_);

/* The calls complete ahead of an index for which `index + addend_` is not
 * within [low_, high_]. */
void shingle_index_fits(shingle_site *site_, shingle_int low_,
                        shingle_int high_, shingle_int addend_);

/* The latest footprint, which is a read with at most two repeats, holds indices
 * of `size_` bytes. The work must be sure to load each of them. It may be
 * given for one iteration after another. */
void shingle_indices(shingle_site *site_, shingle_int size_, int is_signed_);

/* Describing the rest of the work
 *
 *   while (shingle_describing_anew(site)) { parts and their footprints }
 *
 * A consumer does this between two statement parts, if its loop needs values
 * that they compute. Its calls then follow the new work, which begins here. */
int shingle_describing_anew(shingle_site *site_);

/* Functions of other files
 *
 * These name a function by a routine among the file's inspectors that only
 * calls it; see kernels.h. */

/* Lists a call that any part may make, any number of times. An argument may be
 * anything, unless it is given: as `base_ + value_`, or as the address of a
 * temporary whose first `size_` bytes hold `value_`. */
void shingle_calls(shingle_site *site_, const shingle_int *symbols_,
                   int routine_);
SHINGLE_ADDRESS_ONLY
void shingle_passes(shingle_site *site_, const volatile void *base_,
                    shingle_int value_, int position_);
void shingle_passes_copy(shingle_site *site_, shingle_int size_,
                         shingle_int value_, int position_);

/* Ends that list, and adds what the inspectors of the callees touch. It means
 * doubt if one has none, or communicates. */
void shingle_inspect_calls(shingle_site *site_);

/* A producer's work begins with the call of that function, and the description
 * is of the rest. The function begins with
 *
 *   shingle_site *site = shingle_serve(its file's symbols, its own routine);
 *   while (shingle_describing_anew(site)) { all that it does }
 *
 * The site is null for any other caller. Unless the function takes the site, no
 * tile leaves ahead of the call. */
void shingle_hands_to(shingle_site *site_, const shingle_int *symbols_,
                      int routine_);
shingle_site *shingle_serve(const shingle_int *symbols_, int routine_);

/* Running the work */

/* Comes to a statement part. The one after the loop is reached by leaving it.
 */
void shingle_reach(shingle_site *site_, int statement_);

/* The iterations [begin_, end_). A negative end is the loop's own end, which a
 * range that holds the last iteration always has. A negative begin means that
 * there are no more ranges. There is always at least one. */
typedef struct shingle_range {
  shingle_int begin_, end_;
} shingle_range;

shingle_range shingle_first_range(shingle_site *site_);
shingle_range shingle_next_range(shingle_site *site_);

/* Leaves the loop before its ranges have run out. */
void shingle_leave_loop(shingle_site *site_);

/* Drives fused loops:
 *
 *   for (int more = shingle_first_round(s); more; more = shingle_next_round(s))
 *
 * Within a round, each loop gets the round's range and then no more, as often
 * as it asks. */
int shingle_first_round(shingle_site *site_);
int shingle_next_round(shingle_site *site_);

/* For a running counter of a nested loop, whose step differs from one run of
 * that loop to the next. Call these as each run begins and ends, with the
 * number of iterations before or after the strip, and add what they give to the
 * counter. The first round shows them the steps. */
shingle_int shingle_skip_before(shingle_site *site_, shingle_int before_,
                                shingle_int counter_);
shingle_int shingle_skip_after(shingle_site *site_, shingle_int after_,
                               shingle_int trips_, shingle_int counter_);

/* Guard statements that only one of those rounds may run, such as the site's
 * calls: ahead of all loops in the first, and after them in the last. Each says
 * whether this is that round, and if so does shingle_reach. */
int shingle_in_first_round(shingle_site *site_, int statement_);
int shingle_in_last_round(shingle_site *site_, int statement_);

/* The body of a SHINGLE_ROUNDS loop has statements that make calls, a head that
 * comes before the last of those, and a tail that comes after it. The loop runs
 * in ranges, each of which is a pass: an iteration comes several times, and
 * this says whether a statement of that phase runs now.
 *
 * The work is described as fused loops. The first holds the head as far as the
 * first statement of calls, the next goes on to the second, and the last holds
 * the tail. What the calls' arguments and the unguarded statements read is
 * listed by shingle_depends. */
enum { SHINGLE_HEAD = 1, SHINGLE_MESSAGES = 2, SHINGLE_TAIL = 4 };
int shingle_runs(shingle_site *site_, int phase_);

/* In a description of rounds: a variable that only unguarded statements set,
 * and that each round hands to the next. As a pass begins, the runtime gives it
 * the value with which that round began. */
void shingle_carries(shingle_site *site_, volatile void *variable_,
                     shingle_int width_);

/* Lets messages move on, if this thread runs a tail or a long iteration of
 * fused loops. */
void shingle_progress(void);

#undef SHINGLE_ADDRESS_ONLY

#ifdef __cplusplus
}
#endif

#ifndef SHINGLE_WITHOUT_MPI
#include <shingle/exchanges.h>
#endif
#include <shingle/strips.h>

#endif
