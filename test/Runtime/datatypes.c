// Seeded random datatypes, packed and unpacked tile by tile, agree with MPI.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=13 %mpiexec -n 2 %t
// RUN: env SHINGLE_TILE=200 %mpiexec -n 2 %t
#include "Inputs/harness.h"

static unsigned long long state = 7;

static int pick(int low, int high) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return low + (int)(state >> 33) % (high - low + 1);
}

// Makes a type of extent >= 0 in which no byte, and no two elements, overlap.
static MPI_Datatype random_type(int depth) {
  MPI_Datatype basic[] = {MPI_CHAR, MPI_INT, MPI_DOUBLE, MPI_SHORT_INT,
                          MPI_DOUBLE_INT},
               type;
  if (depth == 0) {
    MPI_Type_dup(basic[pick(0, 4)], &type);
    return type;
  }
  MPI_Datatype inner = random_type(depth - 1), other = random_type(depth - 1);
  MPI_Aint low, extent, other_low, other_extent;
  MPI_Type_get_extent(inner, &low, &extent);
  MPI_Type_get_extent(other, &other_low, &other_extent);
  int count = pick(1, 4), length = pick(1, 3),
      stride = (length + pick(0, 2)) * (pick(0, 3) ? 1 : -1);
  int lengths[] = {length, pick(0, 2), 1}, places[] = {4, 2, pick(0, 1)};
  MPI_Aint bytes[] = {4 * extent, 2 * extent, places[2] * extent};
  switch (pick(0, 9)) {
  case 0:
    MPI_Type_contiguous(count, inner, &type);
    break;
  case 1:
    MPI_Type_vector(count, length, stride, inner, &type);
    break;
  case 2:
    MPI_Type_create_hvector(count, length, stride * extent, inner, &type);
    break;
  case 3:
    MPI_Type_indexed(3, lengths, places, inner, &type);
    break;
  case 4:
    MPI_Type_create_hindexed(3, lengths, bytes, inner, &type);
    break;
  case 5:
    MPI_Type_create_indexed_block(3, 1, places, inner, &type);
    break;
  case 6:
    MPI_Type_create_hindexed_block(3, 1, bytes, inner, &type);
    break;
  case 7:
    MPI_Type_create_resized(inner, low, extent + 8 * pick(0, 1), &type);
    break;
  case 8:
    MPI_Type_create_subarray(2, (int[]){5, 4}, (int[]){count, length},
                             (int[]){pick(0, 1), pick(0, 1)},
                             pick(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN,
                             inner, &type);
    break;
  default:
    MPI_Type_create_struct(2, (int[]){length, 1},
                           (MPI_Aint[]){other_extent - low, -other_low},
                           (MPI_Datatype[]){inner, other}, &type);
  }
  MPI_Type_free(&inner);
  MPI_Type_free(&other);
  // Libraries differ on the bounds of types built from resized ones.
  MPI_Type_get_true_extent(type, &low, &extent);
  MPI_Type_create_resized(type, low, extent + 8 * pick(0, 1), &other);
  MPI_Type_free(&type);
  return other;
}

// The root fills its buffer byte by byte, and the other rank reads its own so.
static void broadcast(MPI_Datatype type, int count) {
  SITE(producer, PRODUCER, "fill");
  SITE(consumer, CONSUMER, "read");
  MPI_Aint low, extent;
  MPI_Type_get_extent(type, &low, &extent);
  long size = count * extent;
  char *original = calloc(2, size), *streamed = original + size;
  for (long i = 0; i < size && rank == 0; i++)
    original[i] = 1 + i % 127;
  MPI_Bcast(original - low, count, type, 0, WORLD);

  shingle_chain(&producer, &consumer);
  shingle_expect_bcast(&producer, streamed - low, count, type, 0, WORLD);
  DESCRIBE_SWEEP(writes, producer, streamed, rank == 0 ? size : 0)
  STRIPS(producer, i, rank == 0 ? size : 0)
  streamed[i] = 1 + i % 127;
  DESCRIBE_SWEEP(reads, consumer, streamed, size)
  shingle_bcast(&producer, streamed - low, count, type, 0, WORLD);
  STRIPS(consumer, i, size)
  EXPECT(streamed[i] == original[i]);
  shingle_finish(&consumer);
  free(original);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  for (int trial = 0; trial < 600; trial++) {
    MPI_Datatype type = random_type(1 + trial % 3);
    MPI_Type_commit(&type);
    snprintf(context, sizeof context, "in trial %d", trial);
    broadcast(type, pick(1, 9));
    MPI_Type_free(&type);
  }
  MPI_Finalize();
}
