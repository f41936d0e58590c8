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

/// Refuses \p Loop if its calls cannot be aggregated.
std::optional<Refusal> checkAggregation(SiteContext &Unit, const ir::Node *Loop,
                                        const Clauses &Settings);

} // namespace shingle::compiler

#endif
