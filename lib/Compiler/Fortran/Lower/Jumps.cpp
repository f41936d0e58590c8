/// \file
/// A survey finds where each jump leads, ahead of the lowering.
#include "Jumps.h"

namespace shingle::compiler::fortran {
namespace {

using ir::JumpKind;

constexpr bool Construct = false, AheadOf = true;

bool isReturn(const Statement *Written) {
  const auto *Away = as<Jump>(Written);
  return Away && Away->Is == Jump::Kind::Return && !Away->Value;
}

bool isWithin(const Statement *Inner, const Statement *Outer) {
  while (Inner && Inner != Outer)
    Inner = Inner->Parent;
  return Inner;
}

size_t indexIn(const Statements &List, const Statement *Member) {
  return std::ranges::find(List, Member) - List.begin();
}

} // namespace

void Jumps::survey(const Statements &List) {
  for (const Statement *Each : List) {
    Lists[Each] = &List;
    All.push_back(Each);
    Heads[Each->Head.Label] = Each;
    // Of loops that share their end, the label is the innermost's.
    Tails[Each->Tail.Label] = Each;
    for (const Statements *Body : bodiesOf(*Each))
      survey(*Body);
  }
}

std::optional<Jumps::Destination> Jumps::destinationOf(const Statement *Written,
                                                       const Jump &Away) const {
  if (Away.Is != Jump::Kind::Goto) {
    if (!Away.Construct)
      return std::nullopt;
    return Destination{{Away.Construct, Construct},
                       Away.Is == Jump::Kind::Cycle ? JumpKind::Continue
                                                    : JumpKind::Break};
  }
  if (Away.Value || Away.Labels.size() != 1)
    return std::nullopt;
  const int Label = Away.Labels.front();
  const auto Head = Heads.find(Label);
  if (Label == Unit.End.Label ||
      (Head != Heads.end() && isReturn(Head->second)))
    return Destination{{}, JumpKind::Return};
  if (Head == Heads.end()) {
    const auto Tail = Tails.find(Label);
    if (Tail == Tails.end() || !isWithin(Written, Tail->second))
      return std::nullopt;
    return Destination{{Tail->second, Construct},
                       as<Do>(Tail->second) ? JumpKind::Continue
                                            : JumpKind::Break};
  }

  const Statement *To = Head->second, *From = Written;
  const Statements &List = *Lists.at(To);
  while (From && Lists.at(From) != &List)
    From = From->Parent;
  if (!From || indexIn(List, From) >= indexIn(List, To))
    return std::nullopt;
  if (as<Nothing>(To) && To == List.back() && as<Do>(To->Parent))
    return Destination{{To->Parent, Construct}, JumpKind::Continue};
  return Destination{{To, AheadOf}, JumpKind::Break};
}

Jumps::Jumps(Context &C, const Scope &Unit) : C(C), Unit(Unit) {
  survey(Unit.Body);
  for (const Statement *Each : All) {
    if (const auto *Transfer = as<InputOutput>(Each))
      Irregular.insert(Transfer->Labels.begin(), Transfer->Labels.end());
    const auto *Away = as<Jump>(Each);
    const auto To = Away ? destinationOf(Each, *Away) : std::nullopt;
    if (!To) {
      if (Away)
        Irregular.insert(Away->Labels.begin(), Away->Labels.end());
      continue;
    }
    Destinations.emplace(Each, *To);
    const auto &[Target, IsAhead] = To->Leaves;
    if (!IsAhead) {
      Exited.insert(Target);
      continue;
    }
    const Statement *From = Each;
    while (Lists.at(From) != Lists.at(Target))
      From = From->Parent;
    FirstSources.emplace(Target, From);
  }
}

Node Jumps::leave(const Destination &To) {
  Builder &B = C.B;
  if (To.Kind == JumpKind::Return)
    return lowerReturn(C);
  const auto Target = std::ranges::find(Around, To.Leaves, &Open::Own);
  if (Target == Around.end())
    return B.statement(ir::Jump{JumpKind::Goto});
  if (Target + 1 == Around.end())
    return B.statement(ir::Jump{To.Kind});
  const ir::Symbol *&Flag = Target->Flags[To.Kind];
  if (!Flag)
    Flag = C.Named.madeUp(To.Kind == JumpKind::Break ? "exit" : "cycle", B.Long,
                          C.Now.Lowered);
  if (std::ranges::count(Around.back().Passing, To) == 0)
    Around.back().Passing.push_back(To);
  return B.block({B.assign(B.variable(Flag), B.integer(1)),
                  B.statement(ir::Jump{JumpKind::Break})});
}

Node Jumps::declareFlags() {
  ir::Nodes Steps;
  for (const auto &[Kind, Flag] : Around.back().Flags)
    Steps.push_back(C.B.declare(Flag, C.B.integer(0)));
  return Steps.empty() ? nullptr
                       : C.B.statement(ir::Declarations{std::move(Steps)});
}

Node Jumps::close(Node Made) {
  Builder &B = C.B;
  const std::vector<Destination> Passing = std::move(Around.back().Passing);
  Around.pop_back();
  ir::Nodes Steps = {Made};
  for (const Destination &To : Passing) {
    const ir::Symbol *Flag =
        std::ranges::find(Around, To.Leaves, &Open::Own)->Flags.at(To.Kind);
    Steps.push_back(B.branch(B.load(B.variable(Flag)), leave(To)));
  }
  return Passing.empty() ? Made : B.sequence(std::move(Steps));
}

Node Jumps::labelled(int Label, Node Made) {
  return Irregular.contains(Label)
             ? C.B.statement(ir::Label{std::to_string(Label), Made})
             : Made;
}

Node Jumps::loop(const Statement *Written,
                 const std::function<Node(const Finish &)> &Make) {
  Around.push_back({{Written, Construct}});
  return close(Make([&](const Statements &List, ir::Nodes First) {
    lowerList(List, First);
    const int End = Written->Tail.Label;
    if (Irregular.contains(End) && !Heads.contains(End))
      First.push_back(labelled(End, C.B.block({})));
    First.insert(First.begin(), declareFlags());
    return C.B.block(std::move(First));
  }));
}

Node Jumps::breakable(Place Own, const MakeBody &Make) {
  Around.push_back({Own});
  const Node Body = Make(), Flags = declareFlags();
  return close(
      C.B.statement(ir::Breakable{Flags ? C.B.block({Flags, Body}) : Body}));
}

Node Jumps::construct(const Statement *Written, const MakeBody &Make) {
  const Node Made =
      Exited.contains(Written) ? breakable({Written, Construct}, Make) : Make();
  const int End = Written->Tail.Label;
  return Irregular.contains(End)
             ? C.B.block({Made, labelled(End, C.B.block({}))})
             : Made;
}

/// \p Next is the statement after \p Run, if the jumps to it are yet to get
/// their Breakable.
void Jumps::lowerRun(std::span<const Statement *const> Run,
                     const Statement *Next, ir::Nodes &Out) {
  const auto SourceOf = [&](const Statement *Target) -> size_t {
    const auto Found = FirstSources.find(Target);
    return Found == FirstSources.end()
               ? Run.size()
               : std::ranges::find(Run, Found->second) - Run.begin();
  };
  // The last label comes first, so that its Breakable can take in the others.
  size_t End = Run.size();
  for (; End > 0; --End) {
    const Statement *Target = End == Run.size() ? Next : Run[End];
    if (SourceOf(Target) >= End)
      continue;
    size_t Begin = SourceOf(Target);
    for (size_t Inner = End; Inner-- > Begin + 1;)
      Begin = std::min(Begin, SourceOf(Run[Inner]));
    lowerRun(Run.first(Begin), Run[Begin], Out);
    Out.push_back(breakable({Target, AheadOf}, [&] {
      ir::Nodes Within;
      lowerRun(Run.subspan(Begin, End - Begin), nullptr, Within);
      return C.B.block(std::move(Within));
    }));
    break;
  }
  for (const Statement *Each : Run.subspan(End)) {
    const Node Made = lowerStatement(C, Each);
    const Scoped Here(C.B.At, Each->Head.Begin);
    Out.push_back(labelled(Each->Head.Label, Made));
  }
}

void Jumps::lowerList(const Statements &List, ir::Nodes &Out) {
  lowerRun(List, nullptr, Out);
}

Node Jumps::perhapsGoTo(const std::vector<int> &Labels) {
  Builder &B = C.B;
  Node Made = nullptr;
  for (const int Each : Labels)
    Made = B.branch(B.unknown(B.Long),
                    B.statement(ir::Jump{.Kind = JumpKind::Goto,
                                         .To = std::to_string(Each)}),
                    Made);
  return Made;
}

Node Jumps::jump(const Statement *Written, const Jump &Away) {
  if (const auto To = Destinations.find(Written); To != Destinations.end())
    return leave(To->second);
  if (!Away.Value && Away.Labels.size() <= 1)
    return C.B.statement(ir::Jump{
        .Kind = JumpKind::Goto,
        .To = Away.Labels.empty() ? "" : std::to_string(Away.Labels.front())});
  return C.B.sequence({Away.Value ? lowerValue(C, Away.Value) : nullptr,
                       perhapsGoTo(Away.Labels)});
}

} // namespace shingle::compiler::fortran
