/// \file
/// A pragma that the scan misses is never rewritten, and an include that it
/// imagines could be edited, so these are the texts that might fool it.
#include "Compiler/Command/Scan.h"

#include <gtest/gtest.h>

using namespace shingle;
using namespace shingle::compiler;

TEST(Scan, FindsThePragmaHoweverItIsWritten) {
  for (const char *Text :
       {"#pragma shingle overlap",
        "\xEF\xBB\xBF#\tpragma\tshingle\toverlap\r\n",
        "#pragma \\\r\n shingle \\\r\n overlap",
        "#pragma/**/shingle/**/overlap", "#pragma SHINGLE overlap",
        "_Pragma(\"shingle overlap\")", "_Pragma ( L\" shingle\toverlap\" )",
        "PRAGMA(shingle overlap)", "#error don't\n#pragma shingle overlap",
        "f(\"/*\");\n#pragma shingle overlap",
        "f('\"', 1'000); _Pragma(\"shingle overlap\")",
        "f(\"\\\\\"); PRAGMA(shingle overlap)",
        "f(R\"x(\n/*)\")x\");\n#pragma shingle overlap",
        "#include <a/*b.h>\n#pragma shingle overlap"})
    EXPECT_TRUE(scan(Text).Marked) << Text;
}

TEST(Scan, IgnoresCommentsAndOtherNames) {
  for (const char *Text :
       {"", "// #pragma shingle overlap", "/*/\n#pragma shingle overlap\n*/",
        "// \\\n#pragma shingle overlap",
        "#include <shingle/shingle.h>\nshingle_site site;",
        "f(R\"(\n#pragma shingle overlap)\");", "/* open", "\"open\\",
        "R\"(open", "#include <open"})
    EXPECT_FALSE(scan(Text).Marked) << Text;
}

TEST(Scan, LocatesHeaderNames) {
  std::string_view Text = "# include /* x */ \"a b.h\"\r\n"
                          "// #include \"comment.h\"\n"
                          "auto s = R\"(\n#include \"string.h\"\n)\";\n"
                          "#if __has_include (<c/d.h>)\n";
  Scan Found = scan(Text);
  ASSERT_EQ(Found.Includes.size(), 2U);
  const HeaderName &First = Found.Includes[0], &Second = Found.Includes[1];
  EXPECT_EQ(First.Name, "a b.h");
  EXPECT_FALSE(First.Angled);
  EXPECT_EQ(Text.substr(First.Offset, First.Length), "\"a b.h\"");
  EXPECT_TRUE(Second.Angled);
  EXPECT_EQ(Text.substr(Second.Offset, Second.Length), "<c/d.h>");
  EXPECT_FALSE(Found.HasComputedInclude);
}

TEST(Scan, AdmitsWhatItCannotFollow) {
  EXPECT_TRUE(scan("#include HEADER").HasComputedInclude);
  EXPECT_TRUE(scan("#include_next <a.h>").HasComputedInclude);
}

TEST(Scan, FindsFortransModulesAndIncludesInFreeForm) {
  const Scan Found =
      scan("\xEF\xBB\xBFMODULE Grid; use kinds\r\n"
           "  USE, non_intrinsic :: &\n ! use aside\n  & Halo, only: a\n"
           "  !$ use omp_lib\n  print *, '; use quoted'\n"
           "  use = 1\n  module procedure sweep\n"
           "  Include 'Sizes.inc'\n#include <a/b.h>\n"
           "submodule (grid:edges) corners\n",
           Syntax::FreeForm);
  using Names = std::vector<std::string>;
  EXPECT_EQ(Found.Modules, (Names{"grid", "grid@corners"}));
  EXPECT_EQ(Found.UsedModules,
            (Names{"kinds", "halo", "omp_lib", "grid", "grid@edges"}));
  ASSERT_EQ(Found.Includes.size(), 2U);
  EXPECT_EQ(Found.Includes[0].Name, "Sizes.inc");
  EXPECT_EQ(Found.Includes[1].Name, "a/b.h");
  EXPECT_FALSE(Found.Marked);
}

TEST(Scan, FindsFortransModulesAndIncludesInFixedForm) {
  const Scan Found =
      scan("C     USE ASIDE\n      USE\n* a remark\n     1 GRID\n"
           "\tUSE\n\t1 HALO\n  INCLUDE 'a.h'\nC$SHINGLE OVERLAP\n",
           Syntax::FixedForm);
  EXPECT_EQ(Found.UsedModules, (std::vector<std::string>{"grid", "halo"}));
  EXPECT_EQ(Found.Includes.size(), 1U);
  EXPECT_TRUE(Found.Marked);
}
