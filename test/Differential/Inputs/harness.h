// What generated programs share. Bodies that are here are visible to the
// rewriter, and those in harness.c are not.
#ifndef SHINGLE_DIFFERENTIAL_HARNESS_H
#define SHINGLE_DIFFERENTIAL_HARNESS_H

#include <errno.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
extern "C" {
#endif

// The length of every array, which no generated subscript reaches.
enum { CELLS = 4096 };

#define AT(row, length, column) ((row) * (length) + (column))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define CHECK(call)                                                            \
  do {                                                                         \
    if ((call) != MPI_SUCCESS)                                                 \
      MPI_Abort(MPI_COMM_WORLD, 3);                                            \
  } while (0)

static inline long at(long row, long length, long column) {
  return row * length + column;
}

static inline int advance(int *counter) { return (*counter)++; }

// Small enough that sums of these are exact in a double.
static inline unsigned long mix(unsigned long a, unsigned long b) {
  return ((a * 31 + b + 7) * 2654435761u >> 9) & 0xfffff;
}

// Fills an array of CELLS elements, and makes it part of every observation.
void track(void *array, MPI_Datatype type);
// A new tracked array, which lives as long as the program.
void *fresh(MPI_Datatype type);
// Adds a value, or all tracked arrays, to the program's result.
void keep(long value);
void observe(void);
void keep_bytes(const void *data, size_t bytes);
// Gives an array values that depend on the rank and the salt. Doubles are
// positive and below a million, and their sums round.
void refill(void *array, MPI_Datatype type, int count, int salt);

int own_rank(void);
// The rank that each link sends to, or with a `way` of -1 receives from. Links
// go down and up by one rank, and then by two.
int *peers(int links, int way, int periodic);

// Memory and tables that live as long as the program.
void *scratch(size_t bytes);
int *shuffled(int count);
void *row_pointers(void *array, MPI_Datatype type, int rows, int cols);
int *uneven(int most, int ranks, int salt);
int *displacements(int most, int ranks, int backwards);

// Datatypes that live as long as the program.
MPI_Datatype spaced(MPI_Datatype type);
MPI_Datatype padded_rows(MPI_Datatype type, int rows, int cols);
MPI_Datatype reversed_rows(MPI_Datatype type, int rows, int cols);
MPI_Datatype column(MPI_Datatype type, int rows, int stride);

MPI_Datatype at_address(void *array, int count, MPI_Datatype type);

// The world in the opposite order, or one of its two halves.
MPI_Comm reversed_world(void);
MPI_Comm half_world(void);

// An external kernel: copies `count` elements, rotated by `shift`.
void rotate_row(void *to, const void *from, size_t size, int count, int shift);

// Each generated file ends in this table, whose last entry is null.
struct program {
  int seed;
  void (*run)(void);
};
extern const struct program programs[];

#ifdef __cplusplus
}
#endif

#endif
