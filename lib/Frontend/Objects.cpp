/// \file
/// Makes and destroys the structs and classes that live within a region.
#include "Interpreter.h"

using namespace clang;

namespace shingle {

Value Interpreter::evaluateList(const InitListExpr *List) {
  if (List->isTransparent() ||
      (List->getType()->isScalarType() && List->getNumInits() == 1))
    return evaluate(List->getInit(0));
  const std::vector<Value> Given = evaluateAll(List->inits());
  const RecordDecl *Record = List->getType()->getAsRecordDecl();
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
  Value Made;
  if (!Record || Record->isUnion() || (Class && Class->getNumBases()) ||
      llvm::any_of(Record->fields(),
                   [](const FieldDecl *Field) { return Field->isBitField(); }))
    return Made;
  for (const auto &[Field, Part] : llvm::zip(Record->fields(), Given))
    Made.Fields[Field] = std::make_shared<const Value>(Part);
  return Made;
}

void Interpreter::initialiseMembers(const CXXConstructorDecl *Constructor,
                                    const Place &This) {
  for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
    const Expr *Init = Initializer->getInit();
    const Value Given = evaluate(Init);
    if (const FieldDecl *Field = Initializer->getMember())
      store(Address.field(This, Field, true),
            Field->getType().getNonReferenceType(), Given, locationOf(Init));
    else if (This.Local)
      Now.Slots[This.Local->Key].Fields.insert(Given.Fields.begin(),
                                               Given.Fields.end());
  }
}

Value Interpreter::construct(const CXXConstructExpr *Construction) {
  if (const auto Known = constructContainer(Construction))
    return *Known;
  const CXXConstructorDecl *Constructor = Construction->getConstructor();
  const std::vector<Value> Given =
      evaluateAll({Construction->getArgs(), Construction->getNumArgs()});
  if (Constructor->isTrivial() || Construction->isElidable())
    return Given.empty() ? Value()
                         : load(Given[0].pointee(), Construction->getType(),
                                locationOf(Construction));
  const FunctionDecl *Definition = nullptr;
  if (!Constructor->hasBody(Definition))
    return callUnseen(Construction, Constructor, Given);
  if (Construction->getType()->isArrayType()) {
    // An array runs the constructor many times, as recursion would.
    return recurse(Definition, Construction, create(Construction, {}, true));
  }
  enter(Definition, Construction, create(Construction, {}), Given);
  return slotValue(Construction);
}

/// Runs a destructor now, as something that may or may not happen.
void Interpreter::destroyLater(const Place &Object, QualType Type,
                               const Stmt *Cause) {
  const CXXRecordDecl *Class =
      Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      TU.Text.isSystem(Class) || !Class->getDestructor())
    return;
  const Value Kept = Object.Local ? slotValue(Object.Local->Key) : Value();
  const FunctionDecl *Definition = nullptr;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (Destructor->hasBody(Definition))
    recurse(Definition, cast<Expr>(Cause), Object);
  else if (!Destructor->isDefaulted())
    callUnseen(cast<Expr>(Cause), Destructor, {Value::to(Object)});
  if (Object.Local)
    Now.Slots[Object.Local->Key] = Kept;
  for (const FieldDecl *Field : Class->fields())
    destroyLater(Address.field(Object, Field, false), Field->getType(), Cause);
  for (const CXXBaseSpecifier &Base : Class->bases())
    destroyLater(Object, Base.getType(), Cause);
}

} // namespace shingle
