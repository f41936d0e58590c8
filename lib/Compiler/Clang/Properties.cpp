/// \file
/// Goes by attributes, types and the standard's names.
#include "Properties.h"
#include "Callbacks.h"
#include "Families.h"

#include "Compiler/IR/KnownFunctions.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace shingle::compiler {
namespace {

ir::Purpose purposeOfName(StringRef Name) {
  using enum ir::Purpose;
  return llvm::StringSwitch<ir::Purpose>(Name)
      .Case("max", Maximum)
      .Case("min", Minimum)
      .Case("__errno_location", ErrorCode)
      .StartsWith("sqrt", SquareRoot)
      .Default(llvm::is_contained({"fmax", "fmaxf"}, Name)   ? NumberMaximum
               : llvm::is_contained({"fmin", "fminf"}, Name) ? NumberMinimum
               : llvm::is_contained({"abs", "fabs", "fabsf", "fabsl", "cabs",
                                     "hypot", "norm", "exp"},
                                    Name)
                   ? Magnitude
               : llvm::is_contained({"floor", "floorf", "ceil", "ceilf",
                                     "trunc", "truncf", "round", "roundf",
                                     "lround", "lroundf"},
                                    Name)
                   ? Rounds
               : llvm::is_contained({"memcpy", "memmove", "memset", "copy",
                                     "copy_n", "fill", "fill_n"},
                                    Name)
                   ? CopiesOrFills
                   : None);
}

} // namespace

bool hasSecondName(const VarDecl *Variable) {
  const VarDecl *Latest = Variable->getMostRecentDecl();
  return Latest->hasAttr<AliasAttr>() || Latest->hasAttr<AsmLabelAttr>() ||
         Latest->hasAttr<WeakRefAttr>();
}

std::optional<int64_t> constantValue(const VarDecl *Variable) {
  const QualType Type = Variable->getType();
  if (!Type->isIntegralOrEnumerationType() || !Type.isConstQualified() ||
      isa<ParmVarDecl>(Variable) || !Variable->getAnyInitializer() ||
      Variable->getAnyInitializer()->isValueDependent())
    return std::nullopt;
  const VarDecl *Definition = Variable->getInitializingDeclaration();
  const APValue *Constant =
      Variable->isUsableInConstantExpressions(Variable->getASTContext()) ||
              (Variable->hasGlobalStorage() &&
               Definition->hasConstantInitialization())
          ? Definition->evaluateValue()
          : nullptr;
  return Constant && Constant->isInt() &&
                 Constant->getInt().isRepresentableByInt64()
             ? std::optional(Constant->getInt().getExtValue())
             : std::nullopt;
}

bool isReadOnlyTable(const VarDecl *Variable) {
  const QualType Type = Variable->getType();
  if (!Variable->hasGlobalStorage() || Variable->hasExternalStorage() ||
      Type->isScalarType())
    return false;
  const QualType Element = Variable->getASTContext().getBaseElementType(Type);
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  return Element.isConstQualified() && !Element->isPointerType() &&
         !(Class && Class->hasDefinition() && Class->hasMutableFields());
}

bool keepsToItself(const VarDecl *Static) {
  const Family Kind = LibraryType(Static->getType()).Kind;
  if (Kind != Family::Nodes)
    return Kind == Family::Random || Kind == Family::Stream;
  const auto *Class = cast<ClassTemplateSpecializationDecl>(
      Static->getType()->getAsCXXRecordDecl());
  const auto *Owner = dyn_cast<FunctionDecl>(Static->getDeclContext());
  return Class->getName().ends_with("map") &&
         Class->getTemplateArgs()[1].getAsType()->isArithmeticType() && Owner &&
         Owner->getReturnType()->isArithmeticType() &&
         llvm::all_of(Owner->parameters(), [](const ParmVarDecl *Each) {
           return Each->getType()->isArithmeticType();
         });
}

bool isFreshAllocation(const Expr *E) {
  E = E ? E->IgnoreParenCasts() : nullptr;
  if (const auto *New = dyn_cast_or_null<CXXNewExpr>(E))
    return New->getNumPlacementArgs() == 0 && New->getOperatorNew() &&
           isOfLibrary(New->getOperatorNew());
  const auto *Call = dyn_cast_or_null<CallExpr>(E);
  return Call &&
         llvm::is_contained(
             {"malloc", "calloc", "aligned_alloc", "fftw_malloc"},
             calleeName(Call)) &&
         Call->getDirectCallee()->isExternC() && !userCallee(Call);
}

ir::Purpose purposeOf(const FunctionDecl *Function) {
  if (Function->getOverloadedOperator() == OO_Equal)
    return ir::Purpose::Assigns;
  const bool IsOwn = Function->hasBody() && !isOfLibrary(Function);
  if (const ir::Purpose Found =
          IsOwn ? ir::Purpose::None : purposeOfName(plainName(Function));
      Found != ir::Purpose::None)
    return Found;
  return !Function->hasBody() && Function->getIdentifier() &&
                 soundsLikeTimer(
                     StringRef(Function->getQualifiedNameAsString()).lower())
             ? ir::Purpose::Timer
             : ir::Purpose::None;
}

/// It gets only numbers and constants, or it subscripts.
bool onlyReads(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Function->getBuiltinID() &&
      (!Function->hasBody() || !isOfLibrary(Function) ||
       (!Method && !Function->isInStdNamespace())))
    return false;
  if (Method && !Method->isConst() &&
      Function->getOverloadedOperator() != OO_Subscript &&
      plainName(Function) != "at")
    return false;
  return llvm::all_of(Function->parameters(), [](const ParmVarDecl *Each) {
    const QualType Pointee = Each->getType()->getPointeeType();
    return Pointee.isNull() || Pointee.isConstQualified();
  });
}

/// Any other may get a pointer that the program passed in, as `emplace` passes
/// them on.
bool takesStorage(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const OverloadedOperatorKind Operator = Function->getOverloadedOperator();
  return Operator == OO_Delete || Operator == OO_Array_Delete ||
         (Operator == OO_Call && Function->getReturnType()->isVoidType()) ||
         (Method && overridesStreamBuffer(Method)) ||
         llvm::is_contained({"deallocate", "construct", "destroy"},
                            plainName(Function));
}

} // namespace shingle::compiler
