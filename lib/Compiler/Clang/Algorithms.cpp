/// \file
/// Which algorithms have a twin, and the loops of those that only move memory.
#include "Algorithms.h"
#include "Families.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace shingle::compiler {
namespace {

/// What a pointer or a vector's iterator leads to. Null for any other type.
QualType rowElementOf(QualType Iterator) {
  const auto [Kind, Element] = LibraryType(Iterator);
  return Kind == Family::Iterator ? Element : Iterator->getPointeeType();
}

/// Whether a twin can count the elements between two of these in advance.
bool isCountable(QualType Iterator) {
  const CXXRecordDecl *Class = Iterator->getAsCXXRecordDecl();
  if (!rowElementOf(Iterator).isNull())
    return true;
  if (!Class || !isOfLibrary(Class))
    return false;
  const auto *View = dyn_cast<CXXRecordDecl>(Class->getDeclContext());
  return View ? View->getName() == "iota_view"
              : Class->getName() == "reverse_iterator" &&
                    isCountable(LibraryType(Iterator).Element);
}

/// Writes the loop of `copy`, `copy_n`, `fill` or `fill_n`. Its parameters are
/// its cursors.
class MovingLoop {
public:
  MovingLoop(Lowering &L, const FunctionDecl *Function)
      : L(L), Function(Function), At(encode(Function->getLocation())),
        Copies(plainName(Function).starts_with("copy")),
        Counted(plainName(Function).ends_with("_n")) {}

  /// Whether to assign an element only stores its bytes.
  bool isPlain() const {
    const QualType To = rowElementOf(type(target())),
                   From = Copies ? rowElementOf(type(0)) : type(2);
    if (To.isNull() || From.isNull() || To.isVolatileQualified() ||
        From.isVolatileQualified() || (Counted && !type(1)->isIntegerType()))
      return false;
    return L.TU.Context.hasSameUnqualifiedType(To, From)
               ? To.isTriviallyCopyableType(L.TU.Context)
               : !Copies && To->isArithmeticType() && From->isArithmeticType();
  }

  const ir::Node *lower() {
    ir::Nodes Steps = {advance(0)};
    if (Copies)
      Steps.push_back(advance(2));
    if (Counted)
      Steps.push_back(L.effect(
          ir::Assign{parameter(1),
                     L.value(ir::Binary{ir::BinaryOp::Subtract,
                                        load(parameter(1)), integer(1)},
                             At, type(1))},
          At));
    const ir::Node *Value = load(Copies ? element(0) : parameter(2));
    const ir::Node *Loop = L.Out.make(
        ir::Loop{
            .Test = Counted
                        ? combine(ir::BinaryOp::Greater, count(), integer(0))
                        : combine(ir::BinaryOp::NotEqual, cursor(0), cursor(1)),
            .Body = L.effect(ir::Assign{element(target()),
                                        L.value(ir::Unknown{{Value}}, At,
                                                rowElementOf(type(target())))},
                             At),
            .Step = L.effect(ir::Sequence{Steps}, At),
            .CutIf = {Copies ? readsAhead() : nullptr}},
        At);
    return L.Out.make(ir::Block{{Loop}}, At);
  }

private:
  using Node = const ir::Node *;

  unsigned target() const { return Copies ? 2 : 0; }
  QualType type(unsigned I) const {
    return Function->getParamDecl(I)->getType().getNonReferenceType();
  }
  QualType pointerType(unsigned I) const {
    return L.TU.Context.getPointerType(rowElementOf(type(I)));
  }

  Node parameter(unsigned I) {
    return lowerName(L, Function->getParamDecl(I), At);
  }
  Node load(Node Object) {
    return L.Out.make(ir::Load{Object}, At, Object->Ty);
  }
  Node integer(int64_t Value) {
    return L.Out.make(ir::Integer{Value}, At, L.Out.Basic.Long);
  }
  Node combine(ir::BinaryOp Op, Node Left, Node Right) {
    return L.Out.make(ir::Binary{Op, Left, Right}, At, L.Out.Basic.Long);
  }
  Node cursor(unsigned I) {
    return L.value(ir::Convert{type(I)->isPointerType()
                                   ? ir::Conversion::Retype
                                   : ir::Conversion::FromIterator,
                               load(parameter(I))},
                   At, pointerType(I));
  }
  Node element(unsigned I) {
    return L.object(ir::Deref{cursor(I)}, At, rowElementOf(type(I)));
  }
  Node advance(unsigned I) {
    return L.effect(
        ir::Assign{parameter(I),
                   L.value(ir::Binary{ir::BinaryOp::Add, cursor(I), integer(1)},
                           At, pointerType(I))},
        At);
  }
  Node count() {
    return Counted ? L.Out.make(
                         ir::Convert{ir::Conversion::Widen, load(parameter(1))},
                         At, L.Out.Basic.Long)
                   : combine(ir::BinaryOp::Subtract, cursor(1), cursor(0));
  }

  /// A copy into the midst of its source is against the standard, but works as
  /// long as it is one `memmove`.
  Node readsAhead() {
    const auto Shift = [&] {
      return combine(ir::BinaryOp::Subtract, cursor(2), cursor(0));
    };
    return combine(ir::BinaryOp::Add,
                   combine(ir::BinaryOp::LessEqual, Shift(), integer(0)),
                   combine(ir::BinaryOp::GreaterEqual, Shift(), count()));
  }

  Lowering &L;
  const FunctionDecl *const Function;
  const Location At;
  const bool Copies, Counted;
};

bool movesMemory(const FunctionDecl *Function) {
  return Function->isInStdNamespace() && Function->getNumParams() == 3 &&
         llvm::is_contained({"copy", "copy_n", "fill", "fill_n"},
                            plainName(Function));
}

bool hasTwin(const FunctionDecl *Callee) {
  static const llvm::StringMap<std::vector<unsigned>> Arguments = {
      {"accumulate", {3, 4}}, {"copy", {3}},        {"copy_n", {3}},
      {"fill", {3}},          {"fill_n", {3}},      {"for_each", {3}},
      {"generate", {3}},      {"generate_n", {3}},  {"inner_product", {4}},
      {"iota", {3}},          {"transform", {4, 5}}};
  const StringRef Name = plainName(Callee);
  // Since C++20 a sum is moved from, which shows only in a class.
  const bool Sums = Name == "accumulate" || Name == "inner_product";
  return isOfLibrary(Callee) &&
         llvm::is_contained(Arguments.lookup(Name), Callee->getNumParams()) &&
         isCountable(Callee->getParamDecl(0)->getType()) &&
         (!Name.ends_with("_n") ||
          Callee->getParamDecl(1)->getType()->isIntegerType()) &&
         (!Sums || Callee->getReturnType()->isArithmeticType());
}

/// The text of \p Call serves every instance of the template that it is in.
bool hasTwinInAllInstances(const Program &TU, const FunctionDecl *Function,
                           const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto Bodies =
      TU.File.Instances.find(Function->getBody()->getBeginLoc());
  if (Bodies == TU.File.Instances.end())
    return true;
  bool All = true;
  for (const Stmt *Body : Bodies->second)
    walk(Body, [&](const Stmt *S) {
      if (const auto *Same = dyn_cast<CallExpr>(S);
          Same && Same->getRParenLoc() == Call->getRParenLoc()) {
        // Only this instance's elements are known to be plain.
        const FunctionDecl *Other = Same->getDirectCallee();
        All &= Other == Callee ||
               (Other && !movesMemory(Callee) && hasTwin(Other));
      }
      return All;
    });
  return All;
}

} // namespace

const ir::Node *lowerAsLoop(Lowering &L, const FunctionDecl *Function) {
  if (!movesMemory(Function))
    return nullptr;
  MovingLoop Loop(L, Function);
  return Loop.isPlain() ? Loop.lower() : nullptr;
}

OrRefusal<LoopSyntax> editAlgorithm(const Lowering &L, const ir::Node *Made,
                                    bool InCallee) {
  const Source &Text = L.TU.Text;
  const auto *Call = cast<CallExpr>(L.Origins.at(Made).Bare);
  const auto *Named =
      dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
  const std::string Name = calleeName(Call).str();
  if (!Named || Named->hasExplicitTemplateArgs() ||
      !hasTwin(Call->getDirectCallee()))
    return Refusal{Reason::NoLoop, Made->At,
                   "'" + Name +
                       "' is the library's, and cannot be cut into strips",
                   "write it as a 'for' loop"};
  if (InCallee &&
      !hasTwinInAllInstances(
          L.TU, L.Declared.origin<FunctionDecl>(*functionOf(Made)), Call))
    return Refusal{Reason::NoLoop, Made->At,
                   "another instance of this template calls '" + Name +
                       "' with other types",
                   "write it as a 'for' loop"};
  const auto Callee = Text.span(Named->getSourceRange()),
             Last = Text.span(Named->getEndLoc());
  LoopSyntax Syntax;
  Syntax.Arguments = Callee && Last ? Text.afterNextToken(*Last) : 0;
  if (!Syntax.Arguments || Named->getEndLoc().isMacroID())
    return Refusal{Reason::Macro, Made->At,
                   "the call of '" + Name + "' is inside a macro",
                   "write it out here, or make the macro a function"};
  Syntax.Form = LoopSyntax::Kind::Algorithm;
  Syntax.Algorithm = Name;
  Syntax.Callee = *Callee;
  Syntax.Whole = Syntax.Own = StatementSpan{*Callee};
  return Syntax;
}

} // namespace shingle::compiler
