/// \file
/// Finds the statements that belong with a marked one.
#ifndef SHINGLE_COMPILER_SITES_GROUPING_H
#define SHINGLE_COMPILER_SITES_GROUPING_H

#include "Compiler/Sites/FormSites.h"

namespace shingle::compiler {

/// Statements in a row, from the first that holds one of a site's calls.
struct CallGroup {
  ir::Nodes Statements = {};
  /// If set, only that many calls are the site's. The rest stay as they are.
  std::optional<size_t> Leading = {};
  /// Its requests are all waited for at once, and count as blocking calls.
  bool AsBlocking = false;
  /// Why they do not, if they would have to.
  std::optional<Refusal> Unwaited = {};
  /// The statements ahead of a producer's loop that start receives for it.
  ir::Nodes Posted = {};
  /// The barriers among a consumer's statements that the site takes over.
  std::vector<SiteCall> Barriers = {};

  /// Those of Statements.
  std::vector<SiteCall> calls() const;
};

/// The one place where a site's protocol is decided.
Protocol protocolOf(const CallGroup &Group, const Clauses &Settings);

/// The statements that follow one in its block.
ir::Nodes followers(const ir::Node *Statement);

/// The way from a marked loop to the call that it feeds.
struct WayToCall {
  /// From the loop up to the first statement that calls MPI, leaving the
  /// branches that the loop is in.
  ir::Nodes Statements;
  /// The loop, or the outermost of those branches.
  const ir::Node *Start;
};

using StatementTest = std::function<bool(const ir::Node *)>;

/// The way goes on past the calls of any statement that \p MayPass.
OrRefusal<WayToCall> findWayToCall(const ir::Node *Loop,
                                   const StatementTest &MayPass = nullptr);

bool isFollowedBySend(const ir::Node *Statement);

/// Refuses calls that no site in that role can take over.
std::optional<Refusal> checkCalls(SiteContext &Unit, const CallGroup &Group,
                                  const Clauses &Settings, Site::Kind Role);

/// The marked statements of one function, and the groups that they delimit.
class Marks {
public:
  explicit Marks(const std::vector<MarkedStatement> &All) : All(All) {}

  const MarkedStatement *on(const ir::Node *Statement) const;
  /// Whether \p Statement, or one within it, is marked.
  bool anyIn(const ir::Node *Statement) const;

  /// Takes the statements from \p First on whose calls go together. A
  /// producer's must follow each other directly, and \p Way leads to them.
  CallGroup groupFrom(const ir::Node *First, const Clauses &Settings,
                      Site::Kind Role, const WayToCall *Way = nullptr) const;

  /// Adds the followers of the last of \p Statements, up to the next that holds
  /// a loop, and gives that one. If an MPI call comes first, it stops ahead of
  /// that and gives null.
  const ir::Node *extendToLoop(ir::Nodes &Statements) const;

private:
  const std::vector<MarkedStatement> &All;
};

} // namespace shingle::compiler

#endif
