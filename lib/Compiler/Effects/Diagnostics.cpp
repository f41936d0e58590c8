/// \file
/// Knows a diagnostic by its shape. It must come to its end, so that the code
/// after it does not rest on the test.
#include "Compiler/Effects/Diagnostics.h"
#include "Compiler/IR/KnownFunctions.h"
#include "Support/Units.h"

namespace shingle::compiler {
namespace {

bool timesOrPrints(const ir::Node *N) {
  const ir::Function *Callee = calleeOf(N);
  const auto *Done = ir::as<ir::Effect>(N);
  return (Callee && (Callee->Does == ir::Purpose::Timer ||
                     soundsLikeTimer(lowercase(Callee->Name)))) ||
         (Done && (Done->Kind == ir::EffectKind::Stream ||
                   Done->Kind == ir::EffectKind::File ||
                   Done->Kind == ir::EffectKind::Ordered));
}

/// Whether \p N may end the job, or set what an address is computed from.
bool doesMore(const ir::Node *N) {
  if (const ir::Node *Target = targetOf(N))
    return !Target->Ty->is(ir::TypeKind::Real);
  if (ir::is<ir::Call>(N))
    return !timesOrPrints(N);
  if (const auto *Mpi = ir::as<ir::MpiCall>(N))
    return !Mpi->Model;
  return ir::is<ir::Jump, ir::Abort, ir::Label, ir::Loop, ir::Allocate>(N) ||
         aborts(N);
}

} // namespace

bool skipDiagnostic(Context &C, const ir::Node *N,
                    const std::optional<Term> &Holds) {
  const auto &Branch = ir::get<ir::If>(N);
  if (!C.Code.SkipsDiagnostics || Branch.Else || !Holds || Holds->constant() ||
      !Holds->counters().empty() || !contains(Branch.Then, timesOrPrints) ||
      contains(Branch.Then, doesMore) ||
      !C.Record.ruleOut(Holds, N->At, /*Diagnostic=*/true))
    return false;
  // A producer's arguments are evaluated ahead of the check.
  if (!C.Code.Produced.empty())
    C.Mem.noteUnseenStores();
  return true;
}

} // namespace shingle::compiler
