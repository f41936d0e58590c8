/// \file
/// Between Clang's source locations and the model's.
#ifndef SHINGLE_FRONTEND_LOCATIONS_H
#define SHINGLE_FRONTEND_LOCATIONS_H

#include "shingle/Model/Refusal.h"

#include "clang/Basic/SourceLocation.h"

namespace shingle {

inline Location encode(clang::SourceLocation At) { return At.getRawEncoding(); }
inline clang::SourceLocation decode(Location At) {
  return clang::SourceLocation::getFromRawEncoding(At);
}

} // namespace shingle

#endif
