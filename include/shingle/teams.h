/* The part of shingle.h for a loop that OpenMP threads share with `omp for`.
 * The team's master holds the site, and the others follow its strips.
 *
 * Whatever needs OpenMP is inline, and so is compiled as the program is.
 * Without OpenMP, a team is one thread. */
#ifndef SHINGLE_TEAMS_H
#define SHINGLE_TEAMS_H

#include <shingle/shingle.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each thread has its own. One of them is the host, through whose object all
 * communicate, so that must last until a barrier after its last use. */
typedef struct shingle_team {
  shingle_int storage_[16];
} shingle_team;

void shingle_open_team(shingle_team *team_);

/* Names a value that the master's description rests on, which must be the same
 * on all threads: `base_ + offset_`. If `width_` is not 0, that is the address
 * of an object which is only read, and each thread may also have an equal copy
 * on its own stack. All threads name theirs in the same order. */
void shingle_team_input(shingle_team *team_, const volatile void *base_,
                        shingle_int offset_, shingle_int width_);

/* Compares the thread's inputs with those of `host_`. */
void shingle_join_team(shingle_team *team_, shingle_team *host_);

/* In a description, once all have joined: means doubt if any inputs differ. */
void shingle_check_team(shingle_site *site_, const shingle_team *team_);

/* One thread leaves up to 80 bytes for all to copy, after a barrier. */
void shingle_offer(shingle_team *team_, const void *from_, shingle_int bytes_);
void shingle_take(const shingle_team *team_, void *to_, shingle_int bytes_);

/* Not static, which an `inline` function of C may not call. */
#define SHINGLE_INLINE                                                         \
  extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

SHINGLE_INLINE void shingle_team_barrier(void) {
#ifdef _OPENMP
#pragma omp barrier
#endif
}

SHINGLE_INLINE int shingle_is_master(void) {
  int found_ = 0;
#ifdef _OPENMP
#pragma omp master
#endif
  found_ = 1;
  return found_;
}

/* Null on any other thread, which then runs the program as it is written. */
SHINGLE_INLINE shingle_site *shingle_on_master(shingle_site *site_) {
  return shingle_is_master() ? site_ : (shingle_site *)0;
}

/* Waits for all threads, picks the host, and joins it. */
SHINGLE_INLINE void shingle_meet(shingle_team *team_) {
  shingle_team *host_ = team_;
#ifdef _OPENMP
#pragma omp single copyprivate(host_)
  host_ = team_;
#endif
  shingle_join_team(team_, host_);
}

/* Gives each thread's strip the range of the master's. */
SHINGLE_INLINE shingle_strip shingle_follow_master(shingle_team *team_,
                                                   shingle_strip strip_) {
  shingle_range range_ = strip_.range_;
  if (shingle_is_master())
    shingle_offer(team_, &range_, sizeof range_);
  shingle_team_barrier();
  shingle_take(team_, &range_, sizeof range_);
  strip_.range_ = range_;
  if (!shingle_more(strip_))
    shingle_team_barrier();
  return strip_;
}

/* As shingle_first_strip and shingle_next_strip, for all threads together. The
 * runtime learns that a strip is done only when all have finished it. */
SHINGLE_INLINE shingle_strip shingle_first_team_strip(shingle_team *team_,
                                                      shingle_site *site_,
                                                      shingle_int first_,
                                                      shingle_int step_) {
  shingle_open_team(team_);
  shingle_meet(team_);
  return shingle_follow_master(
      team_, shingle_first_strip(shingle_on_master(site_), first_, step_));
}

SHINGLE_INLINE shingle_strip shingle_next_team_strip(shingle_team *team_,
                                                     shingle_strip strip_) {
  shingle_team_barrier();
  return shingle_follow_master(team_, shingle_next_strip(strip_));
}

#undef SHINGLE_INLINE

#ifdef __cplusplus
}
#endif

#endif
