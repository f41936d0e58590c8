/// \file
/// Skims source text for the pragma and for includes, at a small fraction of
/// the cost of preprocessing it. Conditionals are ignored, so a scan may find
/// more than the compiler will.
#ifndef SHINGLE_COMPILER_COMMAND_SCAN_H
#define SHINGLE_COMPILER_COMMAND_SCAN_H

#include <string>
#include <string_view>
#include <vector>

namespace shingle::compiler {

/// The operand of an `#include` or a `__has_include`.
struct HeaderName {
  std::string Name;
  bool Angled = false;
  /// Where it stands, with its delimiters.
  size_t Offset = 0, Length = 0;
};

struct Scan {
  /// A word or a string could be, or become, the pragma.
  bool Marked = false;
  /// Only a preprocessor can tell what some include names.
  bool HasComputedInclude = false;
  std::vector<HeaderName> Includes;
  /// The Fortran modules that it defines and uses, in lower case. A submodule
  /// goes by the name of its file, as in "parent@child".
  std::vector<std::string> Modules, UsedModules;
};

inline bool isDigit(char Letter) { return Letter >= '0' && Letter <= '9'; }

inline bool isWordLetter(char Letter) {
  return (Letter >= 'a' && Letter <= 'z') || (Letter >= 'A' && Letter <= 'Z') ||
         isDigit(Letter) || Letter == '_';
}

enum class Syntax { C, FreeForm, FixedForm };

Scan scan(std::string_view Text, Syntax Form = Syntax::C);

/// The words, literals and single punctuation marks of \p Text, as views of it.
std::vector<std::string_view> tokenize(std::string_view Text);

} // namespace shingle::compiler

#endif
