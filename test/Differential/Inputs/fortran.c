// What generated Fortran programs call, for each type of element. The rewriter
// sees none of it.
#include "harness.h"

#include <stdint.h>

void keep_integer_(const int *value) { keep(*value); }

// Stands in for the BLAS. It transposes only its second factor.
void dgemm_(const char *plain, const char *how, const int *m, const int *n,
            const int *k, const double *alpha, const double *a, const int *lda,
            const double *b, const int *ldb, const double *beta, double *c,
            const int *ldc) {
  (void)plain;
  for (int j = 0; j < *n; j++)
    for (int i = 0; i < *m; i++) {
      double sum = 0;
      for (int l = 0; l < *k; l++)
        sum += a[i + l * *lda] * b[*how == 'N' ? l + j * *ldb : j + l * *ldb];
      c[i + j * *ldc] = *alpha * sum + *beta * c[i + j * *ldc];
    }
}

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
