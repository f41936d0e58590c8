/// \file
/// The entry of lib/shingle/fortran.so. It takes one source through gfortran's
/// preprocessor, Flang and the rewriter, and gives each directive a verdict
/// even if one of those fails.
#include "Compiler/Command/IncludeGraph.h"
#include "Compiler/Driver/Fortran.h"
#include "Compiler/Fortran/Driver/Gfortran.h"
#include "Compiler/Fortran/Driver/Messages.h"
#include "Compiler/Fortran/Rewrite/Rewrite.h"
#include "Compiler/IR/Refusal.h"
#include "Support/Files.h"

#include <llvm/Support/CrashRecoveryContext.h>

#include <regex>
#include <sstream>

namespace shingle::compiler::fortran {
namespace {

/// Flang recurses for each operator of an expression.
constexpr unsigned StackBytes = 512 << 20;

bool treatsWarningsAsErrors(const CompileCommand &Command) {
  bool Does = false;
  for (const Argument &Each : Command.Arguments)
    if (Each.is({"-Werror", "-Wno-error"}))
      Does = Each.Name == "-Werror";
  return Does && !Command.has({"-w"});
}

std::string withoutLineMarkers(const std::string &Text) {
  std::istringstream Lines(Text);
  std::string Result;
  for (std::string Line; getline(Lines, Line);)
    if (!Line.starts_with("# "))
      Result += Line + '\n';
  return Result;
}

struct DirectiveLine {
  FilePosition At;
  bool Matched = false;
};

/// Needs no parse. The `include` files come after the source.
std::vector<DirectiveLine> findDirectiveLines(const IncludeGraph &Files) {
  static const std::regex Opening(R"(^(\s*!|[c*])\$shingle\s+overlap)",
                                  std::regex::icase),
      Continued(R"(^(\s*!|[c*])\$shingle)", std::regex::icase),
      Match(R"(\bmatch\s*\()", std::regex::icase);
  std::vector<DirectiveLine> Found;
  for (const IncludeGraph::File &File : Files.files()) {
    Sources Places;
    const Location Start = Places.add(File.Path, File.Text);
    for (size_t At = File.Text.find('$'); At != std::string::npos;
         At = File.Text.find('$', At + 1)) {
      const std::string Line(Places.text(Places.lineOf(Start + At)));
      if (std::regex_search(Line, Opening))
        Found.push_back({Places.resolve(Start + At - 1)});
      if (!Found.empty() && std::regex_search(Line, Continued))
        Found.back().Matched |= std::regex_search(Line, Match);
    }
  }
  return Found;
}

/// One rewrite of one source.
class Attempt {
public:
  Attempt(const CompileCommand &Command, const Argument &Source,
          const Request &What, Outcome &Result)
      : Command(Command), Source(Source), What(What), Options(What.Options),
        Prepared(prepare(Command, Source, !What.ForThisCompile)),
        Said(Command.has({"-w"})), Result(Result) {
    Options.Strict |= What.ObeyWerror && treatsWarningsAsErrors(Command);
    Words &Modules = Prepared.Options.ModuleDirectories;
    Modules.insert(Modules.begin(), What.ModuleFolders.begin(),
                   What.ModuleFolders.end());
    // Many a file goes through the preprocessor for nothing, and can be edited.
    if (Prepared.Preprocessed && !What.ForThisCompile)
      if (std::string Plain = readFile(Source.Value);
          Plain == withoutLineMarkers(Prepared.Text)) {
        Prepared.Text = std::move(Plain);
        Prepared.Preprocessed = false;
      }
  }

  void run() && {
    const IncludeGraph Files(Source.Value, IncludeOptions::of(Command, Source),
                             {{Source.Value, Prepared.Text}});
    const bool HasWork = Files.isMarked() || !What.ForThisCompile ||
                         Options.Outline || Options.Wanted != Contribution();
    std::optional<Obstacle> Failure = Prepared.Refused;
    if (HasWork && !Failure)
      Failure = analyzeSafely();
    if (Failure)
      refuseAll(*Failure, findDirectiveLines(Files));
    Result.Succeeded = !Said.hasError();
    Result.Preprocessed = Prepared.Preprocessed;
    // The compiler repeats the preprocessor's words unless it gets our text.
    if (!Result.Result.Files.empty() || !Result.Succeeded)
      Result.Diagnostics = Prepared.Messages;
    Result.Diagnostics += Said.text();
  }

private:
  std::optional<Obstacle> analyzeSafely() {
    std::optional<Obstacle> Failure;
    llvm::CrashRecoveryContext::Enable();
    const bool Survived = llvm::CrashRecoveryContext().RunSafelyOnThread(
        [&] { Failure = analyze(); }, StackBytes);
    if (Survived)
      return Failure;
    return Obstacle{"Shingle crashed on this file",
                    "please report that as a bug"};
  }

  std::optional<Obstacle> analyze() try {
    const ReadResult Read = read(Source.Value, Prepared.Text, Prepared.Options);
    if (!Read.Tree) {
      const ReadError &First = Read.Errors.at(0);
      return Obstacle{"Flang cannot parse this file",
                      First.Message +
                          "; move the site or this code to a file of its own",
                      First.At};
    }
    RewriteResult Rewritten =
        rewrite(*Read.Tree, Options, Prepared.Vectors, Prepared.FastMath);
    if (Prepared.OnlyFortran2008 && !Rewritten.Files.empty() &&
        Rewritten.Files.front().Text.find("shingle/arrays.fi") !=
            std::string::npos)
      return Obstacle{"to ask for the strides of an array takes Fortran 2018, "
                      "which '-std=f2008' rejects",
                      "compile this file with '-std=f2018'"};
    Result.Result = std::move(Rewritten);
    for (const auto &[Level, At, Message] : Result.Result.Diagnostics)
      Said.add(Level,
               At ? Read.Tree->Text.resolve(At) : FilePosition{Source.Value},
               Message);
    return std::nullopt;
  } catch (const std::exception &Problem) {
    return Obstacle{"this file cannot be analysed", Problem.what()};
  }

  /// The file can still be compiled as it is, unless a match's other end would
  /// then wait for ever.
  void refuseAll(const Obstacle &Why, const std::vector<DirectiveLine> &Lines) {
    using enum Diagnostic::Kind;
    const bool IsFatal = Options.Strict || !What.ForThisCompile;
    const std::string Cause =
        Why.Cause + " [" + stableName(Reason::Unsupported) + "]";
    const auto Say = [&](bool IsError, const FilePosition &At,
                         const std::string &Message) {
      Said.add(IsError ? Error : Warning, At, Message);
      Said.add(Note, Why.At.Line ? Why.At : At, Why.Remedy);
    };
    for (const auto &[At, Matched] : Lines)
      Say(IsFatal || Matched, At,
          (Matched ? "site cannot be an end of its match: "
                   : "site is not overlapped: ") +
              Cause);
    // The index tells a site of a callee that it cannot see.
    if (Lines.empty() && (Options.Outline || !What.ForThisCompile))
      Say(true, {Source.Value}, Why.Cause);
  }

  const CompileCommand &Command;
  const Argument &Source;
  const Request &What;
  RewriteOptions Options;
  Input Prepared;
  Messages Said;
  Outcome &Result;
};

} // namespace
} // namespace shingle::compiler::fortran

void shingle::compiler::shingle_rewrite_fortran(const CompileCommand &Command,
                                                const Argument &Source,
                                                const Request &What,
                                                Outcome &Result) {
  fortran::Attempt(Command, Source, What, Result).run();
}
