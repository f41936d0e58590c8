/// \file
/// The half of shingle-cc that loads Clang: rewrites the sources of a command
/// that are marked or that a site needs, and has the real compiler compile the
/// result.
#include "Job.h"

#include "Compiler/Driver/Driver.h"
#include "Compiler/Driver/FrontEndAnalyzer.h"
#include "Compiler/Driver/Steps.h"
#include "Compiler/Driver/Substitution.h"
#include "Compiler/Driver/Toolchain.h"

#include <algorithm>
#include <csignal>
#include <iostream>

using namespace shingle;
using namespace shingle::compiler;

namespace {

bool needsParse(const Job &Asked, const Argument &Source) {
  // A header is rewritten in each unit that includes it, not when precompiled.
  if (!Source.isSource() || Source.isHeader())
    return false;
  if (Asked.Others && Asked.Others->contributes(Asked.unitOf(Source)))
    return true;
  const CompileCommand &Command = Asked.Command;
  IncludeGraph Graph(Source.Value, IncludeOptions::of(Command, Source));
  return Graph.isMarked() ||
         (Graph.isIncomplete() &&
          (Source.isFortran() || compilerReachesPragma(Command, Source)));
}

/// The flags that \p Command needs beside the user's.
Words extraFlags(const Job &Asked, const CompileCommand &Command,
                 bool HasKernels) {
  const Installation &Tree = Asked.Tree;
  Words Extra;
  if (Command.compilesFortran()) {
    Extra = Tree.fortranFlags();
  } else {
    // A refused site keeps its pragma, and has had its warning.
    Extra = {"-Wno-unknown-pragmas"};
    append(Extra, Tree.compileFlags());
  }
  // The edits move a kernel's loops. A short one that comes to straddle a cache
  // line runs up to a quarter slower, whether or not anything overlaps.
  if (HasKernels &&
      std::ranges::none_of(Command.Arguments, [](const Argument &Each) {
        return Each.startsWith({"-falign-loops", "-fno-align-loops"});
      }))
    Extra.emplace_back("-falign-loops=32");
  if (Asked.Chosen.Audit)
    append(Extra, Tree.auditFlags(Command));
  append(Extra, Tree.linkFlags(Command));
  return Extra;
}

/// Runs \p Command, which is the job's own or a step of it.
int rewriteAndRun(Job &Asked, const CompileCommand &Command) {
  const Settings &Chosen = Asked.Chosen;
  Request What = Request::from(Chosen);
  What.ForThisCompile = true;

  Substitution Copies(Command);
  bool Failed = false, HasKernels = false;
  for (size_t Index = 0; Index < Command.Arguments.size(); ++Index) {
    const Argument &Source = Command.Arguments[Index];
    if (!needsParse(Asked, Source))
      continue;
    if (Asked.Others)
      What.join(*Asked.Others, Asked.unitOf(Source));
    Outcome Parsed = rewrite(Command, Source, What);
    // Code without a live pragma need not suit Clang.
    if (!Parsed.Succeeded && !Source.isFortran() &&
        !compilerReachesPragma(Command, Source))
      continue;
    // A pragma that the first stage of the build refused has had its verdict.
    if (!Parsed.Succeeded && !Source.isFortran() &&
        isPreprocessed(Source.Value)) {
      std::cerr << "shingle-cc: warning: the pragmas that are left in '"
                << Source.Value
                << "' are not applied, as it is preprocessed already; pragmas "
                   "are applied when shingle-cc runs the '-E' command\n";
      continue;
    }
    std::cerr << Parsed.Diagnostics;
    Failed |= !Parsed.Succeeded;
    HasKernels |= Parsed.Result.HasKernels;
    Copies.substitute(Index, Parsed.Result.Files);
    if (!Chosen.SaveDirectory.empty())
      saveCopies(Parsed.Result.Files, Chosen.SaveDirectory);
  }
  if (Failed)
    return 1;
  // Outlive an interrupted compiler, to remove the copies.
  std::signal(SIGINT, [](int) {});
  return Copies.compile(extraFlags(Asked, Command, HasKernels),
                        Chosen.TuningFile);
}

int compile(const Words &Typed) {
  FrontEndAnalyzer Clang;
  Job Asked(Typed, Installation::around("/proc/self/exe", 2), Clang);
  // Only the index may have needed Clang.
  if (!Asked.mayChange())
    return Asked.runUnchanged();
  const auto Run = std::bind_front(rewriteAndRun, std::ref(Asked));
  const int Status =
      Asked.Command.compilesFortran()
          ? runInSteps(Asked.Command, Asked.Chosen.TuningFile, Run)
          : Run(Asked.Command);
  Asked.recordDependencies();
  return Status;
}

} // namespace

int main(int Argc, char **Argv) {
  try {
    return compile({Argv + 1, Argv + Argc});
  } catch (const std::runtime_error &Failure) {
    std::cerr << "shingle-cc: error: " << Failure.what() << '\n';
    return 1;
  }
}
