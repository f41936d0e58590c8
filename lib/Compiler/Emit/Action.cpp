/// \file
/// Runs the front end and an emitter over a translation unit, and reports one
/// verdict for each pragma.
#include "Compiler/Clang/Locations.h"
#include "Compiler/Clang/TranslationUnit.h"
#include "Compiler/Rewrite/Diagnostics.h"
#include "Emit.h"
#include "Exchanges.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace shingle::compiler {
namespace {

void forEachWork(FunctionSites &Function, void (*Visit)(Work &)) {
  for (Chain &Sites : Function.Chains)
    for (Site &Each : Sites)
      llvm::for_each(Each.Works, Visit);
}

void dropComments(Work &Commented) {
  for (Part &Each : Commented.Described.Parts) {
    for (Footprint &Touched : Each.Footprints)
      Touched.Comment.clear();
    for (IndexedFootprint &Touched : Each.Indexed)
      Touched.Origin.Comment.clear();
  }
}

class Consumer : public ASTConsumer {
public:
  Consumer(CompilerInstance &Compiler, const RewriteOptions &Options,
           RewriteResult &Result)
      : Compiler(Compiler), Options(Options), Result(Result),
        Branches(recordConditionals(Compiler.getPreprocessor())) {
    Compiler.getPreprocessor().AddPragmaHandler(
        createPragmaHandler(Marks).release());
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
    if (Diagnostics.hasErrorOccurred())
      return;
    if (Marks.empty() && !Options.Suggest && !Options.Outline &&
        Options.Wanted == Contribution())
      return;
    TranslationUnit Unit(Context, Compiler.getPreprocessor(), Branches, Marks);
    if (Options.Outline) {
      Result.Outlines = Unit.outline();
      return;
    }
    const SourceMap &Sources = Unit.frontEnd().module().sources();
    if (Options.Suggest)
      return say(suggest(findCandidates(Unit.marked()), Sources,
                         "#pragma shingle overlap", Result.Suggestions));
    Edits All(Context, Options);
    auto [Functions, Exchanges] = formUnit(Unit.marked(), Options, Result);
    std::vector<Verdict> Verdicts;
    for (std::vector<FunctionSites> &Instances : Functions)
      llvm::append_range(Verdicts, emit(Context, Instances, All));
    say(report(std::move(Verdicts), Exchanges, Sources, Options));
    if (Options.Emit == EmitKind::Runtime)
      routeProbes(Context, Functions, All);
    emitExchanges(Exchanges, Options, All);
    if (!Diagnostics.hasErrorOccurred())
      Result.Files = All.apply(prelude(Exchanges), Options.NameOriginal);
  }

private:
  /// A file that only has kernels and servers may be compiled without MPI's
  /// headers.
  std::string prelude(const ExchangeCode &Exchanges) const {
    if (Options.Emit == EmitKind::Plain)
      return plainPrelude();
    if (!Marks.empty() || Options.Prelude != RewriteOptions().Prelude ||
        Compiler.getPreprocessor().isMacroDefined("MPI_VERSION"))
      return Options.Prelude;
    return Exchanges.TableUsers.empty()
               ? "#include <shingle/kernels.h>\n"
               : "#define SHINGLE_WITHOUT_MPI\n" + Options.Prelude;
  }

  Edits emit(const ASTContext &Context, FunctionSites &Function) const {
    Edits Out(Context, Options);
    if (Options.KeepLines)
      forEachWork(Function,
                  [](Work &Each) { Each.Described.Conditions.clear(); });
    for (const Chain &Sites : Function.Chains) {
      if (Options.Emit == EmitKind::Runtime) {
        emitRuntime(Sites, Options, Out);
      } else if (const auto Refused = emitPlain(Sites, Out)) {
        // No end of a match is rewritten, so none is left waiting.
        withdraw(Sites, *Refused, Function.Verdicts);
      }
    }
    return Out;
  }

  /// One text has to serve all instantiations of a function.
  std::vector<Verdict> emit(const ASTContext &Context,
                            std::vector<FunctionSites> &Instances,
                            Edits &All) const {
    const Edits First = emit(Context, Instances.front());
    std::vector<Verdict> Verdicts = Instances.front().Verdicts;
    // Their comments may quote different callees.
    const auto Code = [&](FunctionSites &Each) {
      forEachWork(Each, dropComments);
      return emit(Context, Each);
    };
    const Edits Wanted = Instances.size() > 1 ? Code(Instances.front()) : First;
    for (FunctionSites &Other : llvm::drop_begin(Instances)) {
      if (Code(Other) == Wanted)
        continue;
      for (Verdict &Each : Verdicts) {
        const auto Same =
            llvm::find_if(Other.Verdicts, [&](const Verdict &Theirs) {
              return Theirs.At == Each.At;
            });
        if (!Each.Refused && Same != Other.Verdicts.end())
          Each.Refused = Same->Refused;
        if (!Each.Refused)
          Each.Refused = {Reason::Template, Each.At,
                          "the template's instantiations need different code",
                          "move the loop and the call into a function that "
                          "takes pointers and sizes"};
        Each.Applied.clear();
      }
      return Verdicts;
    }
    All.merge(First);
    return Verdicts;
  }

  void routeProbes(ASTContext &Context,
                   const std::vector<std::vector<FunctionSites>> &Functions,
                   Edits &All) const {
    for (const auto &[At, Name, Function] :
         findStandIns(Context, Compiler.getPreprocessor(), Functions)) {
      if (Name)
        All.replace(*Name, "shingle_" + StringRef(Function).lower());
      else
        say({{Diagnostic::Kind::Warning, At,
              "this '" + Function +
                  "' is inside a macro's definition, so it cannot see the "
                  "messages of a 'match' as they were sent; write it out "
                  "here"}});
    }
  }

  void say(const std::vector<Diagnostic> &Said) const {
    static constexpr DiagnosticsEngine::Level Levels[] = {
        DiagnosticsEngine::Note, DiagnosticsEngine::Remark,
        DiagnosticsEngine::Warning, DiagnosticsEngine::Error};
    DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
    for (const auto &[Level, At, Message] : Said)
      Diagnostics.Report(decode(At), Diagnostics.getCustomDiagID(
                                         Levels[static_cast<int>(Level)], "%0"))
          << Message;
  }

  CompilerInstance &Compiler;
  const RewriteOptions &Options;
  RewriteResult &Result;
  const Conditionals &Branches;
  std::vector<Mark> Marks;
};

class Action : public ASTFrontendAction {
public:
  Action(const RewriteOptions &Options, RewriteResult &Result)
      : Options(Options), Result(Result) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Compiler, Options, Result);
  }

private:
  const RewriteOptions &Options;
  RewriteResult &Result;
};

} // namespace

std::unique_ptr<FrontendAction>
createRewriteAction(const RewriteOptions &Options, RewriteResult &Result) {
  return std::make_unique<Action>(Options, Result);
}

} // namespace shingle::compiler
