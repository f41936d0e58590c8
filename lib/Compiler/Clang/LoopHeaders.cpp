/// \file
/// A cut header keeps its text, but for its first value and a call around its
/// bound.
#include "LoopHeaders.h"
#include "Families.h"

#include "Compiler/Effects/Panels.h"

using namespace clang;

namespace shingle::compiler {
namespace {

const Expr *written(const Lowering &L, const ir::Node *N) {
  return N ? cast<Expr>(L.Origins.at(N).Written) : nullptr;
}

/// With its sign. A null \p Amount is 1.
std::optional<std::string> textOfStep(const Source &Text, const Expr *Amount,
                                      bool Descends) {
  if (!Amount)
    return Descends ? "-1" : "1";
  const auto Words = Text.dependsOnPlace(Amount)
                         ? std::nullopt
                         : Text.text(Amount->getSourceRange());
  return Words && Descends ? "-(long long)(" + *Words + ")" : Words;
}

/// Whether \p E goes through a pointer, divides by a variable or makes a call.
bool mayTrap(const Expr *E, const ASTContext &Context) {
  bool Traps = false;
  walk(E->isEvaluatable(Context) ? nullptr : E, [&](const Stmt *S) {
    const auto *Member = dyn_cast<MemberExpr>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    Traps |=
        isa<CallExpr, ArraySubscriptExpr>(S) ||
        (Member && Member->isArrow() &&
         !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())) ||
        (Unary && Unary->getOpcode() == UO_Deref) ||
        (Binary &&
         (Binary->getOpcode() == BO_Div || Binary->getOpcode() == BO_Rem) &&
         !Binary->getRHS()->isEvaluatable(Context));
    return !Traps && !isa<UnaryExprOrTypeTraitExpr>(S);
  });
  return Traps;
}

/// The first value and the step move out to where the strips begin, so what
/// they name must be in scope there, and the same.
bool canMoveOut(const Lowering &L, const StripLoop &Strips,
                const ir::CountedHeader &Header, const ir::Symbol *Counter) {
  // A callee then takes the step for its other callers too, though they make no
  // iteration.
  bool Movable = !Header.Amount || Strips.Through.empty() ||
                 ir::is<ir::Directive>(Strips.Whole) ||
                 !mayTrap(written(L, Header.Amount), L.TU.Context);
  const SourceRange Between(
      L.Origins.at(Strips.outermost()).Written->getBeginLoc(),
      decode(Strips.Loop->At));
  for (const ir::Node *Moved : {Header.First, Header.Amount})
    walk(written(L, Moved), [&](const Stmt *S) {
      const VarDecl *Used =
          isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
      const bool Inner =
          Used && (L.TU.Text.contains(Between, Used->getLocation()) ||
                   (Strips.Nest && !L.TU.Uses.isFixed(Used)));
      return Movable &= !Inner || Used == L.Declared.origin<VarDecl>(*Counter);
    });
  return Movable;
}

/// Whether a variable of \p Type is sure to keep the value of \p E.
bool holds(const ASTContext &Context, QualType Type, const Expr *E) {
  const unsigned Bits = Context.getIntWidth(Type),
                 Given = Context.getIntWidth(E->getType());
  const bool Signed = Type->isSignedIntegerType();
  if (const auto Known = E->getIntegerConstantExpr(Context);
      Known && Known->isNonNegative() && Known->getActiveBits() < Bits)
    return true;
  return Bits >= 64 ||
         (Signed == E->getType()->isSignedIntegerOrEnumerationType()
              ? Given <= Bits
              : Signed && Given < Bits);
}

/// The types of all the expressions in a loop's header.
std::vector<QualType> headerTypes(const ForStmt *For) {
  std::vector<QualType> Types;
  for (const Stmt *Part :
       {For->getInit(), cast<Stmt>(For->getCond()), cast<Stmt>(For->getInc())})
    walk(Part, [&](const Stmt *S) {
      if (const auto *E = dyn_cast<Expr>(S);
          E && E->isPRValue() && E->getType()->isArithmeticType())
        Types.push_back(E->getType().getCanonicalType().getUnqualifiedType());
      return true;
    });
  return Types;
}

/// A cut header holds casts to its own types, and a callee's text serves every
/// instance of its template.
bool suitsAllInstances(const Program &TU, const FunctionDecl *Function,
                       const ForStmt *For) {
  const auto Bodies =
      TU.File.Instances.find(Function->getBody()->getBeginLoc());
  if (Bodies == TU.File.Instances.end())
    return true;
  bool Alike = true;
  for (const Stmt *Body : Bodies->second)
    walk(Body, [&](const Stmt *S) {
      if (const auto *Same = dyn_cast<ForStmt>(S);
          Same && Same->getForLoc() == For->getForLoc())
        Alike &= headerTypes(Same) == headerTypes(For);
      return Alike;
    });
  return Alike;
}

/// Whether \p Type is a standard view whose iterators can jump, and outlive it.
bool isBorrowedView(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const StringRef Name = Class && isOfLibrary(Class) ? Class->getName() : "";
  const QualType Inner = LibraryType(Type).Element;
  if (Name == "ref_view")
    return llvm::is_contained({Family::Vector, Family::Array},
                              LibraryType(Inner).Kind);
  return Name == "span" || Name == "iota_view" ||
         (Name == "reverse_view" && isBorrowedView(Inner));
}

} // namespace

bool cutCounted(const Lowering &L, const StripLoop &Strips,
                const ir::Symbol *Counter, LoopSyntax &Syntax) {
  const auto Header = countedHeader(ir::get<ir::Loop>(Strips.Loop), Counter);
  if (!Header)
    return false;
  const Program &TU = L.TU;
  const auto *Function =
      L.Declared.origin<FunctionDecl>(*functionOf(Strips.Loop));
  const auto *Variable = L.Declared.origin<VarDecl>(*Counter);
  const auto *For = cast<ForStmt>(L.Origins.at(Strips.Loop).Bare);
  const auto *Test =
      dyn_cast<BinaryOperator>(For->getCond()->IgnoreParenImpCasts());
  const Expr *First = written(L, Header->First),
             *Amount = written(L, Header->Amount);
  if (!Test || !Variable->getType()->isIntegerType() ||
      Variable->getType()->isEnumeralType() ||
      !First->IgnoreParenImpCasts()->getType()->isIntegerType() ||
      TU.Text.dependsOnPlace(First) ||
      (isa<DeclStmt>(For->getInit()) && mentions(First, Variable)) ||
      (!Strips.Through.empty() && !suitsAllInstances(TU, Function, For)))
    return false;
  const Expr *Bound =
      variableOf(Test->getLHS()) == Variable ? Test->getRHS() : Test->getLHS();
  const auto Step = textOfStep(TU.Text, Amount, Header->Descends);
  const auto FirstText = TU.Text.span(First->getSourceRange()),
             BoundText = TU.Text.span(Bound->getSourceRange());
  if (!Step || !TU.Text.text(First->getSourceRange()) || !FirstText ||
      !BoundText || For->getLParenLoc().isMacroID() ||
      !Bound->getType()->isIntegralOrEnumerationType() ||
      Bound->HasSideEffects(TU.Context, false) ||
      !canMoveOut(L, Strips, *Header, Counter))
    return false;

  const auto Spell = [&](QualType Type) {
    const bool Aliased = !isa<TypeOfExprType, TypeOfType, DecltypeType>(Type) &&
                         !Type->getContainedAutoType() &&
                         !Function->isTemplateInstantiation();
    return (Aliased ? Type : Type.getCanonicalType())
        .getUnqualifiedType()
        .getAsString(TU.Context.getPrintingPolicy());
  };
  const bool Generic = Function->isTemplateInstantiation() &&
                       !isa<BuiltinType>(Variable->getType()) &&
                       !Variable->getType()->getContainedAutoType();
  const bool SameType =
      TU.Context.hasSameUnqualifiedType(Bound->getType(), Variable->getType());
  Syntax.VariableType =
      Generic ? (TU.Context.getLangOpts().CPlusPlus11 ? "decltype("
                                                      : "__typeof__(") +
                    Variable->getNameAsString() + ")"
              : Spell(Variable->getType());
  Syntax.ComparedType = SameType ? Syntax.VariableType
                                 : Spell(Bound->getType().getCanonicalType());
  if (!holds(TU.Context, Variable->getType(), First->IgnoreParenImpCasts()))
    Syntax.FirstCast = Generic ? Spell(Variable->getType().getCanonicalType())
                               : Syntax.VariableType;
  Syntax.First = *FirstText;
  Syntax.Bound = *BoundText;
  Syntax.Step = *Step;
  Syntax.Inclusive = Test->getOpcode() == BO_LE || Test->getOpcode() == BO_GE;
  return true;
}

bool cutPanels(const Lowering &L, const StripLoop &Strips, LoopSyntax &Syntax) {
  const Program &TU = L.TU;
  const auto *Call = cast<CallExpr>(L.Origins.at(Strips.Loop).Bare);
  const auto TypeOf = [&](size_t Position) {
    return Call->getArg(Position)->getType().getCanonicalType().getAsString(
        TU.Context.getPrintingPolicy());
  };
  const auto [Extent, Moving] = *findPanelCut(Strips.Loop);
  const auto Bound = TU.Text.span(Call->getArg(Extent)->getSourceRange());
  // A template's text serves instances with other routines.
  if (!Bound || Call->getRParenLoc().isMacroID() ||
      L.Declared.origin<FunctionDecl>(*functionOf(Strips.Loop))
          ->isTemplateInstantiation())
    return false;
  Syntax.Bound = *Bound;
  Syntax.ComparedType = TypeOf(Extent);
  for (const auto &[Position, Stride, ElementBytes] : Moving) {
    const auto Text = TU.Text.span(Call->getArg(Position)->getSourceRange());
    const auto Elements = textOfStep(
        TU.Text, Stride ? Call->getArg(*Stride) : nullptr, /*Descends=*/false);
    if (!Text || !Elements)
      return false;
    Syntax.Pointers.push_back(
        {*Text, TypeOf(Position),
         "(" + *Elements + ") * " + std::to_string(ElementBytes) + "LL"});
  }
  return true;
}

bool cutRange(const Lowering &L, const StripLoop &Strips, LoopSyntax &Syntax) {
  const Program &TU = L.TU;
  const auto *Function =
      L.Declared.origin<FunctionDecl>(*functionOf(Strips.Loop));
  const auto *For = dyn_cast<CXXForRangeStmt>(L.Origins.at(Strips.Loop).Bare);
  if (!For || Strips.Nest || For->getInit() ||
      !TU.Context.getLangOpts().CPlusPlus11 ||
      (Function->isTemplateInstantiation() && !Strips.Through.empty()))
    return false;
  const Expr *Range = For->getRangeInit();
  const CXXRecordDecl *Class = Range->getType()->getAsCXXRecordDecl();
  const auto Text = TU.Text.span(Range->getSourceRange());
  // A slice calls `begin` as a member, which a `valarray` lacks.
  const bool HasBegin =
      Class && !Class->lookup(&TU.Context.Idents.get("begin")).empty();
  const auto TypeOf = [](const DeclStmt *End) {
    return cast<VarDecl>(End->getSingleDecl())->getType().getCanonicalType();
  };
  if (!Text || !HasBegin ||
      TypeOf(For->getBeginStmt()) != TypeOf(For->getEndStmt()) ||
      !(isBorrowedView(Range->getType()) ||
        (Class->isInStdNamespace() && Range->isLValue())) ||
      Range->HasSideEffects(TU.Context, false))
    return false;
  Syntax.Range = *Text;
  return true;
}

} // namespace shingle::compiler
