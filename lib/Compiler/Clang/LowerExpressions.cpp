/// \file
/// Constants, names, conversions and operators.
#include "Constants.h"
#include "Lowering.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace shingle::compiler {
namespace {

using ir::Conversion;

const ir::Node *lowerConversion(Lowering &L, const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  const bool Written = isa<ExplicitCastExpr>(Cast);
  const auto As = [&](Conversion How) {
    return L.make(ir::Convert{How, lower(L, Operand), Written}, Cast);
  };
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return Written ? L.make(ir::Convert{Conversion::Same,
                                        lowerValue(L, Operand), true},
                            Cast)
                   : lowerValue(L, Operand);
  case CK_ArrayToPointerDecay:
    return L.make(
        ir::Convert{Conversion::Decay, lowerObject(L, Operand), Written}, Cast);
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return As(Conversion::Same);
  case CK_BitCast:
  case CK_LValueBitCast:
    return As(Conversion::Reinterpret);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return As(Conversion::ToBase);
  case CK_BaseToDerived:
    return As(Conversion::ToDerived);
  case CK_NullToPointer:
    return As(Conversion::Null);
  case CK_IntegralCast:
    return As(Conversion::Integer);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return As(Conversion::Truth);
  case CK_LValueToRValueBitCast:
    return L.make(
        ir::Convert{Conversion::Other, lowerValue(L, Operand), Written}, Cast);
  case CK_Dynamic:
    if (Cast->isGLValue() && L.TU.Context.getLangOpts().CXXExceptions)
      return L.make(ir::Unknown{{lower(L, Operand),
                                 L.effect(ir::Effect{ir::EffectKind::MayThrow},
                                          locationOf(Cast))}},
                    Cast);
    return As(Conversion::Other);
  default:
    return As(Conversion::Other);
  }
}

const ir::Node *lowerCast(Lowering &L, const CastExpr *Cast) {
  ir::Nodes Steps;
  if (const auto *Explicit = dyn_cast<ExplicitCastExpr>(Cast))
    lowerSizes(L, Explicit->getTypeAsWritten(), Steps);
  if (Steps.empty())
    return lowerConversion(L, Cast);
  Steps.push_back(lowerConversion(L, Cast));
  return L.make(ir::Sequence{Steps}, Cast);
}

const ir::Node *lowerUnary(Lowering &L, const UnaryOperator *Unary) {
  const Expr *Written = Unary->getSubExpr();
  const ir::Node *Operand = lower(L, Written);
  if (Unary->isIncrementDecrementOp()) {
    const ASTContext &Context = L.TU.Context;
    const ir::Type *Computed =
        Context.isPromotableIntegerType(Written->getType()) ? L.Out.Basic.Int
                                                            : Operand->Ty;
    return L.make(ir::Update{.Op = Unary->isIncrementOp()
                                       ? ir::BinaryOp::Add
                                       : ir::BinaryOp::Subtract,
                             .Target = Operand,
                             .OperandType = Computed,
                             .ResultType = Computed,
                             .Truncates = Written->refersToBitField(),
                             .GivesOldValue = Unary->isPostfix()},
                  Unary);
  }
  switch (Unary->getOpcode()) {
  case UO_LNot:
    return L.make(ir::Unary{ir::UnaryOp::Not, Operand}, Unary);
  case UO_Minus:
    return L.make(ir::Unary{ir::UnaryOp::Negate, Operand}, Unary);
  case UO_Not:
    return L.make(ir::Unary{ir::UnaryOp::Complement, Operand}, Unary);
  case UO_Deref:
    return L.object(ir::Deref{Operand}, locationOf(Unary), Unary->getType());
  case UO_AddrOf:
    return L.make(ir::AddressOf{Operand}, Unary);
  case UO_Real:
  case UO_Imag:
    return L.make(
        ir::Convert{Unary->isGLValue() ? Conversion::Part : Conversion::Other,
                    Operand, true},
        Unary);
  case UO_Plus:
    return L.make(ir::Convert{Conversion::Same, Operand, true}, Unary);
  default:
    return L.make(unsupported(L, Unary, "this operator cannot be followed"),
                  Unary);
  }
}

const ir::Node *lowerBinary(Lowering &L, const BinaryOperator *Binary) {
  const ir::Node *Left = lower(L, Binary->getLHS()),
                 *Right = lower(L, Binary->getRHS());
  const BinaryOperatorKind Kind = Binary->getOpcode();
  if (Kind == BO_Comma)
    return L.make(ir::Sequence{{Left, Right}}, Binary);
  if (Binary->isLogicalOp()) {
    const ir::Node *Rest = L.make(ir::Convert{Conversion::Truth, Right, true},
                                  Binary),
                   *Settled = L.make(ir::Integer{Kind == BO_LOr}, Binary);
    return L.make(Kind == BO_LAnd ? ir::Choice{Left, Rest, Settled}
                                  : ir::Choice{Left, Settled, Rest},
                  Binary);
  }
  const bool Unordered = !L.TU.Context.getLangOpts().CPlusPlus17,
             Truncates = Binary->isAssignmentOp() &&
                         Binary->getLHS()->refersToBitField();
  if (Kind == BO_Assign)
    return L.make(ir::Assign{Left, Right, Unordered, Truncates}, Binary);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(Binary))
    return L.make(
        ir::Update{
            lowerOperator(BinaryOperator::getOpForCompoundAssignment(Kind))
                .value(),
            Left, Right, L.Declared.type(Compound->getComputationLHSType()),
            L.Declared.type(Compound->getComputationResultType()), Unordered,
            Truncates},
        Binary);
  const auto Op = lowerOperator(Kind);
  return Op ? L.make(ir::Binary{*Op, Left, Right}, Binary)
            : L.make(ir::Unknown{{Left, Right}}, Binary);
}

const ir::Node *lowerMember(Lowering &L, const MemberExpr *Member) {
  const Expr *Base = Member->getBase();
  const Location At = locationOf(Member);
  const ir::Node *Object = Member->isArrow()
                               ? L.object(ir::Deref{lower(L, Base)}, At,
                                          Base->getType()->getPointeeType())
                               : lowerObject(L, Base);
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  const ir::Node *Selected =
      Field
          ? L.object(ir::Member{Object, L.Declared.field(Field)}, At,
                     Member->getType())
          : L.object(ir::Sequence{{Object,
                                   lowerName(L, Member->getMemberDecl(), At)}},
                     At, Member->getType());
  return Member->isGLValue() ? Selected : L.make(ir::Load{Selected}, Member);
}

const ir::Node *lowerSubscript(Lowering &L,
                               const ArraySubscriptExpr *Subscript) {
  const ir::Node *Base = lower(L, Subscript->getBase()),
                 *Index = lower(L, Subscript->getIdx());
  if (Base->Ty->isPointer())
    return L.make(ir::Element{Base, Index}, Subscript);
  // A lane of a vector register.
  if (!Subscript->isGLValue())
    return L.make(ir::Unknown{{Base, Index}}, Subscript);
  return L.make(
      ir::Let{{Base, Index},
              L.make(ir::Convert{Conversion::Part, L.bound(Base)}, Subscript)},
      Subscript);
}

const ir::Node *lowerChoice(Lowering &L,
                            const AbstractConditionalOperator *Choice) {
  const auto *Short = dyn_cast<BinaryConditionalOperator>(Choice);
  const ir::Node *Common = Short ? lower(L, Short->getCommon()) : nullptr;
  if (Short)
    L.Placeholders[Short->getOpaqueValue()] = Common;
  const ir::Node *Made = L.make(ir::Choice{lower(L, Choice->getCond()),
                                           lower(L, Choice->getTrueExpr()),
                                           lower(L, Choice->getFalseExpr())},
                                Choice);
  return Short ? L.make(ir::Let{{Common}, Made}, Choice) : Made;
}

/// Only the size of a variable-length array evaluates anything.
const ir::Node *lowerSize(Lowering &L, const UnaryExprOrTypeTraitExpr *Size) {
  ir::Nodes Steps;
  if (Size->isArgumentType())
    lowerSizes(L, Size->getArgumentType(), Steps);
  else if (Size->getTypeOfArgument()->isVariableArrayType())
    Steps.push_back(lower(L, Size->getArgumentExpr()));
  return L.make(ir::Unknown{Steps}, Size);
}

const ir::Node *lowerTypeId(Lowering &L, const CXXTypeidExpr *Kind) {
  ir::Nodes Steps;
  if (Kind->isPotentiallyEvaluated())
    Steps.push_back(lowerValue(L, Kind->getExprOperand()));
  if (Kind->isPotentiallyEvaluated() &&
      L.TU.Context.getLangOpts().CXXExceptions)
    Steps.push_back(
        L.effect(ir::Effect{ir::EffectKind::MayThrow}, locationOf(Kind)));
  Steps.push_back(L.make(ir::ConstantData{}, Kind));
  return L.make(ir::Sequence{Steps}, Kind);
}

/// What \p E only wraps, or null.
const Expr *wrappedBy(const Expr *E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return Paren->getSubExpr();
  if (const Expr *Inner = E->IgnoreParens(); Inner != E)
    return Inner;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *Substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Substituted->getReplacement();
  return nullptr;
}

const ir::Node *lowerLiteral(Lowering &L, const Expr *E) {
  if (const auto *Number = dyn_cast<FloatingLiteral>(E)) {
    llvm::SmallString<32> Digits;
    Number->getValue().toString(Digits);
    return L.make(ir::Real{Digits.str().str()}, E);
  }
  if (const auto *Text = dyn_cast<StringLiteral>(E))
    return L.make(ir::ConstantData{Text->getBytes().str()}, E);
  if (isa<PredefinedExpr>(E))
    return L.make(ir::ConstantData{}, E);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr,
          GNUNullExpr, SourceLocExpr, NoInitExpr, ArrayInitIndexExpr>(E))
    return L.make(ir::Unknown{}, E);
  return nullptr;
}

/// The closed list, for an expression that is not taken as a constant.
const ir::Node *lowerForm(Lowering &L, const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(L, Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return isa<VarDecl>(Name->getDecl())
               ? L.make(ir::Variable{L.Declared.symbol(
                            cast<VarDecl>(Name->getDecl()))},
                        E)
               : lowerName(L, Name->getDecl(), locationOf(E));
  if (const Expr *Inner = wrappedBy(E))
    return lower(L, Inner);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return lowerUnary(L, Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return lowerBinary(L, Binary);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return lowerMember(L, Member);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return lowerSubscript(L, Subscript);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return lowerCall(L, Call);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return lowerChoice(L, Choice);
  if (const auto *Placeholder = dyn_cast<OpaqueValueExpr>(E);
      Placeholder && L.Placeholders.contains(Placeholder))
    return L.make(ir::Bound{{L.Placeholders.at(Placeholder)}}, E);
  if (isa<CXXThisExpr>(E))
    return L.make(ir::Self{}, E);
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return lowerSize(L, Size);
  if (const auto *Kind = dyn_cast<CXXTypeidExpr>(E))
    return lowerTypeId(L, Kind);
  if (const auto *Atomic = dyn_cast<AtomicExpr>(E))
    return lowerAtomic(L, Atomic);
  if (const auto *Next = dyn_cast<VAArgExpr>(E))
    return L.make(ir::Unknown{{L.effect(ir::Touch{true, ir::TouchKind::Bytes,
                                                  lower(L, Next->getSubExpr())},
                                        locationOf(E))}},
                  E);
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(E))
    return L.make(ir::Jump{ir::JumpKind::Throw, lower(L, Throw->getSubExpr())},
                  E);
  if (isa<LambdaExpr, StmtExpr, ShuffleVectorExpr, ConvertVectorExpr,
          CXXStdInitializerListExpr, ImaginaryLiteral, CXXParenListInitExpr>(
          E)) {
    ir::Nodes Operands;
    for (const Stmt *Part : partsOf(E))
      Operands.push_back(lowerStatement(L, Part));
    return L.make(ir::Unknown{Operands}, E);
  }
  if (const ir::Node *Literal = lowerLiteral(L, E))
    return Literal;
  if (const ir::Node *Made = lowerLifetime(L, E))
    return Made;
  return L.make(unsupported(L, E,
                            std::string("this kind of expression (") +
                                E->getStmtClassName() + ") cannot be followed"),
                E);
}

} // namespace

const ir::Node *lower(Lowering &L, const Expr *E) {
  // Twice what the analysis follows, and little enough for the stack.
  constexpr size_t MaxDepth = 512;
  if (!E)
    return nullptr;
  const llvm::SaveAndRestore Deeper(L.Depth, L.Depth + 1);
  if (L.Depth > MaxDepth)
    return L.make(ir::Unsupported{Reason::TooComplex,
                                  "this expression is nested too deep",
                                  "split it into several statements"},
                  E);
  auto Constant = asConstant(L.TU, E);
  const ir::Node *Made = Constant.Literal
                             ? L.make(ir::Integer{*Constant.Literal}, E)
                             : lowerForm(L, E);
  if (Constant.Named) {
    Constant.Named->Expansion = Made;
    Made = L.make(std::move(*Constant.Named), E);
  }
  return L.noteOrigin(Made, E);
}

const ir::Node *lowerObject(Lowering &L, const Expr *E) {
  return E->isGLValue() ? lower(L, E)
                        : L.object(ir::Temporary{lower(L, E)}, locationOf(E),
                                   E->getType());
}

const ir::Node *lowerValue(Lowering &L, const Expr *E) {
  if (!E->isGLValue())
    return lower(L, E);
  // The value of either of two objects can be followed, where the address
  // cannot.
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E->IgnoreParens()))
    return L.value(ir::Choice{lower(L, Choice->getCond()),
                              lowerValue(L, Choice->getTrueExpr()),
                              lowerValue(L, Choice->getFalseExpr())},
                   locationOf(E), E->getType());
  return L.value(ir::Load{lower(L, E)}, locationOf(E), E->getType());
}

ir::Nodes lowerAll(Lowering &L, llvm::ArrayRef<const Expr *> List) {
  ir::Nodes Lowered;
  for (const Expr *Each : List)
    Lowered.push_back(lower(L, Each));
  return Lowered;
}

void lowerSizes(Lowering &L, QualType Type, ir::Nodes &Steps) {
  const ASTContext &Context = L.TU.Context;
  while (Type->isVariablyModifiedType() && !isa<TypedefType>(Type) &&
         (Type->isArrayType() || Type->isPointerType())) {
    if (const auto *Array = Context.getAsVariableArrayType(Type);
        Array && Array->getSizeExpr())
      Steps.push_back(lower(L, Array->getSizeExpr()));
    Type = Type->isPointerType()
               ? Type->getPointeeType()
               : Context.getAsArrayType(Type)->getElementType();
  }
}

const ir::Node *lowerName(Lowering &L, const ValueDecl *Entity, Location At) {
  const QualType Type = Entity->getType().getNonReferenceType();
  if (const auto *Variable = dyn_cast<VarDecl>(Entity))
    return L.object(ir::Variable{L.Declared.symbol(Variable)}, At, Type);
  if (const auto *Binding = dyn_cast<BindingDecl>(Entity))
    return Binding->getBinding() ? lowerObject(L, Binding->getBinding())
                                 : L.object(ir::Unknown{}, At, Type);
  const auto *Function = dyn_cast<FunctionDecl>(Entity);
  return L.object(
      ir::ConstantData{.Procedure =
                           Function ? L.Declared.function(Function) : nullptr},
      At, Type);
}

std::optional<ir::BinaryOp> lowerOperator(BinaryOperatorKind Kind) {
  using enum ir::BinaryOp;
  static const std::map<BinaryOperatorKind, ir::BinaryOp> Operators = {
      {BO_Add, Add},        {BO_Sub, Subtract},    {BO_Mul, Multiply},
      {BO_Div, Divide},     {BO_Rem, Remainder},   {BO_Shl, ShiftLeft},
      {BO_Shr, ShiftRight}, {BO_And, And},         {BO_Or, Or},
      {BO_Xor, Xor},        {BO_LT, Less},         {BO_LE, LessEqual},
      {BO_GT, Greater},     {BO_GE, GreaterEqual}, {BO_EQ, Equal},
      {BO_NE, NotEqual}};
  const auto Found = Operators.find(Kind);
  return Found == Operators.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace shingle::compiler
