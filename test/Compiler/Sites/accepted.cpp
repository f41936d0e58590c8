// C++ as people write it, with nothing added but pragmas. The output must compile cleanly.
// RUN: %verify -o %t.cpp -- -std=c++20
// RUN: %compiles -std=c++20 %t.cpp
#include "program.h"
#include <chrono>
#include <complex>
#include <functional>
#include <iostream>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <vector>

class Matrix {
public:
  double &operator()(size_t i, size_t j) { return cells[i * width + j]; }
  double operator()(size_t i, size_t j) const { return cells[i * width + j]; }
  double *operator[](size_t i) { return &cells[i * width]; }
  size_t rows() const { return height; }
  size_t columns() const { return width; }
  size_t size() const { return cells.size(); }
  double *data() { return cells.data(); }

private:
  size_t height, width;
  std::vector<double> cells;
};

void timed_product(const Matrix &x, const Matrix &y, Matrix &z, Matrix &all) {
  auto start = std::chrono::steady_clock::now();
  // expected-remark@+1 {{loop is overlapped with 'MPI_Gather'}}
#pragma shingle overlap
  for (size_t i = 0; i < x.rows(); ++i)
    for (size_t j = 0; j < y.columns(); ++j)
      for (size_t k = 0; k < x.columns(); ++k)
        z(i, j) += x(i, k) * y(k, j);
  std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::cout << std::fixed << taken.count() << " s" << std::endl;
  MPI_Gather(z.data(), z.size(), MPI_DOUBLE, all.data(), z.size(), MPI_DOUBLE, 0, comm);
}

void panel(Matrix &x, Matrix &y, Matrix &z) {
  // expected-remark@+1 {{'MPI_Bcast' is overlapped with the work after it}}
#pragma shingle overlap
  MPI_Bcast(&x(0, 0), x.size(), MPI_DOUBLE, 0, comm);
  for (size_t i = 0; i < x.rows(); ++i)
    for (size_t k = 0; k < x.columns(); ++k)
      for (size_t j = 0; j < y.columns(); ++j)
        z[i][j] += x[i][k] * y[k][j];
}

using Complex = std::complex<double>;

void fourier(const std::vector<Complex> &x, std::vector<Complex> &all) {
  std::vector<Complex> y(n);
  // expected-remark@+1 {{loop is overlapped with 'MPI_Allgather'}}
#pragma shingle overlap
  for (int k = 0; k < n; k++)
    for (size_t t = 0; t < x.size(); t++)
      y[k] += x[t] * std::exp(Complex(0, -2 * M_PI * (k + rank * n) * t));
  MPI_Allgather(&y[0], n, MPI_DOUBLE_COMPLEX, &all[0], n, MPI_DOUBLE_COMPLEX, comm);
}

std::vector<double> nested_vectors(const std::vector<std::vector<double>> &rows,
                                   const std::vector<double> &x, std::vector<double> &y) {
  // expected-remark@+1 {{loop is overlapped with 'MPI_Allgather'}}
#pragma shingle overlap
  for (size_t i = 0; i < rows.size(); ++i)
    y.at(i) = std::inner_product(rows[i].begin(), rows[i].end(), x.begin(), 0.0);
  std::vector<double> all(y.size() * ranks);
  MPI_Allgather(y.data(), y.size(), MPI_DOUBLE, all.data(), y.size(), MPI_DOUBLE, comm);
  return all;
}

void owned_buffer(std::vector<double> &all) {
  auto mine = std::make_unique<double[]>(n);
  auto value = [&](int i) { return c[i] * rank; };
  // expected-remark@+1 {{loop is overlapped with 'MPI_Gather'}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    std::vector<double> scratch(8, value(i));
    mine[i] = std::accumulate(scratch.begin(), scratch.end(), 0.0);
  }
  if (rank == 0)
    all.resize(n * ranks);
  MPI_Gather(mine.get(), n, MPI_DOUBLE, rank == 0 ? all.data() : nullptr, n, MPI_DOUBLE, 0, comm);
}

class Simulation {
public:
  void step();

private:
  void forces() {
    for (int i = first; i < end; ++i)
      for (const Complex &other : position)
        force[i] += other - position[i];
  }
  void share() {
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, force.data(), counts, displs, MPI_DOUBLE, comm);
  }

  std::vector<Complex> position, force;
  int first, end;
};

void Simulation::step() {
  // expected-remark@+1 {{as site 'accepted.Simulation.step.allgatherv'}}
#pragma shingle overlap
  forces();
  share();
}

static void check(int code) {
  if (code != MPI_SUCCESS)
    throw std::runtime_error("MPI failed");
}

void throwing_check(std::vector<double> &mine, std::span<double> all) {
  // expected-remark@+1 {{loop is overlapped with 'MPI_Allreduce'}}
#pragma shingle overlap
  for (auto it = mine.begin(); it != mine.end(); ++it)
    *it *= 2;
  check(MPI_Allreduce(mine.data(), all.data(), int(mine.size()), MPI_DOUBLE, MPI_SUM, comm));
}

void random_cells(std::vector<double> &cells, const std::function<double(double)> &shape) {
  std::mt19937 engine(rank);
  std::normal_distribution<double> normal;
  // expected-remark@+1 {{loop is overlapped with 'MPI_Bcast'}}
#pragma shingle overlap writes()
  for (double &cell : cells)
    cell = shape(normal(engine));
  MPI_Bcast(cells.data(), cells.size(), MPI_DOUBLE, 0, comm);
}

enum class Scheme { Doubling, Adding };

std::pair<int, int> share_of(int count);

void scoped_cases_and_bindings(Scheme how) {
  const auto [first, last] = share_of(n);
#pragma shingle overlap // expected-remark {{the work is the loops at}}
  switch (how) {
  case Scheme::Doubling:
    for (int i = first; i < last; i++)
      a[i] *= 2;
    break;
  case Scheme::Adding:
    std::iota(a + first, a + last, 1.0);
  }
  MPI_Allreduce(a, b, n, MPI_DOUBLE, MPI_SUM, comm);
}
