// Algorithms, reverse iterators and views as the loops of producers and consumers.
// expect: overlap
// ranks: 3
// flags: -std=c++20
#include "twice.h"
#include <algorithm>
#include <numeric>
#include <ranges>
#include <vector>

using Row = std::vector<long>;

static long twice(long x) { return 2 * x; }

static void shift(const Row &from, Row &to, long by) {
  std::transform(from.rbegin(), from.rend(), to.rbegin(), [by](long x) { return x + by; });
}

static void gather(const Row &mine, Row &all) {
  MPI_Allgather(mine.data(), mine.size(), MPI_LONG, all.data(), mine.size(), MPI_LONG, MPI_COMM_WORLD);
}

static void producers(Row &in, Row &mine, Row &all, int n, int rep) {
  WATCH(&mine[n - 1]);
#pragma shingle overlap
  std::transform(in.begin(), in.end(), mine.begin(), twice); // the work
  gather(mine, all);
  CHECKSUM(all.data(), n * ranks);

  // The generator's state runs on from one strip to the next.
  WATCH(&mine[n - 1]);
#pragma shingle overlap
  std::generate(mine.begin(), mine.end(), [slot = 0, rep]() mutable { return payload(rank, slot++, rep); });
  gather(mine, all);
  CHECKSUM(all.data(), n * ranks);

  WATCH(&mine[n - 1]);
#pragma shingle overlap
  std::iota(mine.begin(), mine.end(), rank + rep);
  gather(mine, all);
  CHECKSUM(all.data(), n * ranks);

  WATCH(&mine[n - 1]);
#pragma shingle overlap
  std::copy(in.begin(), in.end(), mine.data());
  gather(mine, all);
  CHECKSUM(all.data(), n * ranks);

  WATCH(&mine[n - 1]);
#pragma shingle overlap
  std::fill_n(mine.data(), n, rank + rep);
  gather(mine, all);
  CHECKSUM(all.data(), n * ranks);

  WATCH(&mine[0]);
#pragma shingle overlap
  shift(in, mine, 5);
  gather(mine, all);
  CHECKSUM(all.data(), n * ranks);

  WATCH(&mine[0]);
#pragma shingle overlap
  for (auto cell = mine.rbegin(); cell != mine.rend(); ++cell)
    *cell += 3;
  gather(mine, all);
  CHECKSUM(all.data(), n * ranks);
}

static void consumers(Row &in, Row &out, int n) {
  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Bcast(in.data(), n, MPI_LONG, 0, MPI_COMM_WORLD);
  std::transform(in.begin(), in.end(), out.begin(), out.begin(), std::plus<>()); // the work
  CHECKSUM(out.data(), n);

  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Bcast(out.data(), n, MPI_LONG, ranks - 1, MPI_COMM_WORLD);
  const double sum = std::accumulate(out.begin(), out.end(), 0.1);
  CHECKSUM(&sum, 1);

  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Bcast(in.data(), n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i : std::views::iota(1, n))
    out[i] = in[i] - in[i - 1] + rank;
  CHECKSUM(out.data(), n);

  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Bcast(out.data(), n, MPI_LONG, ranks - 1, MPI_COMM_WORLD);
  for (long &cell : out | std::views::reverse)
    cell += rank;
  CHECKSUM(out.data(), n);
}

static void test(int rep) {
  const int n = 1000;
  Row in(n), mine(n), all(n * ranks);
  for (int i = 0; i < n; i++)
    in[i] = payload(rank, i, rep);
  producers(in, mine, all, n, rep);
  consumers(in, mine, n);

  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Scatter(all.data(), n, MPI_LONG, mine.data(), n, MPI_LONG, 0, MPI_COMM_WORLD);
#pragma shingle overlap
  std::for_each(mine.begin(), mine.end(), [](long &x) { x = x * 3 + rank; });
  MPI_Allgather(mine.data(), n, MPI_LONG, all.data(), n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(all.data(), n * ranks);
}
