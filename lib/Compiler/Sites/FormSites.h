/// \file
/// Site formation drives the other stages. It pairs each marked statement with
/// the calls or the loop that go with it, tries the ways to strip-mine that
/// region, and keeps the first that the analysis and the front end both accept.
#ifndef SHINGLE_COMPILER_SITES_FORMSITES_H
#define SHINGLE_COMPILER_SITES_FORMSITES_H

#include "Compiler/Sites/FrontEnd.h"
#include "Compiler/Sites/RankDivergence.h"

namespace shingle::compiler {

/// A well-formed pragma.
struct Mark {
  Location At = 0;
  Span Text = {};
  Clauses Settings = {};
};

struct MarkedStatement {
  const Mark *Pragma;
  const ir::Node *Statement;
};

/// What became of one pragma.
struct Verdict {
  enum class Kind { Loop, Call };

  Location At = 0;
  /// What was done, if anything. A matched site is rewritten even when refused.
  std::string Applied = {};
  std::optional<Refusal> Refused = {};
  /// What the pragma stands on.
  Kind Subject = Kind::Loop;
  /// Its peers will stream, so leaving it as it is would hang.
  bool Matched = false;
  /// A sentence for each clause that has no effect.
  std::vector<std::string> Unused = {};
  /// For dumps: the last region that was tried for it, if any.
  std::shared_ptr<const Evaluation> LastAttempt = {};
};

/// What became of the pragmas in one function.
struct FunctionSites {
  /// Null for a pragma that is in none.
  const ir::Function *Function = nullptr;
  std::vector<Chain> Chains = {};
  std::vector<Verdict> Verdicts = {};
};

/// What the sites of one translation unit share.
struct SiteContext {
  explicit SiteContext(FrontEnd &Language)
      : Language(Language),
        Ranks(Language.module(),
              std::bind_front(&FrontEnd::isSelfContained, &Language)) {}

  FrontEnd &Language;
  RankDivergence Ranks;
  /// The site or lent site that edits each loop and call.
  std::map<Location, std::string> Claims;
  /// By pragma, names to take in the place of default ones, so that a site
  /// keeps its own if the function is gone through again without some of its
  /// pragmas.
  std::map<Location, std::string> Names;
  std::shared_ptr<const Evaluation> LastAttempt;
  OtherFiles Others;
  /// Sites are to be written out without the runtime, so loops keep their
  /// shape.
  bool Plain = false;
};

/// \p Marked are of one function, in the order of the source. Each gets a
/// verdict.
FunctionSites formSites(SiteContext &Unit,
                        const std::vector<MarkedStatement> &Marked);

} // namespace shingle::compiler

#endif
