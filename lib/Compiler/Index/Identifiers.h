/// \file
/// Guesses from a file's bare text which functions it defines, and what they
/// name. The guesses choose which files Clang parses and which depend on which.
#ifndef SHINGLE_COMPILER_INDEX_IDENTIFIERS_H
#define SHINGLE_COMPILER_INDEX_IDENTIFIERS_H

#include "Compiler/Command/Scan.h"

#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace shingle::compiler {

/// All are views of the text that they were found in.
struct Identifiers {
  using Set = std::unordered_set<std::string_view>;

  Set All;
  /// Those that stand somewhere without a `(` after them, as a function does
  /// whose address is taken.
  Set Uncalled;
  /// Those of them that follow a `::`, as a method does whose address is taken.
  Set Qualified;
  /// The constructors that it defines, and the methods that it defines within
  /// their classes, unless they are static.
  Set Methods;
  /// Those in the conditions of `#if` and its kin.
  Set Tested;
  /// The functions that it declares without a body.
  Set Declared;
  /// Those outside any function's body, and those that a macro stands for. A
  /// function that is not here in some file is a library's.
  Set Outside;
  /// What each definition names. Overloads share an entry, and all operators
  /// go by the name "operator".
  std::unordered_map<std::string_view, Set> Functions, Macros;
  /// Those between a pragma and the end of its function.
  Set AfterPragma;
  /// There may be a pragma that AfterPragma misses, as one in a macro.
  bool HidesPragma = false;

  static Identifiers of(std::string_view Text);
  /// \p Folded is \p Text in lower case, and all but Tested are views of it.
  /// Macros holds the other names of procedures: generic, bound and renamed.
  static Identifiers ofFortran(std::string_view Text, std::string_view Folded,
                               Syntax Form);
};

} // namespace shingle::compiler

#endif
