/// \file
/// The grammar that GCC's and Clang's command lines have in common.
#include "Compiler/Command/CompileCommand.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

constexpr std::string_view Launchers[] = {"ccache", "sccache", "distcc",
                                          "icecc", "shingle-cc"};

/// Options whose value may be joined to them or be the next word.
constexpr std::string_view JoinedOrSeparate[] = {
    "-B",         "-D",       "-I",       "-J",      "-L",        "-MF",
    "-MJ",        "-MQ",      "-MT",      "-U",      "-Wp,-MD,",  "-Wp,-MMD,",
    "-idirafter", "-imacros", "-include", "-iquote", "-isysroot", "-isystem",
    "-l",         "-o",       "-x"};

/// GCC's long names for options that matter here.
constexpr std::pair<std::string_view, std::string_view> LongNames[] = {
    {"--compile", "-c"},
    {"--dependencies", "-M"},
    {"--include", "-include"},
    {"--output", "-o"},
    {"--preprocess", "-E"},
    {"--user-dependencies", "-MM"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"}};

/// What may follow `-x` in one word. Intel's compilers take a processor there.
constexpr std::string_view LanguageFamilies[] = {
    "assembler", "c",   "c++", "cl", "cpp",  "cuda",
    "f77",       "f95", "hip", "ir", "none", "objective"};

constexpr std::string_view Separate[] = {"--config",
                                         "--include",
                                         "--output",
                                         "--param",
                                         "--serialize-diagnostics",
                                         "--sysroot",
                                         "-T",
                                         "-Xassembler",
                                         "-Xclang",
                                         "-Xlinker",
                                         "-Xpreprocessor",
                                         "-arch",
                                         "-aux-info",
                                         "-dumpbase",
                                         "-dumpbase-ext",
                                         "-dumpdir",
                                         "-e",
                                         "-fintrinsic-modules-path",
                                         "-imultilib",
                                         "-include-pch",
                                         "-iprefix",
                                         "-ivfsoverlay",
                                         "-iwithprefix",
                                         "-iwithprefixbefore",
                                         "-mllvm",
                                         "-resource-dir",
                                         "-rpath",
                                         "-specs",
                                         "-target",
                                         "-u",
                                         "-wrapper",
                                         "-z"};

constexpr std::string_view CxxSources[] = {".C",  ".CPP", ".c++", ".cc",
                                           ".cp", ".cpp", ".cxx"};
constexpr std::string_view CxxHeaders[] = {".H",   ".h++", ".hh",
                                           ".hpp", ".hxx", ".tcc"};
constexpr std::string_view Languages[] = {
    "c",   "c++",           "c-header", "c++-header",
    "f77", "f77-cpp-input", "f95",      "f95-cpp-input"};

/// gfortran's suffixes. It takes "f77" for fixed form.
constexpr std::pair<std::string_view, std::string_view> FortranSuffixes[] = {
    {".f", "f77"},
    {".for", "f77"},
    {".ftn", "f77"},
    {".F", "f77-cpp-input"},
    {".FOR", "f77-cpp-input"},
    {".FTN", "f77-cpp-input"},
    {".fpp", "f77-cpp-input"},
    {".FPP", "f77-cpp-input"},
    {".f90", "f95"},
    {".f95", "f95"},
    {".f03", "f95"},
    {".f08", "f95"},
    {".F90", "f95-cpp-input"},
    {".F95", "f95-cpp-input"},
    {".F03", "f95-cpp-input"},
    {".F08", "f95-cpp-input"}};

constexpr int MaxResponseFileDepth = 32;

bool isOneOf(std::string_view Word, std::span<const std::string_view> Set) {
  return std::ranges::find(Set, Word) != Set.end();
}

/// Empty unless \p Name is that of a Fortran source.
std::string_view fortranLanguage(std::string_view Name) {
  for (const auto &[Suffix, Language] : FortranSuffixes)
    if (Name.ends_with(Suffix))
      return Language;
  return {};
}

/// As in GCC, a word that names no file stays as it is. So does one that names
/// a pipe, which only the compiler may drain.
void expandResponseFiles(std::span<const std::string> Line, Words &Result,
                         int Depth = 0) {
  for (const std::string &Word : Line) {
    std::error_code Ignored;
    if (!Word.starts_with('@') || !fs::is_regular_file(Word.substr(1), Ignored))
      Result.push_back(Word);
    else if (Depth == MaxResponseFileDepth)
      throw Error("response file '" + Word.substr(1) + "' includes itself");
    else
      expandResponseFiles(splitResponseFile(readFile(Word.substr(1))), Result,
                          Depth + 1);
  }
}

/// Reads the argument that \p Rest starts with.
Argument readArgument(std::span<const std::string> Rest) {
  const std::string &Word = Rest[0];
  if (!Word.starts_with('-') || Word == "-")
    return {"", Word, {Word}};
  // This is how CMake names a precompiled header.
  if (Rest.size() >= 4 && Word == "-Xclang" &&
      Rest[1].starts_with("-include") && Rest[2] == "-Xclang")
    return {Rest[1], Rest[3], {Rest.begin(), Rest.begin() + 4}};
  const auto Short = [](std::string_view Name) {
    const auto *Found = std::ranges::find(
        LongNames, Name, [](const auto &Names) { return Names.first; });
    return std::string(Found == std::end(LongNames) ? Name : Found->second);
  };
  if (Rest.size() >= 2 &&
      (isOneOf(Word, Separate) || isOneOf(Word, JoinedOrSeparate)))
    return {Short(Word), Rest[1], {Word, Rest[1]}};
  if (const std::string Long = Word.substr(0, Word.find('='));
      Short(Long) != Long)
    return {Short(Long),
            Word.substr(std::min(Long.size() + 1, Word.size())),
            {Word}};
  if (Word.starts_with("-x") &&
      !isOneOf(Word.substr(2, Word.find('-', 2) - 2), LanguageFamilies))
    return {Word, "", {Word}};
  for (std::string_view Name : JoinedOrSeparate)
    if (Word.starts_with(Name))
      return {std::string(Name), Word.substr(Name.size()), {Word}};
  return {Word, "", {Word}};
}

/// g++ and its like take even a .c file for C++.
bool isCxxDriver(const fs::path &Compiler) {
  std::string Name = Compiler.filename();
  return Name.find("++") != std::string::npos ||
         Name.find("cxx") != std::string::npos || Name.starts_with("mpiCC");
}

/// Whether the name is like those of compilers and their MPI wrappers.
bool soundsLikeCompiler(const fs::path &Program) {
  const std::string Name = Program.filename();
  return !isOneOf(Name, Launchers) &&
         std::ranges::any_of(std::array{"cc", "CC", "++", "cxx", "clang", "icx",
                                        "icp", "nvc", "f77", "f90", "f95",
                                        "flang", "fort", "ftn", "ifx", "mpifc"},
                             [&](const char *Part) {
                               return Name.find(Part) != std::string::npos;
                             });
}

/// Whether \p Word names a program, and not something to compile or link.
bool isProgram(const std::string &Word) {
  const fs::path Name = fs::path(Word).filename();
  const bool IsInput =
      Name.string().find(".so") != std::string::npos ||
      (Name.has_extension() && Name.extension() != ".sh" &&
       Name.extension() != ".py" && !soundsLikeCompiler(Name.stem())) ||
      isOneOf(Name.extension().native(), CxxSources) || isFortranName(Word) ||
      Name.extension().native().size() == 2;
  return !Word.starts_with('-') && !IsInput && findProgram(Word);
}

/// How many words of \p Line name the compiler. Each launcher names the next
/// program after any options and variables of its own.
size_t compilerWords(const Words &Line) {
  if (Line.empty() || Line[0].starts_with('-') || Line[0].starts_with('@'))
    return 0;
  size_t Last = 0;
  for (size_t Next = 1; Next < Line.size(); ++Next) {
    const bool Adjacent = Next == Last + 1;
    const bool Known =
        isOneOf(fs::path(Line[Last]).filename().native(), Launchers);
    if ((Known && Adjacent && !Line[Next].starts_with('-')) ||
        ((Adjacent || soundsLikeCompiler(Line[Next]) ||
          isOneOf(Line[Next], Launchers)) &&
         isProgram(Line[Next])))
      Last = Next;
    else if (soundsLikeCompiler(Line[Last]) || Line[Next] == "-o")
      break;
  }
  return Last + 1;
}

std::string languageByName(const fs::path &Input, bool CxxDriver) {
  std::string Extension = Input.extension(), Plain = CxxDriver ? "c++" : "c";
  if (Extension == ".c")
    return Plain;
  if (Extension == ".h")
    return Plain + "-header";
  if (isOneOf(Extension, CxxSources))
    return "c++";
  if (isOneOf(Extension, CxxHeaders))
    return "c++-header";
  return std::string(fortranLanguage(Extension));
}

} // namespace

Argument Argument::input(const std::string &Path) {
  return {"", Path, {Path}, languageByName(Path, /*CxxDriver=*/false)};
}

bool Argument::is(std::initializer_list<std::string_view> Names) const {
  return isOneOf(Name, Names);
}

bool Argument::startsWith(
    std::initializer_list<std::string_view> Prefixes) const {
  return std::ranges::any_of(Prefixes, [&](std::string_view Prefix) {
    return Name.starts_with(Prefix);
  });
}

void Argument::setValue(const std::string &New) {
  std::string &Last = Spelling.back();
  Last.replace(Last.size() - Value.size(), Value.size(), New);
  Value = New;
}

CompileCommand CompileCommand::parse(const Words &Line) {
  CompileCommand Command;
  std::span<const std::string> Rest = Line;
  const auto Leading = Rest.first(compilerWords(Line));
  Command.Compiler.assign(Leading.begin(), Leading.end());
  Rest = Rest.subspan(Leading.size());
  bool CxxDriver =
      !Command.Compiler.empty() && isCxxDriver(Command.Compiler.back());

  Words Expanded;
  expandResponseFiles(Rest, Expanded);
  std::string Chosen = "none";
  for (Rest = Expanded; !Rest.empty();) {
    Argument &Next = Command.Arguments.emplace_back(readArgument(Rest));
    Rest = Rest.subspan(Next.Spelling.size());
    if (Next.Name == "-x")
      Chosen = Next.Value;
    else if (Next.isInput() && Chosen == "none")
      Next.Language = languageByName(Next.Value, CxxDriver);
    else if (Next.isInput() && isOneOf(Chosen, Languages))
      Next.Language = Chosen;
  }
  return Command;
}

Words CompileCommand::compilerToAsk() const {
  Words Line = Compiler;
  Line.erase(std::remove_if(Line.begin(), Line.end() - 1,
                            [](const fs::path &Word) {
                              return isOneOf(Word.filename().native(),
                                             Launchers);
                            }),
             Line.end() - 1);
  return Line;
}

bool CompileCommand::has(std::initializer_list<std::string_view> Names) const {
  return std::ranges::any_of(
      Arguments, [&](const Argument &Each) { return Each.is(Names); });
}

Words CompileCommand::values(
    std::initializer_list<std::string_view> Names) const {
  Words Result;
  for (const Argument &Each : Arguments)
    if (Each.is(Names))
      Result.push_back(Each.Value);
  return Result;
}

bool CompileCommand::links() const {
  auto IsLinked = [](const Argument &Each) {
    return Each.Name == "-l" || (Each.isInput() && !Each.isHeader());
  };
  return !has({"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only",
               "--precompile", "--analyze"}) &&
         std::ranges::any_of(Arguments, IsLinked);
}

bool CompileCommand::compilesFortran() const {
  return std::ranges::any_of(Arguments, &Argument::isFortran);
}

bool CompileCommand::isFixedForm(const Argument &Source) const {
  bool Fixed = Source.Language.starts_with("f77") ||
               fortranLanguage(Source.Value).starts_with("f77");
  for (const Argument &Each : Arguments)
    if (Each.is({"-ffixed-form", "-ffree-form"}))
      Fixed = Each.Name == "-ffixed-form";
  return Fixed;
}

Words CompileCommand::dependencyFiles(const Argument &Source) const {
  Words Names = values({"-MF"});
  for (const std::string &More : values({"-Wp,-MD,", "-Wp,-MMD,"}))
    Names.push_back(More.substr(0, More.find(',')));
  // Each holds a file, and then perhaps a target.
  for (const char *Variable : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
    if (const char *Value = std::getenv(Variable);
        Value && !has({"-MD", "-MMD"}))
      Names.emplace_back(Value,
                         std::string_view(Value)
                             .substr(0, std::string_view(Value).find(' '))
                             .size());
  if (!Names.empty() || !has({"-MD", "-MMD"}))
    return Names;
  std::string Own = fs::path(Source.Value).stem().string() + ".d";
  Names = {Own, "a-" + Own};
  for (const std::string &Output : values({"-o"}))
    append(Names,
           {fs::path(Output).replace_extension(".d"), Output + "-" + Own});
  return Names;
}

std::vector<Argument> CompileCommand::readingOptions() const {
  std::vector<Argument> Result;
  for (const Argument &Each : Arguments)
    if (!Each.isInput() &&
        !Each.is({"-c", "-S", "-E", "-o", "-x", "-v", "-H", "-P", "-###", "--",
                  "-l", "-fsyntax-only", "-aux-info",
                  "--serialize-diagnostics"}) &&
        !Each.startsWith({"-M", "-Wp,-M", "-d", "-save-temps", "--save-temps",
                          "-fplugin", "-ftime-", "-fdiagnostics-format"}))
      Result.push_back(Each);
  return Result;
}

void append(Words &To, const Words &More) {
  To.insert(To.end(), More.begin(), More.end());
}

Words spell(const std::vector<Argument> &Arguments) {
  Words Result;
  for (const Argument &Each : Arguments)
    append(Result, Each.Spelling);
  return Result;
}

Words splitResponseFile(std::string_view Text) {
  Words Result;
  bool InWord = false;
  char Quote = 0;
  for (size_t At = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0; At < Text.size();
       ++At) {
    char Letter = Text[At];
    if (!Quote && std::isspace(static_cast<unsigned char>(Letter))) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Result.emplace_back();
    if (Letter == '\\' && At + 1 < Text.size())
      Result.back() += Text[++At];
    else if (Quote ? Letter == Quote : Letter == '"' || Letter == '\'')
      Quote = Quote ? '\0' : Letter;
    else
      Result.back() += Letter;
  }
  return Result;
}

bool isSourceName(std::string_view Name) {
  Name.remove_prefix(std::min(Name.rfind('.'), Name.size()));
  return Name == ".c" || isOneOf(Name, CxxSources);
}

bool isFortranName(std::string_view Name) {
  return !fortranLanguage(Name).empty();
}

std::string formatResponseFile(const Words &Line) {
  std::string Text;
  for (const std::string &Word : Line) {
    Text += '"';
    for (char Letter : Word) {
      if (Letter == '"' || Letter == '\\')
        Text += '\\';
      Text += Letter;
    }
    Text += "\"\n";
  }
  return Text;
}

} // namespace shingle::compiler
