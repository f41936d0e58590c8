/// \file
/// The wording of verdicts and suggestions.
#ifndef SHINGLE_COMPILER_REWRITE_DIAGNOSTICS_H
#define SHINGLE_COMPILER_REWRITE_DIAGNOSTICS_H

#include "Compiler/Rewrite/Unit.h"

namespace shingle::compiler {

/// Tells of each pragma in the order of the source: of \p Verdicts, which are
/// in that order, and of the exchange sites.
std::vector<Diagnostic> report(std::vector<Verdict> Verdicts,
                               const ExchangeCode &Exchanges,
                               const SourceMap &Sources,
                               const RewriteOptions &Options);

/// Tells of each candidate, and adds it to \p Into. \p Pragma is how the
/// language writes one that has no clauses.
std::vector<Diagnostic> suggest(const std::vector<Candidate> &Candidates,
                                const SourceMap &Sources,
                                const std::string &Pragma,
                                std::vector<Suggestion> &Into);

} // namespace shingle::compiler

#endif
