/// \file
/// One walk over all of the program's code in a file.
#include "Survey.h"
#include "Syntax.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <sys/mman.h>

using namespace clang;

namespace shingle {
namespace {

/// Whether \p S may point a stream at memory of the program's.
bool makesMemoryStream(const Stmt *S, const ASTContext &Context) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return llvm::is_contained({"fmemopen", "open_memstream", "open_wmemstream",
                               "fopencookie", "setp", "setg", "pubsetbuf"},
                              calleeName(Call));
  const auto *Construction = dyn_cast<CXXConstructExpr>(S);
  const CXXRecordDecl *Class =
      Construction ? Construction->getConstructor()->getParent() : nullptr;
  if (!Class ||
      !Context.getSourceManager().isInSystemHeader(Class->getLocation()))
    return false;
  if (Class->isInStdNamespace())
    return Class->getName().contains("strstream") ||
           Class->getName().ends_with("spanstream") ||
           Class->getName().ends_with("spanbuf");
  return !Class->forallBases([](const CXXRecordDecl *Base) {
    return Base->getName() != "basic_ios" &&
           Base->getName() != "basic_streambuf";
  });
}

bool sharesMemory(const CallExpr *Call, const ASTContext &Context) {
  constexpr unsigned Flags = 3;
  const StringRef Name = calleeName(Call);
  if (Name.starts_with("mmap") && Call->getNumArgs() > Flags) {
    const auto Known = Call->getArg(Flags)->getIntegerConstantExpr(Context);
    return !Known || (Known->getExtValue() & MAP_SHARED) != 0;
  }
  return Name == "shmat" || Name.starts_with("MPI_Win_allocate_shared") ||
         Name.starts_with("MPI_Win_shared_query");
}

bool isAnySource(const Stmt *S, const ASTContext &Context) {
  return isa<IntegerLiteral>(S) && S->getBeginLoc().isMacroID() &&
         Lexer::getImmediateMacroName(
             S->getBeginLoc(), Context.getSourceManager(),
             Context.getLangOpts()) == "MPI_ANY_SOURCE";
}

} // namespace

bool isSeveral(const Expr *Count, const ASTContext &Context) {
  const auto Known = Count->getIntegerConstantExpr(Context);
  return Known && *Known > 1;
}

Survey surveyFile(const ASTContext &Context) {
  Survey Found;
  const auto Note = [&](const Stmt *S) {
    Found.MemoryStreams |= makesMemoryStream(S, Context);
    Found.Wildcards |= isAnySource(S, Context);
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      Found.SharedMemory |= sharesMemory(Call, Context);
      Found.SetsSchedule |= calleeName(Call) == "omp_set_schedule";
      Found.MaySetOneThread |= calleeName(Call) == "omp_set_num_threads" &&
                               Call->getNumArgs() == 1 &&
                               !isSeveral(Call->getArg(0), Context);
    }
    return true;
  };
  forEachFunction(Context, [&](const FunctionDecl *Function) {
    const Stmt *Body = Function->getBody();
    walk(Body, Note);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        walk(Initializer->getInit(), Note);
    if (Function->isTemplateInstantiation())
      Found.Instances[Body->getBeginLoc()].push_back(Body);
  });
  for (const Decl *D : Context.getTranslationUnitDecl()->decls())
    if (const auto *Global = dyn_cast<VarDecl>(D))
      walk(Global->getInit(), Note);
  return Found;
}

} // namespace shingle
