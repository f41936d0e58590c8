/// \file
/// Lines are of any length here, since Edits folds them.
#include "Dialect.h"
#include "Binding.h"
#include "Folding.h"

#include "Compiler/Terms/FortranPrinter.h"
#include "Support/Units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {

Lines onMaster(const Lines &Steps) {
  Lines Text = {"!$omp master"};
  append(Text, Steps);
  Text.emplace_back("!$omp end master");
  return Text;
}

Dialect::Dialect(const Lowering &Lowered, const Scope &In, Edits &Out)
    : Lowered(Lowered), In(In), Out(Out) {
  useRuntime(In, Out);
}

std::string Dialect::variable(const std::string &Type,
                              const std::string &Name) {
  Out.declare(In, {Type + " :: " + Name});
  Variables.insert(Name);
  return Name;
}

std::string Dialect::printed(std::string Text) {
  for (const std::string &Each : Lowered.usesFor(Text))
    Out.use(In, Each);
  if (Text.find("shingle_first(") != std::string::npos ||
      Text.find("shingle_step(") != std::string::npos)
    Out.declare(In, {"include 'shingle/arrays.fi'"});
  return Text;
}

std::string Dialect::value(const Term &Value) {
  return printed(printFortran(Value));
}

/// They are not in shingle.fi, where those that go unused would draw warnings.
std::string Dialect::constants(const Lines &Names) {
  static const std::map<std::string, int> Values = {
      {"SHINGLE_QUOTIENT", 1},      {"SHINGLE_REMAINDER", 2},
      {"SHINGLE_MASK", 3},          {"SHINGLE_PRODUCER", 0},
      {"SHINGLE_CONSUMER", 1},      {"SHINGLE_AGGREGATOR", 2},
      {"SHINGLE_EXCHANGE", 3},      {"SHINGLE_WHOLE", -1},
      {"SHINGLE_COMPUTES", 0},      {"SHINGLE_COPIES", 1},
      {"SHINGLE_THREADED", 1},      {"SHINGLE_REORDERABLE", 2},
      {"SHINGLE_INDEPENDENT", 4},   {"SHINGLE_LAST_STAYS_LAST", 8},
      {"SHINGLE_FUSED", 16},        {"SHINGLE_NESTED", 32},
      {"SHINGLE_PROPORTIONAL", 64}, {"SHINGLE_OTHER_ALLOCATIONS", 1},
      {"SHINGLE_PRIVATE_STATE", 2}, {"SHINGLE_ROUNDS", 4},
      {"SHINGLE_HEAD", 1},          {"SHINGLE_MESSAGES", 2},
      {"SHINGLE_TAIL", 4}};
  for (const std::string &Each : Names)
    Out.declare(In, {fmt::format("integer{}, parameter :: {} = {}",
                                 Each == "SHINGLE_WHOLE" ? "(8)" : "",
                                 lowercase(Each), Values.at(Each))});
  return Names.empty() ? "0"
                       : lowercase(fmt::to_string(fmt::join(Names, " + ")));
}

std::string Dialect::string(const std::string &Text) { return quoted(Text); }

std::string Dialect::comment(const std::string &Text) { return "! " + Text; }

Lines Dialect::call(const std::string &Function, const Lines &Arguments) {
  return {fmt::format("call {}({})", Function, fmt::join(Arguments, ", "))};
}

std::string Dialect::assignment(const std::string &Variable,
                                const std::string &Value) {
  return Variable + " = " + Value;
}

std::string Dialect::newInteger(const std::string &Variable) {
  return assignment(variable("integer(8)", Variable), "0");
}

void Dialect::declareIndex(const std::string &Variable, Lines &) {
  variable("integer(8)", Variable);
}

Dialect::Construct Dialect::countTo(const std::string &Variable,
                                    const Term &Count) {
  return {"do " + Variable + " = 0, " + value(Count - 1), "end do"};
}

Dialect::Construct Dialect::branchOn(const Term &Condition) {
  return {"if " + printed(printFortranCondition(Condition)) + " then",
          "end if"};
}

Dialect::Construct Dialect::branchOnFlag(const std::string &Flag) {
  return {"if (" + Flag + " /= 0) then", "end if"};
}

Dialect::Construct Dialect::repeatWhile(const std::string &Flag) {
  return {"do while (" + Flag + " /= 0)", "end do"};
}

Lines Dialect::breakIf(const std::string &Flag) {
  return {"if (" + Flag + " /= 0) exit"};
}

/// No build has conditions.
Lines Dialect::provided(const Lines &, const std::string &, const Lines &Body,
                        unsigned Levels) {
  Lines Text;
  append(Text, Body, Levels);
  return Text;
}

} // namespace shingle::compiler::fortran
