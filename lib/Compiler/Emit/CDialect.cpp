/// \file
/// C, which is also C++.
#include "CDialect.h"

#include "Compiler/Terms/CPrinter.h"
#include "Edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler {

Lines callOf(const std::string &Function, const Lines &Arguments,
             const std::string &Tail) {
  constexpr size_t Width = 88;
  Lines Text = {Function + "("};
  for (const std::string &Each : Arguments) {
    if (&Each != &Arguments.front())
      Text.back() += ",";
    if (&Each != &Arguments.front() && Text.back().size() + Each.size() > Width)
      Text.emplace_back(3, ' ');
    Text.back() += (&Each == &Arguments.front() ? "" : " ") + Each;
  }
  Text.back() += ")" + Tail;
  return Text;
}

std::string sameBuildTest(const Lines &Conditions) {
  return Conditions.empty()
             ? ""
             : fmt::format("#if {}", fmt::join(Conditions, " && "));
}

std::string CDialect::value(const Term &Value) { return printC(Value); }

std::string CDialect::constants(const Lines &Names) {
  return Names.empty() ? "0" : fmt::to_string(fmt::join(Names, " | "));
}

std::string CDialect::string(const std::string &Text) {
  return Text.empty() ? "0" : quoted(Text);
}

std::string CDialect::comment(const std::string &Text) {
  return "/* " + Text + " */";
}

Lines CDialect::call(const std::string &Function, const Lines &Arguments) {
  return callOf(Function, Arguments);
}

std::string CDialect::assignment(const std::string &Variable,
                                 const std::string &Value) {
  return Variable + " = " + Value + ";";
}

/// C++ lets a jump pass a declaration only if it has no initialiser.
std::string CDialect::newInteger(const std::string &Variable) {
  return fmt::format("long long {0}; {0} = 0;", Variable);
}

void CDialect::declareIndex(const std::string &Variable, Lines &Text) {
  if (C89)
    Text.insert(Text.begin(), "long long " + Variable + ";");
}

Dialect::Construct CDialect::countTo(const std::string &Variable,
                                     const Term &Count) {
  return {fmt::format("for ({2}{0} = 0; {0} < {1}; {0}++) {{", Variable,
                      printCOperand(Count), C89 ? "" : "long long "),
          "}"};
}

Dialect::Construct CDialect::branchOn(const Term &Condition) {
  return {"if " + printCCondition(Condition) + " {", "}"};
}

Dialect::Construct CDialect::branchOnFlag(const std::string &Flag) {
  return {"if (" + Flag + ") {", "}"};
}

Dialect::Construct CDialect::repeatWhile(const std::string &Flag) {
  return {"while (" + Flag + ") {", "}"};
}

Lines CDialect::breakIf(const std::string &Flag) {
  return {"if (" + Flag + ")", "  break;"};
}

Lines CDialect::provided(const Lines &Conditions, const std::string &Site,
                         const Lines &Body, unsigned Levels) {
  Lines Text;
  append(Text, Body, Levels);
  if (Conditions.empty())
    return Text;
  Text.insert(Text.begin(), sameBuildTest(Conditions));
  append(Text,
         {"#else",
          "shingle_doubt(" + Site +
              ", \"the build takes other '#if' branches than were analysed\");",
          "#endif"});
  return Text;
}

} // namespace shingle::compiler
