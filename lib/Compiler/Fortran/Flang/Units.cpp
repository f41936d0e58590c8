/// \file
/// gfortran judges whether a program is valid, so an error of Flang's means
/// only that it did not understand. In an executable statement, that leaves an
/// untyped expression, which becomes Opaque. In a declaration, it may leave a
/// wrong type, so the scope is marked, and so are all that see its names.
#include "Compiler/Fortran/Flang/Units.h"

#include "Compiler/Fortran/Flang/Constructs.h"

namespace shingle::compiler::fortran {
namespace {

struct Complaint {
  Location At;
  std::string Text;
};

template <class Head> const parser::Name &nameIn(const Head &Of) {
  if constexpr (std::is_same_v<Head, parser::FunctionStmt> ||
                std::is_same_v<Head, parser::SubroutineStmt> ||
                std::is_same_v<Head, parser::SubmoduleStmt>)
    return std::get<parser::Name>(Of.t);
  else
    return Of.v;
}

class UnitReader : Reading {
public:
  UnitReader(const Reading &With, const ConvertedModules &Modules)
      : Reading(With), Modules(Modules) {
    for (const parser::Message &Each : Context.messages().messages())
      if (Each.IsFatal())
        Complaints.push_back({Where.at(Each), Each.ToString()});
  }

  void read(const parser::Program &Of) {
    Scope &File = Known.scopeOf(Context.globalScope());
    // One that has no place is about a converted module.
    for (const Complaint &Each : Complaints)
      if (!Each.At && File.Unread.empty())
        File.Unread = Each.Text;
    readAll(Of.v, File);
  }

private:
  template <class Unit>
  void readAll(const std::list<Unit> &Units, Scope &Host) {
    for (const Unit &Each : Units)
      std::visit([&](const auto &Kind) { read(Kind.value(), Host); }, Each.u);
  }

  // These have nothing that runs.
  void read(const parser::BlockData &, Scope &) {}
  void read(const parser::CompilerDirective &, Scope &) {}
  void read(const parser::OpenACCRoutineConstruct &, Scope &) {}

  template <class Unit> void read(const Unit &Of, Scope &Host) {
    constexpr size_t Size = std::tuple_size_v<decltype(Of.t)>;
    const auto &Head = std::get<0>(Of.t);
    const auto &Inner = std::get<Size - 2>(Of.t);
    const auto &End = std::get<Size - 1>(Of.t);
    const auto &Declared = std::get<parser::SpecificationPart>(Of.t);

    StatementText First;
    const semantics::Scope *Analysed = nullptr;
    if constexpr (std::is_same_v<Unit, parser::MainProgram>) {
      if (Head)
        First = Where.statement(*Head);
      for (const semantics::Scope &Each : Context.globalScope().children())
        if (Each.kind() == semantics::Scope::Kind::MainProgram)
          Analysed = &Each;
    } else {
      First = Where.statement(Head);
      if (const semantics::Symbol *Self = nameIn(Head.statement).symbol)
        Analysed = scopeOf(*Self);
    }
    if (!Analysed)
      Analysed = &Context.FindScope(End.source);

    Scope &New = Known.scopeOf(*Analysed);
    Host.Contained.push_back(&New);
    New.Defined = true;
    New.Head = First;
    New.End = Where.statement(End);
    if (Inner)
      New.Contains = Where.statement(std::get<0>(Inner->t));

    const Parts Declarations = partsOf(Declared);
    New.EndOfSpecification = First.End;
    if (!Declarations.Lines.empty())
      New.EndOfSpecification = endOf(Declarations.Lines.back(), New.End.Begin);
    inherit(New, Host);
    inherit(New, *New.Parent);
    if constexpr (std::is_same_v<Unit, parser::Submodule>)
      noteParent(New, std::get<0>(Head.statement.t));
    check(New, Declarations);
    check(New, First);

    readStatementFunctions(Declared, New);
    if constexpr (Size == 5) {
      Body Read = readBody(*this, std::get<2>(Of.t).v, New);
      New.Body = std::move(Read.Top);
      for (const Parts &Each : Read.Declarations)
        check(New, Each);
      New.HasEntries = hasEntries(*Analysed);
    }
    if (New.Is == Scope::Kind::Module)
      Defined[New.Name] = &New;
    if (Inner)
      readAll(std::get<1>(Inner->t), New);
  }

  /// In its own scope, a procedure's name may stand for its result.
  static const semantics::Scope *scopeOf(const semantics::Symbol &Self) {
    return Self.IsFuncResult() ? &Self.owner() : Self.GetUltimate().scope();
  }

  static bool hasEntries(const semantics::Scope &Of) {
    return llvm::any_of(Of.parent(), [&](const auto &Entry) {
      const auto *Details =
          Entry.second->template detailsIf<semantics::SubprogramDetails>();
      return Details && Details->entryScope() == &Of;
    });
  }

  Location endOf(const Parts::Line &Of, Location Beside) {
    return Where.endBeside(Of.IsDirective ? Where.directive(Of.Source).End
                                          : Where.span(Of.Source).End,
                           Beside);
  }

  void readStatementFunctions(const parser::SpecificationPart &Of,
                              const Scope &Host) {
    using Definition =
        parser::Statement<common::Indirection<parser::StmtFunctionStmt>>;
    for (const auto &Each :
         std::get<std::list<parser::DeclarationConstruct>>(Of.t)) {
      const auto *Line = std::get_if<Definition>(&Each.u);
      if (!Line)
        continue;
      const auto &[Named, Dummies, Value] = Line->statement.value().t;
      const semantics::Scope *Analysed =
          Named.symbol ? scopeOf(*Named.symbol) : nullptr;
      if (!Analysed || !Known.scopeOf(*Analysed).Result)
        continue;
      Scope &New = Known.scopeOf(*Analysed);
      New.Defined = true;
      New.Head = New.End = Where.statement(*Line);
      New.Body = {&Tree.AllStatements.emplace_back(Statement{
          Assignment{Values.mention(*New.Result), Values.within(Value)},
          New.Head,
          {},
          {},
          &New})};
      inherit(New, Host);
    }
  }

  static void inherit(Scope &Heir, const Scope &From) {
    if (Heir.MissingModule.empty())
      Heir.MissingModule = From.MissingModule;
    if (Heir.Unread.empty()) {
      Heir.Unread = From.Unread;
      Heir.UnreadAt = From.UnreadAt;
    }
  }

  void noteModule(Scope &User, const std::string &Name, Location At) {
    if (const auto Ours = Defined.find(Name); Ours != Defined.end())
      inherit(User, *Ours->second);
    if (Modules.Missing.count(Name) && User.MissingModule.empty())
      User.MissingModule = Name;
    if (const auto Bad = Modules.Unreadable.find(Name);
        Bad != Modules.Unreadable.end() && User.Unread.empty()) {
      User.Unread = Bad->second;
      User.UnreadAt = At;
    }
  }

  void noteParent(Scope &Submodule, const parser::ParentIdentifier &Of) {
    const auto &[Ancestor, Parent] = Of.t;
    noteModule(Submodule, Ancestor.ToString(), Submodule.Head.Begin);
    if (Parent)
      noteModule(Submodule, Ancestor.ToString() + "@" + Parent->ToString(),
                 Submodule.Head.Begin);
  }

  void check(Scope &Owner, const Parts &Declarations) {
    for (const parser::UseStmt *Use : Declarations.Uses)
      noteModule(Owner, Use->moduleName.ToString(),
                 Where.at(Use->moduleName.source.begin()));
    if (!Complaints.empty())
      for (const Parts::Line &Each : Declarations.Lines)
        check(Owner, Where.span(Each.Source));
  }

  void check(Scope &Owner, Span Declaration) {
    for (const Complaint &Each : Complaints)
      if (Owner.Unread.empty() && Owner.MissingModule.empty() &&
          Declaration.Begin <= Each.At && Each.At < Declaration.End) {
        Owner.Unread = Each.Text;
        Owner.UnreadAt = Each.At;
      }
  }

  const ConvertedModules &Modules;
  std::vector<Complaint> Complaints;
  std::map<std::string, const Scope *> Defined;
};

} // namespace

void readUnits(Program &Tree, const parser::Program &Parsed, Places &Where,
               semantics::SemanticsContext &Context,
               const ConvertedModules &Modules) {
  Entities Known(Tree, Where, Context);
  Expressions Values(Known, Where, Context);
  UnitReader({Tree, Context, Where, Known, Values}, Modules).read(Parsed);

  // To Flang, all that was converted is public.
  for (Symbol &Each : Tree.Symbols)
    if (const auto Home = Modules.Public.find(Each.Owner->Name);
        Home != Modules.Public.end() && !Each.Owner->Defined &&
        Each.Owner->Is == Scope::Kind::Module &&
        Each.Is != Symbol::Kind::Component)
      Each.Private = !Home->second.count(Each.Name);

  // A construct is as little to be trusted as its procedure.
  for (Scope &Each : Tree.Scopes) {
    const Scope *Host = &Each;
    while (Host->Is == Scope::Kind::Construct)
      Host = Host->Parent;
    Each.MissingModule = Host->MissingModule;
    Each.Unread = Host->Unread;
    Each.UnreadAt = Host->UnreadAt;
  }
}

} // namespace shingle::compiler::fortran
