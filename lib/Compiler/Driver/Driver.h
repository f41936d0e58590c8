/// \file
/// Runs the rewrite on a translation unit as the user's own compiler sees it:
///
///   command line -> Clang's flags -> invocation -> rewrite action -> texts
///
/// The plugin joins at the invocation. Clang's headers stay behind this one.
/// A Fortran source goes to Fortran.h instead.
#ifndef SHINGLE_COMPILER_DRIVER_DRIVER_H
#define SHINGLE_COMPILER_DRIVER_DRIVER_H

#include "Compiler/Command/CompileCommand.h"
#include "Compiler/Command/Settings.h"
#include "Compiler/Emit/Action.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace shingle::compiler {

class Index;
struct Unit;

struct Request {
  RewriteOptions Options;
  /// Whether -Werror makes a refusal an error.
  bool ObeyWerror = true;
  /// Whether the text is for this very compile, so that OpenMP pragmas which it
  /// ignores need not be valid.
  bool ForThisCompile = false;
  /// As in a Unit.
  Words ModuleFolders = {};

  /// Throws an Error if the tuning file is bad.
  static Request from(const Settings &Chosen);

  /// Makes the next rewrite, which is of \p Compile, part of a project.
  void join(Index &Project, const Unit &Compile);
};

struct Outcome {
  bool Succeeded = false;
  /// Shingle's diagnostics and Clang's errors, ready to print.
  std::string Diagnostics;
  RewriteResult Result;
  /// The text has been through a preprocessor, which changed it.
  bool Preprocessed = false;
};

/// Throws an Error if the flags describe no compile.
Outcome rewrite(const CompileCommand &Command, const Argument &Source,
                const Request &What);

Outcome rewrite(const clang::CompilerInvocation &Compile, const Request &What);

/// Whether preprocessing alone comes upon the pragma.
bool reachesPragma(const clang::CompilerInvocation &Compile);

/// The header that the compile's precompiled header was made from, or nothing.
std::string precompiledHeaderSource(const clang::CompilerInvocation &Compile);

/// Writes \p Files below \p Folder, at their paths from the working directory
/// or, for those outside it, from the root.
void saveCopies(const std::vector<RewrittenFile> &Files,
                const std::string &Folder);

/// The name under which the plugin registers. A compile whose main action has
/// this name is one of the parses above, and the plugin stays out of it.
inline constexpr char PluginName[] = "shingle";

} // namespace shingle::compiler

#endif
