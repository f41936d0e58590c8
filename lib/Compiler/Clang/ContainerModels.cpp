/// \file
/// A member that only looks at a row becomes pointer arithmetic. Any other
/// keeps to its object, to what its arguments lead to, and to the program's
/// code that it calls back.
#include "ContainerModels.h"
#include "Families.h"
#include "ModelBuilder.h"

using namespace clang;

namespace shingle::compiler {
namespace {

using enum ModelBuilder::Mode;
using Node = ModelBuilder::Node;
using ir::BinaryOp;
using ir::EffectKind;

bool hasRow(Family Kind) {
  return llvm::is_contained(
      {Family::Vector, Family::Array, Family::Span, Family::Owner}, Kind);
}

/// Those of argument \p I, which is a container of \p Type or points at one.
Node elementsOf(ModelBuilder &M, unsigned I, QualType Type) {
  return M.value(ir::ElementsOf{M.object(I, Type)},
                 M.L.TU.Context.getPointerType(LibraryType(Type).Element));
}

/// For a container of \p Type whose elements may pass to another.
void noteMove(ModelBuilder &M, QualType Type, unsigned From, Node To) {
  if (llvm::is_contained({Family::Vector, Family::Nodes},
                         LibraryType(Type).Kind))
    M.add(ir::Move{M.argument(From), To});
}

const ir::Node *modelIterator(Lowering &L, const CallExpr *Call,
                              llvm::ArrayRef<const Expr *> Given) {
  ir::Nodes Objects;
  for (const Expr *Each : Given)
    Objects.push_back(lowerObject(L, Each));
  ModelBuilder M(L, Call, Objects);
  ir::Nodes Held;
  for (unsigned I = 0; I < M.size(); ++I) {
    const QualType Type = Given[I]->getType();
    Held.push_back(
        M.let(M.unwrap(M.value(ir::Load{M.argument(I)}, Type), Type)));
  }
  const Node First = Held.front(), Last = Held.back();
  const auto Update = [&](Node New) {
    M.store(M.argument(0), New);
    return Call->isGLValue() ? M.argument(0) : First;
  };
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  switch (const OverloadedOperatorKind Kind =
              Operator ? Operator->getOperator() : OO_None) {
  case OO_None:
    M.gives(M.designate(ir::Temporary{First}, Call->getType()));
    break;
  case OO_Star:
  case OO_Arrow:
    M.gives(First);
    break;
  case OO_Subscript:
    M.gives(M.binary(BinaryOp::Add, First, Last));
    break;
  case OO_PlusPlus:
  case OO_MinusMinus:
    M.gives(Update(
        M.binary(Kind == OO_PlusPlus ? BinaryOp::Add : BinaryOp::Subtract,
                 First, M.integer(1))));
    break;
  case OO_PlusEqual:
  case OO_MinusEqual:
    M.gives(Update(
        M.binary(Kind == OO_PlusEqual ? BinaryOp::Add : BinaryOp::Subtract,
                 First, Last)));
    break;
  case OO_Equal:
    M.gives(Update(Last));
    break;
  default:
    if (const auto Op =
            lowerOperator(BinaryOperator::getOverloadedOpcode(Kind)))
      M.gives(M.binary(*Op, First, Last));
  }
  return M.call(Call->getDirectCallee());
}

/// The members that only find their way about a row.
bool onlyLooks(StringRef Name) {
  return llvm::is_contained({"operator[]", "at", "data", "begin", "cbegin",
                             "end", "cend", "front", "back", "size", "length",
                             "empty", "get", "operator*", "operator->", "c_str",
                             "subspan", "first"},
                            Name);
}

Node lookAtRow(ModelBuilder &M, StringRef Name, QualType Type) {
  const QualType Element = LibraryType(Type).Element,
                 Pointer = M.L.TU.Context.getPointerType(Element);
  const Node Row = M.let(elementsOf(M, 0, Type));
  if (Name == "at")
    M.effect(EffectKind::MayThrow);
  if (Name == "at" || M.L.TU.Preprocessor.isMacroDefined("_GLIBCXX_ASSERTIONS"))
    M.effect(EffectKind::MayAbort);
  const auto Length = [&] {
    return M.value(ir::Unary{ir::UnaryOp::Length, Row},
                   M.L.TU.Context.LongLongTy);
  };
  const auto At = [&](Node Index) {
    return M.designate(ir::Element{Row, Index, Name == "at"}, Element);
  };
  if (Name == "size" || Name == "length")
    return Length();
  if (Name == "empty")
    return M.binary(BinaryOp::Equal, Length(), M.integer(0));
  if (Name == "end" || Name == "cend")
    return At(Length());
  if (Name == "back")
    return At(M.binary(BinaryOp::Subtract, Length(), M.integer(1)));
  if (Name == "operator[]" || Name == "at")
    return At(M.number(1));
  if (Name == "first")
    return M.value(ir::Slice{Row, M.number(1)}, Pointer);
  if (Name == "subspan") {
    const bool Counted =
        M.size() == 3 && !isa<CXXDefaultArgExpr>(M.expression(2));
    return M.value(
        ir::Slice{At(M.number(1)), Counted ? M.number(2) : nullptr, true},
        Pointer);
  }
  return M.designate(ir::Deref{Row}, Element);
}

/// Whether a member of a node container leaves its elements' values alone.
bool onlyFinds(StringRef Name) {
  return Name.starts_with("push_") || Name.starts_with("emplace") ||
         Name.ends_with("_bound") ||
         llvm::is_contained({"operator[]", "at", "find", "count", "contains",
                             "size", "empty", "begin", "end", "cbegin", "cend",
                             "front", "back", "try_emplace", "reserve"},
                            Name);
}

void touchOwnObject(ModelBuilder &M, const CXXMethodDecl *Method,
                    QualType Type) {
  const Family Kind = LibraryType(Type).Kind;
  const auto Reach =
      Kind == Family::Nodes && onlyFinds(Method->getNameAsString())
          ? ir::TouchKind::Object
          : ir::TouchKind::Contents;
  M.touch(Read, Reach, M.object(0, Type));
  if (!Method->isConst())
    M.touch(Write, Reach, M.object(0, Type));
  if (Kind == Family::Span)
    M.touch(Read, ir::TouchKind::Bytes, elementsOf(M, 0, Type));
  else if (isView(Type))
    M.touchAnything(Read);
}

/// A stream's only indirect calls are to manipulators and to its buffer.
Callbacks callbacksOfStream(ModelBuilder &M, const FunctionDecl *Callee) {
  Callbacks Found{M.L.TU.Callbacks.of(Callee).Functions};
  Found.Functions.set_union(M.L.TU.Callbacks.ofStreams().Functions);
  for (unsigned I = 1; I < M.size(); ++I) {
    if (!M.type(I)->isFunctionPointerType())
      continue;
    const auto *Named =
        dyn_cast<DeclRefExpr>(M.expression(I)->IgnoreParenImpCasts());
    const FunctionDecl *Function =
        Named ? Named->getDecl()->getAsFunction() : nullptr;
    Found.Indirect |= !Function;
    if (Function && !isOfLibrary(Function))
      Found.Functions.insert(Function);
  }
  return Found;
}

void modelMember(ModelBuilder &M, const FunctionDecl *Callee, QualType Type) {
  const auto [Kind, Element] = LibraryType(Type);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const std::string Name = Callee->getNameAsString();
  const OverloadedOperatorKind Operator = Callee->getOverloadedOperator();
  if (Kind == Family::Stream)
    M.effect(mayBeFile(M.expression(0)) ? EffectKind::File
                                        : EffectKind::Stream);
  else if (Kind == Family::Random)
    M.effect(EffectKind::Ordered);
  if (Name == "at" || Name == "substr")
    M.effect(EffectKind::MayThrow);
  if (Method)
    touchOwnObject(M, Method, Type);

  for (unsigned I = Method ? 1 : 0; I < M.size(); ++I) {
    // That prints the address.
    if (Operator == OO_LessLess && M.type(I)->isVoidPointerType())
      continue;
    if (LibraryType(M.type(I)).Kind != Family::Iterator)
      M.touchArgument(I);
    if (Element.isNull() || !Element->isPointerType())
      M.touchThrough(I, Operator == OO_GreaterGreater ? Write : Read);
    if (M.expression(I)->isXValue() ||
        (M.expression(I)->isGLValue() && Name == "swap"))
      noteMove(M, M.type(I), I, M.argument(0));
    if (Name == "swap")
      noteMove(M, Type, 0, M.argument(I));
  }
  M.callBack(Kind == Family::Stream ? callbacksOfStream(M, Callee)
                                    : M.L.TU.Callbacks.of(Callee));
  if (M.Cause->isGLValue() && StringRef(Name).ends_with("="))
    M.gives(M.argument(0));
  else if (M.Cause->isGLValue() && Kind == Family::Nodes)
    M.gives(elementsOf(M, 0, Type));
}

void constructOwner(ModelBuilder &M, const CXXConstructExpr *Construction) {
  const QualType First = M.type(0),
                 Pointer = M.L.TU.Context.getPointerType(
                     LibraryType(Construction->getType()).Element);
  const bool Shares =
      Construction->getConstructor()->getParent()->getName() != "unique_ptr";
  // The count of owners has no address that can be told.
  if (Shares)
    M.effect(EffectKind::HiddenState);
  if (First->isPointerType()) {
    // A shared pointer hides how its object ends, so no destructor shows it.
    if (Shares && (M.size() > 1 ||
                   M.L.TU.Callbacks.hasOwnDestructor(First->getPointeeType())))
      M.refuse("this pointer's deleter cannot be followed",
               "make the pointer above the pragma, or use 'std::unique_ptr'");
    const Node Owned = M.let(M.expression(0)->isGLValue()
                                 ? M.value(ir::Load{M.argument(0)}, First)
                                 : M.argument(0));
    M.add(ir::Free{Owned});
    return M.gives(Owned);
  }
  const Node Row = hasRow(LibraryType(First).Kind)
                       ? M.let(elementsOf(M, 0, First))
                       : M.unknown();
  if (M.expression(0)->isXValue())
    M.touchArgument(0);
  // With a second argument, it shares the ownership and points elsewhere.
  M.gives(M.value(
      ir::Convert{ir::Conversion::Retype, M.size() > 1 ? M.argument(1) : Row},
      Pointer));
}

/// For a container that copies or takes over what its arguments lead to.
void constructHolder(ModelBuilder &M, const CXXConstructExpr *Construction) {
  const auto [Kind, Element] = LibraryType(Construction->getType());
  if (Kind == Family::Stream)
    M.effect(mayBeFile(Construction) ? EffectKind::File : EffectKind::Stream);
  for (unsigned I = 0; I < M.size(); ++I) {
    const Expr *Argument = M.expression(I);
    if (Argument->isGLValue())
      M.touchArgument(I);
    else if (M.type(I)->isPointerType())
      M.touch(Read, ir::TouchKind::Bytes, M.argument(I));
    if (!Element->isPointerType() || !Argument->isGLValue())
      M.touchThrough(I, Read);
    if (Argument->isXValue())
      noteMove(M, M.type(I), I, nullptr);
  }
  if (Kind != Family::Stream)
    M.callBack(M.L.TU.Callbacks.of(Construction->getConstructor()));
}

} // namespace

const ir::Node *modelContainer(Lowering &L, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Call) ||
      !isOfLibrary(Callee))
    return nullptr;
  llvm::SmallVector<const Expr *> Given(Call->arguments());
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    Given.insert(Given.begin(), Member->getImplicitObjectArgument());
  const bool ThroughPointer = Given[0]->getType()->isPointerType();
  const QualType Type = isa<CXXMemberCallExpr>(Call) && ThroughPointer
                            ? Given[0]->getType()->getPointeeType()
                            : Given[0]->getType();
  const Family Kind = LibraryType(Type).Kind;
  const auto Adds = [&](Family Wanted) {
    return Callee->getOverloadedOperator() == OO_Plus &&
           llvm::any_of(Given, [&](const Expr *Each) {
             return LibraryType(Each->getType()).Kind == Wanted;
           });
  };
  if (Kind == Family::Iterator)
    return ThroughPointer ? nullptr : modelIterator(L, Call, Given);
  if (Kind == Family::None && Adds(Family::Iterator))
    return modelIterator(L, Call, Given);
  if (Kind == Family::None && !Adds(Family::Vector))
    return nullptr;
  // These only wrap the container or its ends, and can be followed.
  if (hasRow(Kind) &&
      (Callee->getOverloadedOperator() == OO_Pipe ||
       llvm::is_contained({"rbegin", "rend", "crbegin", "crend"},
                          calleeName(Call))))
    return nullptr;

  ModelBuilder M(L, Call, llvm::ArrayRef(Given));
  if (const std::string Name = Callee->getNameAsString();
      hasRow(Kind) && onlyLooks(Name))
    M.gives(lookAtRow(M, Name, Type));
  else
    modelMember(M, Callee, Type);
  return M.call(Callee);
}

const ir::Node *modelContainer(Lowering &L,
                               const CXXConstructExpr *Construction) {
  const auto [Kind, Element] = LibraryType(Construction->getType());
  const llvm::ArrayRef<const Expr *> Given(Construction->getArgs(),
                                           Construction->getNumArgs());
  const CXXRecordDecl *Class = Construction->getConstructor()->getParent();
  if (Class->isInStdNamespace() && Class->getName() == "allocator")
    return L.make(ir::Unknown{lowerAll(L, Given)}, Construction);
  if (Kind == Family::None || Kind == Family::Array)
    return nullptr;
  if (Given.empty() &&
      llvm::is_contained({Family::Iterator, Family::Owner, Family::Span}, Kind))
    return L.make(ir::Unknown{}, Construction);
  if (Kind == Family::Iterator)
    return L.make(
        ir::Convert{LibraryType(Given[0]->getType()).Kind == Family::Iterator
                        ? ir::Conversion::FromIterator
                        : ir::Conversion::Same,
                    lowerValue(L, Given[0])},
        Construction);

  ModelBuilder M(L, Construction, Given);
  if (Kind == Family::Owner)
    constructOwner(M, Construction);
  else if (Kind != Family::Span)
    constructHolder(M, Construction);
  else if (M.size() == 2)
    M.gives(M.value(ir::Slice{M.argument(0), M.number(1)},
                    L.TU.Context.getPointerType(Element)));
  else if (hasRow(LibraryType(M.type(0)).Kind))
    M.gives(elementsOf(M, 0, M.type(0)));
  return M.call(Construction->getConstructor());
}

} // namespace shingle::compiler
