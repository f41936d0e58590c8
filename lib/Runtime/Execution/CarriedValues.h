// The variables that a loop of rounds hands from one round to the next. Each
// pass works its round out anew, and so must begin with what that round did.
#ifndef SHINGLE_RUNTIME_EXECUTION_CARRIEDVALUES_H
#define SHINGLE_RUNTIME_EXECUTION_CARRIEDVALUES_H

#include "Runtime/Mpi/Address.h"
#include "Runtime/Schedule/Footprint.h"

#include <cstring>
#include <string>

namespace shingle::runtime {

class CarriedValues {
public:
  /// \p Round begins with the values that the \p Variables have now.
  void save(std::span<const Interval> Variables, int64_t Round) {
    std::string &Bytes = Saved[Round % Saved.size()];
    Bytes.clear();
    for (const Interval Each : Variables)
      Bytes.append(pointerTo(Each.Begin), Each.size());
  }

  void restore(std::span<const Interval> Variables, int64_t Round) const {
    const char *Next = Saved[Round % Saved.size()].data();
    for (const Interval Each : Variables) {
      std::memcpy(pointerTo(Each.Begin), Next, Each.size());
      Next += Each.size();
    }
  }

private:
  /// A probe gives the next round's values while the last one's tail is to run.
  std::array<std::string, 3> Saved;
};

} // namespace shingle::runtime

#endif
