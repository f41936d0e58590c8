/// \file
/// Finds the probes that may meet the tiles or batches of a `match`.
#include "Compiler/Clang/TranslationUnit.h"
#include "Source.h"
#include "Syntax.h"

using namespace clang;

namespace shingle::compiler {

std::vector<StandIn> findStandIns(ASTContext &Context,
                                  Preprocessor &Preprocessor,
                                  const UnitSites &Rewritten) {
  TakenCalls Taken = takenCalls(Rewritten);
  if (!Taken.ReceivesMatch)
    return {};

  const Source Text(Context, Preprocessor);
  std::vector<StandIn> Found;
  bool Probes = false;
  forEachFunction(Context, [&](const FunctionDecl *Function) {
    walk(Function->getBody(), [&](const Stmt *S) {
      const auto *Reference = dyn_cast<DeclRefExpr>(S);
      const std::string Name =
          Reference ? Reference->getDecl()->getNameAsString() : "";
      const bool IsProbe = Name == "MPI_Probe" || Name == "MPI_Iprobe";
      if (!IsProbe &&
          !llvm::is_contained({"MPI_Recv", "MPI_Irecv", "MPI_Sendrecv"}, Name))
        return true;
      const auto Where = Text.macroFor(S->getSourceRange())
                             ? std::nullopt
                             : Text.span(S->getSourceRange());
      if (Taken.Names.insert(Where ? Where->Begin : locationOf(S)).second)
        Found.push_back({locationOf(S), Where, Name});
      Probes |= IsProbe;
      return true;
    });
  });
  return Probes ? Found : std::vector<StandIn>();
}

} // namespace shingle::compiler
