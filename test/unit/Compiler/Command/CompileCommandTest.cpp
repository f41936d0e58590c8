/// \file
/// How command lines are taken apart.
#include "Compiler/Command/CompileCommand.h"

#include "Support/Files.h"

#include <gtest/gtest.h>

using namespace shingle;
using namespace shingle::compiler;

namespace {

Words sources(const Words &Line) {
  Words Found;
  for (const Argument &Each : CompileCommand::parse(Line).Arguments)
    if (Each.isSource())
      Found.push_back(Each.Value + ":" + Each.Language);
  return Found;
}

bool links(const Words &Line) { return CompileCommand::parse(Line).links(); }

} // namespace

TEST(CompileCommand, TakesLaunchersForPartOfTheCompiler) {
  EXPECT_EQ(CompileCommand::parse({"/bin/ccache", "mpicc", "a.c"}).Compiler,
            (Words{"/bin/ccache", "mpicc"}));
  EXPECT_TRUE(CompileCommand::parse({"-O2", "a.c"}).Compiler.empty());
}

TEST(CompileCommand, TellsSourcesFromValuesAndOtherInputs) {
  EXPECT_EQ(sources({"cc", "-include", "x.c", "a.c", "-MT", "y.c", "-o", "z.c",
                     "b.cc", "c.o", "d.f90", "e.h"}),
            (Words{"a.c:c", "b.cc:c++", "d.f90:f95", "e.h:c-header"}));
  EXPECT_EQ(sources({"mpicxx.mpich", "a.c"}), Words{"a.c:c++"});
  EXPECT_EQ(sources({"cc", "-xc++", "a.txt", "-x", "assembler", "b.c", "-x",
                     "none", "c.c"}),
            (Words{"a.txt:c++", "c.c:c"}));
}

TEST(CompileCommand, KnowsWhenItLinks) {
  EXPECT_TRUE(links({"cc", "a.c"}));
  EXPECT_TRUE(links({"cc", "-shared", "a.o", "-MD"}));
  EXPECT_FALSE(links({"cc", "-c", "a.c"}));
  EXPECT_FALSE(links({"cc", "a.h", "-o", "a.h.gch"}));
  EXPECT_FALSE(links({"cc", "--version"}));
}

TEST(CompileCommand, KeepsSpellingWhenAValueChanges) {
  auto Command = CompileCommand::parse(
      {"cc", "-Ia", "-I", "b", "-Xclang", "-include", "-Xclang", "c"});
  for (Argument &Each : Command.Arguments)
    Each.setValue("new");
  EXPECT_EQ(spell(Command.Arguments), (Words{"-Inew", "-I", "new", "-Xclang",
                                             "-include", "-Xclang", "new"}));
}

TEST(CompileCommand, ReadsBackTheResponseFilesThatItWrites) {
  Words Line = {"-DA=\"b c\"", "it's.c", "back\\slash", "", "two\nlines"};
  TemporaryDirectory Folder;
  std::string Path = Folder.path() / "arguments";
  writeFileAtomically(Path, formatResponseFile(Line));
  EXPECT_EQ(spell(CompileCommand::parse({"cc", "@" + Path}).Arguments), Line);
}
