/// \file
/// The front end for Fortran: a lowered program, and the way back to its text.
///
/// Fortran is edited by whole statements, so a Span in what it gives is that of
/// one, and Edits::statementAt finds it. That also goes for Lending::Call,
/// CallSyntax::Whole and Lending::Entry, which is the callee's first statement.
/// LoopSyntax::Body is the `do`, the array assignment or the call of the BLAS
/// itself.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_FRONTEND_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_FRONTEND_H

#include "Compiler/Fortran/Lower/Lowering.h"
#include "Compiler/Sites/FrontEnd.h"

namespace shingle::compiler::fortran {

class FrontEnd : public compiler::FrontEnd {
public:
  /// \p Source must outlive it.
  explicit FrontEnd(const Program &Source, bool FastMath = false)
      : Source(Source), Lowered(Source, FastMath) {}

  const Program &program() const { return Source; }
  const Lowering &lowering() const { return Lowered; }

  const ir::Module &module() const override { return Lowered.module(); }
  Notation notation() const override;
  std::unique_ptr<Names> namesAt(const ir::Node *Statement) override;
  OrRefusal<StatementSpan> statementSyntax(const ir::Node *Statement) override;
  OrRefusal<CallSyntax> callSyntax(const SiteCall &Call, CallEdit How) override;
  OrRefusal<LoopSyntax> loopSyntax(const StripMining &Strips, size_t Index,
                                   LoopEdit How) override;
  OrRefusal<SingleSyntax> singleSyntax(const ir::Node *Single) override;
  bool withholdsVariables(const ir::Node *Directive) const override;
  bool keepsVariables(const ir::Function *Function) const override;
  std::optional<Refusal> placeSite(const ir::Node *Statement,
                                   Site &Made) override;
  OrRefusal<std::vector<std::string>>
  buildConditions(const Region &Code,
                  const std::vector<const ir::Function *> &Callees) override;
  std::string namePrefix(const ir::Function *Function, Location At) override;
  std::string excerpt(const ir::Node *Access) override;
  Location pragmaPlace(const ir::Node *Statement) override;

private:
  /// Of the statement that \p Part is in.
  OrRefusal<StatementSpan> statementAround(const ir::Node *Part) const;
  /// \p Suffix names what each callee of \p Through is lent the site for.
  OrRefusal<std::vector<Lending>>
  lendAlong(const CallChain &Through,
            const std::function<std::string(size_t)> &Suffix);
  std::string fileStem(Location At) const;

  const Program &Source;
  Lowering Lowered;
};

} // namespace shingle::compiler::fortran

#endif
