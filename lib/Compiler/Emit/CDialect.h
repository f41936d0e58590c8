/// \file
/// How generated statements are written in C and C++.
#ifndef SHINGLE_COMPILER_EMIT_CDIALECT_H
#define SHINGLE_COMPILER_EMIT_CDIALECT_H

#include "Compiler/Rewrite/Dialect.h"

namespace shingle::compiler {

class CDialect : public Dialect {
public:
  /// In \p C89, a `for` header cannot declare its variable.
  CDialect(bool C89, std::string Table) : C89(C89), Table(std::move(Table)) {}

  std::string value(const Term &Value) override;
  std::string constants(const Lines &Names) override;
  std::string string(const std::string &Text) override;
  std::string comment(const std::string &Text) override;
  std::string table() override { return Table; }
  Lines call(const std::string &Function, const Lines &Arguments) override;
  std::string assignment(const std::string &Variable,
                         const std::string &Value) override;
  std::string newInteger(const std::string &Variable) override;
  void declareIndex(const std::string &Variable, Lines &Text) override;
  Construct countTo(const std::string &Variable, const Term &Count) override;
  Construct branchOn(const Term &Condition) override;
  Construct branchOnFlag(const std::string &Flag) override;
  Construct repeatWhile(const std::string &Flag) override;
  Lines breakIf(const std::string &Flag) override;
  Lines provided(const Lines &Conditions, const std::string &Site,
                 const Lines &Body, unsigned Levels) override;

private:
  bool C89;
  std::string Table;
};

/// `Function(Arguments...)` and \p Tail, broken into lines if it is long.
Lines callOf(const std::string &Function, const Lines &Arguments,
             const std::string &Tail = ";");

/// The `#if` line that holds in builds that see the code as the analysis did.
/// Empty if all do.
std::string sameBuildTest(const Lines &Conditions);

} // namespace shingle::compiler

#endif
