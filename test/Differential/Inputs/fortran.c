// What generated Fortran programs call, for each type of element. The rewriter
// sees none of it.
#include "harness.h"

#include <stdint.h>

void keep_integer_(const int *value) { keep(*value); }

#define FOR_ELEMENT(type, name)                                                \
  void fill_##name##_(type *array, const int *count, const int *salt) {        \
    for (int i = 0; i < *count; i++)                                           \
      array[i] = mix(i, mix(*salt, own_rank())) % 65521;                       \
  }                                                                            \
  void observe_##name##_(const type *array, const int *count) {                \
    for (int i = 0; i < *count; i++)                                           \
      keep(array[i]);                                                          \
  }                                                                            \
  void rotate_##name##_(type *to, const type *from, const int *count,          \
                        const int *shift) {                                    \
    rotate_row(to, from, sizeof *to, *count, *shift);                          \
  }

FOR_ELEMENT(double, real)
FOR_ELEMENT(int, integer)
FOR_ELEMENT(int64_t, long)
