/// \file
/// A description as calls into the runtime. `Site` is the text of its handle.
#ifndef SHINGLE_COMPILER_REWRITE_DESCRIPTION_H
#define SHINGLE_COMPILER_REWRITE_DESCRIPTION_H

#include "Compiler/Rewrite/Dialect.h"
#include "Compiler/Sites/Site.h"

namespace shingle::compiler {

/// The calls that announce a producer's MPI calls.
Lines expectations(Dialect &Language, const std::string &Site,
                   const Description &Described);

/// The loop that describes the work. \p Suffix ends the names of its variables.
Lines describeTo(Dialect &Language, const std::string &Site,
                 const Description &Described, Site::Kind Role,
                 const std::string &Suffix);

/// The variables that hold a loop's trip count, and the step of one of its
/// LoopOrder::DerivedSteps.
std::string tripsVariable(const std::string &Suffix);
std::string stepVariable(const std::string &Name, const std::string &Suffix);

} // namespace shingle::compiler

#endif
