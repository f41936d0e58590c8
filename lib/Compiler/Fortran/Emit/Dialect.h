/// \file
/// How generated statements are written in Fortran.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_DIALECT_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_DIALECT_H

#include "Compiler/Fortran/Emit/Edits.h"
#include "Compiler/Fortran/Lower/Lowering.h"
#include "Compiler/Rewrite/Dialect.h"

namespace shingle::compiler::fortran {

/// The variable that has the address of the file's table, in each procedure
/// that uses it.
inline constexpr const char *TableName = "shingle_table";

/// \p Steps, in a construct that only a team's master runs.
Lines onMaster(const Lines &Steps);

/// Writes statements for one procedure, and declares there what they use.
class Dialect : public compiler::Dialect {
public:
  Dialect(const Lowering &Lowered, const Scope &In, Edits &Out);

  /// Declares a variable, such as an "integer(8)", and gives its name.
  std::string variable(const std::string &Type, const std::string &Name);
  /// All that it has been asked for.
  const std::set<std::string> &variables() const { return Variables; }
  /// Declares what a printed term or name needs, and gives it back.
  std::string printed(std::string Text);

  std::string value(const Term &Value) override;
  std::string constants(const Lines &Names) override;
  std::string string(const std::string &Text) override;
  std::string comment(const std::string &Text) override;
  std::string table() override { return TableName; }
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
  const Lowering &Lowered;
  const Scope &In;
  Edits &Out;
  std::set<std::string> Variables;
};

} // namespace shingle::compiler::fortran

#endif
