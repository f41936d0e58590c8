/// \file
/// The emitter of exchange sites, their kernels and the file's inspectors.
#ifndef SHINGLE_COMPILER_EMIT_EXCHANGES_H
#define SHINGLE_COMPILER_EMIT_EXCHANGES_H

#include "Compiler/Exchanges/ExchangeUnit.h"
#include "Edits.h"

namespace shingle::compiler {

void emitExchanges(const ExchangeCode &Code, const RewriteOptions &Options,
                   Edits &Out);

/// How the steps of a kernel are edited.
struct KernelText {
  /// The variable that holds the shingle_kernel.
  std::string Holder;
  /// What ends an early entry. Empty for a text that has only its own turn.
  std::string Return;
  /// The text is only for early entries, so it drops what they skip.
  bool IsCopy = false;
};
/// Edits \p Statement, and the steps within it.
void emitStep(const Kernel &Steps, const ir::Node *Statement,
              const KernelText &How, Edits &Out);
void emitKernel(const ExchangeCode::Callee &Own, Edits &Out);

/// The name of the file's table of addresses.
std::string tableName(const Edits &Out);
/// The name by which \p Site knows that table. One in a header has a pointer of
/// its own, which stays null in any other file that includes the edited text.
std::string tableName(const ExchangeSite &Site, const Edits &Out);
void emitInspectors(const ExchangeCode &Code, Edits &Out);

/// Lines that hush the warnings which generated code may draw, and end that.
Lines hushWarnings(bool IsCxx);
inline constexpr const char *ResumeWarnings = "#pragma GCC diagnostic pop";

} // namespace shingle::compiler

#endif
