/// \file
/// Takes each question from the IR's nodes back to statements.
#include "FrontEnd.h"
#include "ArrayStatements.h"
#include "Binding.h"
#include "Editable.h"
#include "Loops.h"
#include "Panels.h"
#include "Tree.h"

#include "Compiler/Rewrite/Lendings.h"
#include "Compiler/Terms/FortranPrinter.h"

#include <filesystem>

namespace shingle::compiler::fortran {
namespace {

/// The control of \p Loop that steps \p Counter, if it is an integer.
const LoopControl *controlFor(const Do &Loop, const Symbol *Counter) {
  for (const LoopControl &Each : Loop.Controls)
    if ((Loop.Controls.size() == 1 || Each.Variable == Counter) &&
        Each.Variable->Ty.Is == Category::Integer &&
        Each.First->Ty.Is == Category::Integer &&
        Each.Last->Ty.Is == Category::Integer)
      return &Each;
  return nullptr;
}

Location firstPlaceIn(const ir::Node *Outer) {
  Location Found = 0;
  ir::contains(Outer,
               [&](const ir::Node *Each) { return (Found = Each->At) != 0; });
  return Found;
}

} // namespace

Notation FrontEnd::notation() const { return describeInFortran; }

std::unique_ptr<Names> FrontEnd::namesAt(const ir::Node *Statement) {
  return Lowered.namesAt(Statement);
}

OrRefusal<StatementSpan> FrontEnd::statementAround(const ir::Node *Part) const {
  const Statement *Written = Lowered.statementOf(Part);
  if (!Written)
    return Refusal{Reason::Unsupported, Part->At,
                   "code would have to go among the declarations",
                   "assign the value in a statement"};
  if (const auto Refused = checkEditable(Source.Text, *Written))
    return *Refused;
  return StatementSpan{spanOf(*Written)};
}

OrRefusal<StatementSpan> FrontEnd::statementSyntax(const ir::Node *Statement) {
  if (ir::is<ir::Label>(Statement))
    return statementSyntax(Statement->Parts.front());
  if (const Scope *Unit =
          Statement->Parent ? nullptr : Lowered.scopeOf(Statement->Home))
    return StatementSpan{{Unit->Head.Begin, Unit->Contains.Begin
                                                ? Unit->Contains.Begin
                                                : Unit->End.End}};
  // Lowering makes up others, such as one for all that a `go to` passes over.
  if (const fortran::Statement *Written = Lowered.statementOf(Statement);
      !Written || Lowered.nodeOf(Written) != Statement)
    return Refusal{Reason::Jump, firstPlaceIn(Statement),
                   "a jump here could pass the generated code",
                   "write the jump as an 'if' construct"};
  return statementAround(Statement);
}

std::string FrontEnd::fileStem(Location At) const {
  return std::filesystem::path(Source.Text.resolve(At).File).stem();
}

OrRefusal<std::vector<Lending>>
FrontEnd::lendAlong(const CallChain &Through,
                    const std::function<std::string(size_t)> &Suffix) {
  std::vector<Lending> Result;
  for (const ir::Node *Step : Through) {
    const auto Calling = statementAround(Step);
    if (!Calling)
      return Calling.refusal();
    const Scope &Callee = *Lowered.scopeOf(userCallee(Step));
    if (const auto Refused = checkEditable(Source.Text, Callee))
      return *Refused;
    // The compiler may drop, repeat or move the call of such a function.
    if (Callee.Self->Elemental || (Callee.Self->Pure && Callee.Result))
      return Refusal{
          Reason::Unsupported, Step->At,
          "'" + Callee.Name + "' is " +
              (Callee.Self->Elemental ? "elemental" : "a pure function") +
              ", and cannot be lent the site",
          "make it a subroutine that is not elemental"};
    if (const Statement *Written = Lowered.statementOf(Step);
        !as<Call>(Written) && !as<Assignment>(Written) && !as<If>(Written))
      return Refusal{Reason::Unsupported, Step->At,
                     "'" + Callee.Name +
                         "' cannot be lent the site from this statement",
                     "assign its result to a variable first"};
    Lending Next{.Call = *Calling,
                 .Key = {},
                 .Suffix = Suffix(Result.size()),
                 .Entry = Callee.Body.front()->Head.Begin};
    Next.Key = fileStem(Callee.Head.Begin) + ":" +
               std::to_string(Source.Text.resolve(Callee.Head.Begin).Line) +
               ":" + Next.Suffix;
    Result.push_back(std::move(Next));
  }
  return Result;
}

OrRefusal<CallSyntax> FrontEnd::callSyntax(const SiteCall &Call, CallEdit How) {
  const auto Through =
      lendAlong(Call.Through, [&](size_t) { return suffixForCalls(How); });
  const auto Whole = statementAround(Call.Call);
  if (!Through || !Whole)
    return !Through ? Through.refusal() : Whole.refusal();
  const auto *Made = as<fortran::Call>(Lowered.statementOf(Call.Call));
  if (!Made)
    return Refusal{Reason::Unsupported, Call.Call->At,
                   "'" + std::string(Call.Op->Name) +
                       "' is called as a function",
                   "call it as a subroutine"};
  if (const auto Refused = checkArguments(*Made, Call.Call))
    return *Refused;
  if (const auto Refused =
          How.StartsMatched ? checkContiguous(*Made, Call.Call) : std::nullopt)
    return *Refused;
  CallSyntax Syntax{Call.Op, *Through, *Whole, Made->NameText, 0, std::nullopt};
  if (How.StatusIsUnread)
    Syntax.UnreadStatus =
        Made->Arguments[*Call.Op->position(mpi::Role::Status)]->At;
  return Syntax;
}

OrRefusal<LoopSyntax> FrontEnd::loopSyntax(const StripMining &Strips,
                                           size_t Index, LoopEdit How) {
  const StripLoop &Mined = Strips.Loops[Index];
  const auto Through = lendAlong(Mined.Through, [&](size_t Depth) {
    return suffixForLoop(Strips, Index, Depth, module().sources());
  });
  const auto Whole = statementAround(Mined.outermost()),
             Own = statementAround(Mined.Whole),
             Bare = statementAround(Mined.Loop);
  if (!Through)
    return Through.refusal();
  if (!Whole || !Own || !Bare)
    return (!Whole ? Whole : !Own ? Own : Bare).refusal();
  LoopSyntax Syntax;
  Syntax.Through = *Through;
  Syntax.Whole = *Whole;
  Syntax.Own = *Own;
  Syntax.Body = *Bare;

  const Statement &Written = *Lowered.statementOf(Mined.Loop);
  if (!ir::is<ir::Loop>(Mined.Loop)) {
    if (!How.MayCutHeader || Lowered.nodeOf(&Written) != Mined.Loop ||
        !as<Call>(&Written) || !canCutPanels(*as<Call>(&Written), Mined.Loop))
      return Refusal{Reason::LoopForm, Written.Head.Begin,
                     "this call cannot be repeated for each panel",
                     "pass it plain variables, and arrays without gaps"};
    Syntax.Form = LoopSyntax::Kind::Panels;
    return Syntax;
  }
  if (const auto *Loop = as<Do>(&Written)) {
    const LoopControl *Control =
        How.MayCutHeader && How.Counter
            ? controlFor(*Loop, Lowered.symbolOf(How.Counter))
            : nullptr;
    if (Control &&
        (beginsWithLoop(*Lowered.statementOf(Mined.outermost()), Written) ||
         !Control->Step || Control->Step->Constant)) {
      Syntax.Form = LoopSyntax::Kind::Counted;
      Syntax.Level = static_cast<int>(Control - Loop->Controls.data());
    }
    // The body of any other can make no call of the runtime.
    if (Syntax.Form == LoopSyntax::Kind::Counted ||
        Loop->Is == Do::Kind::Counted || Loop->Is == Do::Kind::While)
      return Syntax;
  } else if (const auto *Assigning = as<Assignment>(&Written);
             Assigning && How.MayCutHeader) {
    Syntax.Level = Assigning->Target->Rank - 1;
    for (const ir::Node *Around : pathTo(Mined.Loop->Parent))
      Syntax.Level -=
          ir::is<ir::Loop>(Around) && Lowered.statementOf(Around) == &Written;
    Syntax.Form = LoopSyntax::Kind::Counted;
    if (cut(*Assigning, {{Syntax.Level, {}}}))
      return Syntax;
  }
  return Refusal{Reason::LoopForm, Written.Head.Begin,
                 "the statement cannot be cut into strips",
                 "write it as a 'do' loop"};
}

OrRefusal<SingleSyntax> FrontEnd::singleSyntax(const ir::Node *Single) {
  const auto Whole = statementAround(Single);
  if (!Whole)
    return Whole.refusal();
  return SingleSyntax{*Whole, Lowered.statementOf(Single)->Head};
}

bool FrontEnd::withholdsVariables(const ir::Node *Directive) const {
  return std::ranges::any_of(
      as<OpenMp>(Lowered.statementOf(Directive))->Clauses,
      [](const OpenMp::Clause &Each) {
        return Each.Name == "default" && Each.Modifier != "shared";
      });
}

/// A bare `save` shows only in what it does to the variables.
bool FrontEnd::keepsVariables(const ir::Function *Function) const {
  const Scope &Unit = *Lowered.scopeOf(Function);
  bool Saves = false;
  for (const Symbol *Each : Unit.Variables) {
    if (Each->Dummy || Each == Unit.Result || Each->Common ||
        Each->rank() > 0 || Each->Is != Symbol::Kind::Variable)
      continue;
    if (!Each->Saved)
      return false;
    Saves = true;
  }
  return Saves && Unit.Is != Scope::Kind::MainProgram;
}

std::optional<Refusal> FrontEnd::placeSite(const ir::Node *Statement,
                                           Site &Made) {
  const auto Text = statementSyntax(Statement);
  if (!Text)
    return Text.refusal();
  Made.Start = *Text;
  return checkDeclarations(*Lowered.statementOf(Statement)->In, Made.At);
}

/// The text has been through the compiler's own preprocessor.
OrRefusal<std::vector<std::string>>
FrontEnd::buildConditions(const Region &,
                          const std::vector<const ir::Function *> &) {
  return std::vector<std::string>();
}

std::string FrontEnd::namePrefix(const ir::Function *Function, Location At) {
  std::string Prefix;
  for (const Scope *Each = Lowered.scopeOf(Function); Each; Each = Each->Parent)
    if (Each->Is == Scope::Kind::Procedure ||
        Each->Is == Scope::Kind::MainProgram)
      Prefix = (Each->Name.empty() ? "main" : Each->Name) + "." + Prefix;
  return fileStem(At) + "." + Prefix;
}

std::string FrontEnd::excerpt(const ir::Node *Access) {
  constexpr size_t MaxLength = 48;
  if (targetOf(Access) || ir::is<ir::Load>(Access))
    Access = Access->Parts[0];
  const Expr *Written = nullptr;
  for (const ir::Node *Each = Access; Each && Each->Ty && !Written;
       Each = Each->Parent)
    Written = Lowered.exprOf(Each);
  // A preprocessor would see these in a comment too.
  return Written && Written->Text.size() <= MaxLength &&
                 Written->Text.find_first_of("'\"\\") == std::string::npos &&
                 Written->Text.find("/*") == std::string::npos
             ? Written->Text
             : "";
}

Location FrontEnd::pragmaPlace(const ir::Node *Statement) {
  const fortran::Statement *Written = Lowered.statementOf(Statement);
  return Written ? Written->Head.Begin : Statement->At;
}

} // namespace shingle::compiler::fortran
