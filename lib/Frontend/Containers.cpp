/// \file
/// The standard library's containers, iterators, smart pointers and streams,
/// known by what they promise and not by how they are written.
#include "Interpreter.h"

using namespace clang;

namespace shingle {
namespace {

enum class Family {
  None,
  Vector,
  Array,
  Span,
  Owner,
  Iterator,
  Nodes,
  Random,
  Stream
};

struct LibraryType {
  explicit LibraryType(QualType Type) {
    const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Type->getAsCXXRecordDecl());
    if (!Class || Class->getTemplateArgs().size() == 0 ||
        Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
      return;
    Element = Class->getTemplateArgs()[0].getAsType();
    const StringRef Name = Class->getName();
    if ((Name == "__normal_iterator" || Name == "__wrap_iter") &&
        Element->isPointerType()) {
      Kind = Family::Iterator;
      Element = Element->getPointeeType();
    }
    if (!Class->isInStdNamespace() || Kind != Family::None)
      return;
    const auto Among = [&](std::initializer_list<StringRef> Names) {
      return llvm::is_contained(Names, Name);
    };
    if (Name == "vector")
      Kind = Element->isBooleanType() ? Family::Nodes : Family::Vector;
    else if (Name == "basic_string")
      Kind = Family::Vector;
    else if (Name == "array")
      Kind = Family::Array;
    else if (Name == "span")
      Kind = Family::Span;
    else if (Among({"unique_ptr", "shared_ptr", "__shared_ptr",
                    "__shared_ptr_access"}))
      Kind = Family::Owner;
    else if (Among({"map", "set", "multimap", "unordered_map", "unordered_set",
                    "list", "deque"}))
      Kind = Family::Nodes;
    else if (Name.ends_with("_engine") || Name.ends_with("_distribution"))
      Kind = Family::Random;
    else if (Name.starts_with("basic_") &&
             (Name.ends_with("stream") || Name == "basic_ios"))
      Kind = Family::Stream;
    if (const ArrayType *Many = Element->getAsArrayTypeUnsafe();
        Many && Kind == Family::Owner)
      Element = Many->getElementType();
  }

  Family Kind = Family::None;
  QualType Element;
};

QualType objectType(const Expr *E) {
  return E->getType()->isPointerType() ? E->getType()->getPointeeType()
                                       : E->getType();
}

} // namespace

std::optional<Value> Interpreter::viewOf(const Place &Container, QualType Type,
                                         Location At) {
  const auto [Kind, Element] = LibraryType(Type);
  if (Kind != Family::Vector && Kind != Family::Array && Kind != Family::Span &&
      Kind != Family::Owner)
    return std::nullopt;
  if (At && Kind != Family::Array)
    touch(Access::Kind::Read, Container, Address.extentOf(Container, Type), At);
  const Place Header = Kind == Family::Span ? original(Container) : Container;
  const auto Query = [&](const AtomRef &Text, Atom::Type ValueType) {
    Atom Asked = *Text;
    Asked.ValueType = ValueType;
    Asked.NonNegative = ValueType != Atom::Type::Other;
    Asked.Isolated = Kind == Family::Vector;
    if (const auto Source = Address.extentOf(Header, Type);
        Source && Kind != Family::Array) {
      Asked.Sources.push_back(*Source);
      Asked.Need = Header.Need;
    }
    return makeAtom(Asked);
  };

  if (Kind == Family::Array) {
    Place First = Address.firstElement(Header, Element);
    if (First.Array)
      First.Array = member(Header.Name, ".data()");
    const auto *Class =
        cast<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl());
    const Term Length =
        Header.Shape.empty() || !Term(Header.Name).counters().empty()
            ? Term(Class->getTemplateArgs()[1].getAsIntegral().getExtValue())
            : Query(member(Header.Name, ".size()"), Atom::Type::WideUnsigned);
    return Value{.Int = Length, .Pointer = First};
  }
  if (Header.Local) {
    const Value Held = slotPart(*Header.Local, Type);
    return Kind == Family::Vector ? Value::to(anywhereIn(Header)) : Held;
  }
  if (!Header.Name || !Address.extentOf(Header, Type))
    return Value();
  const AtomRef Data =
      Header.Elements
          ? Header.Elements
          : member(Header.Name, Kind == Family::Owner ? ".get()" : ".data()");
  Value View = Value::to(Address.pointedAt(
      Query(Data, Atom::Type::Other), Element,
      Header.Shape.empty()
          ? ""
          : Header.Shape + (Kind == Family::Owner ? ".get()" : "")));
  if (Kind == Family::Owner)
    return View;
  View.Int = Query(member(Header.Name, ".size()"), Atom::Type::WideUnsigned);
  if (const auto Size = Address.sizeOf(*View.Pointer, Element);
      Size && Kind == Family::Vector)
    View.Pointer->Object = {View.Pointer->Root, 0, *View.Int * *Size};
  return View;
}

void Interpreter::touchContainer(Access::Kind Mode, const Place &Container,
                                 QualType Type, Location At) {
  const auto [Kind, Element] = LibraryType(Type);
  if (Kind == Family::Stream)
    return;
  const auto View = Kind == Family::Vector || (Kind == Family::Owner &&
                                               Mode == Access::Kind::Write)
                        ? viewOf(Container, Type, At)
                        : std::nullopt;
  touch(Mode,
        Container.Local && Kind == Family::Vector ? anywhereIn(Container)
                                                  : Container,
        Address.extentOf(Container, Type), At);
  if (!View || (Container.Local && Kind == Family::Vector))
    return;
  Place Elements = Element.isTriviallyCopyableType(Context)
                       ? anywhereIn(View->pointee())
                       : Place();
  const auto Size = Address.sizeOf(View->pointee(), Element);
  if (Mode == Access::Kind::Write && Elements.Object && Size && View->Int) {
    // Whatever it grows into is new, so its extent beforehand is all that
    // counts.
    const auto Before = [](const AtomRef &Query) {
      Atom Copy = *Query;
      Copy.Sources.clear();
      return makeAtom(Copy);
    };
    Elements.Object = {Before(Elements.Root), 0,
                       *Size * Before(View->Int->atom())};
  }
  touch(Mode, Elements, Elements.Object, At, true);
}

/// Records what a library function may do through one argument, given that it
/// keeps to the object or the string that the argument leads to.
void Interpreter::touchArgument(const Value &Given, const Expr *Argument) {
  const QualType Type =
      Argument->isGLValue() ? Argument->getType() : objectType(Argument);
  if ((!Argument->isGLValue() && !Argument->getType()->isPointerType()) ||
      Type->isFunctionType())
    return;
  const bool Constant = Context.getBaseElementType(Type).isConstQualified() ||
                        isa<StringLiteral>(Argument->IgnoreParenImpCasts());
  for (const auto Mode : {Access::Kind::Read, Access::Kind::Write}) {
    if (Mode == Access::Kind::Write && Constant)
      break;
    if (Argument->isGLValue())
      touchContainer(Mode, Given.pointee(), Type, locationOf(Argument));
    else
      touchBytes(Mode, Given.pointee(), std::nullopt, locationOf(Argument));
  }
}

Value Interpreter::asIterator(Value Iterator, QualType Type) {
  const auto [Kind, Element] = LibraryType(Type);
  if (Kind != Family::Iterator || !Iterator.Origin)
    return Iterator;
  Place Held = *Iterator.Origin;
  Held.Blur = Held.Blur ? Held.Blur : Address.sizeOf(Held, Type);
  Held.Name = Held.Name ? member(Held.Name, ".base()") : nullptr;
  Held.Shape.clear();
  return Held.Root ? valueAt(Held, Context.getPointerType(Element)) : Value();
}

Value Interpreter::callIterator(const CallExpr *Call, Arguments Given) {
  struct Operand {
    Place Where;
    Value Held;
    QualType Type;
  };
  std::vector<Operand> Operands;
  for (const Expr *Each : Given) {
    const LibraryType Type(Each->getType());
    const Place Where = locate(Each);
    Operands.push_back(
        {Where,
         asIterator(load(Where, Each->getType(), locationOf(Each)),
                    Each->getType()),
         Type.Kind == Family::Iterator ? Context.getPointerType(Type.Element)
                                       : Each->getType()});
  }
  const Operand &First = Operands.front(), &Last = Operands.back();
  const auto Apply = [&](BinaryOperatorKind Kind, const Value &Right,
                         QualType RightType) {
    return applyOperator(Kind, First.Held, First.Type, Right, RightType);
  };
  const auto Update = [&](const Value &New) {
    store(First.Where, Given[0]->getType(), New, locationOf(Call));
    return Call->isGLValue() ? Value::to(First.Where) : First.Held;
  };
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  switch (const OverloadedOperatorKind Kind =
              Operator ? Operator->getOperator() : OO_None) {
  case OO_None:
    return Value::to(create(Call, First.Held));
  case OO_Star:
  case OO_Arrow:
    return First.Held;
  case OO_Subscript:
    return Apply(BO_Add, Last.Held, Last.Type);
  case OO_PlusPlus:
  case OO_MinusMinus:
    return Update(Apply(Kind == OO_PlusPlus ? BO_Add : BO_Sub, {.Int = Term(1)},
                        Context.IntTy));
  case OO_PlusEqual:
  case OO_MinusEqual:
    return Update(
        Apply(Kind == OO_PlusEqual ? BO_Add : BO_Sub, Last.Held, Last.Type));
  case OO_Equal:
    return Update(Last.Held);
  default:
    return Apply(BinaryOperator::getOverloadedOpcode(Kind), Last.Held,
                 Last.Type);
  }
}

std::optional<Value> Interpreter::callContainer(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !TU.Text.isSystem(Callee))
    return std::nullopt;
  llvm::SmallVector<const Expr *> Given(Call->arguments());
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    Given.insert(Given.begin(), Member->getImplicitObjectArgument());
  else if (!isa<CXXOperatorCallExpr>(Call))
    return std::nullopt;
  const auto Has = [&](Family Kind) {
    return llvm::any_of(Given, [&](const Expr *Each) {
      return LibraryType(Each->getType()).Kind == Kind;
    });
  };
  const QualType Type =
      isa<CXXMemberCallExpr>(Call) ? objectType(Given[0]) : Given[0]->getType();
  const auto [Kind, Element] = LibraryType(Type);
  if (Kind == Family::Iterator
          ? !Given[0]->getType()->isPointerType()
          : Kind == Family::None && Has(Family::Iterator) &&
                Callee->getOverloadedOperator() == OO_Plus)
    return callIterator(Call, Given);
  const bool JoinsStrings =
      Callee->getOverloadedOperator() == OO_Plus && Has(Family::Vector);
  if ((Kind == Family::None && !JoinsStrings) || Kind == Family::Iterator)
    return std::nullopt;

  const Location At = locationOf(Call);
  const std::vector<Value> Values = evaluateAll(Given);
  const Place Object = Values[0].pointee();
  const std::string Name = Callee->getNameAsString();
  const auto Is = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  const auto Number = [&](size_t I) {
    return I < Values.size() ? exact(Values[I].Int, Given[I]->getType())
                             : std::nullopt;
  };
  const bool Looks =
      Is({"operator[]", "at", "data", "begin", "cbegin", "end", "cend", "front",
          "back", "size", "length", "empty", "get", "operator*", "operator->",
          "c_str", "subspan", "first"});
  if (const auto View = Looks ? viewOf(Object, Type, At) : std::nullopt) {
    const auto Moved = [&](const std::optional<Term> &By) {
      return Address.advance(View->pointee(), Element, By);
    };
    CheckCount +=
        Name == "at" || TU.Preprocessor.isMacroDefined("_GLIBCXX_ASSERTIONS");
    if (Is({"size", "length"}))
      return Value{.Int = View->Int};
    if (Name == "empty")
      return Value{.Int = View->Int
                              ? std::optional(compare(*View->Int, "==", 0))
                              : std::nullopt};
    if (Is({"end", "cend", "back"}))
      return Value::to(Moved(View->Int
                                 ? std::optional(*View->Int - (Name == "back"))
                                 : std::nullopt));
    if (Name == "first")
      return Value{.Int = Number(1), .Pointer = View->Pointer};
    if (Name == "subspan")
      return Value{.Int = Given.size() == 3 && !isa<CXXDefaultArgExpr>(Given[2])
                              ? Number(2)
                              : std::nullopt,
                   .Pointer = Moved(Number(1))};
    return Value::to(Is({"operator[]", "at"}) ? Moved(Number(1))
                                              : View->pointee());
  }

  if (Kind == Family::Stream || Kind == Family::Random)
    noteOrdered(Call);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method)
    touchContainer(Access::Kind::Read, Object, Type, At);
  if (Method && !Method->isConst())
    touchContainer(Access::Kind::Write, Object, Type, At);
  for (size_t I = Method ? 1 : 0; I < Given.size(); ++I) {
    if (LibraryType(Given[I]->getType()).Kind == Family::Iterator)
      touchBytes(Access::Kind::Read, Values[I].pointee(), std::nullopt, At);
    else if (Callee->getOverloadedOperator() != OO_LessLess ||
             !Given[I]->getType()->isVoidPointerType())
      touchArgument(Values[I], Given[I]);
  }
  return Call->isGLValue()
             ? Value::to(Name.ends_with("=")     ? Object
                         : Kind == Family::Nodes ? Address.partOf(Object, Type)
                                                 : Place())
             : Value();
}

std::optional<Value>
Interpreter::constructContainer(const CXXConstructExpr *Construction) {
  const auto [Kind, Element] = LibraryType(Construction->getType());
  const Arguments Given(Construction->getArgs(), Construction->getNumArgs());
  const CXXRecordDecl *Class = Construction->getConstructor()->getParent();
  if (Class->isInStdNamespace() && Class->getName() == "allocator")
    return Value();
  if (Kind == Family::None || Kind == Family::Array)
    return std::nullopt;
  const Location At = locationOf(Construction);
  if (Kind == Family::Iterator)
    return Given.empty()
               ? Value()
               : asIterator(evaluateLoaded(Given[0]), Given[0]->getType());
  const std::vector<Value> Values = evaluateAll(Given);
  if (Kind == Family::Span && Given.size() == 2)
    return Value{.Int = Values[1].Int, .Pointer = Values[0].Pointer};
  if (Kind == Family::Span || Kind == Family::Owner) {
    if (!Given.empty() && Given[0]->getType()->isPointerType())
      return Values[0];
    Value View = Given.empty()
                     ? Value()
                     : viewOf(Values[0].pointee(), Given[0]->getType(), At)
                           .value_or(Value());
    if (Kind == Family::Owner && !Given.empty() && Given[0]->isXValue())
      touchArgument(Values[0], Given[0]);
    return View;
  }
  if (Kind == Family::Stream)
    noteOrdered(Construction);
  for (const auto &[Argument, Each] : llvm::zip(Given, Values)) {
    if (Argument->isGLValue())
      touchArgument(Each, Argument);
    else if (Argument->getType()->isPointerType() ||
             LibraryType(Argument->getType()).Kind == Family::Iterator)
      touchBytes(Access::Kind::Read, Each.pointee(), std::nullopt, At);
  }
  return Value();
}

} // namespace shingle
