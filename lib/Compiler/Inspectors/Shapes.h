/// \file
/// Patterns in the IR that both inspectors and kernels go by.
#ifndef SHINGLE_COMPILER_INSPECTORS_SHAPES_H
#define SHINGLE_COMPILER_INSPECTORS_SHAPES_H

#include "Compiler/IR/Queries.h"

#include <set>

namespace shingle::compiler {

using Symbols = std::set<const ir::Symbol *>;

/// Whether only its own name reaches \p Variable. For a reference, that is the
/// address which it holds.
bool isRegister(const ir::Symbol *Variable);

/// Whether the end of its life runs code, or closes a file.
bool endsWithCode(const ir::Symbol *Variable);

/// The automatic variable that \p Object is, or is a field or an element of.
const ir::Symbol *localOf(const ir::Node *Object);

/// The automatic variables that \p Code declares, or assigns by name.
Symbols assignedIn(const ir::Node *Code);
Symbols mentionedIn(const ir::Node *Code);

/// Whether \p Code does nothing but compute a value, as far as this file shows.
bool isQuiet(const ir::Node *Code);

/// Whether \p N asks how many threads its team has. An early entry at a team's
/// site is a team of one.
bool asksTeamSize(const ir::Node *N);

/// Whether a jump may leave \p Code, or enter it.
bool hasOuterJump(const ir::Node *Code);

/// The value of \p N, if it is an integer that the build settles.
std::optional<int64_t> constantOf(const ir::Node *N);

/// `for (Counter = First; Counter < Bound; Counter += Amount)`, or the like, in
/// which only the header changes the counter.
struct CountedLoop : ir::CountedHeader {
  const ir::Symbol *Counter;
  const ir::Node *Bound;
  /// Of inspector::BoundFlags.
  int Relation;

  /// If the header is all constants.
  std::optional<int64_t> trips() const;
};
std::optional<CountedLoop> asCounted(const ir::Node *Loop);

} // namespace shingle::compiler

#endif
