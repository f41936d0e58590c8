/// \file
/// Finds the statements through which a closure is in use, and looks for a
/// change among them.
#include "Captures.h"
#include "Syntax.h"

#include "Compiler/IR/MpiFunctions.h"
#include "Shared/MpiOps.h"

using namespace clang;

namespace shingle::compiler {
namespace {

/// Whether the callee may change what it is given, but keeps no way to it.
bool onlyFills(const CallExpr *Call) {
  const StringRef Name = calleeName(Call);
  if (const mpi::Operation *Op = mpi::findOperation(Name))
    return Op->isBlocking();
  const FunctionDecl *Callee = Call->getDirectCallee();
  return isLocalQuery(Name) ||
         (Callee && isOfLibrary(Callee) &&
          (Callee->getOverloadedOperator() == OO_GreaterGreater ||
           llvm::is_contained({"swap", "scanf", "fscanf", "sscanf"}, Name)));
}

/// What some code does with one variable.
class ChangeFinder {
public:
  explicit ChangeFinder(const VarDecl *Variable) : Variable(Variable) {}

  /// \p Kept says that a reference to \p S, if it is an object, may last.
  void scan(const Stmt *S, bool Kept = false) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      return scanClosure(Lambda);
    if (isa<UnaryExprOrTypeTraitExpr>(S) || isRead(S))
      return;
    Escapes |= isVariable(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    const Expr *Target = Binary && Binary->isAssignmentOp() ? Binary->getLHS()
                         : Unary && Unary->isIncrementDecrementOp()
                             ? Unary->getSubExpr()
                             : nullptr;
    const bool Keeps =
        isa<CallExpr, CXXConstructExpr, DeclStmt, InitListExpr, ReturnStmt>(
            S) ||
        (Unary && Unary->getOpcode() == UO_AddrOf) ||
        (Kept && !(Cast && Cast->getCastKind() == CK_LValueToRValue));
    for (const Stmt *Part : partsOf(S)) {
      if ((Part == Target && !Kept && isVariable(Target->IgnoreParens())) ||
          (Call && onlyFills(Call) && isHandedOver(cast<Expr>(Part))))
        Changes = true;
      else
        scan(Part, Keeps);
    }
  }

  /// The code changes it; and it lets other code do so.
  bool Changes = false, Escapes = false;

private:
  bool isVariable(const Stmt *S) const {
    return isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable;
  }

  /// A load of the variable, or a view of it as a constant.
  bool isRead(const Stmt *S) const {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    return Cast && isVariable(Cast->getSubExpr()->IgnoreParens()) &&
           (Cast->getCastKind() == CK_LValueToRValue ||
            Cast->getType().isConstQualified());
  }

  bool isHandedOver(const Expr *Argument) const {
    Argument = Argument->IgnoreParens();
    const auto *Address = dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
    return isVariable(Address && Address->getOpcode() == UO_AddrOf
                          ? Address->getSubExpr()->IgnoreParens()
                          : Argument);
  }

  /// A closure runs at any time, so it may only read.
  void scanClosure(const LambdaExpr *Lambda) {
    for (const auto &[Capture, Value] :
         llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
      if (Lambda->isInitCapture(&Capture)) {
        scan(Value, true);
      } else if (Capture.capturesVariable() &&
                 Capture.getCapturedVar() == Variable &&
                 (Capture.getCaptureKind() == LCK_ByRef ||
                  Lambda->isMutable())) {
        ChangeFinder Within(Variable);
        Within.scan(Lambda->getBody());
        Escapes |= Within.Escapes || Within.Changes;
      }
    }
  }

  const VarDecl *Variable;
};

/// Whether \p S may keep \p Holder's closure for later, and not only call it or
/// pass it to a function.
bool mayKeepClosure(const Stmt *S, const VarDecl *Holder) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
  const bool Uses = Operator ? Operator->getOperator() == OO_Call
                             : Call && !isa<CXXMemberCallExpr>(Call) &&
                                   Call->getType()->isVoidType();
  if (isa<DeclRefExpr>(S))
    return variableOf(cast<Expr>(S)) == Holder;
  return llvm::any_of(partsOf(S), [&](const Stmt *Part) {
    return !(Uses &&
             variableOf(cast<Expr>(Part)->IgnoreUnlessSpelledInSource()) ==
                 Holder) &&
           mayKeepClosure(Part, Holder);
  });
}

/// The statements from the one that makes \p Closure to the last that may call
/// it.
std::vector<const Stmt *> useOfClosure(const Stmt *Body,
                                       const CXXRecordDecl *Closure) {
  const auto Makes = [&](const Stmt *Outer) {
    bool Found = false;
    walk(Outer, [&](const Stmt *S) {
      return !(Found |= isa<LambdaExpr>(S) &&
                        cast<LambdaExpr>(S)->getLambdaClass() == Closure);
    });
    return Found;
  };
  const CompoundStmt *Block = nullptr;
  walk(Body, [&](const Stmt *S) {
    const bool Within = Makes(S);
    if (Within && isa<CompoundStmt>(S))
      Block = cast<CompoundStmt>(S);
    return Within && !isa<StmtExpr>(S);
  });
  if (!Block)
    return {Body};
  const auto *First = llvm::find_if(Block->body(), Makes),
             *End = Block->body_end();
  const auto *Declared = dyn_cast<DeclStmt>(*First);
  const auto *Holder = Declared && Declared->isSingleDecl()
                           ? dyn_cast<VarDecl>(Declared->getSingleDecl())
                           : nullptr;
  if (isa<Expr>(*First))
    return {*First};
  if (Holder && Holder->hasLocalStorage() &&
      std::none_of(First + 1, End, [&](const Stmt *Later) {
        return mayKeepClosure(Later, Holder);
      }))
    while (End != First + 1 && !mentions(End[-1], Holder))
      --End;
  return {First, End};
}

} // namespace

bool mayDifferFromCopy(const Program &TU, const VarDecl *Variable,
                       const CXXRecordDecl *Closure) {
  const auto *Owner = dyn_cast_or_null<FunctionDecl>(
      Variable->getDeclContext()->getNonClosureAncestor());
  if (!Owner || !Owner->hasBody() || TU.File.WithLabels.contains(Owner) ||
      Variable->getParentFunctionOrMethod() != Owner ||
      !Variable->hasLocalStorage() || Variable->isInitCapture() ||
      !Variable->getType()->isScalarType())
    return true;
  ChangeFinder Anywhere(Variable), InUse(Variable);
  Anywhere.scan(Owner->getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Owner))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      Anywhere.scan(Each->getInit(), true);
  for (const Stmt *Each : useOfClosure(Owner->getBody(), Closure))
    InUse.scan(Each);
  return Anywhere.Escapes || InUse.Changes;
}

} // namespace shingle::compiler
