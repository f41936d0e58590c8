/// \file
/// OpenMP directives and their clauses, by closed lists.
#include "Designators.h"

namespace shingle::compiler::fortran {
namespace {

using ir::ClauseKind;

/// The kind, and whether it stands on a loop.
std::pair<ir::DirectiveKind, bool> kindOf(const OpenMp &Construct) {
  using enum ir::DirectiveKind;
  static const std::map<std::string, std::pair<ir::DirectiveKind, bool>> Known =
      {{"parallel", {Parallel, false}},
       {"parallel do", {Parallel, true}},
       {"parallel do simd", {Parallel, true}},
       {"do", {Worksharing, true}},
       {"do simd", {Worksharing, true}},
       {"simd", {Simd, true}},
       {"single", {Single, false}},
       {"master", {Master, false}},
       {"masked", {Master, false}},
       {"barrier", {Barrier, false}},
       {"flush", {Barrier, false}},
       {"atomic", {Atomic, false}},
       {"critical", {Critical, false}},
       {"ordered", {Ordered, false}}};
  const auto Found = Known.find(Construct.Directive);
  const bool HasLoop = Construct.Body.size() == 1 && as<Do>(Construct.Body[0]);
  return Found == Known.end() || (Found->second.second && !HasLoop)
             ? std::pair(Other, false)
             : Found->second;
}

std::optional<ClauseKind> kindOf(const OpenMp::Clause &Written) {
  using enum ClauseKind;
  static const std::map<std::string, ClauseKind> Known = {
      {"if", ClauseKind::If},       {"num_threads", NumThreads},
      {"private", Private},         {"firstprivate", FirstPrivate},
      {"lastprivate", LastPrivate}, {"reduction", Reduction},
      {"linear", FromStart},        {"ordered", FromStart},
      {"copyin", FromStart},        {"read", Read},
      {"capture", Capture},         {"shared", Harmless},
      {"collapse", Harmless},       {"nowait", Harmless},
      {"proc_bind", Harmless},      {"safelen", Harmless},
      {"simdlen", Harmless},        {"aligned", Harmless},
      {"nontemporal", Harmless},    {"order", Harmless},
      {"hint", Harmless},           {"write", Harmless},
      {"update", Harmless},         {"seq_cst", Harmless},
      {"acq_rel", Harmless},        {"acquire", Harmless},
      {"release", Harmless},        {"relaxed", Harmless},
      {"threads", Harmless},        {"simd", Harmless}};
  const std::string &How = Written.Modifier;
  if (Written.Name == "schedule")
    return How == "static"    ? StaticSchedule
           : How == "runtime" ? RuntimeSchedule
                              : OtherSchedule;
  if (Written.Name == "default")
    return How == "private"                   ? Private
           : How == "shared" || How == "none" ? Harmless
                                              : std::optional<ClauseKind>();
  const auto Found = Known.find(Written.Name);
  return Found == Known.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<ir::Combiner> combinerOf(const std::string &Operator) {
  using enum ir::Combiner;
  static const std::map<std::string, ir::Combiner> Known = {
      {"+", Arithmetic},    {"-", Arithmetic},     {"*", Arithmetic},
      {"ieor", Arithmetic}, {".eqv.", Arithmetic}, {".neqv.", Arithmetic},
      {"min", MinOrMax},    {"max", MinOrMax},     {"iand", Logical},
      {"ior", Logical},     {".and.", Logical},    {".or.", Logical}};
  const auto Found = Known.find(Operator);
  return Found == Known.end() ? std::nullopt : std::optional(Found->second);
}

/// Null if what the clause does with it cannot be said.
Node lowerItem(Context &C, const Expr *Item, ClauseKind Kind) {
  const Symbol *Whole = isVariable(Item) ? wholeOf(Item) : nullptr;
  if (!Whole || mayRunCode(Whole->Ty) || holdsAllocatable(Whole->Ty))
    return nullptr;
  const Node Storage = lowerStorage(C, Item);
  if (hasDescriptor(*Whole)
          ? Kind == ClauseKind::Private && Whole->Form != Shape::AssumedShape
          : Item->Rank == 0 || Storage->Ty->isArray())
    return Storage;
  if (Item->Rank == 0 || Whole->Pointer || Kind == ClauseKind::FirstPrivate)
    return nullptr;
  const View Array = lowerView(C, Item);
  return Array.Lies == View::Layout::Contiguous
             ? C.B.value(ir::Slice{Array.Base, sizeOf(C, Array)},
                         Array.Base->Ty)
             : nullptr;
}

/// The variables of \p Body that no clause of \p Construct lists.
Exprs unlisted(Context &C, const OpenMp &Construct, Node Body) {
  std::set<const Symbol *> Seen;
  for (const OpenMp::Clause &Each : Construct.Clauses)
    if (Each.Name != "if" && Each.Name != "num_threads" &&
        Each.Name != "schedule")
      for (const Expr *Item : Each.Operands)
        Seen.insert(rootOf(Item));
  Exprs Found;
  ir::walk(Body, [&](Node N) {
    const Symbol *Named = ir::is<ir::Variable>(N)
                              ? C.Named.originOf(ir::get<ir::Variable>(N).Named)
                              : nullptr;
    if (Named && Named->Is == Symbol::Kind::Variable && !Named->ThreadPrivate &&
        Named->Owner->Is != Scope::Kind::Construct && Seen.insert(Named).second)
      Found.push_back(&C.MadeUp.emplace_back(Expr{.Kind = Name{Named},
                                                  .Text = Named->Name,
                                                  .Ty = Named->Ty,
                                                  .Rank = Named->rank()}));
    return true;
  });
  return Found;
}

Node lowerClause(Context &C, const OpenMp::Clause &Written,
                 const Exprs &Operands) {
  using enum ClauseKind;
  const auto Unknown = [&] {
    return C.B.statement(ir::Unsupported{
        Reason::OpenMP,
        "this OpenMP clause, '" + Written.Name + "', cannot be followed",
        "drop the clause, or declare its variables in a 'block' within the "
        "construct"});
  };
  const auto Kind = kindOf(Written);
  const auto Combines = combinerOf(Written.Modifier);
  if (!Kind || (Kind == Reduction && !Combines))
    return Unknown();
  ir::Clause Made{.Kind = *Kind,
                  .Combines = Combines.value_or(ir::Combiner::Arithmetic)};
  if (*Kind <= OtherSchedule && !Operands.empty()) {
    Made.Value = lowerValue(C, Operands.front());
    Made.Constant = Operands.front()->Constant;
  }
  for (const Expr *Each :
       *Kind >= Private && *Kind <= Reduction ? Operands : Exprs())
    if (!Made.Items.emplace_back(lowerItem(C, Each, *Kind)))
      return Unknown();
  return C.B.statement(std::move(Made));
}

} // namespace

Node lowerDirective(Context &C, const OpenMp &Construct) {
  const auto [Kind, OnLoop] = kindOf(Construct);
  ir::Directive Made{Kind, OnLoop};
  if (!Construct.Body.empty())
    Made.Body = OnLoop ? lowerStatement(C, Construct.Body.front())
                       : lowerBody(C, Construct.Body);
  for (const OpenMp::Clause &Each : Construct.Clauses) {
    if (Each.Name == "collapse" && !Each.Operands.empty())
      Made.Collapses = Each.Operands.front()->Constant;
    Made.Clauses.push_back(lowerClause(C, Each,
                                       Each.Name == "default"
                                           ? unlisted(C, Construct, Made.Body)
                                           : Each.Operands));
  }
  return C.B.statement(std::move(Made));
}

} // namespace shingle::compiler::fortran
