/// \file
/// A call is one of MPI, one that ends the job, one that has a model, or else
/// an ordinary one.
#include "ContainerModels.h"
#include "LibraryModels.h"
#include "ModelBuilder.h"
#include "RecordLayouts.h"

#include "Compiler/IR/MpiFunctions.h"

using namespace clang;

namespace shingle::compiler {
namespace {

llvm::ArrayRef<const Expr *> argumentsOf(const CallExpr *Call) {
  return {Call->getArgs(), Call->getNumArgs()};
}

std::optional<ir::Abort> asAbort(Lowering &L, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const StringRef Name = calleeName(Call);
  bool UnlessFinalized = false;
  if (llvm::is_contained({"exit", "_exit", "_Exit", "quick_exit"}, Name) &&
      Call->getNumArgs() == 1) {
    const auto Status = Call->getArg(0)->getIntegerConstantExpr(L.TU.Context);
    if (Status && *Status == 0)
      return std::nullopt;
    UnlessFinalized = !Status;
  } else if (Name != "MPI_Abort" &&
             (!Callee || !Callee->isNoReturn() || userCallee(Call) ||
              Name.contains("longjmp") || Name.contains("throw") ||
              Name == "pthread_exit" || Name == "thrd_exit")) {
    return std::nullopt;
  }
  return ir::Abort{lowerAll(L, argumentsOf(Call)), UnlessFinalized,
                   Callee->isNoReturn() && mayThrow(Call)};
}

/// A query reads or writes one object through each pointer that is no handle.
void modelQuery(ModelBuilder &M, const CallExpr *Call) {
  const StringRef Name = calleeName(Call);
  if (Name == "MPI_Wtime")
    M.effect(ir::EffectKind::Ordered);
  // It reads a coordinate for each axis.
  if (Name == "MPI_Cart_rank" && M.size() == 3)
    M.bytes(ModelBuilder::Read, 1);
  const bool AsksCommunicator =
      Call->getNumArgs() == 2 &&
      (Name == "MPI_Comm_rank" || Name == "MPI_Comm_size");
  const auto Parameters = Call->getDirectCallee()->parameters();
  for (unsigned I = 0; I < std::min<size_t>(Parameters.size(), M.size()); ++I) {
    const QualType Type = Parameters[I]->getType()->getPointeeType();
    if (Type.isNull() || Type->isIncompleteType() ||
        Parameters[I]->getType()->getAs<TypedefType>())
      continue;
    if (Type.isConstQualified())
      M.add(ir::Load{M.object(I, Type)}, Type);
    else
      M.store(M.object(I, Type),
              AsksCommunicator ? M.value(ir::Unary{Name == "MPI_Comm_rank"
                                                       ? ir::UnaryOp::Rank
                                                       : ir::UnaryOp::Ranks,
                                                   M.argument(0)},
                                         Type)
                               : M.unknown());
  }
  // An error ends the job, unless the program has asked otherwise.
  if (Call->getType()->isIntegerType())
    M.gives(M.integer(0));
}

const ir::Node *lowerMpiCall(Lowering &L, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  ModelBuilder M(L, Call, argumentsOf(Call));
  ir::MpiCall Made{L.Declared.function(Callee),
                   mpi::findOperation(calleeName(Call)), M.arguments()};
  if (Made.Op && Made.Op->arguments() != static_cast<int>(Call->getNumArgs()))
    Made.Op = nullptr;
  Made.TakesBuffer =
      llvm::any_of(Callee->parameters(), [](const ParmVarDecl *Each) {
        return Each->getType()->isVoidPointerType();
      });
  if (isLocalQuery(calleeName(Call))) {
    modelQuery(M, Call);
    Made.Model = M.model();
  } else if (calleeName(Call) == "MPI_Get_processor_name" && M.size() == 2) {
    M.bytes(ModelBuilder::Write, 0);
    modelQuery(M, Call);
    Made.Model = M.model();
  }
  return L.make(std::move(Made), Call);
}

/// The assignment that the compiler writes for a plain struct copies its bytes.
const ir::Node *lowerTrivial(Lowering &L, const CallExpr *Call,
                             const ir::Call &Parts) {
  if (Parts.Arguments.empty())
    return L.make(ir::Unknown{{Parts.Object}}, Call);
  const QualType Type = cast<CXXMethodDecl>(Call->getDirectCallee())
                            ->getThisType()
                            ->getPointeeType();
  ModelBuilder M(L, Call, ir::Nodes{Parts.Object, Parts.Arguments.front()});
  M.store(
      M.designate(ir::Convert{ir::Conversion::Subobject, M.argument(0)}, Type),
      M.value(ir::Load{M.argument(1)}, Type));
  M.gives(M.argument(0));
  return M.call(Call->getDirectCallee());
}

const ir::Node *lowerOrdinary(Lowering &L, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  // What a `std::function` calls is not in its body.
  const bool Erased = Method && Method->getParent()->isInStdNamespace() &&
                      Method->getParent()->getName() == "function";
  ir::Call Made{.Callee = Callee ? L.Declared.function(Callee) : nullptr,
                .Direct = visibleCallee(Call) && !Erased,
                .MayThrow =
                    mayThrow(Call) && L.TU.Context.getLangOpts().CXXExceptions};
  llvm::ArrayRef<const Expr *> Arguments = argumentsOf(Call);
  const Expr *Named = Call->getCallee()->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
      Member && Member->getImplicitObjectArgument()) {
    const Expr *Object = Member->getImplicitObjectArgument();
    if (const auto *ThroughPointer = dyn_cast<BinaryOperator>(Named))
      Made.Pointer = lower(L, ThroughPointer->getRHS());
    Made.Object =
        Object->getType()->isPointerType()
            ? L.object(ir::Deref{lower(L, Object)}, locationOf(Object),
                       Object->getType()->getPointeeType())
            : lowerObject(L, Object);
  } else if (Method && isa<CXXOperatorCallExpr>(Call) &&
             !Method->isExplicitObjectMemberFunction()) {
    Made.Object = lowerObject(L, Arguments.front());
    Arguments = Arguments.drop_front();
    // GCC does not always take an assignment's right side first.
    Made.Unordered = true;
  } else if (!Callee || isa<MemberExpr>(Named)) {
    Made.Pointer = lower(L, Call->getCallee());
  }
  Made.Arguments = lowerAll(L, Arguments);
  if (const auto *Member = dyn_cast<MemberExpr>(Named);
      Method && Method->isVirtual() && !(Member && Member->hasQualifier()))
    Made.Slot = slotOf(Method);
  return Method && Method->isTrivial() && Made.Object
             ? lowerTrivial(L, Call, Made)
             : L.make(std::move(Made), Call);
}

} // namespace

const ir::Node *lowerCall(Lowering &L, const CallExpr *Call) {
  if (auto Abort = asAbort(L, Call)) {
    Abort->MayThrow &= L.TU.Context.getLangOpts().CXXExceptions;
    return L.make(std::move(*Abort), Call);
  }
  // Such as `__builtin_object_size`, which `_FORTIFY_SOURCE` brings in.
  if (Call->isUnevaluatedBuiltinCall(L.TU.Context))
    return L.make(ir::Unknown{}, Call);
  if (isMpiFunction(calleeName(Call)))
    return lowerMpiCall(L, Call);
  if (const ir::Node *Modelled = modelContainer(L, Call))
    return Modelled;
  if (const ir::Node *Modelled = modelLibrary(L, Call))
    return Modelled;
  return lowerOrdinary(L, Call);
}

} // namespace shingle::compiler
