/// \file
/// From the pragmas of one source file to all its sites, in any language.
#ifndef SHINGLE_COMPILER_REWRITE_UNIT_H
#define SHINGLE_COMPILER_REWRITE_UNIT_H

#include "Compiler/Exchanges/ExchangeUnit.h"
#include "Compiler/Rewrite/Options.h"
#include "Compiler/Sites/Candidates.h"

namespace shingle::compiler {

/// A lowered unit with its pragmas.
struct MarkedUnit {
  FrontEnd &Language;
  /// Without it there are no exchange sites.
  ExchangeFrontEnd *Exchanges;
  const std::vector<Mark> &Marks;
  /// The statements of a function that marks stand on, in order.
  std::function<std::vector<MarkedStatement>(const ir::Function *)>
      StatementsIn;
  /// The verdict on a mark that stands on none.
  std::function<Verdict(const Mark &)> Unplaced;
};

/// Every mark has a verdict in every instantiation, or is an exchange site.
struct FormedUnit {
  UnitSites Streams;
  ExchangeCode Exchanges;
};

/// Also sets the Dump, Needs and HasKernels of \p Result.
FormedUnit formUnit(const MarkedUnit &Marked, const RewriteOptions &Options,
                    RewriteResult &Result);

std::vector<Candidate> findCandidates(const MarkedUnit &Marked);

/// Refuses the pragmas of a chain that an emitter cannot write after all.
void withdraw(const Chain &Sites, const Refusal &Why,
              std::vector<Verdict> &Verdicts);

/// The MPI calls that sites take over.
struct TakenCalls {
  /// Where their names begin.
  std::set<Location> Names;
  /// One receives the tiles or batches of a `match`, which a probe may meet.
  bool ReceivesMatch = false;
};
TakenCalls takenCalls(const UnitSites &Rewritten);

} // namespace shingle::compiler

#endif
