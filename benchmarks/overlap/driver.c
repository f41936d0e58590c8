// Times variants of one workload on two ranks, in a new order each round, and
// checks that each computes what the blocking one does.
//
//   driver FOLDER SIZE EFFORT STEPS WARM_UP ROUNDS VARIANT...
//
// It prints a line "VARIANT SECONDS" for each sample, per step. The variant
// "split" prints "compute" and "transfer" instead. Shingle first makes WARM_UP
// untimed steps, in which `auto` learns. A lone variant is not checked. The
// last line is "done".
#include "../../examples/example.h"
#include "calls.h"
#include "workload.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

struct variant {
  const char *name, *library;
  enum call_mode mode;
  __typeof__(workload_step) *step;
};

static struct variant known[] = {
    {.name = "blocking", .library = "original"},
    {.name = "split", .library = "original", .mode = FENCED},
    {.name = "nonblocking", .library = "original", .mode = NONBLOCKING},
    {.name = "hand", .library = "original"},
    {.name = "control", .library = "copy"},
    {.name = "plain", .library = "plain"},
    {.name = "shingle", .library = "shingle"}};
enum { KNOWN = sizeof known / sizeof *known, FIRST_VARIANT = 7 };

static const char *folder;
static int steps;
static size_t hand_tile;
static __typeof__(workload_by_hand) *by_hand;

static void *find(const char *library, const char *symbol) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s.so", folder, library);
  void *handle = dlopen(path, RTLD_NOW);
  void *address = handle ? dlsym(handle, symbol) : NULL;
  require(address != NULL, dlerror());
  return address;
}

#define FIND(library, symbol) ((__typeof__(symbol) *)find(library, #symbol))

static void step_by_hand(void *state) { by_hand(state, hand_tile); }

static struct variant *load(const char *name) {
  struct variant *variant = known;
  while (variant < known + KNOWN && strcmp(variant->name, name) != 0)
    variant++;
  require(variant < known + KNOWN, "no such variant");
  if (strcmp(name, "hand") == 0)
    by_hand = FIND("original", workload_by_hand);
  variant->step = strcmp(name, "hand") == 0
                      ? step_by_hand
                      : FIND(variant->library, workload_step);
  return variant;
}

// Returns the seconds of a step, as rank 0 sees them.
static double sample(const struct variant *variant, void *state, int count) {
  // Lets the link's token bucket fill, whatever ran before.
  for (double until = MPI_Wtime() + 1.5e-3; MPI_Wtime() < until;)
    ;
  fenced_seconds = 0;
  call_mode = variant->mode;
  double start = synchronized_time();
  for (int s = 0; s < count; s++)
    variant->step(state);
  double seconds = (synchronized_time() - start) / count;
  call_mode = AS_WRITTEN;
  MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return seconds;
}

static void print_sample(const struct variant *variant, void *state) {
  double seconds = sample(variant, state, steps);
  double transfer = fenced_seconds / steps;
  if (world_rank() == 0 && variant->mode == FENCED)
    printf("compute %.9f\ntransfer %.9f\n", seconds - transfer, transfer);
  else if (world_rank() == 0)
    printf("%s %.9f\n", variant->name, seconds);
}

static void tune_by_hand(const struct variant *hand, void *state) {
  double fastest = 1e9;
  size_t best = 0;
  for (int pass = 0; pass < 2; pass++)
    for (hand_tile = 4 << 10; hand_tile <= 4 << 20; hand_tile *= 4) {
      double seconds = sample(hand, state, steps);
      if (seconds < fastest) {
        fastest = seconds;
        best = hand_tile;
      }
    }
  hand_tile = best;
}

static void shuffle(struct variant **variants, int count, int round) {
  for (int i = 1; i < count; i++) {
    int other = (int)(noise(round * KNOWN + i) * (i + 1));
    struct variant *held = variants[i];
    variants[i] = variants[other];
    variants[other] = held;
  }
}

static uint64_t result_of(const struct variant *variant, int size, int effort) {
  void *state = FIND("original", workload_create)(size, effort);
  sample(variant, state, 1);
  uint64_t hash = FIND("original", workload_digest)(state);
  FIND("original", workload_destroy)(state);
  return hash;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int count = argc - FIRST_VARIANT;
  require(world_size() == 2 && count > 0 && count <= KNOWN,
          "usage: mpiexec -n 2 driver FOLDER SIZE EFFORT STEPS WARM_UP ROUNDS "
          "VARIANT...");
  folder = argv[1];
  int size = argument(argc, argv, 2, 0, INT32_MAX);
  int effort = argument(argc, argv, 3, 0, INT32_MAX);
  steps = argument(argc, argv, 4, 0, INT32_MAX);
  int warm_up = argument(argc, argv, 5, 0, INT32_MAX);
  int rounds = argument(argc, argv, 6, 0, INT32_MAX);

  void *state = FIND("original", workload_create)(size, effort);
  struct variant *variants[KNOWN];
  for (int i = 0; i < count; i++) {
    struct variant *variant = variants[i] = load(argv[FIRST_VARIANT + i]);
    if (variant->step == step_by_hand)
      tune_by_hand(variant, state);
    for (int s = strcmp(variant->name, "shingle") ? 1 : warm_up; s > 0;
         s -= steps)
      sample(variant, state, steps);
  }
  for (int round = 0; round < rounds; round++) {
    shuffle(variants, count, round);
    for (int i = 0; i < count; i++)
      print_sample(variants[i], state);
  }
  FIND("original", workload_destroy)(state);

  if (count > 1) {
    uint64_t expected = result_of(load("blocking"), size, effort);
    for (int i = 0; i < count; i++)
      if (variants[i]->step != known[0].step)
        require(result_of(variants[i], size, effort) == expected,
                "the variants' results differ");
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (world_rank() == 0)
    puts("done");
  fflush(stdout);
  // MPICH 4.0 over TCP can hang if one rank disconnects while another is
  // polling.
  usleep(5000);
  MPI_Finalize();
  return 0;
}
