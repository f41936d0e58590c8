/// \file
/// Variables, loads and stores, and the record of accesses.
#include "Interpreter.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace shingle {
namespace {

bool isFreshAllocation(const Expr *E) {
  E = E ? E->IgnoreParenCasts() : nullptr;
  if (const auto *New = dyn_cast_or_null<CXXNewExpr>(E))
    return New->getNumPlacementArgs() == 0;
  const auto *Call = dyn_cast_or_null<CallExpr>(E);
  return Call && llvm::is_contained(
                     {"malloc", "calloc", "aligned_alloc", "fftw_malloc"},
                     calleeName(Call));
}

Value withField(Value Record, llvm::ArrayRef<const FieldDecl *> Path,
                const Value &New) {
  if (Path.empty())
    return New;
  auto &Part = Record.Fields[Path.front()];
  Part = std::make_shared<const Value>(
      withField(Part ? *Part : Value(), Path.drop_front(), New));
  return Record;
}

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

} // namespace

bool Interpreter::isStaleCopy(const VarDecl *Variable) {
  if (Frames.size() == 1 ||
      (TU.Uses.isFixed(Variable) && !Variable->getType()->isReferenceType()))
    return false;
  return llvm::any_of(Frames, [&](const Frame &Each) {
    return isLambdaCallOperator(Each.Function) &&
           llvm::any_of(
               cast<CXXMethodDecl>(Each.Function)->getParent()->captures(),
               [&](const LambdaCapture &Capture) {
                 return Capture.capturesVariable() &&
                        Capture.getCapturedVar() == Variable &&
                        Capture.getCaptureKind() == LCK_ByCopy;
               });
  });
}

Place Interpreter::placeOf(const ValueDecl *Entity) {
  if (const auto *Binding = dyn_cast<BindingDecl>(Entity))
    return Binding->getBinding() ? locate(Binding->getBinding()) : Place();
  const auto *Variable = dyn_cast<VarDecl>(Entity);
  if (!Variable)
    return Place::of(nullptr, true);
  Variable = Variable->getCanonicalDecl();
  if (isStaleCopy(Variable))
    return {};
  const QualType Type = Variable->getType().getNonReferenceType();
  const bool IsReference = Variable->getType()->isReferenceType();
  if (Declared.contains(Variable))
    return IsReference ? slotValue(Variable).pointee()
                       : Place{.Local = Slot{Variable}, .Type = Type};
  if (Parallel && CurrentTarget >= 0 && !Code.Settings.AnyOrder &&
      (Variable->getTLSKind() || Variable->hasAttr<OMPThreadPrivateDeclAttr>()))
    refuse(Reason::OpenMP, locationOf(Parallel),
           "strips would change which thread's '" +
               Variable->getNameAsString() + "' an iteration sees",
           "add 'order(any)' if that does not matter");

  const auto Spelled = Names.spell(Variable);
  const std::string Name = Spelled.value_or(Variable->getNameAsString() + "@" +
                                            std::to_string(Variable->getID()));
  Place Where = Address.named(makeAtom({.Format = Name, .Hidden = !Spelled}),
                              Type, !IsReference);
  if (!Spelled && !IsReference &&
      Context.getBaseElementType(Type).isConstQualified() &&
      !Type->isScalarType())
    return Place::of(nullptr, true);
  // A callee's own static is no message buffer, unless it hands it out.
  const auto *Class = Type->getAsCXXRecordDecl();
  const bool Private =
      !Spelled && Variable->isStaticLocal() &&
      (!TU.Uses.isExposed(Variable) ||
       (Class && Class->isInStdNamespace() && !viewOf({}, Type, 0)));
  if (!IsReference && (Type->isScalarType() || Private)) {
    Outer[Variable] = Variable;
    Where.Local = Slot{Variable};
    if (Private)
      Where = {.Local = Where.Local, .Type = Type};
  }
  return Where;
}

Value Interpreter::initialValue(const VarDecl *Variable) {
  const QualType Type = Variable->getType();
  Place Where = placeOf(Variable);
  if (!Names.spell(Variable)) {
    const APValue *Constant =
        Variable->isUsableInConstantExpressions(Context) ||
                (Type.isConstQualified() && Variable->hasGlobalStorage() &&
                 Variable->getAnyInitializer() &&
                 Variable->getInitializingDeclaration()
                     ->hasConstantInitialization())
            ? Variable->getInitializingDeclaration()->evaluateValue()
            : nullptr;
    return Constant && Constant->isInt() &&
                   Constant->getInt().isRepresentableByInt64()
               ? Value{.Int = Term(Constant->getInt().getExtValue())}
               : Value();
  }
  Where.Local.reset();
  if (!TU.Uses.isExposed(Variable))
    Where.Root = nullptr;
  Value Initial = valueAt(Where, Type);
  if (Initial.Pointer && isFreshAllocation(TU.Uses.soleValue(Variable))) {
    Atom Fresh = *Initial.Pointer->Root;
    Fresh.Isolated = true;
    Initial.Pointer->Root = makeAtom(Fresh);
  }
  return Initial;
}

Value Interpreter::slotValue(const void *Key) {
  if (const auto Found = Now.Slots.find(Key); Found != Now.Slots.end())
    return Found->second;
  return Outer.contains(Key) ? initialValue(Outer.at(Key)) : Value();
}

Place Interpreter::create(const void *Key, const Value &Initial, bool Vague) {
  Now.Slots[Key] = Initial;
  Now.Defined.insert(Key);
  Created.insert(Key);
  if (SlotUse *Use = currentUse(); Use && Repeated && CurrentTarget < 0)
    Use->Written.insert(Key);
  return Place::of(Key, Vague);
}

Place Interpreter::field(const Place &Record, const FieldDecl *Field,
                         Location At) {
  const bool Accessible = Frames.size() == 1 || Names.canAccess(Field);
  Place Where = Address.field(Record, Field, Accessible);
  if (!Accessible && Record.Name && Where.Name)
    for (const CXXMethodDecl *Method :
         cast<CXXRecordDecl>(Field->getParent())->methods()) {
      const Expr *Returned = returnedBy(Method);
      if (!Returned || (!Method->isConst() && (Record.Type.isNull() ||
                                               Record.Type.isConstQualified())))
        continue;
      const AtomRef Getter =
          member(Record.Name, "." + Method->getNameAsString() + "()");
      const auto *Data =
          dyn_cast<CXXMemberCallExpr>(Returned->IgnoreParenImpCasts());
      const QualType Given = Method->getReturnType().getNonReferenceType();
      if (isOwnField(Returned, Field) &&
          (Field->getType()->isScalarType() ||
           Method->getReturnType()->isReferenceType()) &&
          Context.hasSimilarType(Given.getUnqualifiedType(),
                                 Field->getType().getUnqualifiedType()))
        Where.Name = Getter;
      else if (Data && calleeName(Data) == "data" &&
               isOwnField(Data->getImplicitObjectArgument(), Field) &&
               Given->isPointerType() && !Given->isVoidPointerType())
        Where.Elements = Getter;
    }
  if (!Field->getType()->isReferenceType())
    return Where;

  const QualType Referred = Field->getType().getNonReferenceType();
  if (Where.Local)
    return load(Where, Context.getPointerType(Referred), At).pointee();
  if (!Where.Name)
    return {};
  Atom Bound = *Where.Name;
  Bound.Need = Where.Need;
  return Address.named(risky(Bound).atom(), Referred, false);
}

/// For a part of a copied struct that has not been set since, the part that it
/// was copied from.
Place Interpreter::original(const Place &Where) {
  if (!Where.Local || Where.Local->Vague)
    return Where;
  Value Whole = slotValue(Where.Local->Key);
  llvm::ArrayRef<const FieldDecl *> Path = Where.Local->Fields;
  for (; !Path.empty() && Whole.Fields.contains(Path.front());
       Path = Path.drop_front())
    Whole = Value(*Whole.Fields.at(Path.front()));
  if (!Whole.Origin || (Path.empty() && !Whole.Fields.empty()))
    return Where;
  Place Source = *Whole.Origin;
  for (const FieldDecl *Field : Path) {
    if (Field->getType()->isReferenceType())
      return {};
    Source = field(Source, Field, 0);
  }
  return Source;
}

Value Interpreter::slotPart(const Slot &Where, QualType Type) {
  if (const Place Source = original({.Local = Where}); !Source.Local)
    return valueAt(Source, Type);
  Value Part = Where.Vague ? Value() : slotValue(Where.Key);
  for (const FieldDecl *Field : Where.Fields)
    Part =
        Part.Fields.contains(Field) ? Value(*Part.Fields.at(Field)) : Value();
  return Part;
}

/// An unexposed variable has no root here, as no write can reach it unseen.
Value Interpreter::valueAt(const Place &Where, QualType Type) {
  if (Type->isRecordType())
    return {.Origin = Where};
  const auto Source = Address.extentOf(Where, Type);
  const bool Integral = Type->isIntegralOrUnscopedEnumerationType();
  if (!Where.Name || (Where.Root && !Source) || Type.isVolatileQualified() ||
      (!Integral && !Type->isPointerType()))
    return {};
  Atom Loaded = *Where.Name;
  Loaded.ValueType = atomType(Context, Type);
  Loaded.NonNegative = Integral && Type->isUnsignedIntegerOrEnumerationType();
  Loaded.Need = Where.Need;
  if (Source)
    Loaded.Sources.push_back(*Source);
  const AtomRef Made = makeAtom(std::move(Loaded));
  return Integral ? Value{.Int = Made}
                  : Value::to(Address.pointedAt(Made, Type->getPointeeType(),
                                                Where.Shape));
}

void Interpreter::touchSlot(Access::Kind Mode, const Slot &Where) {
  if (!Where.Key)
    return;
  SlotUse *Use = currentUse();
  if (Use && Frames.size() > TargetFrame + 1)
    Use->InCallees.insert(Where.Key);
  if (Mode == Access::Kind::Read) {
    ModifiedReads += Modified.contains(Where.Key) && Outer.contains(Where.Key);
    if (Use && !Now.Defined.contains(Where.Key))
      Use->ReadBeforeSet.insert(Where.Key);
    return;
  }
  Written.insert(Where.Key);
  Modified.insert(Where.Key);
  if (Use)
    Use->Written.insert(Where.Key);
  // The elements of a struct's array are not followed, but its fields are.
  const bool InArrayField = !Where.Fields.empty() && Where.Vague &&
                            !Where.Fields.back()->getType()->isScalarType();
  Now.Slots[Where.Key] = InArrayField || !Where.Vague
                             ? withField(slotValue(Where.Key), Where.Fields, {})
                             : Value();
}

void Interpreter::touch(Access::Kind Mode, const Place &Where,
                        std::optional<Extent> Exact, Location At, bool Bulk) {
  if (Now.Dead)
    return;
  StoreCount += Mode == Access::Kind::Write && !Where.Local;
  WriteCount += Mode == Access::Kind::Write &&
                (!Where.Local || Outer.contains(Where.Local->Key));
  if (Where.Local) {
    touchSlot(Mode, *Where.Local);
    const auto Variable = Outer.find(Where.Local->Key);
    if (Variable == Outer.end() || !Where.Root ||
        !TU.Uses.isExposed(Variable->second))
      return;
    Exact = Where.Object;
    Mode = Mode == Access::Kind::Write ? Access::Kind::Assign : Mode;
  }
  if (Rehearsing)
    return;
  if (Repeated && Mode == Access::Kind::Write)
    refuse(Reason::NotFusable, At,
           "this write would be repeated for each strip",
           "move it out of the block, or into one of its loops");
  if (Repeated && Mode == Access::Kind::Read)
    Mode = Access::Kind::Reread;
  for (const Frame &Each : llvm::reverse(Frames))
    if (Each.Call && TU.Text.isSystem(Each.Function))
      At = locationOf(Each.Call);
  if (!Where.Need.empty() && !Bulk)
    Result.Found.Evidence.emplace(Where.Need, Now.Under);
  Result.Found.Accesses.push_back({Mode, At, Now.Under, Where.Root,
                                   std::move(Exact), Where.Object, Bulk,
                                   CurrentLoop, CurrentStatement});
}

void Interpreter::touchBytes(Access::Kind Mode, const Place &First,
                             const std::optional<Term> &Bytes, Location At) {
  std::optional<Extent> Exact;
  if (First.Root && First.Offset && Bytes)
    Exact = {First.Root, *First.Offset, *Bytes + First.Blur.value_or(0)};
  // The bytes may run on past a field.
  Place Where = First.Local ? anywhereIn(First) : First;
  if (Where.Local)
    Where.Local->Fields.clear();
  touch(Mode, Where, Exact, At, true);
}

/// What a producer sends or receives into is still there at its call, so a
/// block that is freed outside the loop is none of it. A consumer's buffers,
/// which the program takes to be done with, may be.
void Interpreter::release(const Place &Block, Location At) {
  if (!Block.Local && Code.Consumed.empty() && CurrentTarget < 0 && !Repeated) {
    ++StoreCount;
    ++WriteCount;
    return;
  }
  const size_t First = Result.Found.Accesses.size();
  touchBytes(Access::Kind::Write, Block, std::nullopt, At);
  for (Access &Each : llvm::drop_begin(Result.Found.Accesses, First))
    Each.Frees = true;
}

Value Interpreter::load(const Place &Where, QualType Type, Location At) {
  touch(Access::Kind::Read, Where, Address.extentOf(Where, Type), At);
  if (Where.Local)
    return slotPart(*Where.Local, Type);
  return Where.Root ? valueAt(Where, Type) : Value();
}

void Interpreter::store(const Place &Where, QualType Type, const Value &New,
                        Location At) {
  touch(Access::Kind::Write, Where, Address.extentOf(Where, Type), At);
  if (!Where.Local || !Where.Local->Key || Where.Local->Vague || Now.Dead)
    return;
  const Slot &Into = *Where.Local;
  Now.Slots[Into.Key] = withField(slotValue(Into.Key), Into.Fields, New);
  if (Into.Fields.empty())
    Now.Defined.insert(Into.Key);
}

} // namespace shingle
