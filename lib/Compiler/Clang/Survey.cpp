/// \file
/// One walk over all of the program's code in a file.
#include "Survey.h"
#include "Syntax.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

#include <sys/mman.h>

using namespace clang;

namespace shingle::compiler {
namespace {

/// Whether \p S may point a stream at memory of the program's.
bool makesMemoryStream(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return llvm::is_contained({"fmemopen", "open_memstream", "open_wmemstream",
                               "fopencookie", "setp", "setg", "pubsetbuf"},
                              calleeName(Call));
  const auto *Construction = dyn_cast<CXXConstructExpr>(S);
  const CXXRecordDecl *Class =
      Construction ? Construction->getConstructor()->getParent() : nullptr;
  if (!Class || !isOfLibrary(Class))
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

/// Whether \p Function is the one by which MPI's C++ bindings make a window.
/// Its body is in every file that includes `mpi.h`, so only its calls count.
bool isWindowBinding(const FunctionDecl *Function) {
  return Function && Function->getIdentifier() &&
         Function->getName() == "Create" &&
         Function->getQualifiedNameAsString() == "MPI::Win::Create";
}

bool sharesMemory(const CallExpr *Call, const ASTContext &Context) {
  constexpr unsigned Flags = 3;
  const StringRef Name = calleeName(Call);
  if (Name.starts_with("mmap") && Call->getNumArgs() > Flags) {
    const auto Known = Call->getArg(Flags)->getIntegerConstantExpr(Context);
    return !Known || (Known->getExtValue() & MAP_SHARED) != 0;
  }
  // A message may tell that another rank's put has arrived in a window.
  return isWindowBinding(Call->getDirectCallee()) || Name == "shmat" ||
         Name.starts_with("MPI_Win_allocate") ||
         Name.starts_with("MPI_Win_create_dynamic") ||
         Name == "MPI_Win_create" || Name == "MPI_Win_create_c" ||
         Name.starts_with("MPI_Win_shared_query");
}

/// Whether the macro is expanded outside MPI's own headers.
bool usesAnySource(const Preprocessor &Macros) {
  const SourceManager &SM = Macros.getSourceManager();
  const MacroInfo *Macro =
      Macros.getMacroInfo(Macros.getIdentifierInfo("MPI_ANY_SOURCE"));
  if (!Macro || Macro->tokens_empty())
    return false;
  const SourceLocation Text = Macro->tokens().front().getLocation();
  const StringRef Folder = llvm::sys::path::parent_path(SM.getFilename(Text));
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
        Entry.isExpansion() && Entry.getExpansion().getSpellingLoc() == Text) {
      const SourceLocation Use =
          SM.getExpansionLoc(Entry.getExpansion().getExpansionLocStart());
      if (SM.isInMainFile(Use) || !SM.getFilename(Use).starts_with(Folder))
        return true;
    }
  return false;
}

/// Whether \p Count is a constant above one.
bool isSeveral(const Expr *Count, const ASTContext &Context) {
  const auto Known = Count->getIntegerConstantExpr(Context);
  return Known && *Known > 1;
}

} // namespace

Survey surveyFile(const ASTContext &Context, const Preprocessor &Macros) {
  Survey Found;
  Found.Facts.Wildcards = usesAnySource(Macros);
  const auto Note = [&](const Stmt *S) {
    Found.Facts.MemoryStreams |= makesMemoryStream(S);
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      Found.Facts.SharedMemory |= sharesMemory(Call, Context);
      Found.Facts.SetsSchedule |= calleeName(Call) == "omp_set_schedule";
      Found.Facts.MaySetOneThread |=
          calleeName(Call) == "omp_set_num_threads" &&
          Call->getNumArgs() == 1 && !isSeveral(Call->getArg(0), Context);
    }
    return true;
  };
  forEachFunction(Context, [&](const FunctionDecl *Function) {
    Found.Functions.push_back(Function);
    if (isWindowBinding(Function))
      return;
    const Stmt *Body = Function->getBody();
    walk(Body, [&](const Stmt *S) {
      if (isa<LabelStmt>(S))
        Found.WithLabels.insert(Function);
      return Note(S);
    });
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

} // namespace shingle::compiler
