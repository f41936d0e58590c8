/// \file
/// shingle-rewrite: the standalone rewriter, for one file or a whole build.
#include "Findings.h"
#include "Options.h"

#include "Compiler/Command/IncludeGraph.h"
#include "Compiler/Command/Installation.h"
#include "Compiler/Driver/Database.h"
#include "Compiler/Driver/Driver.h"
#include "Compiler/Driver/FrontEndAnalyzer.h"
#include "Compiler/Index/Index.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include <iostream>

using namespace shingle;
using namespace shingle::compiler;

namespace {

std::vector<Unit> findUnits(const Options &Asked) {
  Words Flags = Asked.Flags.value_or(Words());
  if (Asked.Verify)
    append(Flags, {"-Xclang", "-verify"});
  // Output of an earlier run includes shingle.h.
  append(Flags, Installation::around("/proc/self/exe", 1).compileFlags());

  std::string Build = Asked.Build;
  if (Build.empty() && !Asked.Flags)
    Build = findDatabase(Asked.Files.front());
  return Build.empty() ? unitsFromFlags(Asked.Files, Flags)
                       : unitsFromDatabase(Build, Asked.Files, Flags);
}

/// Most of a build has no pragma, and need not even suit Clang.
bool isWorthParsing(const Unit &Each, const Options &Asked) {
  if (!Asked.Files.empty() || Asked.Suggest)
    return true;
  IncludeGraph Graph(Each.Source.Value,
                     IncludeOptions::of(Each.Command, Each.Source));
  return Graph.isMarked() || Graph.isIncomplete();
}

/// Null unless the user names a project.
std::unique_ptr<Index> openProject(const Options &Asked,
                                   std::vector<Unit> Units, Analyzer &Clang) {
  const std::string Project = Asked.Chosen.project();
  if (Project.empty() || Units.empty())
    return nullptr;
  return std::make_unique<Index>(ProjectPath::locate(Project), std::move(Units),
                                 Clang,
                                 Installation::around("/proc/self/exe", 1));
}

void print(const std::string &Text) {
  if (!(std::cout << Text << std::flush))
    throw Error("cannot write to standard output");
}

void deliver(const Findings &Found, const Options &Asked) {
  if (Asked.InPlace)
    Found.replaceFiles();
  else if (Asked.Diff)
    Found.printPatch();
  else if (!Asked.Chosen.SaveDirectory.empty())
    saveCopies(Found.files(), Asked.Chosen.SaveDirectory);
  else if (!Asked.Output.empty() && Asked.Output != "-")
    writeFileAtomically(Asked.Output, Found.onlyText(Asked.Files.front()));
  else if (Asked.wantsOneText())
    print(Found.onlyText(Asked.Files.front()));
}

bool rewriteAll(const Options &Asked) {
  Request What = Request::from(Asked.Chosen);
  What.Options.Suggest = Asked.Suggest;
  What.Options.Indent = true;
  What.Options.Dump = Asked.Dump;
  What.Options.NameOriginal = Asked.wantsOneText();

  const std::vector<Unit> Units = findUnits(Asked);
  FrontEndAnalyzer Clang;
  const std::unique_ptr<Index> Others = openProject(Asked, Units, Clang);

  Findings Found;
  bool Succeeded = true;
  for (const Unit &Each : Units) {
    WorkingDirectory Within(Each.Directory);
    const bool IsWorthParsing = isWorthParsing(Each, Asked);
    if (!IsWorthParsing && !(Others && Others->contributes(Each)))
      continue;
    if (Others) {
      What.join(*Others, Each);
      What.ModuleFolders = Others->modulesFor(Each);
    }
    Outcome Parsed = rewrite(Each.Command, Each.Source, What);
    // A unit that only contributes may stay as it is.
    if (!IsWorthParsing && !Parsed.Succeeded)
      continue;
    if (!Asked.Json || !Parsed.Succeeded)
      std::cerr << Parsed.Diagnostics;
    if (Asked.Suggest && !Parsed.Succeeded)
      std::cerr
          << "shingle-rewrite: error: '" << Each.Source.Value
          << "' did not parse, so nothing in it is suggested; give its "
             "compiler and flags after '--', or its build folder with -p\n";
    Succeeded &= Parsed.Succeeded;
    if (Parsed.Preprocessed && !Parsed.Result.Files.empty() &&
        (Asked.InPlace || Asked.Diff))
      throw Error("'" + Each.Source.Value +
                  "' is rewritten after the preprocessor, so the result has "
                  "lost its macros and cannot replace it; use -o or --save, or "
                  "build with shingle-cc");
    print(Parsed.Result.Dump);
    Found.add(Parsed.Result, Each.Source.Value);
  }
  if (Asked.Json)
    Found.printSuggestionsAsJson();
  else if (Succeeded)
    deliver(Found, Asked);
  return Succeeded;
}

} // namespace

int main(int Argc, char **Argv) {
  Options Asked = Options::parse(Argc, Argv);
  try {
    return rewriteAll(Asked) ? 0 : 1;
  } catch (const std::runtime_error &Failure) {
    std::cerr << "shingle-rewrite: error: " << Failure.what() << '\n';
    return 1;
  }
}
