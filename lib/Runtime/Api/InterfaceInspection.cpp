// The C interface for work that the site's own description cannot sum up:
// indices, loops that are described late, and functions of other files.
#include "Runtime/Api/Handle.h"
#include "Runtime/Execution/Handover.h"
#include "Runtime/Execution/RuntimeEntry.h"
#include "Runtime/Inspector/Callees.h"
#include "Runtime/Mpi/PerThread.h"

#include <utility>

using namespace shingle;
using namespace shingle::runtime;
using exchange::ListedCall;

namespace {

/// Those that shingle_calls has listed, until shingle_inspect_calls.
std::vector<ListedCall> &listedCalls() {
  return perThread<std::vector<ListedCall>>();
}

void pass(int Position, const ListedCall::Argument &Given) {
  if (listedCalls().empty() || Position < 0)
    return;
  std::vector<ListedCall::Argument> &All = listedCalls().back().Arguments;
  All.resize(std::max<size_t>(All.size(), Position + 1));
  All[Position] = Given;
}

} // namespace

int shingle_describing_anew(shingle_site *Handle) {
  Execution *E = currentExecution(Handle);
  if (!E)
    return 0;
  const RuntimeEntry Here;
  return E->toggleSecondDescription();
}

// Indices

void shingle_indexed(shingle_site *Handle, shingle_int Scale,
                     shingle_int Bias) {
  if (Description *D = descriptionOf(Handle))
    D->indexed(Scale, Bias);
}

void shingle_index_operation(shingle_site *Handle, int Operation,
                             shingle_int Operand) {
  if (Operation < SHINGLE_QUOTIENT || Operation > SHINGLE_MASK)
    shingle_doubt(Handle, "the operation on an index is not known");
  else if (Description *D = descriptionOf(Handle))
    D->indexOperation(static_cast<IndexedAccess::Operation>(Operation),
                      Operand);
}

void shingle_index_fits(shingle_site *Handle, shingle_int Low, shingle_int High,
                        shingle_int Addend) {
  if (Description *D = descriptionOf(Handle))
    D->indexFits({Low, High}, Addend);
}

void shingle_indices(shingle_site *Handle, shingle_int Size, int IsSigned) {
  if (Description *D = descriptionOf(Handle))
    D->indices(Size, IsSigned != 0);
}

// Functions of other files

void shingle_calls(shingle_site *Handle, const shingle_int *Symbols,
                   int Routine) {
  if (descriptionOf(Handle))
    listedCalls().push_back({exchange::findRoutine(Symbols, Routine)});
}

void shingle_passes(shingle_site *Handle, const volatile void *Base,
                    shingle_int Value, int Position) {
  using exchange::Range;
  if (descriptionOf(Handle))
    pass(Position, {Range::of(addressOf(Base)) + Range::of(Value)});
}

void shingle_passes_copy(shingle_site *Handle, shingle_int Size,
                         shingle_int Value, int Position) {
  if (descriptionOf(Handle))
    pass(Position, {exchange::Range::of(Value), Size});
}

void shingle_inspect_calls(shingle_site *Handle) {
  const std::vector<ListedCall> Calls = std::exchange(listedCalls(), {});
  Description *D = descriptionOf(Handle);
  if (!D || Calls.empty())
    return;
  const RuntimeEntry Here;
  const auto [Found, Failure] = exchange::inspectCallees(Calls);
  if (Failure.empty())
    D->callees(Found);
  else
    shingle_doubt(Handle, Failure.c_str());
}

void shingle_hands_to(shingle_site *Handle, const shingle_int *Symbols,
                      int Routine) {
  if (!descriptionOf(Handle))
    return;
  const exchange::Routine *Stub = exchange::findRoutine(Symbols, Routine);
  currentExecution(Handle)->handTo(Handle,
                                   Stub ? exchange::targetOf(*Stub) : 0);
}

shingle_site *shingle_serve(const shingle_int *Symbols, int Routine) {
  const Handover *Offer = Handover::take();
  if (!Offer)
    return nullptr;
  const RuntimeEntry Here;
  // An interposed function that calls this one may do more than it describes.
  const exchange::Routine *Called = exchange::findRoutine(Offer->Callee);
  return Called && Called == exchange::findRoutine(Symbols, Routine)
             ? Offer->Handle
             : nullptr;
}
