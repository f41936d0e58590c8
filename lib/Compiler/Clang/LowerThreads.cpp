/// \file
/// OpenMP directives and atomic operations. Directives and clauses are closed
/// lists.
#include "Lowering.h"

using namespace clang;

namespace shingle::compiler {
namespace {

/// Looks through the variable in which Clang captures a clause's expression.
const Expr *uncaptured(const Expr *E) {
  const auto *Captured = dyn_cast_or_null<OMPCapturedExprDecl>(variableOf(E));
  return Captured && Captured->getInit() ? Captured->getInit() : E;
}

const Expr *expressionOf(const OMPClause *Clause) {
  if (const auto *If = dyn_cast<OMPIfClause>(Clause))
    return uncaptured(If->getCondition());
  if (const auto *Threads = dyn_cast<OMPNumThreadsClause>(Clause))
    return uncaptured(Threads->getNumThreads());
  const auto *Schedule = dyn_cast<OMPScheduleClause>(Clause);
  return Schedule ? uncaptured(Schedule->getChunkSize()) : nullptr;
}

std::optional<ir::ClauseKind> kindOf(const OMPClause *Clause) {
  using enum ir::ClauseKind;
  if (const auto *Schedule = dyn_cast<OMPScheduleClause>(Clause))
    return Schedule->getScheduleKind() == OMPC_SCHEDULE_static ? StaticSchedule
           : Schedule->getScheduleKind() == OMPC_SCHEDULE_runtime
               ? RuntimeSchedule
               : OtherSchedule;
  if (isa<OMPDefaultClause, OMPSharedClause, OMPCollapseClause, OMPNowaitClause,
          OMPProcBindClause, OMPSafelenClause, OMPSimdlenClause,
          OMPAlignedClause, OMPNontemporalClause, OMPOrderClause, OMPHintClause,
          OMPWriteClause, OMPUpdateClause, OMPCompareClause, OMPSeqCstClause,
          OMPAcqRelClause, OMPAcquireClause, OMPReleaseClause, OMPRelaxedClause,
          OMPFlushClause, OMPThreadsClause, OMPSIMDClause>(Clause))
    return Harmless;
  return isa<OMPIfClause>(Clause)             ? If
         : isa<OMPNumThreadsClause>(Clause)   ? NumThreads
         : isa<OMPPrivateClause>(Clause)      ? Private
         : isa<OMPFirstprivateClause>(Clause) ? FirstPrivate
         : isa<OMPLastprivateClause>(Clause)  ? LastPrivate
         : isa<OMPReductionClause>(Clause)    ? Reduction
         : isa<OMPLinearClause, OMPOrderedClause, OMPCopyinClause>(Clause)
             ? FromStart
         : isa<OMPReadClause>(Clause)    ? Read
         : isa<OMPCaptureClause>(Clause) ? Capture
                                         : std::optional<ir::ClauseKind>();
}

ir::DirectiveKind kindOf(const OMPExecutableDirective *Directive) {
  using enum ir::DirectiveKind;
  return isa<OMPParallelDirective, OMPParallelForDirective,
             OMPParallelForSimdDirective>(Directive)
             ? Parallel
         : isa<OMPForDirective, OMPForSimdDirective>(Directive) ? Worksharing
         : isa<OMPSimdDirective>(Directive)                     ? Simd
         : isa<OMPSingleDirective>(Directive)                   ? Single
         // A `filter` clause, which picks another thread, is on no list.
         : isa<OMPMasterDirective, OMPMaskedDirective>(Directive) ? Master
         : isa<OMPBarrierDirective, OMPFlushDirective>(Directive) ? Barrier
         : isa<OMPAtomicDirective>(Directive)                     ? Atomic
         : isa<OMPCriticalDirective>(Directive)                   ? Critical
         : isa<OMPOrderedDirective>(Directive)                    ? Ordered
                                                                  : Other;
}

/// The `declare reduction` that a clause uses, if any.
const OMPDeclareReductionDecl *
declaredReduction(const OMPReductionClause *Clause) {
  for (const Expr *Operation : Clause->reduction_ops()) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Operation);
    const auto *Callee =
        Call ? dyn_cast<OpaqueValueExpr>(Call->getCallee()) : nullptr;
    if (const auto *Name = Callee
                               ? dyn_cast_or_null<DeclRefExpr>(
                                     Callee->getSourceExpr()->IgnoreImpCasts())
                               : nullptr)
      return dyn_cast<OMPDeclareReductionDecl>(Name->getDecl());
  }
  return nullptr;
}

/// Whether a declared reduction calls anything but the library.
bool callsOwnCode(const OMPDeclareReductionDecl *Reduction) {
  bool Calls = false;
  for (const Expr *Part :
       {Reduction->getCombiner(), Reduction->getInitializer()})
    walk(Part, [&](const Stmt *S) {
      const auto *Call = dyn_cast<CallExpr>(S);
      return !(Calls |= Call && (!Call->getDirectCallee() ||
                                 !isOfLibrary(Call->getDirectCallee())));
    });
  return Calls;
}

ir::Combiner combinerOf(const OMPReductionClause *Clause) {
  using enum ir::Combiner;
  const std::string Name = Clause->getNameInfo().getAsString();
  return declaredReduction(Clause)                  ? UserDefined
         : llvm::is_contained({"min", "max"}, Name) ? MinOrMax
         : llvm::is_contained(
               {"operator|", "operator&", "operator||", "operator&&"}, Name)
             ? Logical
             : Arithmetic;
}

const ir::Node *lowerItem(Lowering &L, const Expr *Listed) {
  const Expr *Item = uncaptured(Listed)->IgnoreImpCasts();
  const auto *Section = dyn_cast<ArraySectionExpr>(Item->IgnoreParens());
  const Expr *Base = Section ? Section->getBase() : nullptr;
  if (!Base ||
      (!Base->getType()->isPointerType() && !Base->getType()->isArrayType()))
    return lowerObject(L, Item);
  const Location At = locationOf(Item);
  const QualType Pointer = L.TU.Context.getPointerType(
      QualType(Base->getType()->getPointeeOrArrayElementType(), 0));
  const ir::Node *First =
      Base->getType()->isArrayType()
          ? L.value(ir::Convert{ir::Conversion::Decay, lowerObject(L, Base)},
                    At, Pointer)
          : lowerValue(L, Base);
  if (const Expr *Lower = Section->getLowerBound())
    First = L.value(ir::Binary{ir::BinaryOp::Add, First, lowerValue(L, Lower)},
                    At, Pointer);
  return L.value(ir::Slice{First, Section->getLength()
                                      ? lowerValue(L, Section->getLength())
                                      : nullptr},
                 At, Pointer);
}

ir::NodeKind lowerClause(Lowering &L, const OMPClause *Clause) {
  const auto Kind = kindOf(Clause);
  if (!Kind)
    return ir::Unsupported{Reason::OpenMP,
                           "this OpenMP clause cannot be followed",
                           "drop the clause"};
  ir::Clause Made{*Kind};
  if (const Expr *Given = expressionOf(Clause)) {
    Made.Value = lowerValue(L, Given);
    if (const auto Known = Given->getIntegerConstantExpr(L.TU.Context))
      Made.Constant = Known->tryExtValue();
  }
  if (const auto *Reduction = dyn_cast<OMPReductionClause>(Clause)) {
    Made.Combines = combinerOf(Reduction);
    if (Made.Combines == ir::Combiner::UserDefined &&
        callsOwnCode(declaredReduction(Reduction)))
      return ir::Unsupported{
          Reason::OpenMP,
          "this reduction runs functions that cannot be followed",
          "combine the threads' results after the loop"};
  }
  if (isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
          OMPReductionClause>(Clause))
    for (const Stmt *Listed : Clause->children())
      Made.Items.push_back(lowerItem(L, cast<Expr>(Listed)));
  return Made;
}

} // namespace

const ir::Node *lowerDirective(Lowering &L,
                               const OMPExecutableDirective *Directive) {
  const Location At = locationOf(Directive);
  ir::Directive Made{kindOf(Directive), isa<OMPLoopDirective>(Directive)};
  for (const OMPClause *Clause : Directive->clauses())
    Made.Clauses.push_back(
        L.effect(lowerClause(L, Clause),
                 Clause->isImplicit() ? At : encode(Clause->getBeginLoc())));
  if (Directive->hasClausesOfKind<OMPCollapseClause>())
    Made.Collapses = cast<OMPLoopDirective>(Directive)->getLoopsNumber();
  if (Directive->hasAssociatedStmt())
    Made.Body = lowerStatement(L, Directive->getRawStmt());
  return L.Out.make(std::move(Made), At);
}

/// It may read and write what each of its pointers leads to.
const ir::Node *lowerAtomic(Lowering &L, const AtomicExpr *Atomic) {
  const Location At = locationOf(Atomic);
  const StringRef Name = Atomic->getOpAsString();
  const bool Initialises = Atomic->getOp() == AtomicExpr::AO__c11_atomic_init;
  ir::Nodes Steps = {L.effect(
      ir::Synchronize{.Observes = !Name.contains("store"),
                      .Signals = !Name.contains("load") && !Initialises,
                      .Order =
                          Initialises ? nullptr : lower(L, Atomic->getOrder())},
      At)};
  for (const Expr *Part :
       llvm::ArrayRef(Atomic->getSubExprs(), Atomic->getNumSubExprs())) {
    const ir::Node *Given = lower(L, Part);
    if (!Part->getType()->isPointerType()) {
      Steps.push_back(Given);
      continue;
    }
    const QualType Type = Part->getType()->getPointeeType();
    const auto Object = [&] { return L.object(ir::Bound{{Given}}, At, Type); };
    const ir::Node *Read = L.value(ir::Load{Object()}, At, Type),
                   *Written = L.effect(
                       ir::Assign{Object(), L.value(ir::Unknown{}, At, Type)},
                       At);
    Steps.push_back(L.effect(
        ir::Let{{Given}, L.effect(ir::Sequence{{Read, Written}}, At)}, At));
  }
  Steps.push_back(L.make(ir::Unknown{}, Atomic));
  return L.make(ir::Sequence{Steps}, Atomic);
}

} // namespace shingle::compiler
