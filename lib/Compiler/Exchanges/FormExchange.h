/// \file
/// Forms an exchange site: pairs a pragma with the statements that communicate
/// point to point, and with the kernel before or after them.
#ifndef SHINGLE_COMPILER_EXCHANGES_FORMEXCHANGE_H
#define SHINGLE_COMPILER_EXCHANGES_FORMEXCHANGE_H

#include "Compiler/Sites/FormSites.h"
#include "Kernels.h"

namespace shingle::compiler {

struct ExchangeSite {
  std::string Name;
  Mark Pragma;
  /// Its Kernel and KernelSteps are those of Work.
  SiteCode Code;
  Kernel Work;
  Interior Early;
  /// What the site reaches, and the exchange alone.
  Reach Reaches, OfExchange;

  /// Of the statements that begin and end the exchange, and the whole site.
  StatementSpan FirstOfExchange, LastOfExchange, First, Last;
  /// Of Code.TimeLoop. With that, Last stands ahead of First.
  StatementSpan TimeLoop = {};
  /// A jump may leave the exchange, in a language that has no destructors.
  bool MayBeLeft = false;
  /// For a site that a whole team runs: its parallel region, and the end of
  /// that directive's `default` clause or 0.
  StatementSpan Region = {};
  Location DefaultClause = 0;

  // Set once the file's inspectors are made.
  size_t Routine = 0;
  std::vector<FrameSlot> Frame = {};

  bool has(inspector::SiteFlags Flag) const { return Code.Flags & Flag; }
};

struct ExchangeAttempt {
  std::optional<ExchangeSite> Made = {};
  /// Set if the pragma stands on or before an exchange, but cannot be a site.
  std::optional<Refusal> Refused = {};
  /// No exchange is to be seen, but a callee that is not visible may be one.
  bool LacksCallee = false;
};

/// \p IsTaken says whether a statement is, or holds, a part of another site.
ExchangeAttempt
formExchange(KernelFinder &Unit, const MarkedStatement &Marked,
             const std::function<bool(const ir::Node *)> &IsTaken);

/// The remark on \p Site, and the warnings about its clauses.
Verdict verdictOn(const ExchangeSite &Site, const SourceMap &Sources);

} // namespace shingle::compiler

#endif
