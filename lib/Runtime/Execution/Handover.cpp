// Each thread has at most one offer.
#include "Runtime/Execution/Handover.h"

#include <utility>

namespace shingle::runtime {

/// The function looks here whoever calls it, so that must cost only a load.
[[gnu::tls_model("initial-exec")]] static thread_local Handover *Offered =
    nullptr;

Handover::~Handover() {
  if (Offered == this)
    Offered = nullptr;
}

void Handover::offer(const Work &OfCaller) {
  Caller = OfCaller;
  Offered = this;
}

Handover *Handover::take() { return std::exchange(Offered, nullptr); }

} // namespace shingle::runtime
