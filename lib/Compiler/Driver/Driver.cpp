/// \file
/// Turns any compile into a quiet parse that writes nothing, and runs the
/// rewrite action in it.
#include "Compiler/Driver/Driver.h"

#include "Compiler/Clang/ClangCompat.h"
#include "Compiler/Driver/Fortran.h"
#include "Compiler/Driver/OldC.h"
#include "Compiler/Driver/PragmaMacros.h"
#include "Compiler/Driver/Toolchain.h"
#include "Compiler/Index/Index.h"
#include "Shared/TuningFile.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Process.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>

namespace fs = std::filesystem;
using namespace clang;

namespace shingle::compiler {
namespace {

constexpr unsigned OpenMPVersion = 51;

/// Prints diagnostics, less the refusals and their notes if -w asks for that.
class Printer : public TextDiagnosticPrinter {
public:
  Printer(raw_ostream &Out, CompilerInvocation &Parse, bool HideWarnings)
      : TextDiagnosticPrinter(Out, compat::pass(Parse.getDiagnosticOpts())),
        HideWarnings(HideWarnings) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    Late.note(Info);
    if (Level != DiagnosticsEngine::Note)
      Hiding = HideWarnings && Level == DiagnosticsEngine::Warning;
    if (!Hiding)
      TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
  }

  LateProcedures Late;

private:
  bool HideWarnings;
  bool Hiding = false;
};

/// For the parts of Clang that must have somewhere to complain.
struct Silence {
  IgnoringDiagConsumer Consumer;
  std::unique_ptr<CompilerInstance> Compiler =
      compat::makeCompiler(std::make_shared<CompilerInvocation>(), Consumer);

  DiagnosticsEngine &engine() const { return Compiler->getDiagnostics(); }
};

class PragmaSearch : public PreprocessorFrontendAction {
public:
  bool Found = false;

private:
  struct Handler : PragmaHandler {
    explicit Handler(bool &Found) : PragmaHandler("shingle"), Found(Found) {}
    void HandlePragma(Preprocessor &, PragmaIntroducer, Token &) override {
      Found = true;
    }
    bool &Found;
  };

  void ExecuteAction() override {
    Preprocessor &Lexer = getCompilerInstance().getPreprocessor();
    Lexer.AddPragmaHandler(new Handler(Found));
    Lexer.EnterMainSourceFile();
    Token Next;
    do
      Lexer.Lex(Next);
    while (!Found && Next.isNot(tok::eof));
  }
};

/// Reads the source as the compile of its preprocessed text would.
class TwoStageAction : public WrapperFrontendAction {
public:
  TwoStageAction(std::unique_ptr<FrontendAction> Inner,
                 const LateProcedures &Late)
      : WrapperFrontendAction(std::move(Inner)), Late(Late) {}

private:
  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    obeyPragmaMacros(Compiler.getPreprocessor());
    Late.declare(Compiler.getPreprocessor());
    return WrapperFrontendAction::BeginSourceFileAction(Compiler);
  }

  const LateProcedures &Late;
};

bool treatsWarningsAsErrors(const DiagnosticOptions &Options) {
  for (const std::string &Flag : llvm::reverse(Options.Warnings))
    if (Flag == "error" || Flag == "no-error")
      return Flag == "error" && !Options.IgnoreWarnings;
  return false;
}

/// CMake declares all that it precompiles a system header, only to quieten it.
/// The project's headers in there stay the project's.
void unmaskCMakeHeaders(PreprocessorOptions &Preprocessor) {
  for (const std::string &Path : Preprocessor.Includes) {
    if (fs::path(Path).stem() != "cmake_pch" || !fs::exists(Path))
      continue;
    std::string Text = readFile(Path);
    constexpr std::string_view Mask = "system_header";
    if (size_t At = Text.find(Mask); At != std::string::npos)
      Text.erase(At, Mask.size());
    Preprocessor.addRemappedFile(
        Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
  }
}

/// Clang's <stdatomic.h> gives way to the next on the path. If that is GCC's,
/// which Clang cannot compile, this leads back to Clang's own definitions.
void maskForeignAtomics(CompilerInvocation &Parse) {
  static constexpr char Back[] = "#undef __CLANG_STDATOMIC_H\n"
                                 "#pragma push_macro(\"__STDC_HOSTED__\")\n"
                                 "#undef __STDC_HOSTED__\n"
                                 "#include <stdatomic.h>\n"
                                 "#pragma pop_macro(\"__STDC_HOSTED__\")\n";
  for (const auto &Entry : Parse.getHeaderSearchOpts().UserEntries) {
    const fs::path Header = fs::path(Entry.Path) / "stdatomic.h";
    if (Entry.Group == frontend::After && fs::exists(Header) &&
        fs::exists(Header.parent_path() / "stdint-gcc.h"))
      Parse.getPreprocessorOpts().addRemappedFile(
          Header.string(), llvm::MemoryBuffer::getMemBuffer(Back).release());
  }
}

std::shared_ptr<CompilerInvocation>
quietParse(const CompilerInvocation &Compile) {
  auto Parse = std::make_shared<CompilerInvocation>(Compile);
  FrontendOptions &Frontend = Parse->getFrontendOpts();
  Frontend.ProgramAction = frontend::PluginAction;
  Frontend.ActionName = PluginName;
  Frontend.AddPluginActions.clear();
  Frontend.StatsFile.clear();
  Frontend.DisableFree = false;
  Parse->getDependencyOutputOpts() = {};

  // The real compiler gives the ordinary warnings, and decides which are fatal.
  // Neither setting reaches Shingle's own.
  DiagnosticOptions &Diagnostics = Parse->getDiagnosticOpts();
  Diagnostics.Warnings = {"no-everything"};
  Diagnostics.IgnoreWarnings = true;
  // The front end must still know that the compile is pedantic.
  Diagnostics.Pedantic |= Diagnostics.PedanticErrors;
  Diagnostics.PedanticErrors = false;
  Diagnostics.Remarks.clear();
  Diagnostics.DiagnosticLogFile.clear();
  Diagnostics.DiagnosticSerializationFile.clear();

  // A precompiled header has lost its pragmas, so its source is read instead.
  PreprocessorOptions &Preprocessor = Parse->getPreprocessorOpts();
  std::string Header = precompiledHeaderSource(Compile);
  if (!Header.empty() && !llvm::is_contained(Preprocessor.Includes, Header))
    Preprocessor.Includes.insert(Preprocessor.Includes.begin(), Header);
  Preprocessor.ImplicitPCHInclude.clear();
  unmaskCMakeHeaders(Preprocessor);
  maskForeignAtomics(*Parse);
  return Parse;
}

/// Lets the parse see OpenMP pragmas, without the program seeing _OPENMP.
void revealOpenMP(CompilerInvocation &Parse) {
  Parse.getLangOpts().OpenMP = OpenMPVersion;
  Parse.getLangOpts().OpenMPSimd = false;
  auto &Macros = Parse.getPreprocessorOpts().Macros;
  Macros.insert(Macros.begin(), {"_OPENMP", /*IsUndef=*/true});
}

bool execute(std::shared_ptr<CompilerInvocation> Parse, FrontendAction &Action,
             DiagnosticConsumer &Consumer) {
  std::unique_ptr<CompilerInstance> Compiler =
      compat::makeCompiler(std::move(Parse), Consumer);
  Compiler->setVerboseOutputStream(llvm::nulls());
  return Compiler->ExecuteAction(Action);
}

Outcome attempt(const CompilerInvocation &Compile, bool RevealOpenMP,
                const RewriteOptions &Options,
                const LateProcedures &Late = {}) {
  const std::shared_ptr<CompilerInvocation> Parse = quietParse(Compile);
  if (RevealOpenMP)
    revealOpenMP(*Parse);
  Outcome Result;
  llvm::raw_string_ostream Out(Result.Diagnostics);
  Out.enable_colors(Parse->getDiagnosticOpts().ShowColors);
  Printer Consumer(Out, *Parse, Compile.getDiagnosticOpts().IgnoreWarnings);
  Consumer.Late = Late;
  TwoStageAction Action(createRewriteAction(Options, Result.Result), Late);
  Result.Succeeded = execute(Parse, Action, Consumer);
  return Consumer.Late.addsTo(Late)
             ? attempt(Compile, RevealOpenMP, Options, Consumer.Late)
             : Result;
}

} // namespace

Request Request::from(const Settings &Chosen) {
  Request What;
  What.ObeyWerror = !Chosen.Strict.has_value();
  What.Options.Strict = Chosen.Strict.value_or(false);
  What.Options.Remarks = Chosen.Remarks;
  What.Options.Emit = Chosen.Plain ? EmitKind::Plain : EmitKind::Runtime;
  What.Options.NameOriginal = false;
  if (!Chosen.TuningFile.empty())
    What.Options.BakedTuning = [Tuning = TuningFile::load(Chosen.TuningFile)](
                                   const std::string &Name,
                                   const std::string &Match) {
      return Tuning.bake(Name, Match);
    };
  return What;
}

void Request::join(Index &Project, const Unit &Compile) {
  Options.Others = &Project.othersFor(Compile);
  Options.Wanted = Project.wanted();
}

Outcome rewrite(const CompileCommand &Command, const Argument &Source,
                const Request &What) {
  if (Source.isFortran())
    return rewriteFortran(Command, Source, What);
  Words Line = translateForClang(Command, Source);
  std::vector<const char *> Arguments;
  for (const std::string &Word : Line)
    Arguments.push_back(Word.c_str());
  // Flags that Clang does not know are the real compiler's to judge.
  Silence Ignored;
  CreateInvocationOptions Options;
  Options.Diags = &Ignored.engine();
  Options.RecoverOnError = true;
  std::unique_ptr<CompilerInvocation> Compile =
      createInvocation(Arguments, Options);
  if (!Compile)
    throw Error("Clang cannot make one compile of '" + Source.Value +
                "' from these flags: " + shellJoin(Line));
  return rewrite(*Compile, What);
}

Outcome rewrite(const CompilerInvocation &Compile, const Request &What) {
  const DiagnosticOptions &Asked = Compile.getDiagnosticOpts();
  RewriteOptions Options = What.Options;
  Options.Strict |= What.ObeyWerror && treatsWarningsAsErrors(Asked);
  Options.KeepLines =
      What.ForThisCompile && Compile.getCodeGenOpts().CoverageMapping;

  bool HasOpenMP =
      Compile.getLangOpts().OpenMP && !Compile.getLangOpts().OpenMPSimd;
  Outcome Result = attempt(Compile, !HasOpenMP, Options);
  if (!Result.Succeeded && !HasOpenMP && What.ForThisCompile)
    return attempt(Compile, false, Options);
  return Result;
}

bool reachesPragma(const CompilerInvocation &Compile) {
  IgnoringDiagConsumer Ignored;
  PragmaSearch Search;
  execute(quietParse(Compile), Search, Ignored);
  return Search.Found;
}

std::string precompiledHeaderSource(const CompilerInvocation &Compile) {
  const std::string &Path = Compile.getPreprocessorOpts().ImplicitPCHInclude;
  if (Path.empty())
    return "";
  FileManager Files(Compile.getFileSystemOpts());
  return ASTReader::getOriginalSourceFile(Path, Files, RawPCHContainerReader(),
                                          Silence().engine());
}

void saveCopies(const std::vector<RewrittenFile> &Files,
                const std::string &Folder) {
  for (const RewrittenFile &File : Files) {
    fs::path Real = fs::canonical(File.Path), Near = fs::relative(Real);
    fs::path Copy =
        Folder / (*Near.begin() == ".." ? Real.relative_path() : Near);
    if (fs::weakly_canonical(fs::absolute(Copy)) == Real)
      throw Error("saving in '" + Folder + "' would overwrite '" + File.Path +
                  "'");
    createDirectory(Copy.parent_path());
    writeFileAtomically(Copy, File.Text);
  }
}

} // namespace shingle::compiler
