/// \file
/// Questions about the shape of the IR, which need no evaluation. A null node
/// is empty code to all of them.
#ifndef SHINGLE_COMPILER_IR_QUERIES_H
#define SHINGLE_COMPILER_IR_QUERIES_H

#include "Compiler/IR/Nodes.h"

namespace shingle::compiler::ir {

/// Visits \p N and its parts, parents first, and skips the parts of a node for
/// which \p Visit gives false.
template <class Visitor> void walk(const Node *N, const Visitor &Visit) {
  if (N && Visit(N))
    for (const Node *Part : N->Parts)
      walk(Part, Visit);
}

/// Whether \p N or any node within it passes \p Test.
template <class Predicate> bool contains(const Node *N, const Predicate &Test) {
  bool Found = false;
  walk(N, [&](const Node *Part) { return !(Found = Found || Test(Part)); });
  return Found;
}

/// The nearest node of a \p Kind that has \p N within it, or null.
template <class Kind> const Node *enclosing(const Node *N) {
  do
    N = N->Parent;
  while (N && !is<Kind>(N));
  return N;
}

/// Whether \p N is \p Outer or within it.
bool isWithin(const Node *N, const Node *Outer);

/// The nodes from the top of its function down to \p N.
Nodes pathTo(const Node *N);

const Function *functionOf(const Node *N);

/// Looks through what the user did not write: loads, implicit conversions,
/// temporaries and the names of constants.
const Node *asWritten(const Node *N);
/// Looks through written conversions too.
const Node *withoutConversions(const Node *N);

/// The variable that \p N is or loads, or null.
const Symbol *variableOf(const Node *N);
bool mentions(const Node *N, const Symbol *Named);

/// What an Assign or an Update changes. Null for any other node.
const Node *targetOf(const Node *N);

/// The function that a Call, a LibraryCall or an MpiCall names, or null.
const Function *calleeOf(const Node *N);
/// The program's own function whose definition \p N is sure to run, or null.
const Function *userCallee(const Node *N);

/// Whether \p N always ends the job as a failure.
bool aborts(const Node *N);
/// Whether \p N is a call of `MPI_Finalize`.
bool finalizesMpi(const Node *N);
bool isJump(const Node *N, JumpKind Kind);
/// Whether \p N is a parallel region that is not combined with its loop.
bool isParallelRegion(const Node *N);

/// Whether to evaluate \p N may change anything, or give another value the
/// second time.
bool mayHaveSideEffects(const Node *N);

/// Whether two expressions are the same but for their places.
bool same(const Node *Left, const Node *Right);

/// The two parts of `for (i = First; ...; i += Amount)` that strips take over.
struct CountedHeader {
  /// A null Amount is 1.
  const Node *First, *Amount;
  bool Descends;
};

/// Nothing unless the setup of \p Header only sets \p Counter, and its step
/// changes \p Counter just once.
std::optional<CountedHeader> countedHeader(const Loop &Header,
                                           const Symbol *Counter);

/// The expressions that Loop::FixedBounds speaks of. Empty for any other loop.
Nodes fixedBounds(const Loop &Header);

/// Whether an object of type \p Ty is a descriptor, or has one within it.
bool holdsDescriptor(const Type *Ty);

} // namespace shingle::compiler::ir

#endif
