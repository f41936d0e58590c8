/// \file
/// How a language writes the few kinds of statement that generated code is made
/// of. The runtime's functions have the same names in all.
#ifndef SHINGLE_COMPILER_REWRITE_DIALECT_H
#define SHINGLE_COMPILER_REWRITE_DIALECT_H

#include "Compiler/Rewrite/Editor.h"
#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

/// A language that declares its names ahead of all statements notes here which
/// ones are used, so nothing is const.
class Dialect {
public:
  virtual ~Dialect() = default;

  /// As an argument of the runtime: a `shingle_int`, or an address.
  virtual std::string value(const Term &Value) = 0;
  /// The union of some of the runtime's constants, such as "SHINGLE_FUSED".
  virtual std::string constants(const Lines &Names) = 0;
  /// An empty one stands for none.
  virtual std::string string(const std::string &Text) = 0;
  /// It may end a line.
  virtual std::string comment(const std::string &Text) = 0;
  /// The file's table of addresses, by which the runtime knows its inspectors.
  virtual std::string table() = 0;

  virtual Lines call(const std::string &Function, const Lines &Arguments) = 0;
  virtual std::string assignment(const std::string &Variable,
                                 const std::string &Value) = 0;
  /// Makes a `shingle_int` that is 0.
  virtual std::string newInteger(const std::string &Variable) = 0;
  /// Declares the variable of some countTo in \p Text, if that has not.
  virtual void declareIndex(const std::string &Variable, Lines &Text) = 0;

  /// The lines that go around a body.
  struct Construct {
    std::string Head, End;
  };
  /// A loop from 0 that stops short of \p Count.
  virtual Construct countTo(const std::string &Variable, const Term &Count) = 0;
  virtual Construct branchOn(const Term &Condition) = 0;
  /// A flag is an integer, which holds unless it is 0.
  virtual Construct branchOnFlag(const std::string &Flag) = 0;
  virtual Construct repeatWhile(const std::string &Flag) = 0;
  virtual Lines breakIf(const std::string &Flag) = 0;

  /// \p Body, indented by \p Levels, where the conditions of
  /// FrontEnd::buildConditions hold. Elsewhere \p Site is in doubt.
  virtual Lines provided(const Lines &Conditions, const std::string &Site,
                         const Lines &Body, unsigned Levels) = 0;
};

} // namespace shingle::compiler

#endif
