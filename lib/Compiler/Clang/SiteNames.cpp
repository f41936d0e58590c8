/// \file
/// A name is given only if it means the same declaration at the site, and a
/// method only if the call picks the same overload.
#include "SiteNames.h"
#include "Constants.h"

#include "Compiler/Terms/CPrinter.h"

using namespace clang;

namespace shingle::compiler {
namespace {

/// The expression that a public method without parameters does nothing but
/// return.
const Expr *returnedBy(const CXXMethodDecl *Method) {
  const bool Plain = Method->getAccess() == AS_public &&
                     Method->getIdentifier() && Method->param_empty() &&
                     !Method->isVirtual();
  const auto *Body =
      Plain ? dyn_cast_or_null<CompoundStmt>(Method->getBody()) : nullptr;
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

bool isOwnField(const Expr *E, const FieldDecl *Field) {
  const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
  return Member && Member->getMemberDecl() == Field &&
         isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts());
}

/// Whether a class on the way from \p Object to the member's own has one of its
/// name.
bool isHiddenIn(const CXXRecordDecl *Object, const NamedDecl *Member) {
  const auto *Owner = dyn_cast<CXXRecordDecl>(Member->getDeclContext());
  return Owner && Object != Owner &&
         anyClassOf(Object, [&](const CXXRecordDecl *Class) {
           return Class != Owner &&
                  !Class->lookup(Member->getDeclName()).empty() &&
                  !Owner->isDerivedFrom(Class);
         });
}

/// Whether a class of the program's among \p Object and its bases has a member
/// called \p Name, which hides that of a base from the library.
bool redeclares(const CXXRecordDecl *Object, StringRef Name) {
  return anyClassOf(Object, [&](const CXXRecordDecl *Class) {
    return !Class->isInStdNamespace() &&
           llvm::any_of(Class->decls(), [&](const Decl *D) {
             return isa<NamedDecl>(D) &&
                    cast<NamedDecl>(D)->getNameAsString() == Name;
           });
  });
}

} // namespace

const CXXRecordDecl *SiteNames::classOf(const ir::Type *Ty) const {
  return Ty && Ty->Layout ? L.Declared.origin(*Ty)->getAsCXXRecordDecl()
                          : nullptr;
}

std::optional<std::string> SiteNames::spell(const ir::Symbol &Variable) const {
  const auto [Entry, IsNew] = Spellings.try_emplace(&Variable);
  if (!IsNew)
    return Entry->second;
  const auto *Declared = L.Declared.origin<VarDecl>(Variable);
  // A structured binding to a pair or a tuple is the name of a hidden
  // reference.
  const auto *Binding = dyn_cast_or_null<BindingDecl>(
      Declared->getIdentifier() ? InScope.lookUp(Declared->getName())
                                : nullptr);
  Entry->second = Binding && Binding->getHoldingVar() == Declared &&
                          !InScope.isMacro(Variable.Name)
                      ? Variable.Name
                      : InScope.spell(Declared);
  return Entry->second;
}

bool SiteNames::hasAddress(const ir::Symbol &Variable) const {
  return L.Declared.origin<VarDecl>(Variable)->getStorageClass() != SC_Register;
}

std::optional<Names::Spelling> SiteNames::spell(const ir::Node &Constant,
                                                Vantage From) const {
  const Stmt *Written = L.Origins.at(&Constant).Bare;
  const auto *Case = dyn_cast<CaseStmt>(Written);
  const Expr *E = Case ? Case->getLHS()->IgnoreImpCasts() : cast<Expr>(Written);
  // Generated code could not compute with a scoped enumerator.
  if (E->getType()->isScopedEnumeralType())
    return std::nullopt;
  const auto *Reference = dyn_cast<DeclRefExpr>(E);
  const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E);
  bool InReach = true;
  walk(E, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return InReach &= !Name || InScope.isDeclaredEarlier(Name->getDecl());
  });
  std::optional<std::string> Text;
  if (const auto Macro = InReach ? constantMacro(L.TU.Text, E) : std::nullopt;
      Macro && InScope.expandsAlike(*Macro, E->getBeginLoc()))
    Text = isa<BinaryOperator, AbstractConditionalOperator>(E)
               ? "(" + *Macro + ")"
               : *Macro;
  else if (Reference)
    Text = InScope.spell(Reference->getDecl());
  else if (isa<UnaryExprOrTypeTraitExpr>(E))
    Text = quote(E, From);
  else if (Parameter && !From.InCallee &&
           Parameter->getParameter()->getIdentifier() &&
           !Parameter->getPackIndex())
    Text = Parameter->getParameter()->getNameAsString();
  if (!Text)
    return std::nullopt;
  return Spelling{*Text,
                  isa<CastExpr, UnaryOperator, UnaryExprOrTypeTraitExpr>(E)};
}

/// For one node of an expression, apart from those within it.
bool SiteNames::meansTheSame(const Stmt *S, Vantage From) const {
  const auto IsNew = [&](QualType Type) {
    Type = Type->isPointerType() ? Type->getPointeeType() : Type;
    const Decl *Named = Type->getAs<TypedefType>()
                            ? Type->getAs<TypedefType>()->getDecl()
                            : static_cast<const Decl *>(Type->getAsTagDecl());
    return Named && Named->getParentFunctionOrMethod() &&
           L.TU.Text.isBefore(InScope.location(), Named->getLocation());
  };
  // A template's arguments are not searched for the region's own variables.
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return !From.NewVariables || !Member->hasExplicitTemplateArgs();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S)) {
    if (From.NewVariables && Reference->hasExplicitTemplateArgs())
      return false;
    const auto *Entity =
        cast<ValueDecl>(Reference->getDecl()->getCanonicalDecl());
    if (isa<FunctionDecl>(Entity))
      return true;
    const ValueDecl *Found =
        Entity->getIdentifier() && !Reference->hasQualifier()
            ? InScope.lookUp(Entity->getName())
            : nullptr;
    return InScope.spell(Entity) && (!Found || Found == Entity);
  }
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S))
    return !IsNew(Cast->getTypeAsWritten());
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
    return !IsNew(Size->getTypeOfArgument());
  return !isa<LambdaExpr, StmtExpr>(S);
}

std::optional<std::string> SiteNames::quote(const Expr *E, Vantage From) const {
  const Source &Text = L.TU.Text;
  bool Same = !From.InCallee && !From.NewNames && !Text.dependsOnPlace(E) &&
              !Text.hasDefinitionBetween(InScope.location(), E->getBeginLoc());
  walk(E, [&](const Stmt *S) { return Same = Same && meansTheSame(S, From); });
  return Same ? Text.text(E->getSourceRange()) : std::nullopt;
}

std::optional<std::string> SiteNames::quote(const ir::Node &Argument,
                                            Vantage From) const {
  // The parts of a model are not written anywhere.
  return L.Origins.contains(&Argument)
             ? quote(cast<Expr>(L.Origins.at(&Argument).Written), From)
             : std::nullopt;
}

bool SiteNames::roundsAlike() const {
  const LangOptions &Asked = L.TU.Context.getLangOpts();
  return !Asked.AllowRecip && !Asked.AllowFPReassoc && !Asked.ApproxFunc;
}

std::optional<std::string> SiteNames::spellInteger(const ir::Type &Ty) const {
  return InScope.spell(L.Declared.origin(*Ty.Canonical));
}

std::optional<std::string> SiteNames::spellPointerTo(const ir::Type &Ty) const {
  return InScope.spell(L.TU.Context.getPointerType(L.Declared.origin(Ty)));
}

std::optional<std::string> SiteNames::spellSize(const ir::Type &Ty) const {
  const auto Name = InScope.spell(L.Declared.origin(Ty).getUnqualifiedType());
  return Name ? std::optional("sizeof(" + *Name + ")") : std::nullopt;
}

std::string SiteNames::describe(const ir::Type &Ty) const {
  return L.Declared.origin(Ty).getAsString();
}

Names::Meaning SiteNames::lookUp(const std::string &Word) const {
  const ValueDecl *Found = InScope.lookUp(Word);
  if (!Found)
    return {};
  if (isa<EnumConstantDecl>(Found))
    return Enumerator();
  if (const auto *Field = dyn_cast<FieldDecl>(Found))
    return L.Declared.field(Field);
  return lowerName(L, Found, encode(InScope.location()));
}

bool SiteNames::canAccess(const ir::Field &Field, bool Written) const {
  return Written ? Field.Name.empty() || !InScope.isMacro(Field.Name)
                 : InScope.canAccess(L.Declared.origin<FieldDecl>(Field));
}

bool SiteNames::isHidden(const ir::Field &Field, const ir::Type &Object) const {
  return isHiddenIn(classOf(&Object), L.Declared.origin<FieldDecl>(Field));
}

bool SiteNames::canConvert(const ir::Type &Derived,
                           const ir::Type &Base) const {
  const CXXRecordDecl *Whole = classOf(&Derived);
  return !Whole || !Whole->hasDefinition() || Whole->isInStdNamespace() ||
         InScope.canReachBase(Whole, classOf(&Base));
}

bool SiteNames::canInquire(const ir::Type *Object, Inquiry Asked) const {
  const StringRef Name = methodOf(Asked);
  return !InScope.isMacro(Name) && !redeclares(classOf(Object), Name);
}

bool SiteNames::canSubscript(const ir::Type *Object) const {
  return !redeclares(classOf(Object), "operator[]");
}

/// How to make the name of \p Wanted find that method, and no other overload or
/// override.
std::optional<Names::Method> SiteNames::select(const CXXMethodDecl *Wanted,
                                               Operator Op,
                                               const ir::Type &Object,
                                               bool IsConstant) const {
  if (Wanted->isVirtual() || Wanted->getRefQualifier() == RQ_RValue ||
      (IsConstant && !Wanted->isConst()) || !InScope.canAccess(Wanted) ||
      isHiddenIn(classOf(&Object), Wanted))
    return std::nullopt;
  return Method{
      std::move(Op),
      Wanted->isConst() && !IsConstant &&
          !Wanted->getParent()->lookup(Wanted->getDeclName()).isSingleResult()};
}

Names::Getters SiteNames::gettersOf(const ir::Field &Private,
                                    const ir::Type &Object,
                                    bool IsConstant) const {
  const auto *Field = L.Declared.origin<FieldDecl>(Private);
  const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
  Getters Found;
  if (!Class)
    return Found;
  for (const CXXMethodDecl *Each : Class->methods()) {
    const Expr *Returned = returnedBy(Each);
    const auto Getter =
        Returned ? select(Each, {Opcode::Getter, Each->getNameAsString()},
                          Object, IsConstant)
                 : std::nullopt;
    if (!Getter)
      continue;
    const auto *Data =
        dyn_cast<CXXMemberCallExpr>(Returned->IgnoreParenImpCasts());
    const QualType Given = Each->getReturnType().getNonReferenceType();
    if (isOwnField(Returned, Field) &&
        (Field->getType()->isScalarType() ||
         Each->getReturnType()->isReferenceType()) &&
        L.TU.Context.hasSimilarType(Given.getUnqualifiedType(),
                                    Field->getType().getUnqualifiedType()))
      Found.Value = Getter;
    else if (Data && calleeName(Data) == "data" &&
             isOwnField(Data->getImplicitObjectArgument(), Field) &&
             Given->isPointerType() && !Given->isVoidPointerType())
      Found.Elements = Getter;
  }
  return Found;
}

std::optional<Names::Method> SiteNames::accessor(const ir::Function &Callee,
                                                 const ir::Type &Object,
                                                 bool IsConstant) const {
  const auto *Wanted =
      dyn_cast<CXXMethodDecl>(L.Declared.origin<FunctionDecl>(Callee));
  if (!Wanted || Wanted->getPrimaryTemplate())
    return std::nullopt;
  const OverloadedOperatorKind Kind = Wanted->getOverloadedOperator();
  if (!Wanted->getIdentifier() && Kind != OO_Call && Kind != OO_Subscript)
    return std::nullopt;
  Operator Op{.Code = Opcode::Accessor,
              .Text = Callee.Name,
              .Number = static_cast<int64_t>(
                  Kind == OO_Call        ? AccessorStyle::Call
                  : Kind == OO_Subscript ? AccessorStyle::Subscript
                                         : AccessorStyle::Named)};
  for (const ParmVarDecl *Parameter : Wanted->parameters()) {
    const QualType Taken = Parameter->getType();
    const auto Cast =
        InScope.spell(Taken.getNonReferenceType().getUnqualifiedType());
    if (!Cast || (Taken->isLValueReferenceType() &&
                  !Taken->getPointeeType().isConstQualified()))
      return std::nullopt;
    Op.Casts.push_back(*Cast);
  }
  return select(Wanted, std::move(Op), Object, IsConstant);
}

} // namespace shingle::compiler
