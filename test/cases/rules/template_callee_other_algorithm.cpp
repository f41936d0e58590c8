// Other instances of a callee give its algorithm a list, or elements of two types.
// expect: refuse no-loop, refuse no-loop, rewritten
// ranks: 2
#include "twice.h"

#include <algorithm>
#include <list>

template <class In> static void triple(In first, In last, long *to) {
  std::transform(first, last, to, [](long x) { return 3 * x; });
}
template <class In> static void widen(In first, In last, long *to) { std::copy(first, last, to); }
template <class In> static void negate(In first, In last, long *to) {
  std::transform(first, last, to, [](long x) { return -x; });
}

static void test(int rep) {
  enum { N = 600 };
  static long a[N], b[N];
  static int narrow[2 * N];
  for (int i = 0; i < N; i++)
    narrow[i] = payload(rank, i, rep) % 1000;
  widen(narrow, narrow + N, a);
  const std::list<long> linked(a, a + N);
  triple(linked.begin(), linked.end(), a);
#pragma shingle overlap
  triple(a, a + N, b);
  MPI_Allreduce(b, a, N, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
#pragma shingle overlap
  widen(a, a + N, b);
  MPI_Allreduce(b, a, N, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  CHECKSUM(a, N);
  negate(narrow, narrow + N, a);
#pragma shingle overlap
  negate(a, a + N, b);
  MPI_Allreduce(b, a, N, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  CHECKSUM(a, N);
}
