/* The inline part of shingle.h: turns ranges of iterations into values of a
 * loop's variable. Strips pass by value, so that they stay in registers and the
 * loop inside still vectorises. */
#ifndef SHINGLE_STRIPS_H
#define SHINGLE_STRIPS_H

#include <shingle/shingle.h>

/* Not static, which an `inline` function of C may not call. */
#define SHINGLE_INLINE                                                         \
  extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

#ifdef __cplusplus
extern "C++" {
#endif

/* A handle as the initialiser of an automatic variable; see shingle_init_site.
 */
SHINGLE_INLINE shingle_site
shingle_make_site(const shingle_descriptor *descriptor_) {
  shingle_site site_;
  shingle_init_site(&site_, descriptor_);
  return site_;
}

#ifdef __cplusplus
}
#endif

/* libshingle also exports each of the C functions below, for other languages.
 */
#ifdef SHINGLE_DEFINE_STRIPS
#undef SHINGLE_INLINE
#define SHINGLE_INLINE
#endif

#ifdef __cplusplus
extern "C" {
#endif

SHINGLE_INLINE shingle_int shingle_min(shingle_int a_, shingle_int b_) {
  return a_ < b_ ? a_ : b_;
}

SHINGLE_INLINE shingle_int shingle_max(shingle_int a_, shingle_int b_) {
  return a_ > b_ ? a_ : b_;
}

/* The steps that it takes to cover a distance. */
SHINGLE_INLINE shingle_int shingle_trips(shingle_int distance_,
                                         shingle_int step_) {
  return distance_ > 0 && step_ > 0 ? (distance_ - 1) / step_ + 1 : 0;
}

#ifndef SHINGLE_WITHOUT_MPI
SHINGLE_INLINE int shingle_rank(MPI_Comm comm_) {
  int rank_ = 0;
  MPI_Comm_rank(comm_, &rank_);
  return rank_;
}

SHINGLE_INLINE int shingle_size(MPI_Comm comm_) {
  int size_ = 1;
  MPI_Comm_size(comm_, &size_);
  return size_;
}
#endif

typedef struct shingle_strip {
  shingle_site *site_;
  shingle_int first_, step_;
  shingle_range range_;
} shingle_strip;

SHINGLE_INLINE shingle_strip shingle_first_strip(shingle_site *site_,
                                                 shingle_int first_,
                                                 shingle_int step_) {
  shingle_strip strip_;
  strip_.site_ = site_;
  strip_.first_ = first_;
  strip_.step_ = step_;
  strip_.range_ = shingle_first_range(site_);
  return strip_;
}

SHINGLE_INLINE int shingle_more(shingle_strip strip_) {
  return strip_.range_.begin_ >= 0;
}

SHINGLE_INLINE shingle_strip shingle_next_strip(shingle_strip strip_) {
  strip_.range_ = shingle_next_range(strip_.site_);
  return strip_;
}

/* The loop variable's first value in a strip. */
SHINGLE_INLINE shingle_int shingle_from(shingle_strip strip_) {
  return strip_.first_ + strip_.range_.begin_ * strip_.step_;
}

/* A strip's bound for `<`, `>` and `!=`, given the loop's own. */
SHINGLE_INLINE shingle_int shingle_until(shingle_strip strip_,
                                         shingle_int bound_) {
  return strip_.range_.end_ < 0
             ? bound_
             : strip_.first_ + strip_.range_.end_ * strip_.step_;
}

/* A strip's bound for `<=` and `>=`. */
SHINGLE_INLINE shingle_int shingle_through(shingle_strip strip_,
                                           shingle_int bound_) {
  return strip_.range_.end_ < 0
             ? bound_
             : strip_.first_ + (strip_.range_.end_ - 1) * strip_.step_;
}

/* The iterations before a strip, and those after it. */
SHINGLE_INLINE shingle_int shingle_before(shingle_strip strip_) {
  return strip_.range_.begin_;
}

SHINGLE_INLINE shingle_int shingle_after(shingle_strip strip_,
                                         shingle_int trips_) {
  return strip_.range_.end_ < 0 ? 0 : trips_ - strip_.range_.end_;
}

/* For a call of the BLAS: the strip's part of an extent, and where its panel
 * begins in an array whose rows or columns are `stride_` bytes apart. */
SHINGLE_INLINE shingle_int shingle_panel_extent(shingle_strip strip_,
                                                shingle_int whole_) {
  return shingle_until(strip_, whole_) - strip_.range_.begin_;
}

SHINGLE_INLINE void *shingle_panel(shingle_strip strip_, const void *array_,
                                   shingle_int stride_) {
  return (void *)((__INTPTR_TYPE__)array_ + strip_.range_.begin_ * stride_);
}

/* For a loop whose header cannot be cut: each iteration ticks as it starts. */
typedef struct shingle_ticker {
  shingle_site *site_;
  shingle_int next_, end_;
} shingle_ticker;

/* The loop begins with the first tick, so its header's setup comes before it.
 */
SHINGLE_INLINE shingle_ticker shingle_make_ticker(shingle_site *site_) {
  shingle_ticker ticker_;
  ticker_.site_ = site_;
  ticker_.next_ = ticker_.end_ = 0;
  return ticker_;
}

SHINGLE_INLINE void shingle_tick(shingle_ticker *ticker_) {
  if (ticker_->next_++ == ticker_->end_)
    ticker_->end_ = ticker_->next_ == 1
                        ? shingle_first_range(ticker_->site_).end_
                        : shingle_next_range(ticker_->site_).end_;
}

/* Leaves the loop, even if it made no iteration. */
SHINGLE_INLINE void shingle_stop_ticker(shingle_ticker ticker_) {
  if (ticker_.next_ == 0)
    shingle_first_range(ticker_.site_);
  shingle_leave_loop(ticker_.site_);
}

/* A ticker whose loop begins at once, and ends with shingle_leave_loop. */
SHINGLE_INLINE shingle_ticker shingle_start_ticker(shingle_site *site_) {
  shingle_ticker ticker_ = shingle_make_ticker(site_);
  ticker_.end_ = shingle_first_range(site_).end_;
  return ticker_;
}

#ifdef __cplusplus
}
#endif

#undef SHINGLE_INLINE

#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {
/* The part of a contiguous range that a range-based loop visits in one strip.
 */
template <class shingle_iterator> struct shingle_slice {
  shingle_iterator begin_, end_;
  shingle_iterator begin() const { return begin_; }
  shingle_iterator end() const { return end_; }
};

template <class shingle_container>
auto shingle_slice_of(shingle_strip strip_, shingle_container &&all_)
    -> shingle_slice<decltype(all_.begin())> {
  return {all_.begin() + strip_.range_.begin_,
          strip_.range_.end_ < 0 ? all_.end()
                                 : all_.begin() + strip_.range_.end_};
}
}
#endif

#include <shingle/algorithms.h>
#include <shingle/teams.h>

#endif
