/// \file
/// Takes each question from the IR's nodes back to statements.
#include "FrontEnd.h"
#include "Addresses.h"
#include "Nests.h"
#include "TimeLoops.h"

#include "Compiler/Exchanges/BackEdge.h"
#include "Compiler/Fortran/Emit/Binding.h"
#include "Compiler/Fortran/Emit/Editable.h"
#include "Compiler/Fortran/Emit/Tree.h"
#include "Compiler/Fortran/Lower/Dispatch.h"
#include "Compiler/Fortran/Lower/Types.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

/// The edits of a kernel call these intrinsics.
bool lacksIntrinsics(const Scope *In) {
  return std::ranges::any_of(
      Lines{"int", "lbound", "ubound", "merge", "achar"},
      [&](const std::string &Name) { return hiderOf(In, Name); });
}

/// A clause that is not understood may make any variable private.
std::optional<Refusal> checkRegion(const ir::Node *Start) {
  const ir::Node *Region = ir::enclosing<ir::Directive>(Start);
  if (!Region || std::ranges::all_of(ir::get<ir::Directive>(Region).Clauses,
                                     ir::is<ir::Clause>))
    return std::nullopt;
  return Refusal{Reason::OpenMP, Region->At,
                 "a clause of the site's parallel region cannot be followed",
                 "declare its variables in a 'block' within the region"};
}

} // namespace

const Statement *ExchangeFrontEnd::editable(const ir::Node *N) const {
  const Statement *Written = Lowered.statementOf(N);
  return Written && !checkEditable(Source.Text, *Written) &&
                 !lacksIntrinsics(Written->In)
             ? Written
             : nullptr;
}

std::string ExchangeFrontEnd::suffixOf(const ir::Node *Start) const {
  // Lines may repeat, under the markers of included text.
  const Location At = Lowered.statementOf(Start)->Head.Begin;
  const std::string_view Ahead =
      Source.Text.text({Source.Text.files().front().Start, At});
  return fmt::format("_{}", std::ranges::count(Ahead, '\n') + 1);
}

std::optional<TableEntry>
ExchangeFrontEnd::addressOf(const ir::Symbol &Variable) {
  const Symbol *Own = Lowered.symbolOf(&Variable);
  const auto Found = Own ? fortran::homeOf(Source, *Own) : std::nullopt;
  if (!Found)
    return std::nullopt;
  const std::string Key = fmt::format("{}", fmt::ptr(Own));
  Homes.emplace(Key, *Found);
  const bool IsLate =
      Found->By == Home::Kind::Procedure || Found->By == Home::Kind::Common;
  return TableEntry{.Expression = Key, .Static = IsLate ? &Variable : nullptr};
}

std::optional<TableEntry>
ExchangeFrontEnd::addressOf(const ir::Function &Callee) {
  const Symbol *Own = Callee.Id.empty() ? nullptr : Lowered.symbolOf(&Callee);
  const auto Found = Own ? fortran::homeOf(Source, *Own) : std::nullopt;
  if (!Found)
    return std::nullopt;
  Homes.emplace(Callee.Id, *Found);
  return TableEntry{.Expression = Callee.Id};
}

std::optional<TableEntry>
ExchangeFrontEnd::valueOf(const ir::NamedConstant &Table) {
  for (const DerivedType &Each : Source.Types)
    if (const auto Found = Each.HasBindings && tableNameOf(Each) == Table.Name
                               ? fortran::homeOf(Source, Each)
                               : std::nullopt) {
      Homes.emplace(Table.Name, *Found);
      return TableEntry{.Expression = Table.Name};
    }
  return std::nullopt;
}

CallTarget ExchangeFrontEnd::targetOf(const ir::Node *Call) {
  if (const ir::Function *Callee = ir::get<ir::Call>(Call).Callee)
    return {.Id = Callee->Id, .Word = Callee->Name};
  const fortran::Call &Made = *Lowered.callOf(Call);
  if (!Made.Object || !Made.Object->Ty.Derived)
    return {.Word = "a procedure that is chosen at run time"};
  return {.Signature =
              fortran::signatureOf(*Made.Object->Ty.Derived, Made.Binding),
          .Word = Made.Binding};
}

/// If it is bound to several names, only calls by the first will find it.
std::string ExchangeFrontEnd::bindingOf(const ir::Function &Defined) const {
  for (const DerivedType &Ty : Source.Types)
    for (const auto &[Binding, Procedure] : Ty.Bindings)
      if (Procedure->Name == Defined.Name &&
          Lowered.functionOf(*Procedure)->Id == Defined.Id)
        return fortran::signatureOf(Ty, Binding);
  return "";
}

std::string ExchangeFrontEnd::idOf(const ir::Function &Defined) {
  return Defined.Host ? idOf(*Defined.Host) + ":" + Defined.Name : Defined.Id;
}

bool ExchangeFrontEnd::seesTable(const ir::Function &Defined) {
  const Scope &Unit = *Lowered.scopeOf(&Defined);
  return !checkEditable(Source.Text, Unit) && !lacksIntrinsics(&Unit) &&
         (!Unit.Self || (!Unit.Self->Pure && !Unit.Self->Elemental));
}

bool ExchangeFrontEnd::isAtHand(const ir::Symbol &Variable,
                                const ir::Node *Start, const Names &Visible) {
  const Symbol *Own = Lowered.symbolOf(&Variable);
  if (!Own || Variable.Ty->isPointer())
    return isRegister(&Variable) && !(Own && hasDescriptor(*Own)) &&
           Visible.spell(Variable).has_value();
  const Scope *In = Lowered.statementOf(Start)->In;
  return lookUp(In, Own->Name) == Own &&
         (Own->rank() == 0 && hasPassingDescriptor(*Own)
              ? spell(Own->Ty, In).has_value()
              : hasAddress({*Own, Own->Name, In}));
}

/// A level calls only pure procedures, and so may be in a `do concurrent`.
std::optional<LoopSyntax>
ExchangeFrontEnd::levelSyntax(const LoopNest::Level &Cut) {
  const auto IsEditable = [&](const ir::Node *N) {
    const Statement *Written = Lowered.statementOf(N);
    return Written && !checkEditable(Source.Text, *Written, NewCode::Pure) &&
           !lacksIntrinsics(Written->In);
  };
  return IsEditable(Cut.Loop) && IsEditable(Cut.Whole) && canCut(Cut, Lowered)
             ? std::optional(LoopSyntax())
             : std::nullopt;
}

/// Some steps need no edit, and so may be nodes that are no statements, such as
/// the cases of a `select`.
OrRefusal<StatementSpan> ExchangeFrontEnd::stepSyntax(const ir::Node *N,
                                                      Step::Kind As) {
  if (As == Step::Kind::Replay ||
      (As == Step::Kind::Group && !isParallelRegion(N)))
    return StatementSpan();
  return General.statementSyntax(N);
}

std::optional<Span>
ExchangeFrontEnd::expressionSyntax(const ir::Node *Expression) {
  const Statement *Written = editable(Expression);
  return as<Call>(Written) || as<Assignment>(Written)
             ? std::optional(spanOf(*Written))
             : std::nullopt;
}

std::optional<Span> ExchangeFrontEnd::headerSyntax(const ir::Node *Part) {
  return editable(Part) ? std::optional(Span()) : std::nullopt;
}

std::optional<Span> ExchangeFrontEnd::calleeSyntax(const ir::Node *Call) {
  const auto *Made = as<fortran::Call>(editable(Call));
  const mpi::Operation *Op = ir::get<ir::MpiCall>(Call).Op;
  if (!Made || (Op && Op->Large) || checkArguments(*Made, Call))
    return std::nullopt;
  Calls[Made->NameText.Begin] = Call;
  return Made->NameText;
}

std::optional<Lending>
ExchangeFrontEnd::entrySyntax(const ir::Function &Defined) {
  const Scope &Unit = *Lowered.scopeOf(&Defined);
  const Symbol *Result = Unit.Result;
  // The compiler may drop, repeat or move the call of a pure function.
  if (Defined.IsMain || checkEditable(Source.Text, Unit) ||
      Unit.Self->Elemental || lacksIntrinsics(&Unit) ||
      (Result && (Unit.Self->Pure || Result->rank() > 0 || Result->Pointer ||
                  Result->Allocatable || Result->Ty.Is > Category::Complex)))
    return std::nullopt;
  return Lending{.Call = {}, .Key = {}, .Suffix = {}, .Entry = Unit.End.Begin};
}

OrRefusal<Interior> ExchangeFrontEnd::interior(const InteriorRequest &Asked) {
  const Location At = Asked.Start->At;
  if (const auto Refused = checkRegion(Asked.Start))
    return *Refused;
  const auto IsStatement = [&](const ir::Node *Each) {
    return isInHeader(Each) ||
           Lowered.nodeOf(Lowered.statementOf(Each)) == Each;
  };
  if (Asked.TimeLoop)
    if (auto Refused = checkTimeLoop(Asked.TimeLoop, Lowered))
      return *Refused;
  if (Asked.MayBeLeft || !std::ranges::all_of(Asked.Statements, IsStatement))
    return Refusal{Reason::Jump, At, "a jump may leave the site",
                   "move the exchange into a subroutine of its own"};
  if (!editable(Asked.Start) || (Asked.TimeLoop && !editable(Asked.TimeLoop)))
    return Refusal{Reason::Unsupported, At,
                   "a name hides an intrinsic function that generated code "
                   "needs, such as 'int'",
                   "give it another name"};
  auto Made = closureOf(Source, Lowered, Asked, suffixOf(Asked.Start));
  if (!Made)
    return Made.refusal();
  Closures.insert_or_assign(Asked.Start, std::move(*Made));
  return Interior();
}

} // namespace shingle::compiler::fortran
