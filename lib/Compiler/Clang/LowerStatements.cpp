/// \file
/// Statements, declarations and whole functions.
#include "Algorithms.h"
#include "Lowering.h"

using namespace clang;

namespace shingle::compiler {
namespace {

ir::Nodes lowerStatements(Lowering &L, llvm::ArrayRef<const Stmt *> List) {
  ir::Nodes Lowered;
  for (const Stmt *Each : List)
    if (Each)
      Lowered.push_back(lowerStatement(L, Each));
  return Lowered;
}

/// Whether the end of \p Variable does something that the program may rely on.
bool isGuard(Lowering &L, const VarDecl *Variable) {
  const CXXRecordDecl *Class =
      Variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Variable->hasAttr<CleanupAttr>() ||
         (Class && (L.TU.Callbacks.hasOwnDestructor(Variable->getType()) ||
                    Class->getName().ends_with("_ptr") ||
                    Class->getName().contains("lock") ||
                    Class->getName().contains("thread") ||
                    Class->getName() == "future"));
}

void declareStatic(Lowering &L, const VarDecl *Variable, ir::Nodes &Steps) {
  const Location At = encode(Variable->getLocation());
  const bool Runs = L.TU.Context.getLangOpts().CPlusPlus &&
                    Variable->getInit() &&
                    !Variable->hasConstantInitialization();
  Steps.push_back(
      L.Out.make(ir::Declare{L.Declared.symbol(Variable),
                             Runs ? lower(L, Variable->getInit()) : nullptr},
                 At));
  // Of a constant value, only the functions in it are of interest.
  walk(Runs ? nullptr : Variable->getInit(), [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && isa<FunctionDecl>(Name->getDecl()))
      Steps.push_back(lower(L, Name));
    return true;
  });
}

void declare(Lowering &L, const VarDecl *Variable, ir::Nodes &Steps) {
  if (!Variable->hasLocalStorage())
    return declareStatic(L, Variable, Steps);
  const Location At = encode(Variable->getLocation());
  if (Variable->hasAttr<CleanupAttr>())
    Steps.push_back(
        L.effect(ir::Unsupported{Reason::Unsupported,
                                 "a variable has a cleanup function",
                                 "declare it above the pragma"},
                 At));
  lowerSizes(L, Variable->getType(), Steps);
  ir::Symbol *Named = L.Declared.symbol(Variable);
  const ir::Node *Value = lower(L, Variable->getInit());
  if (Named->Unchanging && Named->Ty->is(ir::TypeKind::Real))
    Named->SoleValue = {Value};
  Steps.push_back(L.Out.make(ir::Declare{Named, Value,
                                         !Value ? ir::Lifetime::Never
                                         : Variable->isNRVOVariable()
                                             ? ir::Lifetime::PerhapsEndOfScope
                                             : ir::Lifetime::EndOfScope,
                                         isGuard(L, Variable)},
                             At));
  if (const auto *Tuple = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Tuple->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(L, Holder, Steps);
}

ir::Declarations lowerDeclarations(Lowering &L, const DeclStmt *S) {
  ir::Declarations Made;
  for (const Decl *D : S->decls()) {
    Made.NamesOthers |= !isa<VarDecl>(D);
    if (const auto *Variable = dyn_cast<VarDecl>(D))
      declare(L, Variable, Made.Steps);
    else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
      lowerSizes(L, Alias->getUnderlyingType(), Made.Steps);
  }
  return Made;
}

ir::If lowerIf(Lowering &L, const IfStmt *If) {
  const ASTContext &Context = L.TU.Context;
  ir::If Made{
      lowerStatements(L, {If->getInit(), If->getConditionVariableDeclStmt()})};
  if (const auto Kept =
          If->isConstexpr() ? If->getNondiscardedCase(Context) : std::nullopt)
    Made.Test = L.make(ir::Integer{*Kept == If->getThen()}, If->getCond());
  else if (If->isConsteval())
    Made.Test = L.value(ir::Unknown{}, locationOf(If), Context.BoolTy);
  else
    Made.Test = lower(L, If->getCond());
  Made.Then = lowerStatement(L, If->getThen());
  Made.Else = lowerStatement(L, If->getElse());
  return Made;
}

/// Only the first of several tests joined by `&&` is counted on.
void lowerTests(Lowering &L, const Expr *Test, ir::Loop &Made) {
  const auto *And =
      Test ? dyn_cast<BinaryOperator>(Test->IgnoreParenImpCasts()) : nullptr;
  if (!And || And->getOpcode() != BO_LAnd) {
    Made.Test = lower(L, Test);
    return;
  }
  lowerTests(L, And->getLHS(), Made);
  Made.LaterTests.push_back(lower(L, And->getRHS()));
}

ir::Loop lowerLoop(Lowering &L, const Stmt *S) {
  ir::Loop Made;
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    Made.Kind = ir::LoopKind::For;
    Made.Setup = lowerStatements(L, {For->getInit()});
    Made.TestSetup = lowerStatement(L, For->getConditionVariableDeclStmt());
    lowerTests(L, For->getCond(), Made);
    Made.Step = lower(L, For->getInc());
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    Made.Kind = ir::LoopKind::Range;
    Made.Setup =
        lowerStatements(L, {Range->getInit(), Range->getRangeStmt(),
                            Range->getBeginStmt(), Range->getEndStmt()});
    Made.Range = {L.Statements.at(Range->getRangeStmt())->Parts.back()};
    lowerTests(L, Range->getCond(), Made);
    Made.Element = lowerStatement(L, Range->getLoopVarStmt());
    Made.Step = lower(L, Range->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    Made.TestSetup = lowerStatement(L, While->getConditionVariableDeclStmt());
    lowerTests(L, While->getCond(), Made);
  } else {
    Made.Step = lower(L, cast<DoStmt>(S)->getCond());
  }
  Made.Body = lowerStatement(L, bodyOf(S));
  return Made;
}

ir::Label lowerCase(Lowering &L, const SwitchCase *Case) {
  ir::Label Made{"", lowerStatement(L, Case->getSubStmt())};
  if (const auto *Valued = dyn_cast<CaseStmt>(Case)) {
    const auto Of = [&](const Expr *Value) {
      return Value->EvaluateKnownConstInt(L.TU.Context)
          .extOrTrunc(64)
          .getSExtValue();
    };
    Made.Low = Of(Valued->getLHS());
    Made.High = Valued->getRHS() ? Of(Valued->getRHS()) : Made.Low;
  }
  return Made;
}

ir::NodeKind lowerKind(Lowering &L, const Stmt *S) {
  using ir::JumpKind;
  if (isa<CompoundStmt, NullStmt>(S))
    return ir::Block{lowerStatements(L, partsOf(S))};
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    return lowerDeclarations(L, Declarations);
  if (const auto *If = dyn_cast<IfStmt>(S))
    return lowerIf(L, If);
  if (isLoop(S))
    return lowerLoop(L, S);
  if (const auto *Once = dyn_cast<DoStmt>(S))
    return ir::Breakable{lowerStatement(L, Once->getBody())};
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return ir::Switch{
        lowerStatements(L, {Switch->getInit(),
                            Switch->getConditionVariableDeclStmt(),
                            Switch->getCond()}),
        lowerStatement(L, Switch->getBody())};
  if (const auto *Case = dyn_cast<SwitchCase>(S))
    return lowerCase(L, Case);
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    return ir::Label{Label->getName(), lowerStatement(L, Label->getSubStmt())};
  if (isa<BreakStmt, ContinueStmt>(S))
    return ir::Jump{isa<BreakStmt>(S) ? JumpKind::Break : JumpKind::Continue};
  if (const auto *Goto = dyn_cast<GotoStmt>(S))
    return ir::Jump{.Kind = JumpKind::Goto,
                    .To = Goto->getLabel()->getName().str()};
  if (const auto *Goto = dyn_cast<IndirectGotoStmt>(S))
    return ir::Jump{JumpKind::Goto, lower(L, Goto->getTarget())};
  if (const auto *Return = dyn_cast<ReturnStmt>(S))
    return ir::Jump{.Kind = JumpKind::Return,
                    .Value = lower(L, Return->getRetValue()),
                    .InPlace =
                        Return->getNRVOCandidate()
                            ? L.Declared.symbol(Return->getNRVOCandidate())
                            : nullptr};
  if (isa<CXXTryStmt>(S))
    return ir::Try{lowerStatements(L, partsOf(S))};
  return unsupported(L, S,
                     isa<AsmStmt>(S)
                         ? "inline assembly may touch any memory"
                         : "this kind of statement cannot be followed");
}

} // namespace

ir::Unsupported unsupported(Lowering &L, const Stmt *S, std::string What) {
  return {Reason::Unsupported, std::move(What),
          "move it into a function in another file, and describe that with a "
          "'writes' clause",
          lowerStatements(L, partsOf(S))};
}

const ir::Node *lowerStatement(Lowering &L, const Stmt *S) {
  if (!S)
    return nullptr;
  const auto *Attributed = dyn_cast<AttributedStmt>(S);
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  const ir::Node *Made =
      isa<Expr>(S) ? lower(L, cast<Expr>(S))
      : Attributed ? lowerStatement(L, Attributed->getSubStmt())
      : Directive  ? lowerDirective(L, Directive)
                   : L.Out.make(lowerKind(L, S), locationOf(S));
  L.Statements[S] = Made;
  return L.noteOrigin(Made, S);
}

ir::Definition lowerDefinition(Lowering &L, const FunctionDecl *Function) {
  ir::Definition Code;
  for (const ParmVarDecl *Parameter : Function->parameters())
    Code.Parameters.push_back(L.Declared.symbol(Parameter));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      Code.Prologue.push_back(L.effect(
          ir::Initialize{Each->getMember() ? L.Declared.field(Each->getMember())
                                           : nullptr,
                         lower(L, Each->getInit())},
          locationOf(Each->getInit())));
  const ir::Node *Loop = lowerAsLoop(L, Function);
  Code.Body = Loop ? Loop : lowerStatement(L, Function->getBody());
  return Code;
}

} // namespace shingle::compiler
