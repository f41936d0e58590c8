/// \file
/// Skims a command's sources, asks the project's index about them, and starts
/// the compiler.
#include "Job.h"

#include "Compiler/Command/DependencyFile.h"
#include "Compiler/Command/FortranScan.h"
#include "Compiler/Command/IncludeGraph.h"
#include "Support/Error.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

/// Returns the exit status that a shell would report. Support/Process.h would
/// bring shared libraries, which take longer to load than this program runs.
int runToEnd(const Words &Line) {
  const pid_t Child = fork();
  if (Child < 0)
    throw Error("cannot run '" + Line[0] + "': " + std::strerror(errno));
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    become(Line);
  }
  int Status = 0;
  while (waitpid(Child, &Status, 0) < 0)
    if (errno != EINTR)
      throw Error("cannot wait for '" + Line[0] + "': " + std::strerror(errno));
  return WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
}

void warnOfOutdatedObjects(const ProjectPath &Where,
                           const CompileCommand &Command) {
  Words Objects;
  for (const Argument &Each : Command.Arguments)
    if (Each.isInput() && !Each.isSource())
      Objects.push_back(Each.Value);
  for (const std::string &Source : Index::findOutdated(Where, Objects))
    std::fprintf(stderr,
                 "shingle-cc: warning: '%s' was compiled before a site needed "
                 "it, so that site may not overlap; compile it again\n",
                 fs::proximate(Source).c_str());
}

} // namespace

void become(Words Line) {
  std::vector<char *> Arguments;
  for (std::string &Word : Line)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  execvp(Arguments[0], Arguments.data());
  throw Error("cannot run '" + Line[0] + "': " + std::strerror(errno));
}

Job::Job(const Words &Typed, Installation Installed, Analyzer &Clang)
    : Tree(std::move(Installed)) {
  Line = Chosen.applyLeading(Typed);
  const std::string Project = Chosen.project();
  if (Chosen.Refresh) {
    if (Project.empty() || !Line.empty())
      throw Error("--refresh takes a project and no command, as in "
                  "'shingle-cc --project=. --refresh'");
    Index::refresh(ProjectPath::locate(Project), Clang, Tree);
    return;
  }
  Command = CompileCommand::parse(Line);
  if (Command.Compiler.empty())
    throw Error("the compiler comes first, as in 'shingle-cc mpicc -c a.c'");

  for (const Argument &Source : Command.Arguments)
    if (Source.isSource()) {
      IncludeGraph Graph(Source.Value, IncludeOptions::of(Command, Source));
      MayBeMarked |= Graph.isMarked() || Graph.isIncomplete();
      IncludesRuntime |= Graph.includesRuntime();
      if (!Project.empty() && !Source.isHeader() && !Graph.files().empty() &&
          Source.isFortran() == Command.compilesFortran() &&
          (Source.isFortran() || !isPreprocessed(Source.Value)))
        Units.push_back(unitOf(Source));
    }
  // These compile nothing, and rewriting adds no header to what they list.
  // A Fortran directive outlasts -E, after which its modules will be there.
  if (Command.has({"-M", "-MM", "-###"}) ||
      (Command.compilesFortran() && Command.has({"-E"})))
    MayBeMarked = false;
  else if (!Project.empty())
    openProject(ProjectPath::locate(Project), Clang);
}

void Job::openProject(const ProjectPath &Where, Analyzer &Clang) {
  if (!Units.empty())
    Others.emplace(Where, Units, Clang, Tree);
  else if (Command.links())
    warnOfOutdatedObjects(Where, Command);
}

Unit Job::unitOf(const Argument &Source) const {
  Unit Result{fs::current_path(), Command, Source};
  // CMake preprocesses Fortran for Ninja in a step of its own.
  if (const std::string Name = originalName(Command, Source);
      Source.isFortran() && Name != Source.Value && isFortranName(Name) &&
      fs::exists(Name)) {
    Result.Source = Argument::input(Name);
    for (Argument &Each : Result.Command.Arguments)
      if (Each.Name == "-fpreprocessed")
        Each = {"-cpp", "", {"-cpp"}};
  }
  return Result;
}

bool Job::mayChange() const {
  return MayBeMarked ||
         (Others && std::ranges::any_of(Units, [&](const Unit &Each) {
            return Others->contributes(Each);
          }));
}

int Job::runUnchanged() const {
  if (Chosen.Refresh)
    return 0;
  Words Whole = Line;
  if (IncludesRuntime)
    append(Whole, Command.compilesFortran() ? Tree.fortranFlags()
                                            : Tree.compileFlags());
  if (Chosen.Audit)
    append(Whole, Tree.auditFlags(Command));
  append(Whole, Tree.linkFlags(Command));
  if (!Others || Command.dependencyFiles(Units.front().Source).empty()) {
    recordDependencies();
    become(Whole);
  }
  const int Status = runToEnd(Whole);
  recordDependencies();
  return Status;
}

/// Empty unless the command makes an object file.
std::string Job::objectOf(const Argument &Source) const {
  if (!Command.has({"-c"}) || Command.has({"-E", "-S", "-fsyntax-only"}))
    return "";
  const Words Named = Command.values({"-o"});
  return Named.empty() ? fs::path(Source.Value).stem().string() + ".o"
                       : Named.back();
}

void Job::recordDependencies() const {
  if (!Others)
    return;
  for (const Unit &Each : Units) {
    Words Files = Others->record(Each, objectOf(Each.Source));
    // A program's rule has its sources already, and may pass each name on.
    if (Command.links())
      for (const Unit &Other : Units)
        std::erase(Files, realPath(Other.Directory, Other.Source.Value));
    for (const std::string &Path : Command.dependencyFiles(Each.Source))
      addDependencies(Path, Each.Source.Value, Files);
  }
}

} // namespace shingle::compiler
