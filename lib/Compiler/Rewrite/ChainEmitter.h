/// \file
/// Turns a chain of sites into calls of libshingle. This class knows which
/// calls go where, and in what order. A language's subclass knows how to edit
/// its loops and calls.
#ifndef SHINGLE_COMPILER_REWRITE_CHAINEMITTER_H
#define SHINGLE_COMPILER_REWRITE_CHAINEMITTER_H

#include "Compiler/Rewrite/Description.h"
#include "Compiler/Rewrite/Options.h"

#include <span>

namespace shingle::compiler {

/// A `Holder` is the text of the handle that holds at the edited place: the
/// site's own, or the one that a callee has borrowed.
class ChainEmitter {
public:
  ChainEmitter(const Chain &Sites, const RewriteOptions &Options, Editor &Text,
               Dialect &Language)
      : Sites(Sites), Options(Options), Text(Text), Language(Language) {}
  virtual ~ChainEmitter() = default;

  void run();

protected:
  /// What a pragma says, as the members of a shingle_descriptor.
  struct Literals {
    std::string Role, Name, File, Line, Match, Tile, Depth, Tuning;
  };
  Literals literalsOf(const Site &Each) const;
  /// Tells the names that belong to \p At from others.
  std::string suffix(Location At) const;
  /// The name of a site's variable.
  std::string variable(size_t Index) const;

  /// Whether several threads may come to the chain, and only their master is to
  /// hold it. The handles of the others are null.
  bool isLed() const;

  const Chain &Sites;

private:
  virtual std::string handle(size_t Index) const = 0;
  /// The statements that make a site's variable ready.
  virtual Lines declaration(size_t Index) = 0;
  /// The same for a server, whose handle is the value of \p Taken.
  virtual Lines serverDeclaration(const std::string &Taken) = 0;
  /// The first and the last edit of the chain.
  virtual void openChain(Lines Declarations) = 0;
  virtual void closeChain() {}
  /// Places the calls that tell the report of a site.
  virtual void list(size_t Index, const Lines &Calls) = 0;
  /// Replaces a pragma by a comment that says the same.
  virtual void retire(Span Pragma) = 0;

  /// The first gives the lines that go ahead of the description.
  virtual Lines openWork(const Work &) { return {}; }
  virtual void closeWork(const Work &) {}

  /// The caller's and the callee's part of a Lending.
  virtual void lend(const Lending &Step, const std::string &Holder) = 0;
  virtual void borrow(const Lending &Step, const std::string &Borrowed) = 0;

  /// It may be asked for one call several times.
  virtual void emitCall(const std::string &Holder, const CallSyntax &Call) = 0;
  virtual void emitPolling(const std::string &Holder,
                           const LoopSyntax &Loop) = 0;
  /// \p StepSuffix is that of tripsVariable and stepVariable.
  virtual void emitStrips(const std::string &Holder, const LoopSyntax &Loop,
                          const LoopOrder &Order,
                          const std::string &StepSuffix) = 0;
  /// Go around the edits within fused statements, and repeat those. \p More is
  /// a name for the loop's variable.
  virtual void openFused(const std::string &Holder, const std::string &More,
                         FusedSpan Statements) = 0;
  virtual void closeFused(const std::string &Holder, const std::string &More,
                          FusedSpan Statements) = 0;
  /// Moves \p Statement above the one at \p To.
  virtual void hoist(Span Statement, Location To) = 0;
  /// Makes each iteration call `shingle_progress`.
  virtual void emitProgress(const LoopSyntax &Loop) = 0;

  // For threads that share a site. See shingle/teams.h.

  virtual Lines teamBarrier() = 0;
  /// Adds to \p Text what makes a shingle_team for the statement at \p Near,
  /// and gives the argument that stands for it.
  virtual std::string openTeam(Location Near, Lines &Text) = 0;
  virtual Lines meet(const std::string &Team) = 0;
  virtual void leaveToMaster(const SingleSyntax &Single) = 0;
  /// Lets the threads compare the inputs of \p Each, and gives their team.
  std::string compareInputs(const Work &Each, Lines &Text);
  /// \p Step, which the master takes, with its team waiting if it has one.
  Lines inStep(const Work &Each, const Lines &Step);
  /// \p Steps, whose arguments only the master may evaluate.
  Lines ifHeld(const Lines &Steps);

  std::string passDown(std::string Holder, const std::vector<Lending> &Through);
  Lines listing(const Site &Listed, std::span<const Work> Works) const;
  void openGuard(const std::string &Site, const Guarded &Each);
  void emitLoops(const std::string &Site, const Work &Each);
  void emitWork(size_t Index, const Work &Each);
  void emitSite(size_t Index);

  const RewriteOptions &Options;
  Editor &Text;
  Dialect &Language;
};

} // namespace shingle::compiler

#endif
