/// \file
/// A translation unit, with the command and the directory that it compiles in.
#ifndef SHINGLE_COMPILER_COMMAND_UNIT_H
#define SHINGLE_COMPILER_COMMAND_UNIT_H

#include "Compiler/Command/CompileCommand.h"

#include <optional>

namespace shingle::compiler {

/// One compile of one source file.
struct Unit {
  /// The working directory, against which the other paths hold.
  std::string Directory;
  CompileCommand Command;
  Argument Source;
  /// Folders with Fortran modules that take the place of the build's own, which
  /// may be missing or out of date.
  Words ModuleFolders = {};
};

/// Moves the process to another directory while it lives.
class WorkingDirectory {
public:
  explicit WorkingDirectory(const std::string &Path);
  WorkingDirectory(const WorkingDirectory &) = delete;
  WorkingDirectory &operator=(const WorkingDirectory &) = delete;
  ~WorkingDirectory();

private:
  std::string Previous;
};

/// Gives nothing unless \p Line compiles \p File as C, C++ or Fortran.
std::optional<Unit> makeUnit(const std::string &Directory, const Words &Line,
                             const std::string &File);

/// The absolute path of \p Path from \p Directory, without symbolic links. The
/// file need not exist.
std::string realPath(const std::string &Directory, const std::string &Path);

} // namespace shingle::compiler

#endif
