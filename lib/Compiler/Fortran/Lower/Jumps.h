/// \file
/// The later stages follow a break and a continue, but no `goto`. So a jump
/// forward and outward becomes one of those: `exit`, `cycle`, and most of the
/// `goto`s that people write. One that passes several constructs sets a flag,
/// which is tested after each:
///
///     rows: do ...                    do ...; leaves = 0
///       do ...                          do ...
///         if (found) exit rows            if (found) { leaves = 1; break }
///       end do                          if (leaves) break
///     end do rows
///
/// The inner loop and that test are one expression, so no site cuts the loop.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_JUMPS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_JUMPS_H

#include "Context.h"

#include <span>

namespace shingle::compiler::fortran {

/// The jumps of one procedure.
class Jumps {
public:
  Jumps(Context &C, const Scope &Unit);

  /// Lowers the statements of a list, and appends them to \p Out.
  void lowerList(const Statements &List, ir::Nodes &Out);

  /// Makes the Block of a loop's body, which begins with the given nodes.
  using Finish = std::function<Node(const Statements &, ir::Nodes)>;
  Node loop(const Statement *Written,
            const std::function<Node(const Finish &)> &Make);
  /// For any other construct, which an `exit` may name.
  Node construct(const Statement *Written, const MakeBody &Make);

  /// An `exit`, a `cycle` or a `goto`.
  Node jump(const Statement *Written, const Jump &Away);
  /// Goes to one of \p Labels, or goes on.
  Node perhapsGoTo(const std::vector<int> &Labels);

private:
  /// A construct, or the statements ahead of a label.
  using Place = std::pair<const Statement *, bool>;
  struct Destination {
    Place Leaves;
    ir::JumpKind Kind;

    auto operator<=>(const Destination &) const = default;
  };
  /// A loop or a Breakable that is being lowered.
  struct Open {
    Place Own;
    /// Those of the jumps that end here.
    std::map<ir::JumpKind, const ir::Symbol *> Flags = {};
    /// The jumps that go on outward.
    std::vector<Destination> Passing = {};
  };

  void survey(const Statements &List);
  std::optional<Destination> destinationOf(const Statement *Written,
                                           const Jump &Away) const;
  Node leave(const Destination &To);
  /// The declarations of the flags of the innermost open place, or null.
  Node declareFlags();
  Node close(Node Made);
  Node breakable(Place Own, const MakeBody &Make);
  void lowerRun(std::span<const Statement *const> Run, const Statement *Next,
                ir::Nodes &Out);
  Node labelled(int Label, Node Made);

  Context &C;
  const Scope &Unit;
  /// The list that each statement is in, and the statement of each label.
  std::map<const Statement *, const Statements *> Lists;
  std::map<int, const Statement *> Heads, Tails;
  Statements All;
  std::map<const Statement *, Destination> Destinations;
  /// For each labelled statement, the first of its list from which a jump
  /// leads to it.
  std::map<const Statement *, const Statement *> FirstSources;
  std::set<const Statement *> Exited;
  /// The labels of the jumps that stay a `goto`.
  std::set<int> Irregular;
  std::vector<Open> Around;
};

} // namespace shingle::compiler::fortran

#endif
