/// \file
/// All that site formation asks of a language, for one translation unit. What
/// the code does is in the module. The rest is how it is written: which names
/// hold at a statement, and which text an emitter must edit.
#ifndef SHINGLE_COMPILER_SITES_FRONTEND_H
#define SHINGLE_COMPILER_SITES_FRONTEND_H

#include "Compiler/Sites/Site.h"

namespace shingle::compiler {

class FrontEnd {
public:
  virtual ~FrontEnd() = default;

  virtual const ir::Module &module() const = 0;
  virtual Notation notation() const = 0;

  /// Whether a function is sure to name no function, and to assign to no
  /// integer variable or field but its own locals. This only saves the time of
  /// lowering it, so false is always right.
  virtual bool isSelfContained(const ir::Function *) const { return false; }

  /// What can be named just ahead of \p Statement.
  virtual std::unique_ptr<Names> namesAt(const ir::Node *Statement) = 0;

  // Each of these refuses if the text cannot be edited, as in a macro.

  /// The text of a statement, so that code can go above and below it.
  virtual OrRefusal<StatementSpan>
  statementSyntax(const ir::Node *Statement) = 0;

  /// Whether text at the end of \p Between would mean the same at its start,
  /// for all that a preprocessor has to say.
  virtual bool canMoveAcross(Span /*Between*/) { return true; }
  /// Whether the text of \p Statement may hold \p Name in a meaning that Names
  /// does not know, as after a `using namespace`.
  virtual bool spells(const ir::Node * /*Statement*/,
                      const std::string & /*Name*/) {
    return false;
  }

  struct CallEdit {
    /// If the call is in a callee: how many of that callee's MPI calls the site
    /// takes over, unless it takes all.
    std::optional<size_t> Leading;
    bool StatusIsUnread;
    /// It starts a request that only the runtime can serve.
    bool StartsMatched = false;
  };
  /// The text of an MPI call, and of the calls that lead to it, so that it can
  /// be renamed and be given the site.
  virtual OrRefusal<CallSyntax> callSyntax(const SiteCall &Call,
                                           CallEdit How) = 0;

  struct LoopEdit {
    /// The analysis allows the header to be cut into strips.
    bool MayCutHeader;
    /// See LoopUses::Counter.
    const ir::Symbol *Counter;
  };
  /// For the loop \p Index of \p Strips. Its form is Polling if the header
  /// cannot be cut.
  virtual OrRefusal<LoopSyntax> loopSyntax(const StripMining &Strips,
                                           size_t Index, LoopEdit How) = 0;

  // These three are asked only where threads share a site.

  virtual OrRefusal<SingleSyntax> singleSyntax(const ir::Node *Single) {
    return Refusal{Reason::OpenMP, Single->At,
                   "this 'omp single' cannot be edited",
                   "write it as 'omp master', and a barrier"};
  }
  /// Whether a `default` clause keeps \p Directive from sharing the variables
  /// that generated code would bring into it.
  virtual bool withholdsVariables(const ir::Node * /*Directive*/) const {
    return false;
  }
  /// Whether all threads would share a variable that is added to \p Function.
  virtual bool keepsVariables(const ir::Function * /*Function*/) const {
    return false;
  }

  /// Sets Site::HoistTo and HoistEnd if the variable of \p Made cannot be
  /// declared right above \p Statement, where the site starts.
  /// Refuses if generated code would not compile there.
  virtual std::optional<Refusal> placeSite(const ir::Node *Statement,
                                           Site &Made) = 0;

  /// The conditions of the build, such as those of `#if`, under which \p Code
  /// and its callees are what was analysed. Refuses if the compiler will see
  /// code there that the front end did not.
  virtual OrRefusal<std::vector<std::string>>
  buildConditions(const Region &Code,
                  const std::vector<const ir::Function *> &Callees) = 0;

  /// How default site names begin in \p Function, for the pragma at \p At, as
  /// in "solver.Grid.step.".
  virtual std::string namePrefix(const ir::Function *Function, Location At) = 0;

  /// The user's words for the object that \p Access reads or writes, or for its
  /// call, fit to stand in a comment. Empty if they are not.
  virtual std::string excerpt(const ir::Node *Access) = 0;

  /// Where a user would write a pragma for \p Statement.
  virtual Location pragmaPlace(const ir::Node *Statement) = 0;
};

} // namespace shingle::compiler

#endif
