/// \file
/// Edits the steps of a kernel, so that an early entry runs some iterations and
/// the kernel's own turn the others.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_KERNELS_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_KERNELS_H

#include "Compiler/Exchanges/ExchangeUnit.h"
#include "Compiler/Fortran/Exchanges/Nests.h"

namespace shingle::compiler::fortran {

/// The lines that declare the runtime's functions for exchange sites.
inline const Lines ExchangeIncludes = {"include 'shingle/shingle.fi'",
                                       "include 'shingle/exchanges.fi'"};
void useExchanges(const Scope &In, Edits &Out);

inline constexpr const char *TeamOfOne = "!$omp parallel num_threads(1)";

class StepEditor {
public:
  enum class Text {
    /// The site's own statements, which have only their own turn.
    OwnTurn,
    /// The interior's copy, which has only early entries.
    Copy,
    Callee
  };

  /// \p Holder is the variable that has the kernel.
  StepEditor(const Kernel &Steps, Text Kind, std::string Holder,
             const Lowering &Lowered, Edits &Out)
      : Steps(Steps), Kind(Kind), Holder(std::move(Holder)), Lowered(Lowered),
        Out(Out) {}

  /// Edits \p Node, and the steps within it.
  void edit(const ir::Node *Node);
  /// Of the variables that the edits need.
  const std::set<std::string> &declarations() const {
    return Variables.Declarations;
  }

private:
  Lines stop(const Step &Own) const;
  Lines carry(const LoopNest &Nest, const std::string &Pass, bool Restores,
              const Statement &At);
  void editNest(const Step &Own, const Statement &Whole);
  void editCall(const Step &Own, const Statement &Calling);

  const Kernel &Steps;
  const Text Kind;
  const std::string Holder;
  const Lowering &Lowered;
  Edits &Out;
  NewVariables Variables{Out};
};

void emitKernel(const ExchangeCode::Callee &Own, const Lowering &Lowered,
                Edits &Out);

} // namespace shingle::compiler::fortran

#endif
