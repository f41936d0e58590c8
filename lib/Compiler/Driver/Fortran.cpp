/// \file
/// Loads the rewriter for Fortran, and has gfortran make modules for the index.
#include "Compiler/Driver/Fortran.h"

#include "Compiler/Command/Installation.h"
#include "Support/Error.h"
#include "Support/Process.h"

#include <dlfcn.h>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

/// A command that names no compiler gets that of the MPI which Shingle was
/// built with.
CompileCommand withCompiler(CompileCommand Command) {
  if (Command.Compiler.empty())
    Command.Compiler = {SHINGLE_MPI_FORTRAN};
  return Command;
}

Installation ownTree() {
  const bool InBin =
      fs::canonical("/proc/self/exe").parent_path().filename() == "bin";
  return Installation::around("/proc/self/exe", InBin ? 1 : 2);
}

} // namespace

Outcome rewriteFortran(const CompileCommand &Command, const Argument &Source,
                       const Request &What) {
  const Installation Tree = ownTree();
  const fs::path Path = Tree.Root / "lib/shingle/fortran.so";
  if (!fs::exists(Path))
    throw Error("cannot rewrite '" + Source.Value +
                "': this Shingle was built without Fortran; build all of it "
                "with -DSHINGLE_FORTRAN=ON");
  void *Library = dlopen(Path.c_str(), RTLD_LAZY);
  void *Entry = Library ? dlsym(Library, "shingle_rewrite_fortran") : nullptr;
  if (!Entry)
    throw Error(dlerror());
  // Output of an earlier run includes shingle.fi.
  CompileCommand Whole = withCompiler(Command);
  Whole.Arguments.push_back(
      CompileCommand::parse(Tree.fortranFlags()).Arguments.front());
  Outcome Result;
  reinterpret_cast<decltype(&shingle_rewrite_fortran)>(Entry)(Whole, Source,
                                                              What, Result);
  return Result;
}

/// gfortran prefers a module in its working directory to any other, so it has
/// to run in \p Folder, and every path has to hold from there.
bool compileModules(const Unit &Compile, const std::string &Folder) {
  const auto Absolute = [&](const std::string &Path) {
    return (fs::path(Compile.Directory) / Path).string();
  };
  Words Line = withCompiler(Compile.Command).compilerToAsk();
  for (std::string &Word : Line)
    if (Word.find('/') != std::string::npos && fs::exists(Absolute(Word)))
      Word = Absolute(Word);
  append(Line, {"-fsyntax-only", "-w"});
  for (const Argument &Option : Compile.Command.readingOptions())
    if (Option.is({"-I", "-J"}))
      Line.push_back("-I" + Absolute(Option.Value));
    else if (Option.is({"-fintrinsic-modules-path", "-iquote", "-isystem"}))
      append(Line, {Option.Name, Absolute(Option.Value)});
    else
      append(Line, Option.Spelling);
  append(Line, {"-I" + Compile.Directory, "-x", Compile.Source.Language,
                Absolute(Compile.Source.Value)});
  const WorkingDirectory Within(Folder);
  return run({.Arguments = Line}).succeeded();
}

} // namespace shingle::compiler
