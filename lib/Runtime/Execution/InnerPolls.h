// Polls from within an iteration, for work whose iterations last longer than
// MPI can go without one. This is what lies behind shingle_progress.
#ifndef SHINGLE_RUNTIME_EXECUTION_INNERPOLLS_H
#define SHINGLE_RUNTIME_EXECUTION_INNERPOLLS_H

namespace shingle::runtime {

/// Says whether the work that this thread goes on to has messages under way.
void allowInnerPolls(bool Allowed);

/// Lets them move on, if that is due.
void pollFromInnerLoop();

} // namespace shingle::runtime

#endif
