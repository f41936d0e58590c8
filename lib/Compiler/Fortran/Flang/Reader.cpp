/// \file
/// Runs Flang's phases. Flang reads only from files, so the source and the
/// converted modules go through a temporary directory.
#include "Compiler/Fortran/Flang/Reader.h"

#include "Compiler/Fortran/Flang/Parts.h"
#include "Compiler/Fortran/Flang/Units.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include <flang/Parser/parsing.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include <fstream>

namespace shingle::compiler::fortran {
namespace {

namespace fs = std::filesystem;
using Feature = common::LanguageFeature;

/// Flang looks for modules in the current directory first, where it must not
/// find gfortran's.
constexpr const char *ModuleSuffix = ".shingle";
constexpr int AnyLength = 100'000;

void store(const fs::path &Path, std::string_view Text) {
  fs::create_directories(Path.parent_path());
  if (!(std::ofstream(Path, std::ios::binary) << Text << std::flush))
    throw Error("cannot write " + Path.string());
}

/// Leaves out what gfortran ignores and Flang would heed. Lines and columns
/// stay as they are.
std::string visibleText(llvm::StringRef Text, SourceForm Form) {
  std::string Visible;
  Text.consume_front("\xEF\xBB\xBF");
  for (llvm::StringRef Line : llvm::split(Text, '\n')) {
    const llvm::StringRef Comment =
        Form.Fixed && Line.find_first_of("cC*") == 0 ? Line : Line.ltrim();
    const bool IsDirective = (Comment.data() == Line.data() && Form.Fixed
                                  ? Comment.find_first_of("cC*!") == 0
                                  : Comment.starts_with("!")) &&
                             Comment.substr(1).starts_with_insensitive("dir$");
    if (!Line.starts_with("#") && !IsDirective)
      Visible +=
          Form.Fixed || !Form.Columns ? Line : Line.take_front(Form.Columns);
    Visible += '\n';
  }
  // Old sources have a form feed between their procedures.
  std::replace(Visible.begin(), Visible.end(), '\f', ' ');
  return Visible;
}

parser::Options parserOptions(const ReadOptions &Given) {
  parser::Options Made;
  Made.isFixedForm = Given.Form.Fixed;
  Made.fixedFormColumns = Given.Form.Columns ? Given.Form.Columns : AnyLength;
  Made.searchDirectories = Given.IncludeDirectories;
  // `omp_lib.h` lies beside gfortran's own modules.
  llvm::append_range(Made.searchDirectories, Given.ModuleDirectories);
  Made.features.Enable(Feature::OpenMP, Given.OpenMp);
  Made.features.Enable(Feature::DefaultSave, Given.SaveAll);
  Made.features.Enable(Feature::BackslashEscapes, Given.Backslash);
  Made.features.Enable(Feature::OldDebugLines, Given.DebugLines);
  Made.features.Enable(Feature::XOROperator);
  Made.features.Enable(Feature::ClassicCComments, false);
  Made.features.Enable(Feature::SaveBigMainProgramVariables, false);
  return Made;
}

/// The modules and submodules that \p Parsed needs from other files.
void listModules(const parser::Program &Parsed, ModuleRequest &Into) {
  for (const parser::UseStmt *Use : usesIn(Parsed))
    Into.Used.insert(Use->moduleName.ToString());
  std::set<std::string> Ours;
  for (const parser::ProgramUnit &Unit : Parsed.v) {
    if (const auto *Module = boxed<parser::Module>(Unit.u))
      Ours.insert(std::get<0>(Module->t).statement.v.ToString());
    if (const auto *Submodule = boxed<parser::Submodule>(Unit.u)) {
      const auto &[Above, Name] = std::get<0>(Submodule->t).statement.t;
      const std::string Ancestor = std::get<0>(Above.t).ToString();
      Ours.insert(Ancestor + "@" + Name.ToString());
      Into.Extended.insert(Ancestor);
      if (const auto &Parent = std::get<1>(Above.t))
        Into.Extended.insert(Ancestor + "@" + Parent->ToString());
    }
  }
  for (const std::string &Name : Ours) {
    Into.Used.erase(Name);
    Into.Extended.erase(Name);
  }
}

/// A line such as `#ifdef`, which gfortran skips with a warning. Flang obeys
/// it, and would miss statements.
Location directiveInInclude(const Sources &Text) {
  for (const SourceFile &File : llvm::drop_begin(Text.files()))
    for (const llvm::StringRef Line : llvm::split(File.Text, '\n'))
      if (Line.starts_with("#") &&
          Line.drop_front().ltrim().find_first_of("0123456789") != 0)
        return File.Start + (Line.data() - File.Text.data());
  return 0;
}

std::vector<ReadError> errorsIn(parser::Messages &Messages, Places &Where,
                                const Sources &Text) {
  std::vector<ReadError> Errors;
  for (const parser::Message &Each : Messages.messages())
    if (Each.IsFatal())
      Errors.push_back({Text.resolve(Where.at(Each)), Each.ToString()});
  return Errors;
}

/// Keeps \p InFlang up to date, for the message about a crash.
ReadResult runFlang(const std::string &Path, std::string Text,
                    const ReadOptions &Given, const fs::path &Scratch,
                    bool &InFlang) {
  const fs::path Copy = Scratch / "source" / "-";
  store(Copy, visibleText(Text, Given.Form));
  auto Tree = std::make_unique<Program>();
  Tree->Text.Form = Given.Form;
  Tree->Text.add(Path, std::move(Text));

  const parser::Options Options = parserOptions(Given);
  parser::AllSources Files;
  parser::AllCookedSources Cooked(Files);
  parser::Parsing Parser(Cooked);
  InFlang = true;
  const parser::SourceFile *Main = Parser.Prescan(Copy, Options);
  if (!Main)
    throw Error("cannot read " + Copy.string());
  const parser::CharBlock Statements = Parser.cooked().AsCharBlock();
  Places Where(Tree->Text, Cooked, *Main, Statements);
  if (!Parser.messages().AnyFatalError())
    Parser.Parse(llvm::nulls());
  InFlang = false;
  ReadResult Result;
  Result.Errors = errorsIn(Parser.messages(), Where, Tree->Text);
  if (const Location At = directiveInInclude(Tree->Text))
    Result.Errors.push_back({Tree->Text.resolve(At),
                             "gfortran does not preprocess a file after "
                             "'include'; use '#include'"});
  if (Result.Errors.empty() &&
      (!Parser.consumedWholeFile() || !Parser.parseTree()))
    Result.Errors.push_back(
        {Tree->Text.resolve(Where.at(Parser.finalRestingPlace())),
         "syntax error"});
  if (!Result.Errors.empty())
    return Result;
  parser::Program &Parsed = *Parser.parseTree();

  common::IntrinsicTypeDefaultKinds Kinds;
  Kinds.set_defaultRealKind(Given.RealKind)
      .set_doublePrecisionKind(Given.DoubleKind);
  semantics::SemanticsContext Context(Kinds, Options.features, Cooked);
  // gfortran has no 16-bit reals for `selected_real_kind` to choose.
  for (const int Kind : {2, 3})
    Context.targetCharacteristics().DisableType(common::TypeCategory::Real,
                                                Kind);

  ModuleRequest Request;
  listModules(Parsed, Request);
  Request.Directories = Given.ModuleDirectories;
  Request.Texts = {{Statements.begin(), Statements.size()}};
  // The clauses of a directive are in a comment.
  for (const SourceFile &File : Tree->Text.files())
    Request.Texts.emplace_back(File.Text);
  // Generated code must know if a module hides an intrinsic from it.
  Request.IsReserved = [&](const std::string &Name) {
    return Context.intrinsics().IsIntrinsic(Name);
  };
  const ConvertedModules Modules = convertModules(Request);
  Result.ModuleFiles = Modules.Read;
  for (const FlangModule &Each : Modules.Made)
    store(Scratch / (Each.Intrinsic ? "intrinsic" : "modules") /
              (Each.Name + ModuleSuffix),
          Each.Text);

  Context.set_searchDirectories({Scratch / "modules"})
      .set_intrinsicModuleDirectories({Scratch / "intrinsic"})
      .set_moduleDirectory(Scratch / "source")
      .set_moduleFileSuffix(ModuleSuffix);
  InFlang = true;
  semantics::Semantics(Context, Parsed).Perform();
  InFlang = false;

  // An error in labels or directives ends the analysis before it has begun.
  const bool Analysed = llvm::any_of(
      Context.globalScope().children(),
      [](const semantics::Scope &Each) { return !Each.IsIntrinsicModules(); });
  if (!Analysed && Context.AnyFatalError()) {
    Result.Errors = errorsIn(Context.messages(), Where, Tree->Text);
    return Result;
  }
  readUnits(*Tree, Parsed, Where, Context, Modules);
  Result.Tree = std::move(Tree);
  return Result;
}

} // namespace

ReadResult read(const std::string &Path, std::string Text,
                const ReadOptions &Options) {
  const TemporaryDirectory Scratch;
  ReadResult Result;
  std::exception_ptr Thrown;
  bool InFlang = false;
  llvm::CrashRecoveryContext::Enable();
  const bool Survived = llvm::CrashRecoveryContext().RunSafely([&] {
    try {
      Result =
          runFlang(Path, std::move(Text), Options, Scratch.path(), InFlang);
    } catch (...) {
      Thrown = std::current_exception();
    }
  });
  if (Thrown)
    std::rethrow_exception(Thrown);
  if (!Survived)
    Result.Errors.push_back({{Path},
                             InFlang
                                 ? "Flang crashed on this file"
                                 : "Shingle crashed while reading this file"});
  return Result;
}

} // namespace shingle::compiler::fortran
