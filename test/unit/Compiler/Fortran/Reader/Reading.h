/// \file
/// What the tests of the Fortran reader share.
#ifndef SHINGLE_TEST_UNIT_COMPILER_FORTRAN_READER_READING_H
#define SHINGLE_TEST_UNIT_COMPILER_FORTRAN_READER_READING_H

#include "Compiler/Fortran/Flang/Reader.h"
#include "Compiler/Fortran/Syntax/Dump.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include <gtest/gtest.h>

namespace shingle::compiler::fortran {

class Reading : public testing::Test {
protected:
  Reading() {
    Options.IncludeDirectories = Options.ModuleDirectories = {Folder.path()};
  }

  /// Gives the last unit of \p Text.
  const Scope &unit(const std::string &Text) {
    ReadResult Result = read("a.f90", Text, Options);
    if (!Result.Tree)
      throw Error(Result.Errors.at(0).Message);
    Tree = std::move(Result.Tree);
    return *Tree->File->Contained.back();
  }

  /// The statements of the last unit, after a line break.
  std::string body(const std::string &Text) {
    return "\n" + dump(unit(Text).Body);
  }

  std::string_view text(Span Range) const { return Tree->Text.text(Range); }

  TemporaryDirectory Folder;
  ReadOptions Options;
  std::unique_ptr<Program> Tree;
};

} // namespace shingle::compiler::fortran

#endif
