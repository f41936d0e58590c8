/// \file
/// Sends each node to its transfer function. A kind of node without one does
/// not compile.
#include "Compiler/Effects/Calls.h"
#include "Compiler/Effects/Directives.h"
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/Lifetimes.h"
#include "Compiler/Effects/Loops.h"
#include "Compiler/Effects/Models.h"
#include "Compiler/Effects/MpiCalls.h"
#include "Compiler/Effects/Passes.h"
#include "Compiler/Effects/Statements.h"
#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

Value dispatch(Context &C, const ir::Node *N) {
  const Scoped Inside(C.Run.Current, N);
  return std::visit(
      [&](const auto &Fields) -> Value {
        if constexpr (std::is_void_v<decltype(transfer(C, N, Fields))>) {
          transfer(C, N, Fields);
          return {};
        } else {
          return transfer(C, N, Fields);
        }
      },
      N->Kind);
}

} // namespace

Value evaluate(Context &C, const ir::Node *N) {
  if (!N || !N->Ty) {
    execute(C, N);
    return {};
  }
  if (const auto Fixed = C.FixedBounds.find(N); Fixed != C.FixedBounds.end())
    return Fixed->second;
  const Scoped Deeper(C.Run.Nesting, C.Run.Nesting + 1);
  return C.Run.proceed(N) ? dispatch(C, N) : Value();
}

void execute(Context &C, const ir::Node *N) {
  if (!N)
    return;
  // A jump may land on a label that nothing else reaches.
  if (ir::is<ir::Label>(N) && C.Now.Dead && C.Now.Jumped)
    C.Now.Dead = false;
  const Scoped Deeper(C.Run.Nesting, C.Run.Nesting + 1);
  if (!C.Run.proceed(N) || executeInItsPass(C, N) || executeInStrips(C, N))
    return;
  const size_t Depth = C.Cleanups.size();
  dispatch(C, N);
  if (!ir::is<ir::Declarations, ir::Declare>(N))
    leaveScope(C, Depth);
}

} // namespace shingle::compiler
