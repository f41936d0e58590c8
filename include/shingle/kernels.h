/* The part of shingle.h that a file needs if it only has inspectors and kernels
 * for the exchange sites of other files. It does without MPI. See exchanges.h.
 */
#ifndef SHINGLE_KERNELS_H
#define SHINGLE_KERNELS_H

/* Not static, which an `inline` function of C may not call. */
#define SHINGLE_INLINE                                                         \
  extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

#ifdef __cplusplus
extern "C" {
#endif

typedef long long shingle_int;

/* Inspectors
 *
 * A file enters its inspectors from a constructor. The lines end in null, and
 * the symbols are the addresses that they name. Both must last until they are
 * removed. Inspectors of a format that the runtime does not know are ignored.
 */
void shingle_add_inspectors(int format_, const char *const *lines_,
                            const shingle_int *symbols_, int shares_memory_);
void shingle_remove_inspectors(const shingle_int *symbols_);

/* One call of a function whose loops may run early. */
typedef struct shingle_kernel shingle_kernel;

/* The steps of a kernel, which are numbered in the order of the source */

/* Whether this is an early entry, which skips all that has an effect. */
int shingle_is_early(const shingle_kernel *kernel_);
/* Whether an early entry has done its work by the end of that step. */
int shingle_stops(const shingle_kernel *kernel_, int step_);
/* Whether to make the call of that step, whose callee may then borrow its own
 * kernel. */
int shingle_enters(const shingle_kernel *kernel_, int step_);
const shingle_kernel *shingle_borrow_kernel(void);

/* Row r should ask for the cache line at first + r * stride, which a row a
 * little later will need. */
typedef struct shingle_walk {
  shingle_int first_, stride_;
} shingle_walk;
enum { SHINGLE_ROWS_IN_BAND = 64, SHINGLE_WALKS_IN_BAND = 6 };

/* The iterations that a loop nest is to run in this entry.
 *
 * A *span* is two values of a loop's variable: the first, and the one that it
 * stops at. A list of spans ends in shingle_end(), and shingle_own() stands for
 * the loop's own first value or bound. A *row* is one run of the nest's last
 * loop, or one iteration of it if it is guarded. */
typedef struct shingle_pass {
  const shingle_int *outer_; /* The spans of the outermost loop. */
  int early_;
  /* The loops that number the rows. */
  shingle_int first_[3], step_[3], trips_[3];
  /* Some step is not 1. A compiler would drop a test of the step itself, and
   * always divide. */
  int strided_;
  /* Rows outside these have no early iterations in this pass. */
  shingle_int begin_, end_;
  /* For each row, where its early spans are in the pool. The entry before
   * those says where its other spans are. */
  const unsigned *rows_;
  const shingle_int *pool_;
  const unsigned char *ahead_; /* If guarded: whether each row is early. */
  int scattered_;              /* Its outer spans gain by shingle_prefetch. */
  /* For each band of rows, or null. Unused walks come last, with no stride.
   */
  const shingle_walk *walks_;
} shingle_pass;

const shingle_pass *shingle_pass_of(const shingle_kernel *kernel_, int step_);

/* The pass has come to that place in its list of outer spans. This brings the
 * memory of a later span into the cache. */
void shingle_prefetch(const shingle_pass *pass_, const shingle_int *place_);

/* Carry a nest's variable, such as a sum, from one entry to the next. */
void shingle_restore(const shingle_pass *pass_, int slot_, void *value_,
                     int bytes_);
void shingle_save(const shingle_pass *pass_, int slot_, const void *value_,
                  int bytes_);

typedef struct shingle_span {
  shingle_int from_, until_;
  const shingle_int *next_;
  const shingle_pass *scattered_; /* Its pass, if that is. Else null. */
} shingle_span;

SHINGLE_INLINE shingle_int shingle_own(void) { return -0x7fffffffffffffffLL; }
SHINGLE_INLINE shingle_int shingle_end(void) { return shingle_own() - 1; }

/* A null list is the whole loop, or nothing. */
SHINGLE_INLINE shingle_span shingle_span_at(const shingle_int *list_,
                                            int whole_) {
  shingle_span span_;
  span_.from_ = list_ ? list_[0] : whole_ ? shingle_own() : shingle_end();
  span_.until_ = list_ && list_[0] != shingle_end() ? list_[1] : shingle_own();
  span_.next_ = list_ ? list_ + 2 : list_;
  span_.scattered_ = 0;
  return span_;
}

SHINGLE_INLINE int shingle_in_span(shingle_span span_) {
  return span_.from_ != shingle_end();
}

SHINGLE_INLINE shingle_span shingle_next_span(shingle_span span_) {
  shingle_span next_ = shingle_span_at(span_.next_, 0);
  next_.scattered_ = span_.scattered_;
  if (span_.scattered_)
    shingle_prefetch(span_.scattered_, span_.next_);
  return next_;
}

SHINGLE_INLINE shingle_int shingle_span_from(shingle_span span_,
                                             shingle_int first_) {
  return span_.from_ == shingle_own() ? first_ : span_.from_;
}

/* The shift is 0 for `<`, `>` and `!=`, -1 for `<=` and 1 for `>=`. */
SHINGLE_INLINE shingle_int shingle_span_until(shingle_span span_, int shift_,
                                              shingle_int bound_) {
  return span_.until_ == shingle_own() ? bound_ : span_.until_ + shift_;
}

SHINGLE_INLINE shingle_span shingle_outer_span(const shingle_pass *pass_) {
  const shingle_int *const none_ = 0;
  shingle_span span_ = shingle_span_at(pass_ ? pass_->outer_ : none_, 1);
  if (pass_ && pass_->scattered_)
    span_.scattered_ = pass_;
  return span_;
}

SHINGLE_INLINE shingle_int shingle_row_within(const shingle_pass *pass_,
                                              shingle_int row_, int level_,
                                              shingle_int value_) {
  shingle_int at_ = value_ - pass_->first_[level_];
  if (pass_->strided_)
    at_ /= pass_->step_[level_];
  return row_ < 0 || at_ < 0 || at_ >= pass_->trips_[level_]
             ? -1
             : row_ * pass_->trips_[level_] + at_;
}

/* Takes the values of so many loop variables, outermost first. Negative if the
 * row has no early iterations in this pass. */
SHINGLE_INLINE shingle_int shingle_row(const shingle_pass *pass_, int levels_,
                                       shingle_int i_, shingle_int j_,
                                       shingle_int k_) {
  shingle_int row_ = shingle_row_within(pass_, 0, 0, i_);
  if (levels_ > 1)
    row_ = shingle_row_within(pass_, row_, 1, j_);
  if (levels_ > 2)
    row_ = shingle_row_within(pass_, row_, 2, k_);
  return row_ >= pass_->begin_ && row_ < pass_->end_ ? row_ : -1;
}

SHINGLE_INLINE int shingle_take_walk(const shingle_walk *walk_,
                                     shingle_int row_) {
  if (!walk_->stride_)
    return 0;
  __builtin_prefetch(
      (const void *)(__UINTPTR_TYPE__)(walk_->first_ + row_ * walk_->stride_));
  return 1;
}

/* A call would cost as much as this gains. It is unrolled because a processor
 * learns a stride for each instruction. */
SHINGLE_INLINE void shingle_walk_ahead(const shingle_walk *walks_,
                                       shingle_int row_) {
  walks_ += row_ / SHINGLE_ROWS_IN_BAND * SHINGLE_WALKS_IN_BAND;
  (void)(shingle_take_walk(walks_, row_) &&
         shingle_take_walk(walks_ + 1, row_) &&
         shingle_take_walk(walks_ + 2, row_) &&
         shingle_take_walk(walks_ + 3, row_) &&
         shingle_take_walk(walks_ + 4, row_) &&
         shingle_take_walk(walks_ + 5, row_));
}

SHINGLE_INLINE shingle_span shingle_row_span(const shingle_pass *pass_,
                                             int levels_, shingle_int i_,
                                             shingle_int j_, shingle_int k_) {
  const shingle_int row_ = pass_ ? shingle_row(pass_, levels_, i_, j_, k_) : -1;
  const shingle_int *list_ = 0;
  if (row_ >= 0) {
    list_ = pass_->pool_ + pass_->rows_[row_];
    list_ = pass_->early_ ? list_ : pass_->pool_ + list_[-1];
    if (pass_->walks_)
      shingle_walk_ahead(pass_->walks_, row_);
  }
  return shingle_span_at(list_, !pass_ || !pass_->early_);
}

SHINGLE_INLINE int shingle_due(const shingle_pass *pass_, int levels_,
                               shingle_int i_, shingle_int j_, shingle_int k_) {
  const shingle_int row_ = pass_ ? shingle_row(pass_, levels_, i_, j_, k_) : -1;
  return !pass_ || (row_ >= 0 && pass_->ahead_[row_]) == pass_->early_;
}

#ifdef __cplusplus
}
#endif

#undef SHINGLE_INLINE

#endif
