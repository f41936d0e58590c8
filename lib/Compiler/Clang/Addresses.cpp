/// \file
/// What has no plain name there, such as a method, is declared once more under
/// its linker's name.
#include "Addresses.h"

#include "Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace shingle::compiler {
namespace {

/// The same for all that a pointer may be converted among, or a call may
/// override.
std::string signature(const FunctionType *Type, StringRef Prefix) {
  std::string Text = Prefix.str() + "(";
  if (const auto *Prototype = dyn_cast<FunctionProtoType>(Type))
    for (const QualType Each : Prototype->getParamTypes())
      Text += Each->isPointerType() || Each->isReferenceType() ? 'p'
              : Each->isIntegralOrEnumerationType()            ? 'i'
              : Each->isFloatingType()                         ? 'f'
                                                               : 'r';
  return Text + ")" + (Type->getReturnType()->isVoidType() ? "" : "=");
}

std::string signatureOfVirtual(const CXXMethodDecl *Method) {
  return signature(Method->getType()->castAs<FunctionType>(),
                   "virtual " + Method->getNameAsString());
}

} // namespace

std::optional<std::string> Addresses::nameAtEnd(const ValueDecl *Entity) const {
  const SourceManager &SM = TU.Context.getSourceManager();
  const SourceLocation End = SM.getLocForEndOfFile(SM.getMainFileID());
  if (!Entity->getIdentifier() || Entity->getDeclContext()->isRecord() ||
      llvm::all_of(Entity->redecls(), [](const Decl *Each) {
        return Each->isImplicit() || Each->isLocalExternDecl() ||
               Each->getFriendObjectKind();
      }))
    return std::nullopt;
  // `stdout` is a macro for itself.
  if (const MacroInfo *Macro = TU.Text.macroAt(Entity->getName(), End);
      Macro && Macro->isObjectLike() && !isOfLibrary(Entity))
    return std::nullopt;
  if (!TU.Context.getLangOpts().CPlusPlus)
    return Entity->getNameAsString();
  const DeclContext *Scope = Entity->getDeclContext()->getRedeclContext();
  const auto *Function = dyn_cast<FunctionDecl>(Entity);
  if (!Scope->lookup(Entity->getDeclName()).isSingleResult() ||
      (Function
           ? Function->getPrimaryTemplate() != nullptr
           : isa<VarTemplateSpecializationDecl, DecompositionDecl>(Entity)))
    return std::nullopt;
  std::string Name = "::" + Entity->getNameAsString();
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
        Space && !Space->isAnonymousNamespace())
      Name = "::" + Space->getNameAsString() + Name;
  return Name;
}

std::optional<TableEntry> Addresses::of(const ValueDecl *Entity) {
  const auto *Function = dyn_cast<FunctionDecl>(Entity);
  const bool IsCxx = TU.Context.getLangOpts().CPlusPlus;
  // An inline function of C has an address only if some file says so.
  if (Function && !IsCxx && Function->isInlined() &&
      Function->isExternallyVisible())
    return std::nullopt;
  if (const auto Name = nameAtEnd(Entity))
    return TableEntry{IsCxx && !Function ? "__builtin_addressof(" + *Name + ")"
                                         : "&" + *Name};
  if (!Entity->isExternallyVisible() || Entity->getType()->isReferenceType())
    return std::nullopt;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Entity);
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(Entity);
  std::string Linked;
  llvm::raw_string_ostream Out(Linked);
  if (!Mangler->shouldMangleDeclName(Entity))
    Linked = Entity->getNameAsString();
  else
    Mangler->mangleName(Constructor  ? GlobalDecl(Constructor, Ctor_Base)
                        : Destructor ? GlobalDecl(Destructor, Dtor_Base)
                        : Function   ? GlobalDecl(Function)
                                     : GlobalDecl(cast<VarDecl>(Entity)),
                        Out);
  if (!llvm::all_of(Linked, [](char Letter) {
        return llvm::isAlnum(Letter) || Letter == '_';
      }))
    return std::nullopt;
  const auto *Variable = dyn_cast<VarDecl>(Entity);
  // The compiler may leave out what any file can make.
  const bool MayBeAbsent =
      Function
          ? Function->isInlined() || Function->isTemplateInstantiation()
          : Variable->isInline() || Variable->getTemplateInstantiationPattern();
  // It would then make a variable anew, and all would have the address 0.
  if (MayBeAbsent && Variable)
    return std::nullopt;
  const std::string Alias =
      "shingle_" +
      llvm::utohexstr(static_cast<uint32_t>(llvm::xxh3_64bits(Linked)), true);
  return TableEntry{
      "&" + Alias,
      (Function ? "extern void " + Alias + "(void)" : "extern char " + Alias) +
          " __asm__(\"" + Linked + "\")" +
          (MayBeAbsent ? " __attribute__((__weak__));" : ";")};
}

std::string Addresses::signatureOf(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->isVirtual())
    return isa<CXXDestructorDecl>(Method) ? "" : signatureOfVirtual(Method);
  if (!Taken) {
    Taken.emplace();
    llvm::DenseSet<const Stmt *> Called;
    const auto Note = [&](const Stmt *S) {
      if (const auto *Call = dyn_cast<CallExpr>(S))
        Called.insert(Call->getCallee()->IgnoreParenImpCasts());
      if (const auto *Name = dyn_cast<DeclRefExpr>(S);
          Name && !Called.contains(S))
        Taken->insert(Name->getDecl()->getCanonicalDecl());
      return true;
    };
    for (const FunctionDecl *Each : TU.File.Functions)
      walk(Each->getBody(), Note);
    for (const Decl *Each : TU.Context.getTranslationUnitDecl()->decls())
      if (const auto *Global = dyn_cast<VarDecl>(Each))
        walk(Global->getInit(), Note);
  }
  return Taken->contains(Function->getCanonicalDecl())
             ? signatureIfTaken(Function)
             : "";
}

std::string Addresses::signatureIfTaken(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return isa<CXXConstructorDecl, CXXDestructorDecl>(Function)
             ? ""
             : signature(Function->getType()->castAs<FunctionType>(),
                         Method && Method->isInstance() ? "member" : "");
}

CallTarget Addresses::indirectTarget(const CallExpr *Call) const {
  const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
  if (const auto *Method =
          dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee()))
    return {.Signature = signatureOfVirtual(Method),
            .Word = Method->getNameAsString()};
  const auto *OfMember = dyn_cast<BinaryOperator>(Callee);
  const bool IsMember = OfMember && OfMember->isPtrMemOp();
  const Expr *Pointer = IsMember ? OfMember->getRHS() : Call->getCallee();
  CallTarget Found{.Word = "a pointer"};
  if (const QualType Pointee = Pointer->getType()->getPointeeType();
      !Pointee.isNull() && Pointee->isFunctionType())
    Found.Signature =
        signature(Pointee->castAs<FunctionType>(), IsMember ? "member" : "");
  bool IsNamed = false;
  walk(Pointer, [&](const Stmt *S) {
    if (const auto *Named =
            isa<DeclRefExpr, MemberExpr>(S)
                ? dyn_cast_or_null<NamedDecl>(
                      cast<Expr>(S)->getReferencedDeclOfCallee())
                : nullptr;
        Named && !std::exchange(IsNamed, true))
      Found.Word = Named->getNameAsString();
    return true;
  });
  return Found;
}

} // namespace shingle::compiler
