/// \file
/// Turns one access at a time into a footprint that can be evaluated before the
/// region runs, and collects the checks that make it right.
#ifndef SHINGLE_COMPILER_FOOTPRINTS_FOOTPRINTS_H
#define SHINGLE_COMPILER_FOOTPRINTS_FOOTPRINTS_H

#include "Compiler/Footprints/Description.h"

namespace shingle::compiler {

class FootprintBuilder {
public:
  FootprintBuilder(const Effects &Region, Notation Print);

  /// How much of an access's loop nest the description may run through.
  enum class Budget { None, OuterLoops, AllLoops };

  /// \p Stepping is the loop whose iterations the footprint tells apart, or 0.
  /// With \p Load, which reads \p Where, it holds only bytes that the program
  /// is sure to load.
  std::optional<Footprint> footprint(Footprint::Kind Mode,
                                     const ByteRange &Where,
                                     const GuardRef &Guards, Counter Stepping,
                                     Budget Allowed,
                                     const Atom *Load = nullptr);

  /// The same, as several footprints if a subscript that is not linear has
  /// bounds that are. Empty if that fails too.
  std::vector<Footprint> cover(Footprint::Kind Mode, const ByteRange &Where,
                               const GuardRef &Guards, Counter Stepping,
                               Budget Allowed, int SplitsLeft = 4);

  /// Prepares to evaluate \p Terms once, and gives the tests that make it safe.
  std::optional<std::vector<GuardCode>> admit(const std::vector<Term> &Terms,
                                              const GuardRef &Guards);
  /// The same, with tests that hold exactly when \p Guards do.
  std::optional<std::vector<GuardCode>>
  admitExactly(const std::vector<Term> &Terms, const GuardRef &Guards);

  /// Why the latest attempt failed, to follow "it".
  const std::string &obstacle() const { return Obstacle; }

  std::vector<Footprint> Checks;

private:
  struct Plan;

  bool fail(std::string Why);
  bool require(Plan &Nest, const Term &Value);
  bool makeSafe(Plan &Nest, const Atom &Risky);
  bool useSum(Plan &Nest, const Atom &Summed);
  bool useLoop(Plan &Nest, Counter Loop, bool Enumerate);
  bool useGuard(Plan &Nest, size_t Index);
  bool addChecks(const Plan &Nest, const GuardRef &Guards);
  bool requireInvariant(Plan &Nest, const std::vector<Term> &Terms);
  std::optional<std::vector<GuardCode>>
  finishAdmitting(const Plan &Nest, const GuardRef &Guards, bool Good);
  /// Ends an attempt, and keeps its checks if it succeeded.
  void settle(bool Succeeded);
  std::optional<Footprint> build(Footprint Result, const GuardRef &Guards,
                                 Counter Stepping, Budget Allowed,
                                 const Atom *Load = nullptr);

  const Effects &Region;
  Notation Print;
  std::set<Key> WrittenBases;
  /// The checks under way, any of which may come up again beneath itself.
  std::set<std::tuple<Key, Key, int64_t, int64_t>> Pending;
  /// Those that the present attempt has built.
  std::vector<Footprint> Staged;
  std::string Obstacle;
  /// For the loops that stand for a remainder's values, past all real ones.
  static constexpr Counter RealLoops = 1 << 30;
  Counter NextCounter = RealLoops;
};

} // namespace shingle::compiler

#endif
