// A producer whose loop is in a function of another file. That function
// describes its own work as it is entered, so the description is never older
// than the loop. The site only describes what the caller does, and then offers
// itself to the function. If nothing accepts, the site has no work.
#ifndef SHINGLE_RUNTIME_EXECUTION_HANDOVER_H
#define SHINGLE_RUNTIME_EXECUTION_HANDOVER_H

#include "Runtime/Schedule/Work.h"

struct shingle_site;

namespace shingle::runtime {

class Handover {
public:
  /// \p Callee is the address by which the site's file calls the function.
  Handover(shingle_site *Handle, int64_t Callee)
      : Handle(Handle), Callee(Callee) {}
  Handover(const Handover &) = delete;
  Handover &operator=(const Handover &) = delete;
  ~Handover();

  /// Stands until the thread next calls `take`.
  void offer(const Work &OfCaller);
  /// Ends the thread's offer, and gives it. Null if there is none.
  static Handover *take();

  shingle_site *const Handle;
  const int64_t Callee;
  Work Caller;
};

} // namespace shingle::runtime

#endif
