/// \file
/// One rule for each kind of statement. A kind without one is Opaque.
#include "Compiler/Fortran/Flang/Actions.h"

namespace shingle::compiler::fortran {
namespace {

Opaque rejected() { return {"a statement that Flang rejects"}; }

const evaluate::Assignment *
analysisOf(const parser::AssignmentStmt::TypedAssignment &Typed) {
  return Typed.get() && Typed->v ? &*Typed->v : nullptr;
}

/// Lists what an I/O statement reads and what it sets.
class Transfer {
public:
  Transfer(Expressions &Values, const parser::ActionStmt &Of)
      : Values(Values), Reads(boxed<parser::ReadStmt>(Of.u)) {
    const Parts Held = partsOf(Of);
    const auto *String =
        Held.Unit ? std::get_if<parser::Variable>(&Held.Unit->u) : nullptr;
    Made.Labels = Held.Labels;
    Made.Internal = String;
    Made.OnTerminal = Held.Unit
                          ? std::holds_alternative<parser::Star>(Held.Unit->u)
                          : Reads || boxed<parser::PrintStmt>(Of.u);
    for (const Parts::Operand &Each : Held.Operands) {
      if (const auto *Group = std::get_if<const parser::Name *>(&Each))
        addNamelist(**Group);
      else if (std::holds_alternative<const parser::Expr *>(Each) ||
               std::holds_alternative<const parser::OutputImpliedDo *>(Each) ||
               (Reads && Each == Parts::Operand(String)))
        add(Made.Used, Values.read(Each));
      else
        add(Made.Defined, Values.read(Each));
    }
  }

  StatementKind result() const {
    return Refused.empty() ? StatementKind(Made) : Opaque{Refused};
  }

private:
  void add(Exprs &To, const Expr *Item) {
    To.push_back(Item);
    inspect(Item);
  }

  void inspect(const Expr *Item) {
    // It may call a procedure for defined input and output.
    if (Item->Ty.Derived)
      Refused = "input or output of a derived type";
    if (const auto *Loop = as<ImpliedDo>(Item)) {
      Made.Defined.push_back(Values.mention(*Loop->Control.Variable));
      for (const Expr *Inner : Loop->Values)
        inspect(Inner);
    }
  }

  void addNamelist(const parser::Name &Group) {
    const auto *Members = Group.symbol
                              ? Group.symbol->GetUltimate()
                                    .detailsIf<semantics::NamelistDetails>()
                              : nullptr;
    if (!Members) {
      Refused = rejected().What;
      return;
    }
    for (const semantics::Symbol &Member : Members->objects())
      add(Reads ? Made.Defined : Made.Used, Values.mention(Member));
  }

  Expressions &Values;
  const bool Reads;
  InputOutput Made;
  std::string Refused;
};

class ActionReader {
public:
  ActionReader(Expressions &Values, const parser::ActionStmt &Whole)
      : Values(Values), Whole(Whole) {}

  template <class Kind>
  StatementKind read(const common::Indirection<Kind> &Of) {
    return read(Of.value());
  }

  template <class Kind> StatementKind read(const Kind &) {
    if constexpr (llvm::is_one_of<Kind, parser::BackspaceStmt,
                                  parser::CloseStmt, parser::EndfileStmt,
                                  parser::FlushStmt, parser::InquireStmt,
                                  parser::OpenStmt, parser::PrintStmt,
                                  parser::ReadStmt, parser::RewindStmt,
                                  parser::WaitStmt, parser::WriteStmt>::value)
      return Transfer(Values, Whole).result();
    else if constexpr (llvm::is_one_of<Kind, parser::AssignStmt,
                                       parser::AssignedGotoStmt>::value)
      return Opaque{"an assigned 'go to'"};
    else if constexpr (std::is_same_v<Kind, parser::PauseStmt>)
      return Opaque{"'pause'"};
    else
      return Opaque{"a statement for coarrays"};
  }

  StatementKind read(const parser::ContinueStmt &) { return Nothing{}; }
  StatementKind read(const parser::AssignmentStmt &Of) {
    return readAction(Values, Of);
  }
  StatementKind read(const parser::PointerAssignmentStmt &Of) {
    return readAction(Values, Of);
  }

  StatementKind read(const parser::CallStmt &Of) {
    if (!hiddenJumps(Whole).empty())
      return Opaque{"an alternate return"};
    if (auto Made = Values.calls().read(Of.call, /*OfSubroutine=*/true))
      return std::move(*Made);
    return Opaque{"a call that Flang cannot resolve"};
  }

  StatementKind read(const parser::ExitStmt &) {
    return Jump{Jump::Kind::Exit};
  }
  StatementKind read(const parser::CycleStmt &) {
    return Jump{Jump::Kind::Cycle};
  }
  StatementKind read(const parser::GotoStmt &Of) {
    return goTo({Of.v}, nullptr);
  }
  StatementKind read(const parser::ComputedGotoStmt &Of) {
    return goTo(std::get<0>(Of.t), Values.within(std::get<1>(Of.t)));
  }
  StatementKind read(const parser::ArithmeticIfStmt &Of) {
    const auto &[Value, Below, Zero, Above] = Of.t;
    return goTo({Below, Zero, Above}, Values.read(Value));
  }
  StatementKind read(const parser::ReturnStmt &Of) {
    return Jump{Jump::Kind::Return, nullptr, {}, Values.within(Of.v)};
  }
  StatementKind read(const parser::StopStmt &Of) {
    return Jump{std::get<0>(Of.t) == parser::StopStmt::Kind::Stop
                    ? Jump::Kind::Stop
                    : Jump::Kind::ErrorStop,
                nullptr,
                {},
                Values.within(std::get<1>(Of.t))};
  }

  StatementKind read(const parser::AllocateStmt &Of) {
    const auto &[Declared, Objects, Options] = Of.t;
    Allocation Made;
    if (Declared && !Values.hasConstantLength(*Declared))
      return Opaque{"an allocation with a variable length"};
    for (const parser::Allocation &Each : Objects) {
      const auto &[Variable, Extents, Images] = Each.t;
      if (Images)
        return Opaque{"a statement for coarrays"};
      Allocation::Object &New = Made.Objects.emplace_back(object(Variable));
      for (const parser::AllocateShapeSpec &Extent : Extents)
        New.Bounds.push_back({Values.within(std::get<0>(Extent.t)),
                              Values.within(std::get<1>(Extent.t))});
    }
    for (const parser::AllocOpt &Each : Options) {
      if (const auto *Status = std::get_if<parser::StatOrErrmsg>(&Each.u))
        Made.Defined.push_back(variable(*Status));
      else
        Made.Source = Values.within(Each);
    }
    return Made;
  }

  StatementKind read(const parser::DeallocateStmt &Of) {
    Allocation Made{Allocation::Kind::Deallocate};
    for (const parser::AllocateObject &Each : std::get<0>(Of.t))
      Made.Objects.push_back(object(Each));
    for (const parser::StatOrErrmsg &Status : std::get<1>(Of.t))
      Made.Defined.push_back(variable(Status));
    return Made;
  }

  StatementKind read(const parser::NullifyStmt &Of) {
    Allocation Made{Allocation::Kind::Nullify};
    for (const parser::PointerObject &Each : Of.v)
      Made.Objects.push_back(object(Each));
    return Made;
  }

private:
  static Jump goTo(const std::list<parser::Label> &Labels, const Expr *Value) {
    return {Jump::Kind::Goto, nullptr, {Labels.begin(), Labels.end()}, Value};
  }

  template <class Node> Allocation::Object object(const Node &Of) {
    return {
        std::visit([&](const auto &Data) { return Values.read(Data); }, Of.u)};
  }

  const Expr *variable(const parser::StatOrErrmsg &Of) {
    return Values.read(*parser::Unwrap<parser::Variable>(Of));
  }

  Expressions &Values;
  const parser::ActionStmt &Whole;
};

} // namespace

StatementKind readAction(Expressions &Values, const parser::ActionStmt &Of) {
  ActionReader Reader(Values, Of);
  return std::visit([&](const auto &Kind) { return Reader.read(Kind); }, Of.u);
}

StatementKind readAction(Expressions &Values,
                         const parser::AssignmentStmt &Of) {
  const Expr *Target = Values.read(std::get<0>(Of.t));
  const Expr *Value = Values.read(std::get<1>(Of.t));
  const evaluate::Assignment *Analysed = analysisOf(Of.typedAssignment);
  if (!Analysed)
    return rejected();
  if (const auto *Defined = std::get_if<evaluate::ProcedureRef>(&Analysed->u))
    return Values.calls().read(*Defined, {Target, Value});
  return Assignment{Target, Value};
}

StatementKind readAction(Expressions &Values,
                         const parser::PointerAssignmentStmt &Of) {
  const auto &[Pointer, Bounds, Target] = Of.t;
  PointerAssignment Made{Values.read(Pointer), Values.read(Target)};
  if (const auto *Lower = std::get_if<std::list<parser::BoundsSpec>>(&Bounds.u))
    for (const parser::BoundsSpec &Each : *Lower)
      Made.Bounds.push_back({Values.within(Each)});
  else
    for (const auto &Each :
         std::get<std::list<parser::BoundsRemapping>>(Bounds.u))
      Made.Bounds.push_back({Values.within(std::get<0>(Each.t)),
                             Values.within(std::get<1>(Each.t))});
  return Made;
}

std::vector<int> hiddenJumps(const parser::ActionStmt &Of) {
  std::vector<int> Labels;
  if (const auto *Assign = boxed<parser::AssignStmt>(Of.u))
    Labels.push_back(std::get<parser::Label>(Assign->t));
  if (const auto *Called = boxed<parser::CallStmt>(Of.u))
    for (const parser::ActualArgSpec &Each : std::get<1>(Called->call.t))
      if (const auto *Return =
              std::get_if<parser::AltReturnSpec>(&std::get<1>(Each.t).u))
        Labels.push_back(Return->v);
  return Labels;
}

} // namespace shingle::compiler::fortran
