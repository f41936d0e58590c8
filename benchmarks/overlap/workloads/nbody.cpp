// The n-body example, and the same with the positions sent early.
#include EXAMPLE
#include "pipeline.h"
#include "workload.h"

#include <algorithm>

static void produce(void *state, int begin, int end) {
  for (int i = begin; i < end; ++i)
    static_cast<Cloud *>(state)->move(i);
}

void workload_by_hand(void *state, size_t tile) {
  Cloud &cloud = *static_cast<Cloud *>(state);
  static std::vector<Vector> theirs;
  theirs.resize(cloud.mine);
  run_pipeline({cloud.moved.data(), theirs.data(), cloud.mine, sizeof(Vector),
                produce, nullptr},
               state, tile);
  const auto all = cloud.positions.begin();
  std::copy(cloud.moved.begin(), cloud.moved.end(), all + cloud.first);
  std::copy(theirs.begin(), theirs.end(), all + (cloud.mine - cloud.first));
}

void *workload_create(int size, int) { return new Cloud(size); }
void workload_step(void *state) { static_cast<Cloud *>(state)->step(); }
uint64_t workload_digest(void *state) {
  return static_cast<Cloud *>(state)->digest();
}
void workload_destroy(void *state) { delete static_cast<Cloud *>(state); }
