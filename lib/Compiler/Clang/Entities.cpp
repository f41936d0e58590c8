/// \file
/// An entity is entered in the tables before it is filled in, as its parts may
/// lead back to it.
#include "Captures.h"
#include "Families.h"
#include "Lowering.h"
#include "Properties.h"
#include "RecordLayouts.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Index/USRGeneration.h"

using namespace clang;

namespace shingle::compiler {
namespace {

ir::TypeKind kindOf(QualType Type) {
  using enum ir::TypeKind;
  return Type->isVoidType()                    ? Void
         : Type->isIntegralOrEnumerationType() ? Integer
         : Type->isFloatingType()              ? Real
         : Type->isPointerType()               ? Pointer
         : Type->isReferenceType()             ? Reference
         : Type->isArrayType()                 ? Array
         : Type->isRecordType()                ? Record
         : Type->isFunctionType()              ? Procedure
         : Type->isScalarType()                ? OtherScalar
                                               : Other;
}

ir::IntegerKind digitsOf(QualType Type) {
  using enum ir::IntegerKind;
  return Type->isBooleanType()          ? Boolean
         : Type->isCharType()           ? Character
         : Type->isScopedEnumeralType() ? ScopedEnumeration
         : Type->isEnumeralType()       ? Enumeration
                                        : Number;
}

std::string nameOf(QualType Type, const ASTContext &Context) {
  if (const auto *Alias = Type->getAs<TypedefType>())
    return Alias->getDecl()->getName().str();
  if (const TagDecl *Tag = Type->getAsTagDecl())
    return Tag->getName().str();
  const auto *Builtin = Type->getAs<BuiltinType>();
  return Builtin ? Builtin->getName(Context.getPrintingPolicy()).str() : "";
}

/// Clang's Unified Symbol Resolution, for what another file can name.
std::string idOf(const NamedDecl *Declared) {
  llvm::SmallString<64> Id;
  if (!isOfLibrary(Declared) && Declared->isExternallyVisible())
    index::generateUSRForDecl(Declared, Id);
  return Id.str().str();
}

/// The nearest function around \p Context, looking through classes and OpenMP
/// regions.
const FunctionDecl *functionAround(const DeclContext *Context) {
  while (Context && !isa<FunctionDecl>(Context))
    Context = Context->getParent();
  return cast_or_null<FunctionDecl>(Context);
}

void collectBases(const CXXRecordDecl *Class,
                  std::vector<const CXXRecordDecl *> &Found) {
  for (const CXXBaseSpecifier &Each : Class->bases())
    if (const CXXRecordDecl *Base = Each.getType()->getAsCXXRecordDecl();
        Base && !(Each.isVirtual() && llvm::is_contained(Found, Base))) {
      Found.push_back(Base);
      collectBases(Base, Found);
    }
}

bool repeatsBase(const CXXRecordDecl *Class) {
  std::vector<const CXXRecordDecl *> Bases;
  collectBases(Class, Bases);
  std::ranges::sort(Bases);
  return std::ranges::adjacent_find(Bases) != Bases.end();
}

} // namespace

template <class T> T &Entities::add(const NamedDecl *Declared) {
  T &Made = L.Out.add<T>();
  Made.Name = Declared->getNameAsString();
  Made.At = encode(Declared->getLocation());
  Known[Declared] = &Made;
  Declarations[&Made] = Declared;
  return Made;
}

const ir::Type *Entities::type(QualType Written) {
  if (const ir::Type *Found = Types.lookup(Written))
    return Found;
  const ASTContext &Context = L.TU.Context;
  ir::Type &Made = L.Out.add<ir::Type>();
  Types[Written] = &Made;
  WrittenTypes[&Made] = Written;
  Made.Name = nameOf(Written, Context);
  Made.Const = Written.isConstQualified();
  Made.Volatile = Written.isVolatileQualified();
  Made.Canonical = &Made;
  Made.Complete = false;
  if (Written->isDependentType() || Written->isUndeducedType() ||
      Written->isPlaceholderType())
    return &Made;

  Made.Kind = kindOf(Written);
  Made.Atomic = Written->isAtomicType();
  Made.Complex = Written->isAnyComplexType();
  Made.Complete = !Written->isIncompleteType() && !Written->isFunctionType() &&
                  !Written->isSizelessType();
  if (Made.Complete && Written->isConstantSizeType())
    Made.Bytes = Context.getTypeSizeInChars(Written).getQuantity();
  Made.PlainData = Written.isTriviallyCopyableType(Context);
  if (Made.is(ir::TypeKind::Integer)) {
    Made.Digits = digitsOf(Written);
    Made.Bits = Context.getIntWidth(Written);
    Made.Signed = Written->isSignedIntegerOrEnumerationType();
    Made.Wraps = Context.getLangOpts().isSignedOverflowDefined() &&
                 Context.hasSameUnqualifiedType(Written, Context.IntTy);
  }
  Made.Canonical = type(QualType(Written.getCanonicalType().getTypePtr(), 0));
  if (Made.isPointer() || Made.isReference()) {
    Made.Element = type(Written->getPointeeType());
  } else if (const ArrayType *Array = Context.getAsArrayType(Written)) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
    Made.Open = !Fixed || Fixed->getSize().ule(1);
    Made.Element = type(Array->getElementType());
    if (const auto *Variable = dyn_cast<VariableArrayType>(Array))
      Made.Length = {length(Variable->getSizeExpr())};
  } else if (const RecordDecl *Record = Written->getAsRecordDecl()) {
    Made.Layout = record(Record, Made.Canonical);
  }
  return &Made;
}

const ir::Node *Entities::length(const Expr *Written) {
  if (!Lengths.contains(Written))
    Lengths[Written] = lower(L, Written);
  return Lengths.at(Written);
}

const ir::Record *Entities::record(const RecordDecl *Declared,
                                   const ir::Type *Owner) {
  Declared = Declared->getDefinition() ? Declared->getDefinition() : Declared;
  if (ir::Entity *Found = Known.lookup(Declared))
    return static_cast<ir::Record *>(Found);
  const QualType Type = origin(*Owner);
  auto &Made = add<ir::Record>(Declared);
  Made.IsUnion = Declared->isUnion();
  Made.IsLibrary = isOfLibrary(Declared);
  if (!Declared->isCompleteDefinition())
    return &Made;
  Made.EndsOpen = Declared->hasFlexibleArrayMember();
  // All fields exist before any of their types is looked at.
  for (const FieldDecl *Each : Declared->fields())
    Made.Fields.push_back(&add<ir::Field>(Each));
  for (const FieldDecl *Each : Declared->fields()) {
    auto &Field = *static_cast<ir::Field *>(Known.lookup(Each));
    Field.Owner = Owner;
    Field.IsBitField = Each->isBitField();
    Field.Mutable = Each->isMutable();
    Field.Offset = offsetOf(Each);
    Field.Ty = type(Each->getType());
  }
  const auto *Class = dyn_cast<CXXRecordDecl>(Declared);
  if (!Class)
    return &Made;

  for (const CXXBaseSpecifier &Base : Class->bases())
    Made.Bases.push_back(type(Base.getType()));
  Made.HasVirtualBase = Class->getNumVBases() > 0;
  Made.RepeatsBase = repeatsBase(Class);
  Made.Trivial = Class->isTrivial();
  Made.OverloadsAddress = anyClassOf(Class, [](const CXXRecordDecl *Each) {
    return !Each->lookup(
                    Each->getASTContext().DeclarationNames.getCXXOperatorName(
                        OO_Amp))
                .empty();
  });
  if (const auto [Kind, Element] = LibraryType(Type); Kind != Family::None) {
    Made.Container = Kind;
    Made.ElementPointer = type(L.TU.Context.getPointerType(Element));
    Made.Length = Kind == Family::Array ? lengthOf(Type) : 0;
    Made.OwnsElements = ownsItsElements(Type);
    Made.PlainElements = Kind == Family::Nodes && holdsPlainData(Type);
  }
  describeLayout(Class, Made);
  Made.ClosesFile = closesFile(Type);
  Made.RunsCodeAtEnd = L.TU.Callbacks.hasOwnDestructor(Type);
  if (const CXXDestructorDecl *Destructor =
          Made.RunsCodeAtEnd ? destructorOf(Type) : nullptr) {
    if (Made.IsLibrary)
      Made.Callbacks = functions(L.TU.Callbacks.of(Destructor));
    else if (Destructor->hasBody() || !Destructor->isDefaulted())
      Made.Finalizer = function(Destructor);
  }
  return &Made;
}

const ir::Field *Entities::field(const FieldDecl *Declared) {
  if (!Known.contains(Declared))
    type(L.TU.Context.getTypeDeclType(cast<TypeDecl>(Declared->getParent())));
  return static_cast<ir::Field *>(Known.at(Declared));
}

ir::Symbol *Entities::symbol(const VarDecl *Declared) {
  Declared = Declared->getCanonicalDecl();
  if (ir::Entity *Found = Known.lookup(Declared))
    return static_cast<ir::Symbol *>(Found);
  VariableUses &Uses = L.TU.Uses;
  auto &Made = add<ir::Symbol>(Declared);
  Made.Ty = type(Declared->getType());
  Made.Kept = isa<ParmVarDecl>(Declared)    ? ir::Storage::Parameter
              : Declared->hasLocalStorage() ? ir::Storage::Automatic
              : Declared->isStaticLocal()   ? ir::Storage::StaticLocal
                                            : ir::Storage::Global;
  if (Made.Kept == ir::Storage::Global)
    Made.Id = idOf(Declared);
  else if (const FunctionDecl *Owner =
               functionAround(Declared->getDeclContext()))
    Made.Owner = function(Owner);
  Made.ThreadLocal =
      Declared->getTLSKind() || Declared->hasAttr<OMPThreadPrivateDeclAttr>();
  Made.AddressTaken = Uses.isExposed(Declared);
  Made.Unchanging = Uses.isFixed(Declared);
  Made.Aliased = hasSecondName(Declared);
  Made.CompileTime = Declared->isUsableInConstantExpressions(L.TU.Context);
  Made.Value = constantValue(Declared);
  Made.ReadOnlyTable = isReadOnlyTable(Declared);
  Made.KeepsToItself = Declared->isStaticLocal() && keepsToItself(Declared);
  Made.InClosure = Declared->isInitCapture();
  Made.Captured = Uses.isCaptured(Declared);
  Made.CapturedForGood = Uses.isCapturedForGood(Declared);
  const Expr *Only = Uses.soleValue(Declared);
  Made.OwnsBlock = isFreshAllocation(Only);
  // The declaration of an automatic variable lowers its own value.
  if (Only && Made.Ty->is(ir::TypeKind::Real) && Declared->getInit() &&
      (Only != Declared->getInit() || !Made.isAutomatic()))
    Made.SoleValue = {lower(L, Only)};
  return &Made;
}

const ir::Function *Entities::function(const FunctionDecl *Declared) {
  const FunctionDecl *Latest = Declared->getMostRecentDecl();
  const bool Defined = Declared->hasBody(Declared);
  Declared = Defined ? Declared : Latest;
  if (ir::Entity *Found = Known.lookup(Declared))
    return static_cast<ir::Function *>(Found);
  auto &Made = add<ir::Function>(Declared);
  const auto *Method = dyn_cast<CXXMethodDecl>(Declared);
  Made.Kind = isLambdaCallOperator(Declared) ? ir::FunctionKind::Closure
              : isa<CXXConstructorDecl>(Declared)
                  ? ir::FunctionKind::Constructor
              : isa<CXXDestructorDecl>(Declared) ? ir::FunctionKind::Finalizer
              : Declared->getIdentifier()        ? ir::FunctionKind::Named
                                                 : ir::FunctionKind::Operator;
  Made.Id = idOf(Declared);
  Made.Defined = Defined && !Declared->isDependentContext();
  Made.IsLibrary =
      isOfLibrary(Declared) || (!Defined && Declared->getBuiltinID());
  Made.IsMain = Declared->isMain();
  Made.Variadic = Declared->isVariadic();
  Made.Inline = Declared->isInlined() || Declared->isTemplateInstantiation();
  Made.Replaceable = Latest->isWeak();
  Made.Overridable = Method && Method->isVirtual();
  Made.NoReturn = Latest->isNoReturn();
  Made.Promise = Latest->hasAttr<ConstAttr>()  ? ir::Purity::TouchesNothing
                 : Latest->hasAttr<PureAttr>() ? ir::Purity::WritesNothing
                                               : ir::Purity::None;
  Made.Does = purposeOf(Declared);
  Made.IsAlgorithm =
      Declared->isInStdNamespace() && Declared->getNumParams() > 1;
  Made.OnlyReads = onlyReads(Declared);
  Made.TakesStorage = takesStorage(Declared);
  if (Made.Defined)
    Made.Lower = [this, Declared] { return lowerDefinition(L, Declared); };
  Made.Result = type(Declared->getReturnType());
  if (Method && Method->isImplicitObjectMemberFunction()) {
    Made.Object = type(Method->getThisType()->getPointeeType());
    Made.SelfOf = &Made;
  }
  if (const FunctionDecl *Host = functionAround(Declared->getParent()))
    Made.Host = function(Host);
  if (Made.Kind != ir::FunctionKind::Closure)
    return &Made;

  const CXXRecordDecl *Closure = Method->getParent();
  Made.SelfOf = nullptr;
  Made.KeepsSelf = L.TU.Uses.isKeptForGood(Closure);
  for (const LambdaCapture &Each : Closure->captures()) {
    Made.KeepsSelf |= Each.getCaptureKind() == LCK_StarThis;
    if (const FunctionDecl *Outermost =
            Each.capturesThis() ? outermostFunction(Closure) : nullptr)
      Made.SelfOf = function(Outermost)->SelfOf;
    else if (const auto *Variable =
                 Each.capturesVariable()
                     ? dyn_cast<VarDecl>(Each.getCapturedVar())
                     : nullptr)
      Made.Captures.push_back(
          {symbol(Variable), Each.getCaptureKind() == LCK_ByCopy &&
                                 (symbol(Variable)->Unchanging ||
                                  mayDifferFromCopy(L.TU, Variable, Closure))});
  }
  return &Made;
}

std::vector<const ir::Function *> Entities::functions(const Callbacks &Found) {
  std::vector<const ir::Function *> List(Found.Indirect ? 1 : 0);
  for (const FunctionDecl *Each : Found.Functions)
    List.push_back(function(Each));
  return List;
}

} // namespace shingle::compiler
