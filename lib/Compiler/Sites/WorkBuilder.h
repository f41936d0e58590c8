/// \file
/// Takes a run of statements through the stages of the analysis, trying each
/// loop along which it could be strip-mined.
#ifndef SHINGLE_COMPILER_SITES_WORKBUILDER_H
#define SHINGLE_COMPILER_SITES_WORKBUILDER_H

#include "Compiler/Sites/Grouping.h"

namespace shingle::compiler {

/// How many statements a whole message may be moved across, on either side.
constexpr size_t MaxMoved = 12;

/// A region before its strip loops have been chosen.
struct RegionPlan {
  Clauses Settings = {};
  /// In order of execution, without gaps.
  ir::Nodes Statements = {};
  CallGroup Consumed = {}, Produced = {};
  /// The statement that holds the loop, if any.
  const ir::Node *Looping = nullptr;
  /// A block whose loops cannot be fused is refused, as the user marked it.
  bool MustFuse = false;
  /// Its statements become parts of their own, each of which waits only for
  /// what it needs.
  bool InParts = false;
  /// The one way to strip-mine it, if that is settled.
  std::optional<StripMining> Strips = {};
  /// Statements that stood among these, and now run ahead of them.
  ir::Nodes Hoisted = {};
  /// See Region::PassesCalls.
  bool PassesCalls = false;
  /// As in Region.
  const Effects *Earlier = nullptr;
  const ir::Node *HandsTo = nullptr;
  bool Serves = false;

  /// Whole point-to-point messages are left to exchange sites, which inspect
  /// all of their work.
  bool mayInspect() const;
};

struct BuiltWork {
  Work Made = {};
  /// For each produced call, whether the loop is seen to write what it sends.
  std::vector<bool> Fed = {};
  /// Whether the loop is seen to use what a consumed call receives.
  bool Needs = false;
  /// The loop, if it is described apart from the statements before it.
  std::optional<Work> Later = {};
};

OrRefusal<BuiltWork> buildWork(SiteContext &Unit, const RegionPlan &Planned);

/// The effects of \p Planned if no loop is cut.
Evaluation evaluateUncut(SiteContext &Unit, RegionPlan Planned);

/// The syntax of the strip loop \p Index, if it can be cut as \p Code needs.
OrRefusal<LoopSyntax> syntaxOf(FrontEnd &Language, const Region &Code,
                               size_t Index, const Evaluation &Evaluated);

/// Fills in the description of \p Made, for the effects \p Found of \p Code.
std::optional<Refusal> describeWork(FrontEnd &Language, const Region &Code,
                                    const Effects &Found,
                                    const std::vector<LoopOrder> &Orders,
                                    Work &Made);

/// From the first of \p Statements to the last.
OrRefusal<Span> spanOf(FrontEnd &Language, const ir::Nodes &Statements);

/// Refuses \p Loop if its calls cannot be aggregated.
std::optional<Refusal> checkAggregation(SiteContext &Unit, const ir::Node *Loop,
                                        const Clauses &Settings);

} // namespace shingle::compiler

#endif
