/// \file
/// The index of small projects on disk, with a stand-in for Clang that takes
/// each function that a file declares and names for a call.
#include "Compiler/Index/Index.h"
#include "Compiler/Index/Json.h"
#include "Compiler/Index/Planning.h"
#include "Support/Error.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <utility>

using namespace shingle;
using namespace shingle::compiler;
namespace fs = std::filesystem;

namespace {

class FakeAnalyzer : public Analyzer {
public:
  /// The file name of each unit that it has parsed since this was last called.
  Words takeParsed() {
    std::ranges::sort(Parsed);
    return std::exchange(Parsed, {});
  }

private:
  Analysis outline(const Unit &Compile) override {
    const std::string Text = read(Compile);
    if (Text.find("#error") != std::string::npos)
      return {.Errors = Text};
    const auto Names = Identifiers::of(Text);
    Analysis Found;
    for (const auto &[Name, Mentions] : Names.Functions)
      Found.Outlines.push_back({.Id = std::string(Name),
                                .Signature = "void ()",
                                .Calls = callsAmong(Mentions, Names)});
    return Found;
  }

  /// A module's file holds the names of those that were there before it.
  bool writeModules(const Unit &Compile, const std::string &Folder) override {
    std::string Earlier;
    for (const fs::path &File : fs::directory_iterator(Folder))
      Earlier += File.filename().string();
    for (const std::string &Name :
         scan(read(Compile), Syntax::FreeForm).Modules)
      writeFileAtomically(Folder + "/" + Name + ".mod", Earlier);
    return true;
  }

  Analysis findNeeds(const Unit &Marked, Project &Others) override {
    const std::string Text = read(Marked);
    const auto Names = Identifiers::of(Text);
    Analysis Found;
    if (Names.Tested.contains("ON") && Marked.Command.values({"-D"}).empty())
      return Found;
    Found.Needs.RecordsRequests = Names.AfterPragma.contains("MPI_Wait");
    std::vector<CallTarget> Calls = callsAmong(Names.AfterPragma, Names);
    for (size_t Next = 0; Next < Calls.size(); ++Next)
      for (const FunctionOutline *Each : Others.find(Calls[Next]))
        if (Found.Needs.Inspected.insert(Each->Id).second)
          Calls.insert(Calls.end(), Each->Calls.begin(), Each->Calls.end());
    return Found;
  }

  std::string read(const Unit &Compile) {
    const fs::path Path = fs::path(Compile.Directory) / Compile.Source.Value;
    Parsed.push_back(Path.filename());
    return readFile(Path);
  }

  static std::vector<CallTarget> callsAmong(const Identifiers::Set &Mentions,
                                            const Identifiers &File) {
    std::vector<CallTarget> Calls;
    for (const std::string_view Name : Mentions)
      if (File.Declared.contains(Name))
        Calls.push_back({std::string(Name), "", std::string(Name)});
    return Calls;
  }

  Words Parsed;
};

constexpr char Unmarked[] = "void trade(void);\nint main() {\n  trade();\n}\n";
constexpr char Marked[] = "void trade(void);\nint main() {\n"
                          "#pragma shingle overlap\n  trade();\n}\n";

class IndexTest : public testing::Test {
protected:
  IndexTest() {
    setenv("XDG_CACHE_HOME", (Scratch.path() / "cache").c_str(), 1);
    write("main.c", Marked);
    write("halo.c", "void pack(void);\nvoid trade() { pack(); MPI_Send(); }\n");
    write("sub/pack.c", "void pack() {}\n");
    write("other.c", "void trade(void);\nint other() { return 1; }\n");
  }

  void write(const std::string &Name, const std::string &Text) const {
    createDirectory((Root / Name).parent_path());
    std::ofstream(Root / Name) << Text;
  }

  Unit unit(const std::string &Source, Words Flags = {}) const {
    Flags.insert(Flags.begin(), "-c");
    Flags.push_back(Source);
    return *makeUnit(Root, Flags, Source);
  }

  std::unique_ptr<Index> open(const std::vector<Unit> &Present) {
    return std::make_unique<Index>(ProjectPath::locate(Root), Present, Clang,
                                   Installation{Scratch.path()});
  }

  bool contributes(const std::string &Source, const Words &Flags = {}) {
    const Unit Compile = unit(Source, Flags);
    return open({Compile})->contributes(Compile);
  }

  /// Returns the dependencies of the object.
  Words compile(const std::string &Source) {
    const Unit Compile = unit(Source);
    Words Files = open({Compile})->record(Compile, Source + ".o");
    write(Source + ".o", "");
    return Files;
  }

  bool isOutdated(const std::string &Source) const {
    return !Index::findOutdated(ProjectPath::locate(Root),
                                {Root / (Source + ".o")})
                .empty();
  }

  TemporaryDirectory Scratch;
  const fs::path Root = fs::canonical(Scratch.path()) / "a project";
  FakeAnalyzer Clang;
};

TEST_F(IndexTest, ParsesOnlyWhatASiteReaches) {
  EXPECT_TRUE(contributes("sub/pack.c"));
  EXPECT_EQ(Clang.takeParsed(), (Words{"halo.c", "main.c", "pack.c"}));
  EXPECT_TRUE(contributes("halo.c"));
  EXPECT_FALSE(contributes("other.c"));
  EXPECT_EQ(open({unit("main.c")})->wanted().Inspected,
            (std::set<std::string>{"pack", "trade"}));
  EXPECT_EQ(Clang.takeParsed(), Words{});
}

TEST_F(IndexTest, ParsesNothingUnlessASiteLeavesItsFile) {
  write("main.c", Unmarked);
  EXPECT_FALSE(contributes("halo.c"));
  write("main.c", "void trade(void);\nvoid own() {}\nint main() {\n  trade();\n"
                  "#pragma shingle overlap\n  own();\n  MPI_Bcast();\n}\n");
  EXPECT_FALSE(contributes("halo.c"));
  EXPECT_EQ(Clang.takeParsed(), Words{});
}

TEST_F(IndexTest, ParsesAgainOnlyWhatAnEditBearsOn) {
  contributes("halo.c");
  Clang.takeParsed();
  write("other.c", "int other() { return 2; }\n");
  write("sub/pack.c", "void pack() { int same_outline; }\n");
  EXPECT_TRUE(contributes("sub/pack.c"));
  EXPECT_EQ(Clang.takeParsed(), Words{"pack.c"});
  write("halo.c", "void trade() {}\n");
  EXPECT_FALSE(contributes("sub/pack.c"));
  EXPECT_EQ(Clang.takeParsed(), (Words{"halo.c", "main.c"}));
}

TEST_F(IndexTest, SeesNewFilesButNotHiddenOnes) {
  write("main.c", Unmarked);
  write(".old/main.c", Marked);
  write("CMakeFiles/main.c", Marked);
  fs::create_directory_symlink("..", Root / "sub/loop");
  EXPECT_FALSE(contributes("halo.c"));
  write("sub/new.cpp", Marked);
  EXPECT_TRUE(contributes("halo.c"));
}

TEST_F(IndexTest, KnowsASourceUnderAnyName) {
  fs::create_directory_symlink(Root, Scratch.path() / "link");
  EXPECT_TRUE(contributes("../link/sub/../halo.c"));
}

TEST_F(IndexTest, IgnoresFlagsThatDifferByFile) {
  contributes("main.c", {"-DID=1", "-O2", "-o", "a.o", "-MF", "a.d"});
  Clang.takeParsed();
  EXPECT_TRUE(contributes("halo.c", {"-DID=2", "-O0", "-o", "b.o"}));
  write("other.c", "");
  EXPECT_TRUE(contributes("halo.c", {"-DID=3"}));
  EXPECT_EQ(Clang.takeParsed(), Words{});
}

TEST_F(IndexTest, KeepsApartMacrosThatSelectCode) {
  write("main.c", "#ifdef ON\n" + std::string(Marked) + "#endif\n");
  EXPECT_FALSE(contributes("halo.c"));
  EXPECT_TRUE(contributes("halo.c", {"-DON"}));
  Clang.takeParsed();
  EXPECT_FALSE(contributes("halo.c"));
  EXPECT_TRUE(contributes("halo.c", {"-DON"}));
  EXPECT_EQ(Clang.takeParsed(), Words{});
}

TEST_F(IndexTest, HasRequestsRecordedWhereTheyAreMade) {
  write("main.c", "int main() {\n#pragma shingle overlap\n  MPI_Wait();\n}\n");
  write("post.h", "#define POST MPI_Irecv\n");
  write("post.c", "#include \"post.h\"\n");
  write("lib/mpi.h", "int MPI_Irecv();\n");
  write("other.c", "#include <mpi.h>\n");
  EXPECT_TRUE(contributes("post.c"));
  EXPECT_FALSE(contributes("other.c", {"-Ilib"}));
  EXPECT_FALSE(contributes("halo.c"));
}

TEST_F(IndexTest, FindsTheTargetsOfAPointer) {
  write("setup.c", "void setup() { hook = pack; }\n");
  const Unit Compile = unit("main.c");
  const auto Opened = open({Compile});
  std::set<std::string> Ids;
  for (const FunctionOutline *Each :
       Opened->othersFor(Compile).find({"", "void ()", "hook"}))
    Ids.insert(Each->Id);
  EXPECT_EQ(Ids, (std::set<std::string>{"pack", "setup"}));
}

TEST_F(IndexTest, LooksFurtherForADefinitionButNotForALibraryFunction) {
  write("other.c", "void other() { printf(); }\n");
  write("made.c", "DEFINE(made)\n");
  const Unit Compile = unit("main.c");
  const auto Opened = open({Compile});
  Clang.takeParsed();
  for (const char *Name : {"printf", "made"})
    Opened->othersFor(Compile).find({Name, "", Name});
  EXPECT_EQ(Clang.takeParsed(), Words{"made.c"});
}

TEST_F(IndexTest, RetriesAFailedParseWhenItsHeaderAppears) {
  write("halo.c", "#include \"made.h\"\nvoid trade() {}\n#error\n");
  EXPECT_FALSE(contributes("halo.c"));
  Clang.takeParsed();
  write("made.h", "");
  contributes("halo.c");
  EXPECT_EQ(Clang.takeParsed(), Words{"halo.c"});
}

TEST_F(IndexTest, CountsTheCommandsOwnSources) {
  write("main.c", Unmarked);
  write("../outside.c", Marked);
  const Unit Callee = unit("halo.c");
  EXPECT_TRUE(open({Callee, unit("../outside.c")})->contributes(Callee));
  EXPECT_FALSE(contributes("halo.c"));
}

TEST_F(IndexTest, RebuildsWhatIsDamaged) {
  for (const char *Damage : {"", "shingle-index 0 0\n", "\xFF\n{"}) {
    contributes("halo.c");
    for (const auto &Each :
         fs::recursive_directory_iterator(Scratch.path() / "cache"))
      if (Each.is_regular_file())
        std::ofstream(Each.path()) << Damage;
    Clang.takeParsed();
    EXPECT_TRUE(contributes("halo.c"));
    EXPECT_EQ(Clang.takeParsed().size(), 3U);
  }
}

TEST_F(IndexTest, ReadsADatabase) {
  const auto Entry = [&](const std::string &File, const std::string &How) {
    return R"({"directory": ")" + Root.string() + R"(", "file": ")" + File +
           "\", " + How + "}";
  };
  write("compile_commands.json",
        "\xEF\xBB\xBF[" + Entry("main.c", R"("command": "cc -c 'main.c'")") +
            ",\r\n" + Entry("halo.c", R"("arguments": ["cc", "halo.c"])") +
            "," + Entry("unborn.c", R"("command": "cc unborn.c")") + "]");
  EXPECT_TRUE(contributes("halo.c"));
  EXPECT_FALSE(contributes("sub/pack.c"));
  for (const char *Bad : {"", "{}", "[1]", R"([{"file": "a.c"}])"}) {
    write("compile_commands.json", Bad);
    EXPECT_THROW(contributes("halo.c"), Error) << Bad;
  }
}

TEST_F(IndexTest, MakesCalleesDependOnLikelyCallers) {
  write("main.c", Unmarked);
  EXPECT_EQ(
      std::ranges::count(compile("sub/pack.c"), (Root / "main.c").string()), 1);
  EXPECT_EQ(compile("other.c").size(), 1U) << "only its stamp";
  EXPECT_EQ(compile("main.c").size(), 1U);
}

TEST_F(IndexTest, BoundsWhatAnEditRebuilds) {
  std::string Calls;
  for (size_t Each = 0; Each < MaxLikelyCallees + 5; ++Each) {
    const std::string Name = "f" + std::to_string(Each);
    write(Name + ".c", "void " + Name + "() {}\n");
    Calls += Name + "();\n";
  }
  write("main.c", "int main() {\nMPI_Send();\n" + Calls + "}\n");
  size_t Dependents = 0;
  for (size_t Each = 0; Each < MaxLikelyCallees + 5; ++Each)
    Dependents += compile("f" + std::to_string(Each) + ".c").size() - 1;
  EXPECT_EQ(Dependents, MaxLikelyCallees);
}

TEST_F(IndexTest, MakesACallerDependOnTheOutlinesThatItUsed) {
  const Unit Compile = unit("main.c");
  const auto Opened = open({Compile});
  Opened->othersFor(Compile).find({"trade", "", "trade"});
  EXPECT_EQ(Opened->record(Compile, ""), Words{Root / "halo.c"});
}

TEST_F(IndexTest, OutdatesOnlyObjectsWhosePartChanges) {
  write("main.c", Unmarked);
  compile("halo.c");
  compile("other.c");
  write("new.c", Marked);
  Index::refresh(ProjectPath::locate(Root), Clang, {Scratch.path()});
  EXPECT_TRUE(isOutdated("halo.c"));
  EXPECT_FALSE(isOutdated("other.c"));
  compile("halo.c");
  EXPECT_FALSE(isOutdated("halo.c"));
}

TEST(Cache, EvictsWhatWasUsedLongestAgo) {
  const TemporaryDirectory Scratch;
  const Cache Kept(Scratch.path());
  for (const char *Name : {"g/a", "g/b", "g/c"})
    Kept.store(Name, {"", "x\ny"});
  for (const char *Name : {"g/b", "g/c", "g/a"})
    Kept.touch(Name);
  Kept.prune("g", 2);
  EXPECT_EQ(Kept.list("g"), (Words{"g/a", "g/c"}));
  EXPECT_EQ(Kept.load("g/a"), (Words{"", "x\ny"}));
}

TEST(Json, ReadsWhatItWrote) {
  const Analysis Found = {{{.Id = "f",
                            .Calls = {{"g", "", "g"}},
                            .Matters = {true, false},
                            .Waits = true,
                            .Nests = {{"a.c", 3, "é"}}}},
                          {{"f"}, {"g"}, {"h"}, true}};
  EXPECT_EQ(analysisFromJson(toJson(Found)), Found);
  EXPECT_EQ(analysisFromJson("{\"Outlines\": 1}"), std::nullopt);
}

} // namespace

TEST_F(IndexTest, MakesTheModulesThatAFortranUnitUses) {
  write("kinds.f90", "module kinds\nend\n");
  write("grid.f90", "MODULE Grid\nuse kinds\nend\n");
  write("sub/grid.f90", "module grid\nend\n");
  write("app.f90", "use GRID\nuse mpi\nend\n");
  const Unit User = unit("app.f90");
  const Words Before = open({User})->modulesFor(User);
  ASSERT_EQ(Before.size(), 1U);
  EXPECT_EQ(readFile(Before[0] + "/grid.mod"), "kinds.mod");

  EXPECT_EQ(open({User})->modulesFor(User), Before);
  write("kinds.f90", "module kinds\ninteger i\nend\n");
  EXPECT_NE(open({User})->modulesFor(User), Before);
}
