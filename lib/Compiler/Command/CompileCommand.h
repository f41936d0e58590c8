/// \file
/// A GCC, gfortran or Clang command line, taken apart just far enough to find
/// its sources, its search path and its outputs. Words are kept as typed.
#ifndef SHINGLE_COMPILER_COMMAND_COMPILECOMMAND_H
#define SHINGLE_COMPILER_COMMAND_COMPILECOMMAND_H

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace shingle::compiler {

using Words = std::vector<std::string>;

/// An input file, or an option with its value.
struct Argument {
  /// "-I" for `-Ia` and `-I a`, "-O2" for `-O2`, and empty for an input.
  std::string Name;
  std::string Value;
  Words Spelling;
  /// Of an input, as `-x` names it. Empty unless it is source in C, C++ or
  /// Fortran.
  std::string Language = {};

  /// The input \p Path, in the language that its name implies.
  static Argument input(const std::string &Path);

  bool isInput() const { return Name.empty(); }
  bool isSource() const { return !Language.empty(); }
  bool isHeader() const { return Language.ends_with("-header"); }
  bool isCxx() const { return Language.starts_with("c++"); }
  bool isFortran() const { return Language.starts_with('f'); }
  bool is(std::initializer_list<std::string_view> Names) const;
  bool startsWith(std::initializer_list<std::string_view> Prefixes) const;
  void setValue(const std::string &New);
};

struct CompileCommand {
  /// The compiler, after any launchers such as ccache.
  Words Compiler;
  std::vector<Argument> Arguments;

  /// Expands response files. \p Line names a compiler unless it starts with an
  /// option.
  static CompileCommand parse(const Words &Line);

  /// The compiler with its launchers, less those that only cache or distribute.
  Words compilerToAsk() const;

  bool has(std::initializer_list<std::string_view> Names) const;
  /// The values of these options, in order.
  Words values(std::initializer_list<std::string_view> Names) const;
  bool links() const;
  bool compilesFortran() const;
  /// Whether gfortran reads \p Source in fixed form.
  bool isFixedForm(const Argument &Source) const;
  /// Every name under which the compiler may write dependencies of \p Source.
  Words dependencyFiles(const Argument &Source) const;
  /// The options that decide what the compiler reads and how, without those
  /// that make it write something.
  std::vector<Argument> readingOptions() const;
};

void append(Words &To, const Words &More);
Words spell(const std::vector<Argument> &Arguments);

/// The words of a response file, or of a command that needs no shell.
Words splitResponseFile(std::string_view Text);

/// Whether a file of this name is C or C++ source, and not a header.
bool isSourceName(std::string_view Name);
bool isFortranName(std::string_view Name);

/// The text of a response file that holds \p Line.
std::string formatResponseFile(const Words &Line);

} // namespace shingle::compiler

#endif
