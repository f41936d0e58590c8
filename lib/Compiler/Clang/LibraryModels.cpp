/// \file
/// Decides whether a model applies to a call. Other libraries use the same
/// names.
#include "LibraryModels.h"
#include "Families.h"

#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace shingle::compiler {
namespace {

const KnownFunction *findKnown(StringRef Name) {
  static const llvm::StringMap<const KnownFunction *> ByName = [] {
    llvm::StringMap<const KnownFunction *> Index;
    for (const auto Table : {systemModels(), algorithmModels(), blasModels()})
      for (const KnownFunction &Entry : Table)
        for (const StringRef Each : llvm::split(Entry.Names, ' '))
          Index[Each] = &Entry;
    return Index;
  }();
  return ByName.lookup(Name);
}

bool isInStd(const DeclContext *Context) {
  return Context &&
         (Context->isStdNamespace() || isInStd(Context->getParent()));
}

/// Whether it is of libm, or a builtin that works on numbers alone.
bool isMathematics(const FunctionDecl *Callee) {
  const SourceManager &SM = Callee->getASTContext().getSourceManager();
  const StringRef Header =
      SM.getFilename(SM.getExpansionLoc(Callee->getLocation()));
  const StringRef File = llvm::sys::path::filename(Header);
  const bool OnNumbers =
      !Callee->isNoReturn() &&
      llvm::none_of(Callee->parameters(), [](const ParmVarDecl *Each) {
        return Each->getType()->isPointerType() ||
               Each->getType()->isReferenceType();
      });
  if (Callee->hasBody())
    return File == "cmath" && isInStd(Callee->getDeclContext()) && OnNumbers;
  // Old C calls libm without its header.
  if (const unsigned Id = Callee->getBuiltinID();
      Callee->getName().starts_with("__builtin_") ||
      (Id && (Callee->isImplicit() || !isOfLibrary(Callee)))) {
    const Builtin::Context &Builtins = Callee->getASTContext().BuiltinInfo;
    return OnNumbers && Id &&
           (Builtins.isConst(Id) || Builtins.isConstWithoutExceptions(Id) ||
            Builtins.isConstWithoutErrnoAndExceptions(Id));
  }
  // Any library may have a header of that name. That of the C library stands
  // beside <stdlib.h>, or in glibc's folder below it.
  const StringRef Folder = llvm::sys::path::parent_path(Header);
  const auto HasBeside = [&](const char *Name) {
    return SM.getFileManager()
        .getOptionalFileRef((Folder + "/" + Name).str())
        .has_value();
  };
  return Callee->isExternC() &&
         (File.contains("mathcalls")
              ? llvm::sys::path::filename(Folder) == "bits"
              : (File == "math.h" || File == "complex.h") &&
                    HasBeside("stdlib.h") && HasBeside("stdio.h"));
}

/// Other iterators, and elements with operators of their own, are followed into
/// the library's code instead.
bool suits(const KnownFunction &Entry, const CallExpr *Call, bool Standard) {
  if (Entry.Arguments && Entry.Arguments != Call->getNumArgs())
    return false;
  if (Entry.Arguments == 2 && Standard && !Call->getType()->isVoidType() &&
      !Call->getType()->isArithmeticType())
    return false;
  return Entry.Arguments < 2 ||
         llvm::all_of(
             Call->arguments(),
             [](const Expr *Argument) {
               return Argument->isGLValue() ||
                      !Argument->getType()->getAsCXXRecordDecl() ||
                      LibraryType(Argument->getType()).Kind == Family::Iterator;
             });
}

/// Whether old C calls it without a declaration, by a name that the standard
/// keeps for its library.
bool isUndeclaredStandard(const FunctionDecl *Callee) {
  return Callee->isImplicit() &&
         llvm::is_contained({"rand", "srand", "atoi", "clock", "time"},
                            Callee->getName());
}

} // namespace

const ir::Node *modelLibrary(Lowering &L, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || userCallee(Call) ||
      isa<CXXMemberCallExpr>(Call))
    return nullptr;
  const std::string Name = calleeName(Call).str();
  const bool Standard = isInStd(Callee->getDeclContext());
  // In a namespace or a class of its own, a function only shares the name.
  if (!Callee->getBuiltinID() && !isUndeclaredStandard(Callee) &&
      (!(Standard || Callee->isExternC()) ||
       !(isOfLibrary(Callee->getCanonicalDecl()) ||
         Name.starts_with("cblas_") || Name.starts_with("fftw_") ||
         Name.starts_with("omp_"))))
    return nullptr;
  const KnownFunction *Entry = findKnown(Standard ? "std::" + Name : Name);
  if (Entry ? !suits(*Entry, Call, Standard) : !isMathematics(Callee))
    return nullptr;

  ModelBuilder M(L, Call, llvm::ArrayRef(Call->getArgs(), Call->getNumArgs()));
  (Entry ? Entry->Model : modelMathematics)(M);
  if (Standard && Name != "to_string")
    M.callBack(L.TU.Callbacks.of(Callee));
  if (Entry && Entry->YieldsToClause)
    return L.make(ir::Call{.Callee = L.Declared.function(Callee),
                           .Arguments = M.arguments(),
                           .Promised = {M.model()}},
                  Call);
  return M.call(Callee);
}

} // namespace shingle::compiler
