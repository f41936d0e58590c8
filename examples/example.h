// What the examples share: reading arguments, and printing the result. There is
// nothing of Shingle in it.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <mpi.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static inline int world_rank(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static inline int world_size(void) {
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks;
}

// Ends the job unless a condition, which all ranks agree on, holds.
static inline void require(int condition, const char *message) {
  if (condition)
    return;
  if (world_rank() == 0)
    fprintf(stderr, "error: %s\n", message);
  MPI_Finalize();
  exit(2);
}

static inline int argument(int argc, char **argv, int position, int fallback,
                           int most) {
  if (position >= argc)
    return fallback;
  char *end, message[80];
  long value = strtol(argv[position], &end, 10);
  snprintf(message, sizeof message, "argument %d must be a number from 1 to %d",
           position, most);
  require(*end == '\0' && value >= 1 && value <= most, message);
  return (int)value;
}

// Returns zeroed memory, or ends the job.
static inline void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    perror("calloc");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return memory;
}

// A reproducible stand-in for a random number in [0, 1), by SplitMix64.
static inline double noise(uint64_t key) {
  uint64_t x = (key + 1) * 0x9e3779b97f4a7c15u;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return (double)((x ^ x >> 31) >> 11) / (double)(UINT64_C(1) << 53);
}

// Hashes every bit of every rank's data, by FNV-1a.
static inline uint64_t checksum(const void *data, size_t bytes) {
  uint64_t hash = 0xcbf29ce484222325u + (uint64_t)world_rank();
  for (size_t i = 0; i < bytes; i++)
    hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3u;
  MPI_Allreduce(MPI_IN_PLACE, &hash, 1, MPI_UINT64_T, MPI_BXOR, MPI_COMM_WORLD);
  return hash;
}

static inline double synchronized_time(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

// Prints the sum over the ranks of a quantity, a checksum and a time.
static inline void report(const char *quantity, double share, uint64_t hash,
                          double seconds) {
  double total = 0;
  MPI_Reduce(&share, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (world_rank() == 0)
    printf("%s %.9g\nchecksum %016" PRIx64 "\nseconds %.4f\n", quantity, total,
           hash, seconds);
}

#endif
