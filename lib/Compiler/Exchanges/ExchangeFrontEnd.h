/// \file
/// What exchange sites ask of a language, beyond FrontEnd. An empty answer
/// means that the text cannot be edited.
#ifndef SHINGLE_COMPILER_EXCHANGES_EXCHANGEFRONTEND_H
#define SHINGLE_COMPILER_EXCHANGES_EXCHANGEFRONTEND_H

#include "Compiler/Inspectors/Linkage.h"
#include "Compiler/Inspectors/Steps.h"
#include "Compiler/Sites/FrontEnd.h"

namespace shingle::compiler {

/// The code that an early entry runs at the site: a copy of some statements,
/// with variables of its own.
struct Interior {
  /// In C it is a function of its own, which goes here. Else it is a lambda.
  Location Place = 0;
  /// The values that the function gets, or what the lambda copies.
  std::vector<std::string> Closure;
  /// Its first lines, which take those from the array `ClosureName`.
  std::vector<std::string> Declarations;
  /// The uses of variables that the function has only pointers to.
  std::vector<Span> Indirect;
  /// Their names in `reduction` clauses, which must become array sections.
  std::vector<Span> Reduced;
  /// Other files may have their own version of the site's function, and the
  /// linker keeps any one of them.
  bool InHeader = false;

  static constexpr const char *ClosureName = "shingle_closure";
};

struct InteriorRequest {
  /// Where the site begins.
  const ir::Node *Start;
  /// The statements to copy, and those within them to leave out.
  ir::Nodes Statements, Omitted;
  /// The variables whose values at the start it needs no share in: it has a
  /// copy of the first kind, and sets the second before it reads them.
  Symbols Copied, Fresh;
  /// It only loads from these, so a copy that it takes as it is entered will
  /// do.
  Symbols OnlyLoaded;
  /// A jump may leave the exchange, and must then end the site.
  bool MayBeLeft = false;
  /// See SiteCode. Some of the statements are then parts of its header, and
  /// some stand ahead of Start.
  const ir::Node *TimeLoop = nullptr;
};

class ExchangeFrontEnd : public Linkage {
public:
  virtual FrontEnd &general() = 0;

  /// See FunctionOutline.
  virtual std::string idOf(const ir::Function &Defined) = 0;
  virtual std::string signatureOf(const ir::Function &Defined) = 0;
  /// The signature that it would have if this file took its address.
  virtual std::string signatureIfTaken(const ir::Function &) { return ""; }

  /// Whether the site at \p Start can put \p Variable, which is of its own
  /// function, into its frame. \p Visible are the names there.
  virtual bool isAtHand(const ir::Symbol &Variable, const ir::Node *Start,
                        const Names &Visible) {
    return general().module().sources().isBefore(Variable.At, Start->At) &&
           Visible.spell(Variable) == Variable.Name;
  }

  /// Whether generated code in \p Defined can pass the file's table of
  /// addresses to the runtime.
  virtual bool seesTable(const ir::Function &Defined) = 0;

  /// The text of \p Statement, if it can be edited \p As that kind of step.
  virtual OrRefusal<StatementSpan> stepSyntax(const ir::Node *Statement,
                                              Step::Kind /*As*/) {
    return general().statementSyntax(Statement);
  }
  /// Only its Whole, Body, SharedClauses and counted header are filled in.
  virtual std::optional<LoopSyntax> levelSyntax(const LoopNest::Level &Cut) = 0;
  /// A function whose rounding depends on where \p Loop is cut, since the
  /// compiler may call its vector form. Empty if there is none.
  virtual std::string roundsByLanes(const ir::Node * /*Loop*/) { return ""; }
  /// The end of the `default` clause of \p Directive, or 0.
  virtual Location defaultClauseOf(const ir::Node *Directive) = 0;
  virtual std::optional<Span> expressionSyntax(const ir::Node *Expression) = 0;
  /// Of a test or the step of a time loop, if a copy can repeat it.
  virtual std::optional<Span> headerSyntax(const ir::Node *Part) {
    return expressionSyntax(Part);
  }
  /// Of the function's name in a call.
  virtual std::optional<Span> calleeSyntax(const ir::Node *Call) = 0;
  /// Where \p Defined can borrow its kernel. Lending::Call is not filled in.
  virtual std::optional<Lending> entrySyntax(const ir::Function &Defined) = 0;
  /// Of the statement that declares a function's static variable.
  virtual std::optional<StatementSpan>
  declarationSyntax(const ir::Symbol &Static) = 0;

  /// Also refuses a site that generated code could not stand in.
  virtual OrRefusal<Interior> interior(const InteriorRequest &Asked) = 0;

  /// What must hold at the end of the file for the inspectors of \p Inspected
  /// to be right, if it is compiled with other flags or by another compiler.
  struct Premises {
    /// For an `#if`, and for an `if`.
    std::vector<std::string> Conditions, Tests;
  };
  virtual Premises
  premisesOf(const std::set<const ir::Function *> &Inspected) = 0;
};

} // namespace shingle::compiler

#endif
