/// \file
/// shingle-cc: a prefix for any compile or link command. It runs before every
/// compile of a build, so it only skims the sources and then becomes either the
/// compiler or, if one may have to change, the program that loads Clang.
#include "Job.h"

#include <cstdio>

using namespace shingle;
using namespace shingle::compiler;

namespace {

constexpr char Usage[] =
    R"(Compiles or links as COMPILER does, rewriting the sites of '#pragma shingle' and '!$shingle'.
Usage: shingle-cc [OPTIONS] COMPILER [ARGUMENTS...]

Options:
  --strict           Make each refusal an error, as -Werror does
  --no-strict        Keep refusals warnings, even under -Werror
  --remarks          Remark on each rewritten site
  --audit            Check each access in a site against its footprints, at run time
  --emit=plain       Write explicit MPI calls, which need no library
  --project=PATH     Let sites reach the sources in this folder or compile_commands.json
  --refresh          Only bring the project's index up to date; takes no compiler
  --tuning=FILE      Bake in the settings that shingle-tune found
  --save=DIR         Keep a copy of each rewritten file in DIR
  -h, --help         Print this help and exit
  --version          Print the version and exit

Examples:
  shingle-cc mpicc -O2 a.c -o a
  shingle-cc mpif90 -O2 a.f90 -o a
  make CC="shingle-cc --project=$PWD mpicc"
  cmake -B build -DCMAKE_C_COMPILER_LAUNCHER=shingle-cc -DCMAKE_C_LINKER_LAUNCHER=shingle-cc
)";

struct NeedsClang {};

/// Serves the index for as long as that has every parse that it needs.
class AbsentAnalyzer : public Analyzer {
  Analysis outline(const Unit &) override { throw NeedsClang(); }
  Analysis findNeeds(const Unit &, Project &) override { throw NeedsClang(); }
  bool writeModules(const Unit &, const std::string &) override {
    throw NeedsClang();
  }
};

/// Returns the exit status, or nothing if the command needs Clang.
std::optional<int> runWithoutClang(const Words &Typed,
                                   const Installation &Tree) {
  try {
    AbsentAnalyzer Absent;
    const Job Asked(Typed, Tree, Absent);
    if (Asked.mayChange())
      return std::nullopt;
    return Asked.runUnchanged();
  } catch (const NeedsClang &) {
    return std::nullopt;
  }
}

int dispatch(const Words &Typed) {
  const Installation Tree = Installation::around("/proc/self/exe", 1);
  if (const std::optional<int> Status = runWithoutClang(Typed, Tree))
    return *Status;
  Words Line = {Tree.Root / "lib/shingle/shingle-cc-marked"};
  append(Line, Typed);
  become(Line);
}

} // namespace

int main(int Argc, char **Argv) {
  std::string_view First = Argc > 1 ? Argv[1] : "";
  if (First == "--help" || First == "-h" || First == "--version") {
    std::fputs(First == "--version" ? "shingle-cc " SHINGLE_VERSION "\n"
                                    : Usage,
               stdout);
    return 0;
  }
  try {
    return dispatch({Argv + 1, Argv + Argc});
  } catch (const std::runtime_error &Failure) {
    std::fprintf(stderr, "shingle-cc: error: %s\n", Failure.what());
    return 1;
  }
}
