/// \file
/// A construct is made before its body, so that the body can point to it.
#include "Compiler/Fortran/Flang/Constructs.h"

#include "Compiler/Fortran/Flang/Actions.h"

#include <llvm/Support/SaveAndRestore.h>

namespace shingle::compiler::fortran {
namespace {

/// The last line of \p Of, which for a labelled `do` ends the loop too.
const StatementText &lastLine(const Statement &Of) {
  return Of.Tail.End ? Of.Tail : Of.Head;
}

std::optional<parser::Label> lostEndDo(const parser::Block &Body) {
  const auto *Last =
      Body.empty() ? nullptr
                   : std::get_if<parser::ExecutableConstruct>(&Body.back().u);
  const auto *Action =
      Last ? std::get_if<parser::Statement<parser::ActionStmt>>(&Last->u)
           : nullptr;
  return Action && Action->source.empty() &&
                 std::holds_alternative<parser::ContinueStmt>(
                     Action->statement.u)
             ? Action->label
             : std::nullopt;
}

/// The first `end do` with \p Label after \p Head, in the cooked source.
parser::CharBlock findEndDo(parser::CharBlock Head, parser::Label Label) {
  for (llvm::StringRef Rest = Head.end(); !Rest.empty();) {
    const llvm::StringRef Whole = Rest.take_front(Rest.find_first_of(";\n"));
    Rest = Rest.substr(Whole.size() + 1);
    llvm::StringRef Words = Whole.ltrim();
    if (parser::Label Found = 0; !Words.consumeInteger(10, Found) &&
                                 Found == Label &&
                                 Words.ltrim().starts_with("end"))
      return {Whole.data(), Whole.size()};
  }
  return {};
}

OpenMp::Clause readClause(Expressions &Values, const parser::OmpClause &Of) {
  const auto [Word, Rest] =
      llvm::StringRef(Of.source.begin(), Of.source.size()).split('(');
  OpenMp::Clause Made{Word.trim(", ").str()};
  if (Made.Name == "reduction" || Made.Name == "default" ||
      Made.Name == "proc_bind")
    Made.Modifier = Rest.substr(0, Rest.find_first_of(":)")).trim();
  else if (Made.Name == "schedule")
    Made.Modifier = Rest.substr(0, Rest.find_first_of(",)")).trim();
  for (const Parts::Operand &Each : partsOf(Of).Operands)
    Made.Operands.push_back(Values.read(Each));
  return Made;
}

class ConstructReader : Reading {
public:
  ConstructReader(const Reading &With, const Scope &In)
      : Reading(With), In(&In) {}

  std::vector<Parts> Declarations;

  template <class Node>
  Statements list(const std::list<Node> &Of, const Statement *Around) {
    const llvm::SaveAndRestore Entered(Parent, Around);
    Statements Made;
    for (const Node &Each : Of)
      if (const Statement *New = read(Each))
        Made.push_back(New);
    return Made;
  }

private:
  Statement &add(StatementText Head, StatementKind Kind = Nothing{}) {
    return Tree.AllStatements.emplace_back(
        Statement{std::move(Kind), Head, {}, {}, In, Parent});
  }

  /// Begins a construct, whose first and last parts are statements.
  template <class Construct>
  Statement &open(const Construct &Of,
                  const std::optional<parser::Name> &Named) {
    Statement &New = add(Where.statement(std::get<0>(Of.t)));
    New.Tail =
        Where.statement(std::get<std::tuple_size_v<decltype(Of.t)> - 1>(Of.t));
    New.ConstructName = Named ? Named->ToString() : "";
    return New;
  }
  template <class Construct> Statement &open(const Construct &Of) {
    return open(Of, std::get<0>(std::get<0>(Of.t).statement.t));
  }

  template <class Node> Statement *under(const Statement &Around, Node &&Make) {
    const llvm::SaveAndRestore Entered(Parent, &Around);
    return Make();
  }

  StatementText textOf(const Parts::Line &Of) {
    return Of.IsDirective ? Where.directive(Of.Source)
                          : Where.statement(Of.Source, Of.Label);
  }

  // The choices of Flang's grammar.

  template <class Node> Statement *read(const common::Indirection<Node> &Of) {
    return read(Of.value());
  }
  template <class Node> Statement *readChoice(const Node &Of) {
    return std::visit([&](const auto &Kind) { return read(Kind); }, Of.u);
  }
  Statement *read(const parser::WhereBodyConstruct &Of) {
    return readChoice(Of);
  }
  Statement *read(const parser::ForallBodyConstruct &Of) {
    return readChoice(Of);
  }
  Statement *read(const parser::ExecutionPartConstruct &Of) {
    return readChoice(Of);
  }
  Statement *read(const parser::ErrorRecovery &) {
    return &add({}, Opaque{"a statement that Flang cannot parse"});
  }

  Statement *read(const parser::ExecutableConstruct &Of) {
    // To gfortran, it is a comment.
    if (boxed<parser::CompilerDirective>(Of.u))
      return nullptr;
    return std::visit(
        common::visitors{
            [&](const parser::Statement<parser::ActionStmt> &Kind) {
              return read(Kind);
            },
            [&](const parser::Statement<common::Indirection<parser::EndDoStmt>>
                    &Kind) { return read(Kind); },
            [&](const auto &Kind) { return readConstruct(Of, Kind); }},
        Of.u);
  }

  template <class Node>
  Statement *readConstruct(const parser::ExecutableConstruct &Whole,
                           const Node &Of) {
    using common::Indirection;
    if constexpr (llvm::is_one_of<Node, Indirection<parser::AssociateConstruct>,
                                  Indirection<parser::BlockConstruct>,
                                  Indirection<parser::CaseConstruct>,
                                  Indirection<parser::DoConstruct>,
                                  Indirection<parser::ForallConstruct>,
                                  Indirection<parser::IfConstruct>,
                                  Indirection<parser::WhereConstruct>>::value)
      return read(Of);
    else
      return readByParts(Whole);
  }

  // Single statements.

  template <class Kind> Statement *read(const parser::Statement<Kind> &Of) {
    return read(Of.statement, Where.statement(Of));
  }

  /// `format`, `data`, `namelist`, and the `end do` of a labelled loop.
  template <class Kind>
  Statement *read(const common::Indirection<Kind> &, StatementText Head) {
    if constexpr (std::is_same_v<Kind, parser::EntryStmt>)
      return &add(Head, Opaque{"'entry'"});
    else
      return &add(Head);
  }

  Statement *read(const parser::AssignmentStmt &Of, StatementText Head) {
    return &add(Head, readAction(Values, Of));
  }
  Statement *read(const parser::ForallAssignmentStmt &Of, StatementText Head) {
    return &add(
        Head,
        std::visit([&](const auto &Kind) { return readAction(Values, Kind); },
                   Of.u));
  }

  Statement *read(const parser::ActionStmt &Of, StatementText Head) {

    if (const auto *Branch = boxed<parser::IfStmt>(Of.u))
      return read(*Branch, Head);
    if (const auto *Masked = boxed<parser::WhereStmt>(Of.u))
      return read(*Masked, Head);
    if (const auto *Loop = boxed<parser::ForallStmt>(Of.u))
      return read(*Loop, Head);

    Statement &New = add(Head, readAction(Values, Of));
    if (const auto *Exit = boxed<parser::ExitStmt>(Of.u))
      std::get<Jump>(New.Kind).Construct = enclosing(Exit->v);
    if (const auto *Cycle = boxed<parser::CycleStmt>(Of.u))
      std::get<Jump>(New.Kind).Construct = enclosing(Cycle->v);
    if (const std::vector<int> Labels = hiddenJumps(Of); !Labels.empty())
      std::get<Opaque>(New.Kind).Within.push_back(under(New, [&] {
        return &add({{Head.Begin, Head.End}},
                    Jump{Jump::Kind::Goto, nullptr, Labels});
      }));
    return &New;
  }

  const Statement *enclosing(const std::optional<parser::Name> &Named) const {
    const Statement *Around = Parent;
    while (Around && (Named ? Around->ConstructName != Named->ToString()
                            : !llvm::is_contained(Loops, Around)))
      Around = Around->Parent;
    return Around;
  }

  template <class Kind>
  Statement *readInner(const parser::UnlabeledStatement<Kind> &Of,
                       const Statement &Around) {
    return under(
        Around, [&] { return read(Of.statement, Where.statement(Of.source)); });
  }

  Statement *read(const parser::IfStmt &Of, StatementText Head) {
    Statement &New = add(Head);
    New.Kind = If{Values.within(std::get<0>(Of.t)),
                  {readInner(std::get<1>(Of.t), New)},
                  {},
                  /*IsOneLine=*/true};
    return &New;
  }

  Statement *read(const parser::WhereStmt &Of, StatementText Head) {
    Statement &New = add(Head);
    const parser::AssignmentStmt &Inner = std::get<1>(Of.t);
    const Span Target = Where.span(std::get<0>(Inner.t).GetSource());
    New.Kind = fortran::Where{
        Values.within(std::get<0>(Of.t)),
        {under(New, [&] { return read(Inner, {{Target.Begin, Head.End}}); })}};
    return &New;
  }

  Statement *read(const parser::ForallStmt &Of, StatementText Head) {
    Statement &New = add(Head);
    const llvm::SaveAndRestore Outer(In);
    Do Loop = readHeader(std::get<0>(Of.t).value(), Do::Kind::Forall);
    Loop.Body = {readInner(std::get<1>(Of.t), New)};
    New.Kind = Loop;
    return &New;
  }

  // Constructs.

  /// Enters the scope of the indices.
  Do readHeader(const parser::ConcurrentHeader &Of, Do::Kind Is) {
    Do Loop{Is};
    for (const parser::ConcurrentControl &Each : std::get<1>(Of.t)) {
      const auto &[Index, First, Last, Step] = Each.t;
      Loop.Controls.push_back({Values.symbolOf(Index), Values.within(First),
                               Values.within(Last), Values.within(Step)});
      if (Index.symbol)
        In = &Known.scopeOf(Index.symbol->owner());
    }
    Loop.Test = Values.within(std::get<2>(Of.t));
    return Loop;
  }

  Do readHeader(const std::optional<parser::LoopControl> &Of) {
    if (!Of)
      return {Do::Kind::While};
    if (const auto *Bounds = std::get_if<parser::LoopControl::Bounds>(&Of->u))
      return {Do::Kind::Counted, {Values.control(*Bounds)}};
    const auto *Concurrent =
        std::get_if<parser::LoopControl::Concurrent>(&Of->u);
    if (!Concurrent)
      return {Do::Kind::While,
              {},
              Values.within(std::get<parser::ScalarLogicalExpr>(Of->u))};

    Do Loop = readHeader(std::get<0>(Concurrent->t), Do::Kind::Concurrent);
    const auto AddLocals = [&](const auto *Locals) {
      if (Locals)
        for (const parser::Name &Each : Locals->v)
          Loop.Locals.push_back(Values.symbolOf(Each));
    };
    for (const parser::LocalitySpec &Each : std::get<1>(Concurrent->t)) {
      AddLocals(std::get_if<parser::LocalitySpec::Local>(&Each.u));
      AddLocals(std::get_if<parser::LocalitySpec::LocalInit>(&Each.u));
    }
    return Loop;
  }

  Statement *read(const parser::DoConstruct &Of) {
    Statement &New = open(Of);
    const llvm::SaveAndRestore Outer(In);
    Do Loop = readHeader(Of.GetLoopControl());
    Loops.push_back(&New);
    Loop.Body = list(std::get<parser::Block>(Of.t), &New);
    Loops.pop_back();

    // Flang leaves the last statement of a labelled loop in its body. It turns
    // an `end do` there into a `continue` that has no text.
    if (const auto Label = lostEndDo(std::get<parser::Block>(Of.t))) {
      Loop.Body.pop_back();
      Tree.AllStatements.pop_back();
      New.Tail =
          Where.statement(findEndDo(std::get<0>(Of.t).source, *Label), Label);
    }
    if (!New.Tail.End && !Loop.Body.empty()) {
      New.Tail = lastLine(*Loop.Body.back());
      Loop.EndLabel = New.Tail.Label;
      const Statement *Last = Loop.Body.back();
      while (as<OpenMp>(Last) && !as<OpenMp>(Last)->Body.empty())
        Last = as<OpenMp>(Last)->Body.back();
      if (const auto Inner = Labelled.find(Last);
          Inner != Labelled.end() && Inner->second->EndLabel == Loop.EndLabel)
        Inner->second->SharesEnd = true;
    }
    if (llvm::any_of(Loop.Controls,
                     [](const LoopControl &Each) { return !Each.Variable; }))
      New.Kind = Opaque{"a loop that Flang rejects", Loop.Body};
    else if (Do &Kept = New.Kind.emplace<Do>(Loop); Kept.EndLabel)
      Labelled[&New] = &Kept;
    return &New;
  }

  Statement *read(const parser::ForallConstruct &Of) {
    Statement &New = open(Of);
    const llvm::SaveAndRestore Outer(In);
    Do Loop = readHeader(std::get<1>(std::get<0>(Of.t).statement.t).value(),
                         Do::Kind::Forall);
    Loop.Body = list(std::get<1>(Of.t), &New);
    New.Kind = Loop;
    return &New;
  }

  /// Reads an `if` or a `where`, with each further condition nested in the Else
  /// of the one before.
  template <class Branch, class Construct>
  Statement *readBranches(const Construct &Of) {
    const auto &[Head, Then, Others, Else, End] = Of.t;
    Statement &First = open(Of);
    Statement *Last = &First;
    Last->Kind =
        Branch{Values.within(std::get<1>(Head.statement.t)), list(Then, Last)};
    for (const auto &Other : Others) {
      const auto &[Line, Body] = Other.t;
      Statement &Next = add(Where.statement(Line));
      Next.Parent = Last;
      Next.Tail = First.Tail;
      Branch Made{Values.within(std::get<0>(Line.statement.t)),
                  list(Body, &Next)};
      if constexpr (std::is_same_v<Branch, If>)
        Made.IsElseIf = true;
      Next.Kind = Made;
      std::get<Branch>(Last->Kind).Else = {&Next};
      Last = &Next;
    }
    if (Else)
      std::get<Branch>(Last->Kind).Else = list(std::get<1>(Else->t), Last);
    return &First;
  }
  Statement *read(const parser::IfConstruct &Of) {
    return readBranches<If>(Of);
  }
  Statement *read(const parser::WhereConstruct &Of) {
    return readBranches<fortran::Where>(Of);
  }

  Statement *read(const parser::CaseConstruct &Of) {
    Statement &New = open(Of);
    SelectCase Made{Values.within(std::get<1>(std::get<0>(Of.t).statement.t))};
    for (const parser::CaseConstruct::Case &Each : std::get<1>(Of.t)) {
      const auto &[Line, Body] = Each.t;
      SelectCase::Case &Case = Made.Cases.emplace_back();
      if (const auto *Ranges = std::get_if<std::list<parser::CaseValueRange>>(
              &std::get<0>(Line.statement.t).u))
        for (const parser::CaseValueRange &Range : *Ranges)
          Case.Ranges.push_back(readRange(Range));
      Case.Body = list(Body, &New);
    }
    New.Kind = Made;
    return &New;
  }

  Dimension readRange(const parser::CaseValueRange &Of) {
    if (const auto *Range = std::get_if<parser::CaseValueRange::Range>(&Of.u))
      return {Values.within(Range->lower), Values.within(Range->upper)};
    const Expr *Only = Values.within(std::get<parser::CaseValue>(Of.u));
    return {Only, Only};
  }

  Statement *read(const parser::BlockConstruct &Of) {
    const auto &[Head, Declared, Body, End] = Of.t;
    Statement &New = open(Of, Head.statement.v);
    Declarations.push_back(partsOf(Declared.v));
    const llvm::SaveAndRestore<const Scope *> Outer(
        In, &Known.scopeOf(Context.FindScope(End.source)));
    New.Kind = Block{In, list(Body, &New)};
    return &New;
  }

  Statement *read(const parser::AssociateConstruct &Of) {
    Statement &New = open(Of);
    const llvm::SaveAndRestore Outer(In);
    bool Resolved = true;
    for (const auto &Each : std::get<1>(std::get<0>(Of.t).statement.t)) {
      const auto &[Alias, Selector] = Each.t;
      if (!(Resolved &= Alias.symbol != nullptr))
        break;
      Known.symbolOf(*Alias.symbol).Value = std::visit(
          [&](const auto &Value) { return Values.read(Value); }, Selector.u);
      In = &Known.scopeOf(Alias.symbol->owner());
    }
    const Statements Body = list(std::get<parser::Block>(Of.t), &New);
    if (Resolved)
      New.Kind = Block{In, Body};
    else
      New.Kind = Opaque{"an 'associate' that Flang rejects", Body};
    return &New;
  }

  /// An OpenMP construct, or one without a rule.
  Statement *readByParts(const parser::ExecutableConstruct &Of) {
    const Parts Held = partsOf(Of);
    Statement &New =
        add(Held.Lines.empty() ? StatementText{} : textOf(Held.Lines.front()));
    if (const auto *Select = boxed<parser::SelectTypeConstruct>(Of.u))
      nameAfter(New, *Select);
    if (const auto *Select = boxed<parser::SelectRankConstruct>(Of.u))
      nameAfter(New, *Select);

    Statements Body;
    for (const Parts::Inner &Each : Held.Within)
      if (const Statement *Inner = under(New, [&] {
            return std::visit([&](const auto *Node) { return read(*Node); },
                              Each);
          }))
        Body.push_back(Inner);
    if (Held.Lines.size() > 1)
      New.Tail = textOf(Held.Lines.back());
    else if (!Body.empty())
      New.Tail = lastLine(*Body.back());

    if (boxed<parser::OpenMPConstruct>(Of.u) &&
        llvm::all_of(Held.Lines, [](const Parts::Line &Each) {
          return Each.IsDirective;
        })) {
      OpenMp Made{Held.Directive, {}, Body};
      for (const parser::OmpClause *Clause : Held.Clauses)
        Made.Clauses.push_back(readClause(Values, *Clause));
      New.Kind = Made;
    } else if (boxed<parser::SelectTypeConstruct>(Of.u)) {
      New.Kind = Opaque{"'select type'", Body};
    } else {
      New.Kind = Opaque{"this kind of construct", Body};
    }
    return &New;
  }

  template <class Construct>
  static void nameAfter(Statement &New, const Construct &Of) {
    if (const auto &Named = std::get<0>(std::get<0>(Of.t).statement.t))
      New.ConstructName = Named->ToString();
  }

  const Scope *In;
  const Statement *Parent = nullptr;
  /// The `do` loops that are being read.
  Statements Loops;
  std::map<const Statement *, Do *> Labelled;
};

} // namespace

Body readBody(const Reading &With, const parser::Block &Of, const Scope &In) {
  ConstructReader Reader(With, In);
  Statements Top = Reader.list(Of, nullptr);
  return {std::move(Top), std::move(Reader.Declarations)};
}

} // namespace shingle::compiler::fortran
