// The steps of running counters in fused loops, where those differ from one run
// of a nested loop to the next, as when each peer's rows have their own width.
// Every round makes the same runs in the same order. The first begins at
// iteration 0 and so needs no step, and it shows them all.
#ifndef SHINGLE_RUNTIME_EXECUTION_MEASUREDSTEPS_H
#define SHINGLE_RUNTIME_EXECUTION_MEASUREDSTEPS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace shingle::runtime {

class MeasuredSteps {
public:
  void beginRound() { Begun = Ended = 0; }

  /// Each gives the distance that the counter goes in the iterations which the
  /// strip leaves out. Counters must end in the order in which they begin.
  int64_t skipBefore(int64_t Before, int64_t Counter) {
    Measuring = Before == 0;
    if (!Measuring)
      return Before * Steps.at(Begun++);
    Steps.resize(Begun++);
    Steps.push_back(Counter);
    return 0;
  }
  int64_t skipAfter(int64_t After, int64_t Trips, int64_t Counter) {
    int64_t &Step = Steps.at(Ended++);
    if (Measuring && After > 0)
      Step = (Counter - Step) / (Trips - After);
    return After * Step;
  }

private:
  /// While a run is being measured, its entry holds the counter's first value.
  std::vector<int64_t> Steps;
  size_t Begun = 0, Ended = 0;
  bool Measuring = false;
};

} // namespace shingle::runtime

#endif
