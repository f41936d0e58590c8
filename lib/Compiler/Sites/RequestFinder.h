/// \file
/// Tells which requests the argument of an MPI call names, by constant
/// propagation.
#ifndef SHINGLE_COMPILER_SITES_REQUESTFINDER_H
#define SHINGLE_COMPILER_SITES_REQUESTFINDER_H

#include "Compiler/IR/Queries.h"

#include <map>

namespace shingle::compiler {

/// Where a request is kept. A lone variable is an array of one.
struct RequestPlace {
  const ir::Node *Array;
  int64_t Index = 0;

  bool operator==(const RequestPlace &Other) const {
    return Index == Other.Index && ir::same(Array, Other.Array);
  }
};

/// Each member takes code that is about to be evaluated, and gives nothing if
/// it cannot tell.
class RequestFinder {
public:
  std::optional<int64_t> valueOf(const ir::Node *N) const;
  /// What an Assign or an Update would leave in its target.
  std::optional<int64_t> storedBy(const ir::Node *N) const;
  /// What a declaration gives an integer, or the length that it gives a vector.
  std::optional<int64_t> givenBy(const ir::Declare &Declared) const;
  std::optional<RequestPlace> pointee(const ir::Node *Pointer) const;

  /// The values of integers, and the lengths of vectors. The caller keeps it.
  std::map<const ir::Symbol *, int64_t> Known;

private:
  std::optional<int64_t> lengthOf(const ir::Node *Elements) const;
  std::optional<RequestPlace> moved(const ir::Node *First,
                                    const ir::Node *By) const;
  std::optional<RequestPlace> object(const ir::Node *N) const;
};

} // namespace shingle::compiler

#endif
