/// \file
/// The rewriter's entry point for C and C++. One action parses a translation
/// unit, lowers it, forms its sites and edits its text. shingle-cc,
/// shingle-rewrite and the plugin are shells around it.
#ifndef SHINGLE_COMPILER_EMIT_ACTION_H
#define SHINGLE_COMPILER_EMIT_ACTION_H

#include "Compiler/Rewrite/Options.h"

#include <memory>

namespace clang {
class FrontendAction;
} // namespace clang

namespace shingle::compiler {

/// Verdicts go to the compiler instance's diagnostics. Both arguments must
/// outlive the action.
std::unique_ptr<clang::FrontendAction>
createRewriteAction(const RewriteOptions &Options, RewriteResult &Result);

} // namespace shingle::compiler

#endif
