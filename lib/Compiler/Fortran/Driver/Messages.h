/// \file
/// Words the diagnostics for a Fortran source as Clang does those for C.
#ifndef SHINGLE_COMPILER_FORTRAN_DRIVER_MESSAGES_H
#define SHINGLE_COMPILER_FORTRAN_DRIVER_MESSAGES_H

#include "Compiler/Rewrite/Options.h"

namespace shingle::compiler::fortran {

class Messages {
public:
  /// \p HideWarnings drops their notes too, as -w asks.
  explicit Messages(bool HideWarnings) : HideWarnings(HideWarnings) {}

  /// Quotes the line from the user's file, if that can be read.
  void add(Diagnostic::Kind Level, const FilePosition &At,
           const std::string &Message);

  const std::string &text() const { return Text; }
  bool hasError() const { return HasError; }

private:
  std::string Text;
  bool HideWarnings, Hiding = false, HasError = false;
};

} // namespace shingle::compiler::fortran

#endif
