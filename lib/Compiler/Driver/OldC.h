/// \file
/// Old C calls a function before declaring it, which implies that it returns
/// `int`. If it turns out to return nothing, GCC up to 13 only warns, while
/// Clang gives an error. A second parse is then told of the function in
/// advance, without its parameters. If one of those is narrower than what a
/// call would promote it to, that conflicts too, and a third parse takes the
/// early calls for those of an unknown function.
#ifndef SHINGLE_COMPILER_DRIVER_OLDC_H
#define SHINGLE_COMPILER_DRIVER_OLDC_H

#include <set>
#include <string>

namespace clang {
class Diagnostic;
class Preprocessor;
} // namespace clang

namespace shingle::compiler {

class LateProcedures {
public:
  /// Takes each diagnostic of a parse, in order.
  void note(const clang::Diagnostic &Said);
  /// Whether a parse that began with \p Before has found out more.
  bool addsTo(const LateProcedures &Before) const {
    return Names != Before.Names || Unknown != Before.Unknown;
  }
  /// Declares those that have been found, ahead of the source.
  void declare(clang::Preprocessor &Lexer) const;

private:
  /// All of them, and those that a declaration without parameters does not fit.
  std::set<std::string> Names, Unknown;
  /// The subject of the latest diagnostic, if that told of conflicting types.
  std::string Conflicting;
};

} // namespace shingle::compiler

#endif
