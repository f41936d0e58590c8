/// \file
/// Where Shingle's own files are, in a build tree or wherever it was installed
/// or moved.
#ifndef SHINGLE_COMPILER_COMMAND_INSTALLATION_H
#define SHINGLE_COMPILER_COMMAND_INSTALLATION_H

#include "Compiler/Command/CompileCommand.h"

#include <filesystem>
#include <optional>

namespace shingle::compiler {

struct Installation {
  /// Holds bin, include and lib.
  std::filesystem::path Root;

  /// The tree in which \p File is \p Depth folders down.
  static Installation around(const std::filesystem::path &File, int Depth);

  /// The folder to search for shingle.h, unless every compiler already does.
  std::optional<std::string> includeDirectory() const;
  Words compileFlags() const;
  /// gfortran searches no folder by itself, and ignores -isystem.
  Words fortranFlags() const;
  /// Flags that link libshingle if \p Command links and something calls it.
  Words linkFlags(const CompileCommand &Command) const;
  /// Flags that make \p Command report each access to libshingle-audit.
  Words auditFlags(const CompileCommand &Command) const;
};

/// Naming this folder in an option would only upset the search order.
inline constexpr std::string_view SystemIncludeDirectory = "/usr/include";

} // namespace shingle::compiler

#endif
