/// \file
/// Reads a Fortran source with Flang's parser and semantics. This header
/// includes none of Flang's.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_READER_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_READER_H

#include "Compiler/Fortran/Syntax/Program.h"

#include <memory>

namespace shingle::compiler::fortran {

/// What gfortran's flags say about the meaning of a source. The caller must
/// refuse those that change kinds or layouts in other ways:
/// -fdefault-integer-8, -finteger-4-integer-8, -freal-M-real-N, -fpack-derived,
/// -fno-align-commons, -fshort-enums, -ff2c and -fopenacc.
struct ReadOptions {
  SourceForm Form;
  /// All the places where `include` looks, and where `use` looks for gfortran's
  /// module files, in order. Not even the source's own directory is implied.
  std::vector<std::string> IncludeDirectories = {}, ModuleDirectories = {};
  /// The kinds of `real` and `double precision`. Under -fdefault-real-8 they
  /// are 8 and 16, or with -fdefault-double-8 both 8.
  int RealKind = 4, DoubleKind = 8;
  bool OpenMp = false;
  /// -fno-automatic
  bool SaveAll = false;
  /// -fbackslash
  bool Backslash = false;
  /// -fd-lines-as-code
  bool DebugLines = false;
};

struct ReadError {
  /// In the user's file. Its line is 0 if the error has no place.
  FilePosition At;
  std::string Message;
};

struct ReadResult {
  /// Null if Flang could not parse the source, or crashed on it.
  std::unique_ptr<Program> Tree;
  /// Why there is no Tree. Other errors cost only the statements or the scopes
  /// that they are in; see Opaque and Scope::Unread.
  std::vector<ReadError> Errors;
  /// The module files that were read.
  std::vector<std::string> ModuleFiles;
};

/// Reads \p Text, which is the source \p Path as gfortran's parser would see
/// it: preprocessed, if gfortran would do that. A crash within Flang is caught,
/// and is one of the Errors; LLVM's signal handlers stay in place. Flang
/// recurses for each operator of an expression, so give it a large stack.
ReadResult read(const std::string &Path, std::string Text,
                const ReadOptions &Options);

} // namespace shingle::compiler::fortran

#endif
