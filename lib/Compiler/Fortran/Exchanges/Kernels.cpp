/// \file
/// Each step is edited by lines above and below its statement.
#include "Kernels.h"

#include "Addresses.h"
#include "Compiler/Exchanges/BackEdge.h"
#include "Compiler/Exchanges/LoopNests.h"
#include "Compiler/Fortran/Emit/Tree.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {

void useExchanges(const Scope &In, Edits &Out) {
  for (const std::string &Each : ExchangeIncludes)
    Out.declare(In, {Each});
}

Lines StepEditor::stop(const Step &Own) const {
  if (Kind == Text::OwnTurn || Steps.Syntax.at(Own.Statement).InRegion)
    return {};
  const std::string Test =
      fmt::format("if (shingle_stops({}, {}) /= 0)", Holder, Own.Number);
  const Scope &Unit = *unitOf(Lowered.statementOf(Own.Statement)->In);
  if (Kind == Text::Copy || !Unit.Result)
    return {Test + " return"};
  return {Test + " then", "  " + Unit.Result->Name + " = 0", "  return",
          "end if"};
}

Lines StepEditor::carry(const LoopNest &Nest, const std::string &Pass,
                        bool Restores, const Statement &At) {
  Lines Text;
  for (size_t I = 0; I < Nest.Carried.size(); ++I) {
    const Symbol &Own = *Lowered.symbolOf(Nest.Carried[I]);
    // Through a copy, so that the variable can stay in a register.
    const std::string Held =
        Variables.add(spell(Own.Ty, nullptr).value().Specifier,
                      fmt::format("{}_held_{}", Pass, I), At);
    append(Text, {"if (" + Pass + " /= 0) then", "  " + Held + " = " + Own.Name,
                  fmt::format("  call shingle_{}({}, {}, {}, {})",
                              Restores ? "restore" : "save", Pass, I, Held,
                              Nest.Carried[I]->Ty->Bytes.value())});
    if (Restores)
      Text.push_back("  " + Own.Name + " = " + Held);
    Text.emplace_back("end if");
  }
  return Text;
}

void StepEditor::editNest(const Step &Own, const Statement &Whole) {
  const std::string Suffix =
      fmt::format("_{}_{}", Out.where(Whole.Head.Begin).second, Own.Number);
  const std::string Pass = Variables.add(
      "integer(8)", Out.freshName("shingle_pass" + Suffix), Whole);
  Out.above(Whole, {fmt::format("call shingle_find_pass({}, {}, {})", Holder,
                                Own.Number, Pass)});
  Out.above(Whole, carry(Own.Nest, Pass, /*Restores=*/true, Whole));
  const bool InOwnRegion =
      Kind == Text::Copy && needsRegion(Steps.Marked, Own.Statement);
  if (InOwnRegion)
    Out.above(Whole, {TeamOfOne});
  cutNest(Own.Nest, Pass, Suffix, Lowered, Variables, Out);
  if (InOwnRegion)
    Out.below(Whole, {"!$omp end parallel"});
  if (Kind != Text::OwnTurn)
    Out.below(Whole, carry(Own.Nest, Pass, /*Restores=*/false, Whole));
  Out.below(Whole, stop(Own));
}

void StepEditor::editCall(const Step &Own, const Statement &Calling) {
  const std::string Enters =
      Variables.add("integer", Out.freshName("shingle_may_enter"), Calling);
  Out.above(Calling, {fmt::format("call shingle_ask_to_enter({}, {}, {})",
                                  Holder, Own.Number, Enters)});
  if (Kind == Text::OwnTurn)
    return;
  Out.above(Calling, {"if (" + Enters + " /= 0) then"});
  Out.below(Calling, {"end if"});
  Out.below(Calling, stop(Own));
}

void StepEditor::edit(const ir::Node *Node) {
  using enum Step::Kind;
  const auto Found = Steps.Marked.find(Node);
  if (Found == Steps.Marked.end())
    return;
  const Step &Own = Found->second;
  if (Own.Form == Replay ||
      ((Own.Form == End || Own.Form == Exit) && Kind != Text::Copy) ||
      (Own.Form == Skip && Kind == Text::OwnTurn))
    return;
  const Statement &Written = *Lowered.statementOf(Node);
  if (Own.Form == Nest) {
    editNest(Own, Written);
  } else if (Own.Form == Enter) {
    editCall(Own, Written);
  } else if (Own.Form == Group) {
    for (const ir::Node *Part : Node->Parts)
      edit(Part);
    if (isParallelRegion(Node)) {
      Out.addClause(Written, "shared(" + Holder + ")");
      Out.below(Written, stop(Own));
    }
  } else if (Own.Form == Exit) {
    const ir::Nodes Arm = exitArmOf(Node);
    for (const ir::Node *Each : Arm)
      Out.replace(*Lowered.statementOf(Each),
                  {Each == Arm.back() ? "return" : "continue"});
  } else if (Kind == Text::Copy) {
    Out.replace(Written, {"continue"});
  } else {
    Out.above(Written, {"if (shingle_is_early(" + Holder + ") == 0) then"});
    Out.below(Written, {"end if"});
  }
}

void emitKernel(const ExchangeCode::Callee &Own, const Lowering &Lowered,
                Edits &Out) {
  const Scope &Unit = *Lowered.scopeOf(Own.Function);
  const std::string Holder = Out.freshName("shingle_own_kernel");
  StepEditor Editing(Own.Steps, StepEditor::Text::Callee, Holder, Lowered, Out);
  for (const ir::Node *Each : Own.Steps.Statements)
    Editing.edit(Each);
  useExchanges(Unit, Out);
  Out.declare(Unit, {"integer(8) :: " + Holder});
  for (const std::string &Each : Editing.declarations())
    Out.declare(Unit, {Each});
  Out.atEntry(Unit, {"call shingle_take_kernel(" + Holder + ")"});
}

} // namespace shingle::compiler::fortran
