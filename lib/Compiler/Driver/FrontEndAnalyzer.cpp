/// \file
/// Runs the rewrite in the unit's own directory, and drops its text.
#include "Compiler/Driver/FrontEndAnalyzer.h"

#include "Compiler/Driver/Driver.h"
#include "Compiler/Driver/Fortran.h"

#include <algorithm>

namespace shingle::compiler {

static Analysis analyze(const Unit &Compile, RewriteOptions Options) {
  CompileCommand Command = Compile.Command;
  // The first is for the present unit's diagnostics. The precompiled header may
  // not be built yet, and its source is forced as well.
  std::erase_if(Command.Arguments, [](const Argument &Option) {
    return (Option.Name == "-Xclang" && Option.Value == "-verify") ||
           Option.Name == "-include-pch";
  });
  try {
    const WorkingDirectory Within(Compile.Directory);
    Outcome Parsed = rewrite(Command, Compile.Source,
                             {.Options = std::move(Options),
                              .ObeyWerror = false,
                              .ForThisCompile = true,
                              .ModuleFolders = Compile.ModuleFolders});
    if (!Parsed.Succeeded)
      return {.Errors = Parsed.Diagnostics + "\n"};
    return {std::move(Parsed.Result.Outlines), std::move(Parsed.Result.Needs)};
  } catch (const std::runtime_error &Failure) {
    return {.Errors = Failure.what()};
  }
}

Analysis FrontEndAnalyzer::outline(const Unit &Compile) {
  RewriteOptions Options;
  Options.Outline = true;
  return analyze(Compile, std::move(Options));
}

Analysis FrontEndAnalyzer::findNeeds(const Unit &Marked, Project &Others) {
  RewriteOptions Options;
  Options.Others = &Others;
  return analyze(Marked, std::move(Options));
}

bool FrontEndAnalyzer::writeModules(const Unit &Compile,
                                    const std::string &Folder) {
  try {
    return compileModules(Compile, Folder);
  } catch (const std::runtime_error &) {
    return false;
  }
}

} // namespace shingle::compiler
