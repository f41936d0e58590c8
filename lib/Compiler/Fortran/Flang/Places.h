/// \file
/// Flang parses a "cooked" copy of the source: one line for each statement, in
/// lower case, without comments. This maps its characters to the user's text.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_PLACES_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_PLACES_H

#include "Compiler/Fortran/Flang/Flang.h"
#include "Compiler/Fortran/Syntax/Program.h"

namespace shingle::compiler::fortran {

class Places {
public:
  /// \p Main must have the lines of the first file of \p Text, though some may
  /// be cut short. The files that it includes are added to \p Text.
  Places(Sources &Text, const parser::AllCookedSources &All,
         const parser::SourceFile &Main, parser::CharBlock Cooked);

  /// These give 0 for a place in a module file.
  Location at(const char *Character);
  Location at(const parser::Message &Message);
  Span span(parser::CharBlock Range);

  /// The text of \p Range on one line.
  std::string words(parser::CharBlock Range);

  StatementText statement(parser::CharBlock Range,
                          std::optional<parser::Label> Label = {});
  template <class Kind>
  StatementText statement(const parser::Statement<Kind> &Of) {
    return statement(Of.source, Of.label);
  }
  /// The whole directive that holds \p Word, from its sentinel on.
  StatementText directive(parser::CharBlock Word);

  /// \p End, or the end of the `include` line that leads to it from the file of
  /// \p Beside.
  Location endBeside(Location End, Location Beside);

private:
  Location at(parser::Provenance Origin);
  void addLines(const parser::SourceFile &Read, const SourceFile &File);

  Sources &Text;
  const parser::AllCookedSources &All;
  const parser::CharBlock Cooked;
  /// Where each line begins. Flang drops byte order marks and carriage returns,
  /// so its offsets are not ours, but its lines and columns are.
  std::map<const parser::SourceFile *, std::vector<Location>> Lines;
};

} // namespace shingle::compiler::fortran

#endif
