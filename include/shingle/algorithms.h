/* The part of shingle.h for a site whose loop is a standard algorithm. Each
 * function takes a site and then the arguments of its namesake in `std`. It
 * makes the same iterations in the same order, a strip at a time. */
#ifndef SHINGLE_ALGORITHMS_H
#define SHINGLE_ALGORITHMS_H

#include <shingle/shingle.h>

#ifdef __cplusplus
extern "C++" {

/* The strips of a loop of `count_` iterations, which run in order. */
class shingle_strips {
public:
  template <class shingle_count>
  shingle_strips(shingle_site *site_, shingle_count count_)
      : strip_(shingle_first_strip(site_, 0, 1)),
        total_(static_cast<shingle_int>(count_)) {}

  bool more_() const { return shingle_more(strip_) != 0; }
  void next_() { strip_ = shingle_next_strip(strip_); }
  shingle_int length_() const {
    return shingle_until(strip_, total_) - shingle_from(strip_);
  }

private:
  shingle_strip strip_;
  shingle_int total_;
};

template <class shingle_in, class shingle_function>
shingle_function shingle_for_each(shingle_site *site_, shingle_in in_,
                                  shingle_in end_, shingle_function visit_) {
  for (shingle_strips s_(site_, end_ - in_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++in_)
      (void)visit_(*in_);
  return visit_;
}

template <class shingle_in, class shingle_out, class shingle_function>
shingle_out shingle_transform(shingle_site *site_, shingle_in in_,
                              shingle_in end_, shingle_out out_,
                              shingle_function make_) {
  for (shingle_strips s_(site_, end_ - in_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++in_, (void)++out_)
      *out_ = make_(*in_);
  return out_;
}

template <class shingle_in, class shingle_other, class shingle_out,
          class shingle_function>
shingle_out shingle_transform(shingle_site *site_, shingle_in in_,
                              shingle_in end_, shingle_other other_,
                              shingle_out out_, shingle_function make_) {
  for (shingle_strips s_(site_, end_ - in_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0;
         --k_, ++in_, (void)++other_, (void)++out_)
      *out_ = make_(*in_, *other_);
  return out_;
}

template <class shingle_out, class shingle_count, class shingle_function>
shingle_out shingle_generate_n(shingle_site *site_, shingle_out out_,
                               shingle_count count_, shingle_function make_) {
  for (shingle_strips s_(site_, count_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++out_)
      *out_ = make_();
  return out_;
}

template <class shingle_out, class shingle_function>
void shingle_generate(shingle_site *site_, shingle_out out_, shingle_out end_,
                      shingle_function make_) {
  for (shingle_strips s_(site_, end_ - out_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++out_)
      *out_ = make_();
}

template <class shingle_out, class shingle_value>
void shingle_iota(shingle_site *site_, shingle_out out_, shingle_out end_,
                  shingle_value value_) {
  for (shingle_strips s_(site_, end_ - out_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++out_, (void)++value_)
      *out_ = value_;
}

template <class shingle_out, class shingle_count, class shingle_value>
shingle_out shingle_fill_n(shingle_site *site_, shingle_out out_,
                           shingle_count count_, const shingle_value &value_) {
  for (shingle_strips s_(site_, count_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++out_)
      *out_ = value_;
  return out_;
}

template <class shingle_out, class shingle_value>
void shingle_fill(shingle_site *site_, shingle_out out_, shingle_out end_,
                  const shingle_value &value_) {
  shingle_fill_n(site_, out_, end_ - out_, value_);
}

/* These two are only for plain elements of one type, in rows. */
template <class shingle_in, class shingle_count, class shingle_out>
shingle_out shingle_copy_n(shingle_site *site_, shingle_in in_,
                           shingle_count count_, shingle_out out_) {
  for (shingle_strips s_(site_, count_); s_.more_(); s_.next_()) {
    const shingle_int length_ = s_.length_();
    if (length_ <= 0)
      continue;
    __builtin_memmove(static_cast<void *>(__builtin_addressof(*out_)),
                      __builtin_addressof(*in_),
                      static_cast<unsigned long>(length_) * sizeof *in_);
    in_ += length_;
    out_ += length_;
  }
  return out_;
}

template <class shingle_in, class shingle_out>
shingle_out shingle_copy(shingle_site *site_, shingle_in in_, shingle_in end_,
                         shingle_out out_) {
  return shingle_copy_n(site_, in_, end_ - in_, out_);
}

/* These three are only for sums that are numbers. */
template <class shingle_in, class shingle_sum>
shingle_sum shingle_accumulate(shingle_site *site_, shingle_in in_,
                               shingle_in end_, shingle_sum sum_) {
  for (shingle_strips s_(site_, end_ - in_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++in_)
      sum_ = static_cast<shingle_sum>(sum_ + *in_);
  return sum_;
}

template <class shingle_in, class shingle_other, class shingle_sum>
shingle_sum shingle_inner_product(shingle_site *site_, shingle_in in_,
                                  shingle_in end_, shingle_other other_,
                                  shingle_sum sum_) {
  for (shingle_strips s_(site_, end_ - in_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++in_, (void)++other_)
      sum_ = static_cast<shingle_sum>(sum_ + *in_ * *other_);
  return sum_;
}

template <class shingle_in, class shingle_sum, class shingle_function>
shingle_sum shingle_accumulate(shingle_site *site_, shingle_in in_,
                               shingle_in end_, shingle_sum sum_,
                               shingle_function add_) {
  for (shingle_strips s_(site_, end_ - in_); s_.more_(); s_.next_())
    for (shingle_int k_ = s_.length_(); k_ > 0; --k_, ++in_)
#if __cplusplus > 201703L
      sum_ = add_(static_cast<shingle_sum &&>(sum_), *in_);
#else
      sum_ = add_(sum_, *in_);
#endif
  return sum_;
}
}
#endif

#endif
