/// \file
/// Goes by Clang's error, and by its note on the implicit declaration. If the
/// function returns anything else, the user's compiler gives the error.
#include "Compiler/Driver/OldC.h"

#include <clang/AST/DeclarationName.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace shingle::compiler {

void LateProcedures::note(const clang::Diagnostic &Said) {
  if (Said.getID() == diag::note_previous_implicit_declaration &&
      !Conflicting.empty())
    Names.insert(Conflicting);
  else if (Said.getID() == diag::note_previous_declaration &&
           Names.contains(Conflicting) &&
           Said.getSourceManager().isWrittenInBuiltinFile(Said.getLocation()))
    Unknown.insert(Conflicting);
  Conflicting =
      Said.getID() == diag::err_conflicting_types &&
              Said.getArgKind(0) == DiagnosticsEngine::ak_declarationname
          ? DeclarationName::getFromOpaqueInteger(Said.getRawArg(0))
                .getAsString()
          : "";
}

void LateProcedures::declare(Preprocessor &Lexer) const {
  std::string Text = Lexer.getPredefines();
  for (const std::string &Each : Names)
    Text += Unknown.contains(Each)
                ? "__attribute__((__overloadable__)) void " + Each + "(...);\n"
                : "void " + Each + "();\n";
  Lexer.setPredefines(std::move(Text));
}

} // namespace shingle::compiler
