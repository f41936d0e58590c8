/// \file
/// Looks for the call that hides what the user meant.
#include "Compiler/Sites/Missing.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Grouping.h"
#include "Compiler/Sites/StripMining.h"

namespace shingle::compiler {
namespace {

using ir::Node;

/// The first call of a named function in \p Statement that \p Wanted picks.
const Node *firstCall(const Node *Statement, bool (*Wanted)(const Node *)) {
  const Node *Found = nullptr;
  ir::walk(Statement, [&](const Node *N) {
    if (const ir::Function *Callee = calleeOf(N);
        Callee && !Found && Callee->Kind == ir::FunctionKind::Named &&
        Wanted(N))
      Found = N;
    return !Found && !aborts(N);
  });
  return Found;
}

bool isExternal(const Node *Call) {
  return !ir::is<ir::MpiCall>(Call) && !userCallee(Call) &&
         !calleeOf(Call)->IsLibrary &&
         calleeOf(Call)->Does != ir::Purpose::Timer;
}

bool isOtherTransfer(const Node *Call) {
  const auto *Mpi = ir::as<ir::MpiCall>(Call);
  return Mpi && !Mpi->Op && Mpi->TakesBuffer;
}

bool isAlgorithm(const Node *Call) { return calleeOf(Call)->IsAlgorithm; }

std::string quotedName(const Node *Call) {
  return "'" + calleeOf(Call)->Name + "'";
}

Refusal notStreamed(const Node *Call) {
  return {Reason::NoCall, Call->At,
          quotedName(Call) + " is not among the calls that can be streamed",
          "use a collective that is not persistent, or 'MPI_Send', "
          "'MPI_Recv' or 'MPI_Sendrecv'"};
}

/// For a statement whose only loop is in the BLAS.
std::optional<Refusal> needsAnyOrder(const Node *Statement) {
  const std::vector<StripMining> Products = findPanelProducts(Statement);
  if (Products.empty())
    return std::nullopt;
  const Node *Call = Products.front().Loops.front().Loop;
  return Refusal{Reason::NoLoop, Call->At,
                 quotedName(Call) + " may round differently if it is called on "
                                    "one panel at a time",
                 "add 'order(any)' if its last bits may vary; only a message "
                 "that the result's rows or columns run along then overlaps"};
}

constexpr const char *ShowBody =
    "define it in this file, or in a header that this file includes";

} // namespace

Refusal noLoopIn(const Node *Marked) {
  if (const auto Product = needsAnyOrder(Marked))
    return *Product;
  if (const Node *Call = firstCall(Marked, isOtherTransfer))
    return notStreamed(Call);
  if (const Node *Call = firstCall(Marked, isExternal))
    return {Reason::NoLoop, Call->At,
            "the body of " + quotedName(Call) +
                " is not visible, and so neither is a loop or an MPI call",
            ShowBody +
                std::string(
                    "; or name the program's other sources with '--project'")};
  if (const Node *Call = firstCall(Marked, isAlgorithm))
    return {Reason::NoLoop, Call->At,
            quotedName(Call) +
                " is the library's, and cannot be cut into strips",
            "write it as a 'for' loop"};
  return {Reason::NoLoop, Marked->At, "this statement holds no loop",
          "put the pragma on a loop, on a call of a visible function that "
          "holds one within 4 calls, or on an MPI call"};
}

Refusal noLoopAfter(const Node *Statement) {
  Refusal Idle{Reason::NoLoop, Statement->At,
               "no loop follows it in the same block, before the next MPI call",
               "if the loop is in this function's caller, put the pragma "
               "there, on the call of this function"};
  for (const Node *Next : followers(Statement)) {
    if (callsMpi(Next))
      break;
    if (const auto Product = needsAnyOrder(Next))
      return *Product;
    if (const Node *External = firstCall(Next, isExternal))
      return {Idle.Why, External->At, Idle.Message,
              "if the loop is in " + quotedName(External) + ", " + ShowBody};
  }
  return Idle;
}

Refusal noCallAfter(const ir::Nodes &Statements) {
  Refusal Idle{Reason::NoCall, Statements.front()->At,
               "no MPI call that can be streamed follows it in the same block",
               "if the call is made by this function's caller, put the pragma "
               "there, on the call of this function"};
  for (size_t I = 1; I < Statements.size(); ++I)
    if (const Node *Call = firstCall(Statements[I], isOtherTransfer))
      return notStreamed(Call);
  for (size_t I = 1; I < Statements.size(); ++I)
    if (const Node *External = firstCall(Statements[I], isExternal))
      return {Idle.Why, External->At, Idle.Message,
              "if the call is in " + quotedName(External) + ", " + ShowBody};
  return Idle;
}

} // namespace shingle::compiler
