/// \file
/// Learns from gfortran how it would read a source. That takes in the flags
/// which an MPI wrapper adds, and the rules for suffixes.
#ifndef SHINGLE_COMPILER_FORTRAN_DRIVER_GFORTRAN_H
#define SHINGLE_COMPILER_FORTRAN_DRIVER_GFORTRAN_H

#include "Compiler/Command/CompileCommand.h"
#include "Compiler/Fortran/Emit/VectorMath.h"
#include "Compiler/Fortran/Flang/Reader.h"

namespace shingle::compiler::fortran {

/// Why no site of a file can be rewritten.
struct Obstacle {
  std::string Cause, Remedy;
  /// Where the remedy applies, unless its line is 0.
  FilePosition At = {};
};

/// A source as gfortran's parser would see it.
struct Input {
  std::string Text;
  ReadOptions Options = {};
  bool Preprocessed = false, OnlyFortran2008 = false, FastMath = false;
  VectorMath Vectors = {};
  /// What the preprocessor had to say.
  std::string Messages = {};
  /// If this is set, Text may be the file as it is.
  std::optional<Obstacle> Refused = {};
};

/// If the rewritten source is to be \p Kept, another command will compile it.
Input prepare(const CompileCommand &Command, const Argument &Source, bool Kept);

} // namespace shingle::compiler::fortran

#endif
