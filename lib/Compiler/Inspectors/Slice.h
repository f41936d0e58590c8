/// \file
/// Program slicing. An inspector keeps every access, but computes only the
/// values that decide an address or a branch. All that it loads becomes an
/// input of the plan, so to load the program's data would void each plan at
/// once.
///
/// To drop a value is always sound, since it then counts as unknown.
#ifndef SHINGLE_COMPILER_INSPECTORS_SLICE_H
#define SHINGLE_COMPILER_INSPECTORS_SLICE_H

#include "Shared/InspectorCode.h"

namespace shingle::compiler {

/// The second number of a Store before slicing: when its value is to be kept.
enum Stored { IfLoaded, Always, UnlessData };

/// Slices a routine or a site. Gives, for each parameter, whether it is still
/// used. A result that \p MayBeData is computed only from scalars.
std::vector<bool> slice(inspector::Instruction &Code, bool MayBeData);

/// Copy propagation, for the values that a site computes from its frame alone
/// and in no branch. A test of a counter that the site steps can then be a key.
/// The test of an exit that still cannot is made unknown, lest each step need a
/// plan of its own.
void propagateFrame(inspector::Instruction &Site);

/// Replaces what a site takes from its frame by keys, which the runtime works
/// out for each execution. A test or a remainder is one key, so that a plan
/// which depends on `step % 2` or `step % s->every` is not made anew for each
/// step.
void hoistKeys(inspector::Instruction &Site);

} // namespace shingle::compiler

#endif
