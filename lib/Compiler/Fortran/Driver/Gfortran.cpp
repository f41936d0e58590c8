/// \file
/// Reads the command that gfortran's driver would give to f951, its compiler
/// proper, and runs its preprocessor.
#include "Compiler/Fortran/Driver/Gfortran.h"

#include "Compiler/Command/FortranScan.h"
#include "Compiler/Command/IncludeGraph.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Support/Units.h"

#include <algorithm>
#include <sstream>

namespace fs = std::filesystem;

namespace shingle::compiler::fortran {
namespace {

constexpr unsigned FixedColumns = 72;

/// Flags under which gfortran's code is not what Shingle takes it for.
constexpr std::pair<std::string_view, std::string_view> RefusedFlags[] = {
    {"-fcoarray=lib", "makes coarrays communicate"},
    {"-fdefault-integer-8", "changes the kinds of MPI's arguments"},
    {"-fdefault-real-10", "changes the kinds of reals"},
    {"-fdefault-real-16", "changes the kinds of reals"},
    {"-ff2c", "changes how functions return"},
    {"-finteger-4-integer-8", "changes the kinds of MPI's arguments"},
    {"-fno-align-commons", "changes the layout of common blocks"},
    {"-fopenacc", "lets loops run on a device"},
    {"-fpack-derived", "changes the layout of derived types"},
    {"-fpack-struct", "changes the layout of derived types"},
    {"-freal-", "changes the kinds of reals"},
    {"-fshort-enums", "changes the kinds of enumerators"},
    {"-m32", "changes the size of addresses"},
    {"-std=f2003", "rejects the Fortran 2008 that Shingle writes"},
    {"-std=f95", "rejects the Fortran 2008 that Shingle writes"}};

Words readingLine(const CompileCommand &Command, const Argument &Source,
                  const Words &Action) {
  Words Line = Command.compilerToAsk();
  append(Line, spell(Command.readingOptions()));
  append(Line, Action);
  if (Command.has({"-x"}))
    append(Line, {"-x", Source.Language});
  Line.push_back(Source.Value);
  return Line;
}

/// Gives nothing unless the compiler is gfortran. Its driver has already
/// dropped each flag that a later one turns off.
std::optional<CompileCommand> askDriver(const CompileCommand &Command,
                                        const Argument &Source) {
  std::istringstream Log(
      run({.Arguments = readingLine(Command, Source, {"-###", "-c"})}).Errors);
  for (std::string Line; getline(Log, Line);)
    if (Words Logged = splitResponseFile(Line);
        Logged.size() > 2 && fs::path(Logged[0]).filename() == "f951") {
      // The word after it is the source, and no program.
      Logged.erase(Logged.begin(), Logged.begin() + 2);
      return CompileCommand::parse(Logged);
    }
  return std::nullopt;
}

SourceForm formOf(const CompileCommand &Proper, const Argument &Source) {
  SourceForm Form;
  Form.Fixed = Proper.isFixedForm(Source);
  if (Form.Fixed)
    Form.Columns = FixedColumns;
  const std::string_view Option =
      Form.Fixed ? "-ffixed-line-length-" : "-ffree-line-length-";
  for (const Argument &Each : Proper.Arguments)
    if (Each.startsWith({Option}))
      Form.Columns = parseInteger(Each.Name.substr(Option.size())).value_or(0);
  return Form;
}

ReadOptions optionsOf(const CompileCommand &Proper, const Argument &Source) {
  ReadOptions Options;
  Options.Form = formOf(Proper, Source);
  Words &Folders = Options.IncludeDirectories;
  Folders = {fs::path(originalName(Proper, Source)).parent_path()};
  if (Folders.front().empty())
    Folders.front() = ".";
  for (const char *Option : {"-I", "-J", "-fintrinsic-modules-path"})
    append(Folders, Proper.values({Option}));
  Options.ModuleDirectories = {"."};
  append(Options.ModuleDirectories, Folders);
  if (Proper.has({"-fdefault-real-8"})) {
    Options.RealKind = 8;
    Options.DoubleKind = Proper.has({"-fdefault-double-8"}) ? 8 : 16;
  }
  Options.OpenMp = Proper.has({"-fopenmp"});
  Options.SaveAll = Proper.has({"-fno-automatic"});
  Options.Backslash = Proper.has({"-fbackslash"});
  Options.DebugLines = Proper.has({"-fd-lines-as-code"});
  return Options;
}

/// Who asks for `-ffast-math` has given up the last bits already. Source that
/// is
/// \p Kept may later be compiled at any level.
VectorMath vectorMathOf(const CompileCommand &Proper, bool Kept) {
  using enum VectorMath::Loops;
  std::string Level = "0";
  bool HasVectorForms = false, SetsCosts = false, LinkTime = false;
  for (const Argument &Each : Proper.Arguments) {
    Level = Each.startsWith({"-O"}) ? Each.Name.substr(2) : Level;
    HasVectorForms |= Each.startsWith({"-fpre-include="});
    SetsCosts |= Each.startsWith({"-fvect-cost-model"});
    if (Each.is({"-flto", "-fno-lto"}) || Each.startsWith({"-flto="}))
      LinkTime = Each.Name != "-fno-lto";
  }
  if (!HasVectorForms || (Level == "0" && !Kept) ||
      (Level == "fast" && !Proper.has({"-fno-fast-math"})) ||
      Proper.has({"-ffast-math", "-fno-tree-loop-vectorize"}))
    return {};
  VectorMath Allowed{.In = WithDirective,
                     .ObeysSimd =
                         Kept || Proper.has({"-fopenmp", "-fopenmp-simd"}),
                     .InlinesAcrossFiles = LinkTime};
  const int64_t Number =
      Kept || Level == "fast" ? 3 : parseInteger(Level).value_or(1);
  if (Proper.has({"-ftree-vectorize", "-ftree-loop-vectorize"}))
    Allowed.In = All;
  // At link time, the loop may be inlined into a caller that has `-O3`.
  else if (Number >= 2 && !Proper.has({"-fno-tree-vectorize"}))
    Allowed.In = Number > 2 || SetsCosts || LinkTime ? All : WithConstantBounds;
  return Allowed;
}

/// gfortran's preprocessor ends a line at a lone CR, but its parser does not.
void refuseLoneReturns(Input &Read) {
  const std::string_view Lines = trim(Read.Text);
  if (Lines.find('\n') != std::string_view::npos ||
      Lines.find('\r') == std::string_view::npos)
    return;
  std::ranges::replace(Read.Text, '\r', '\n');
  Read.Refused = {"the file's lines end in CR alone, so gfortran takes them "
                  "for one line",
                  "end them in LF or CRLF"};
}

std::optional<Obstacle> findRefusedFlag(const CompileCommand &Proper) {
  for (const Argument &Each : Proper.Arguments)
    for (const auto &[Flag, Effect] : RefusedFlags)
      if (Each.startsWith({Flag}))
        return Obstacle{"the file is compiled with '" + Each.Name +
                            "', which " + std::string(Effect),
                        "compile it without that flag"};
  return std::nullopt;
}

bool preprocesses(const CompileCommand &Proper) {
  return !Proper.has({"-fpreprocessed"}) &&
         std::ranges::any_of(Proper.Arguments, [](const Argument &Each) {
           return Each.startsWith({"-cpp="});
         });
}

void preprocess(const CompileCommand &Command, const Argument &Source,
                Input &Result) {
  const TemporaryDirectory Folder;
  const std::string Output = Folder.path() / "preprocessed";
  const Completion Done =
      run({.Arguments = readingLine(Command, Source, {"-E", "-o", Output})});
  Result.Messages = Done.Errors;
  Result.Preprocessed = Done.succeeded();
  if (Done.succeeded())
    Result.Text = readFile(Output);
  else
    Result.Refused = {"the file cannot be preprocessed",
                      "mend what the compiler reports"};
}

} // namespace

Input prepare(const CompileCommand &Command, const Argument &Source,
              bool Kept) {
  Input Result{readFile(Source.Value)};
  const std::optional<CompileCommand> Proper = askDriver(Command, Source);
  if (!Proper) {
    Result.Options.Form.Fixed = Command.isFixedForm(Source);
    Result.Refused = {"'" + Command.Compiler.back() +
                          "' is not gfortran, or does not accept these flags",
                      "compile with gfortran, or an MPI wrapper of it"};
    return Result;
  }
  Result.Options = optionsOf(*Proper, Source);
  Result.Vectors = vectorMathOf(*Proper, Kept);
  Result.FastMath =
      Proper->has({"-Ofast", "-ffast-math", "-funsafe-math-optimizations",
                   "-fassociative-math", "-freciprocal-math"});
  Result.Refused = findRefusedFlag(*Proper);
  Result.OnlyFortran2008 = Proper->has({"-std=f2008"});
  if (preprocesses(*Proper))
    preprocess(Command, Source, Result);
  else
    refuseLoneReturns(Result);
  return Result;
}

} // namespace shingle::compiler::fortran
