/// \file
/// A search of some code together with the functions that it runs.
#ifndef SHINGLE_COMPILER_IR_CALLEES_H
#define SHINGLE_COMPILER_IR_CALLEES_H

#include "Compiler/IR/Queries.h"

#include <set>

namespace shingle::compiler::ir {

/// Whether \p Test holds for a node of \p Code, or of a function of the program
/// that it is sure to call there. What a callee does on its way to end the job
/// does not count.
template <class Predicate>
bool reaches(const Node *Code, const Predicate &Test) {
  Nodes Bodies = {Code};
  std::set<const Function *> Seen;
  bool Found = false;
  for (size_t I = 0; I < Bodies.size() && !Found; ++I)
    walk(Bodies[I], [&](const Node *N) {
      if (I > 0 && aborts(N))
        return false;
      if (const Function *Callee = userCallee(N);
          Callee && Seen.insert(Callee).second)
        Bodies.push_back(Callee->body());
      Found = Found || Test(N);
      return !Found;
    });
  return Found;
}

} // namespace shingle::compiler::ir

#endif
