/// \file
/// A macro is a constant only if each of its nodes is on a closed list.
#include "Constants.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace shingle::compiler {
namespace {

/// Whether a `sizeof` evaluates something, as `sizeof(long[n])` does. The size
/// of an array that has been declared is settled.
bool evaluatesSize(const UnaryExprOrTypeTraitExpr *Size) {
  if (!Size->getTypeOfArgument()->isVariableArrayType())
    return false;
  if (Size->isArgumentType())
    return !Size->getArgumentType()->getAs<TypedefType>();
  bool Evaluates = false;
  walk(Size->getArgumentExpr(), [&](const Stmt *S) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    return !(Evaluates |= !isa<DeclRefExpr, ParenExpr, ImplicitCastExpr,
                               IntegerLiteral, ArraySubscriptExpr>(S) &&
                          !(Unary && Unary->getOpcode() == UO_Deref));
  });
  return Evaluates;
}

/// Whether a node neither reads nor changes anything, and names nothing local.
bool isConstantNode(const Stmt *S) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    return !Reference->getDecl()->getParentFunctionOrMethod();
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    return Cast->getCastKind() != CK_LValueToRValue &&
           Cast->getCastKind() != CK_Dynamic;
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    return !Unary->isIncrementDecrementOp();
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return !Binary->isAssignmentOp();
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
    return !evaluatesSize(Size);
  return isa<IntegerLiteral, CharacterLiteral, FloatingLiteral,
             CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr, ParenExpr,
             ConditionalOperator, MemberExpr, ArraySubscriptExpr, OffsetOfExpr,
             ConstantExpr, TypeTraitExpr>(S);
}

/// `MPI_BOTTOM` leads to all of the program's memory, and its own macros to
/// any.
ir::ConstantKind kindOfMacro(StringRef Macro) {
  using enum ir::ConstantKind;
  return Macro == "NULL"                                      ? Null
         : Macro == "MPI_IN_PLACE"                            ? InPlace
         : Macro.starts_with("MPI_") && Macro != "MPI_BOTTOM" ? OfMpi
                                                              : Plain;
}

/// The constant of MPI that \p Macro, which \p E is, stands for, or else
/// itself.
std::string withoutAliases(const std::string &Macro, const Expr *E,
                           const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  if (kindOfMacro(Macro) != ir::ConstantKind::Plain)
    return Macro;
  for (SourceLocation Begin = E->getBeginLoc(), End = E->getEndLoc();
       Begin.isMacroID() && End.isMacroID();
       Begin = SM.getImmediateMacroCallerLoc(Begin),
                      End = SM.getImmediateMacroCallerLoc(End)) {
    if (SM.isMacroArgExpansion(Begin) ||
        SM.getFileID(Begin) != SM.getFileID(End))
      continue;
    const StringRef Name =
        Lexer::getImmediateMacroName(Begin, SM, Context.getLangOpts());
    if (Name == Macro)
      break;
    if (kindOfMacro(Name) == ir::ConstantKind::OfMpi)
      return Name.str();
  }
  return Macro;
}

std::optional<int64_t> valueOf(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Known;
  if (!E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsInt(Known, Context) ||
      Known.Val.getInt().getBitWidth() > 64)
    return std::nullopt;
  return E->getType()->isUnsignedIntegerOrEnumerationType()
             ? static_cast<int64_t>(Known.Val.getInt().getZExtValue())
             : Known.Val.getInt().getSExtValue();
}

} // namespace

std::optional<std::string> constantMacro(const Source &Text, const Expr *E) {
  if (E->getBeginLoc().isFileID())
    return std::nullopt;
  bool Plain = true;
  walk(E, [&](const Stmt *S) { return Plain &= isConstantNode(S); });
  return Plain && !Text.dependsOnPlace(E) ? Text.macroFor(E->getSourceRange())
                                          : std::nullopt;
}

ConstantForm asConstant(const Program &TU, const Expr *E) {
  const QualType Type = E->getType();
  const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
  if (E->isGLValue() || isa<ImplicitCastExpr>(E) || E->isValueDependent() ||
      (!Type->isIntegralOrEnumerationType() && !Type->isPointerType()) ||
      (Size && evaluatesSize(Size)))
    return {};
  auto Macro = constantMacro(TU.Text, E);
  if (Macro == "MPI_SUCCESS")
    return {.Literal = 0};
  if (Macro)
    Macro = withoutAliases(*Macro, E, TU.Context);
  const auto *Reference = dyn_cast<DeclRefExpr>(E);
  const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E);
  const bool HasName = Macro || Reference || Size || Parameter,
             IsLiteral = isa<DeclRefExpr, IntegerLiteral, CharacterLiteral,
                             CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr,
                             OffsetOfExpr, TypeTraitExpr, SizeOfPackExpr,
                             CXXNoexceptExpr, ConstantExpr>(E);
  if (!HasName && !IsLiteral)
    return {};
  const auto Value = valueOf(E, TU.Context);
  // Generated code could not compute with a scoped enumerator.
  if (!HasName || Type->isScopedEnumeralType())
    return {.Literal = Value};
  const ir::ConstantKind OfMacro =
      Macro ? kindOfMacro(*Macro) : ir::ConstantKind::Plain;
  return {.Literal = IsLiteral ? Value : std::nullopt,
          .Named = ir::NamedConstant{
              .Name = Macro       ? *Macro
                      : Reference ? Reference->getDecl()->getNameAsString()
                      : Size      ? "sizeof"
                             : Parameter->getParameter()->getNameAsString(),
              .Kind = Size ? ir::ConstantKind::Size
                      : Reference && OfMacro == ir::ConstantKind::Plain
                          ? ir::ConstantKind::Enumerator
                          : OfMacro,
              .Value = Value}};
}

} // namespace shingle::compiler
