/// \file
/// Does by separate commands what gfortran's driver does within one.
#include "Compiler/Driver/Steps.h"

#include "Compiler/Command/DependencyFile.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Process.h"

#include <algorithm>
#include <csignal>
#include <iostream>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

/// gfortran lists dependencies only while it preprocesses, and the rewritten
/// text is past that. So it reads the real sources once more, for this alone.
int writeDependencies(const CompileCommand &Command,
                      const std::string &Dependency) {
  Words Line = Command.compilerToAsk();
  append(Line, spell(Command.Arguments));
  Line.emplace_back("-fsyntax-only");
  const Completion Done = run({.Arguments = Line});
  std::cout << Done.Output << std::flush;
  if (!Done.succeeded())
    std::cerr << Done.Errors;
  for (const Argument &Source : Command.Arguments)
    if (Source.isSource() && !Dependency.empty())
      for (const std::string &Path : Command.dependencyFiles(Source))
        addDependencies(Path, Source.Value, {Dependency});
  return Done.exitStatus();
}

/// \p Command for \p Source alone, which makes \p Object unless that is empty.
CompileCommand stepFor(const CompileCommand &Command, const Argument &Source,
                       const std::string &Object) {
  CompileCommand Step = Command;
  std::erase_if(Step.Arguments, [](const Argument &Each) {
    return Each.isInput() || Each.is({"-l", "-o", "-x"});
  });
  Words More;
  if (!Object.empty()) {
    // Files such as those for coverage are named after the program.
    const Words Program = Command.values({"-o"});
    More = {"-c", "-o", Object, "-dumpdir",
            (Program.empty() ? "a" : Program.back()) + "-"};
  }
  if (Command.has({"-x"}))
    append(More, {"-x", Source.Language});
  std::ranges::copy(CompileCommand::parse(More).Arguments,
                    std::back_inserter(Step.Arguments));
  Step.Arguments.push_back(Source);
  return Step;
}

} // namespace

int runInSteps(const CompileCommand &Command, const std::string &Dependency,
               const std::function<int(const CompileCommand &)> &Run) {
  if (Command.has({"-MD", "-MMD", "-Wp,-MD,", "-Wp,-MMD,"}))
    if (const int Status = writeDependencies(Command, Dependency))
      return Status;
  CompileCommand Whole = Command;
  std::erase_if(Whole.Arguments, [](const Argument &Each) {
    return Each.startsWith({"-M", "-Wp,-M"});
  });
  if (std::ranges::count_if(Whole.Arguments, &Argument::isSource) == 1)
    return Run(Whole);

  const bool Links = !Whole.has({"-c", "-S", "-fsyntax-only"});
  if (Whole.has({"-c", "-S"}) && Whole.has({"-o"}))
    throw Error(
        "'-o' names one file, but '-c' or '-S' makes one for each source");
  const TemporaryDirectory Objects;
  CompileCommand Rest{Whole.Compiler, {}};
  int Status = 0;
  for (const Argument &Each : Whole.Arguments) {
    if (!Each.isSource()) {
      if (Each.Name != "-x" || Each.Value.starts_with("assembler") ||
          Each.Value == "none")
        Rest.Arguments.push_back(Each);
      continue;
    }
    fs::path Object;
    if (Links) {
      Object = Objects.path() / std::to_string(Rest.Arguments.size());
      createDirectory(Object);
      Object /= fs::path(Each.Value).stem().concat(".o");
      Rest.Arguments.push_back(Argument::input(Object));
    }
    // As gfortran does, go on after an error, but not after an interruption.
    Status = std::max(Status, Run(stepFor(Whole, Each, Object)));
    if (Status == 128 + SIGINT)
      break;
  }
  if (Status == 0 && std::ranges::any_of(Rest.Arguments, &Argument::isInput))
    return Run(Rest);
  return Status;
}

} // namespace shingle::compiler
