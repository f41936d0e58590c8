/// \file
/// Finds the names that the copied statements use, and gives each the meaning
/// in the interior that it has at the site.
#include "Interior.h"
#include "Addresses.h"

#include "Compiler/Exchanges/BackEdge.h"
#include "Compiler/Fortran/Emit/Editable.h"
#include "Compiler/Fortran/Emit/Tree.h"
#include "Shared/InspectorCode.h"
#include "Support/Units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace shingle::compiler::fortran {
namespace {

bool holds(Span Outer, Location At) {
  return Outer.Begin <= At && At < Outer.End;
}

/// Every name in \p Text, such as the `wp` of `1.0_wp`, and some other words.
void addWords(const std::string &Text, std::set<std::string> &Into) {
  static const std::regex Word("[a-z][a-z0-9_$]*"),
      Kind("[0-9.]_([a-z][a-z0-9_$]*)");
  const std::string Lower = lowercase(Text);
  for (const auto &[Pattern, Group] : {std::pair(&Word, 0), {&Kind, 1}})
    Into.insert(
        std::sregex_token_iterator(Lower.begin(), Lower.end(), *Pattern, Group),
        {});
}

/// What some statements name.
struct Mentions {
  std::set<const Symbol *> Variables;
  /// The types of the indices of `do concurrent` and the like, by name.
  std::map<std::string, Type> Indices;
  /// All others are found by these, with some that are not meant.
  std::set<std::string> Words;
  bool DoesInputOutput = false;
};

/// The header of \p TimeLoop, which may be null, is copied too.
Mentions mentionsOf(const Program &Source, const Statements &Copied,
                    const Statements &Omitted, const Do *TimeLoop = nullptr) {
  const auto IsCopied = [&](Location At) {
    const auto Holds = [&](const Statement *Each) {
      return holds(spanOf(*Each), At);
    };
    if (TimeLoop && TimeLoop->Test && holds(TimeLoop->Test->At, At))
      return true;
    return std::ranges::any_of(Copied, Holds) &&
           std::ranges::none_of(Omitted, Holds);
  };
  Mentions Found;
  const auto Add = [&](const Symbol *Each) {
    // Those of a construct within the statements are copied with them.
    const bool IsInner = Each->Owner &&
                         Each->Owner->Is == Scope::Kind::Construct &&
                         !isWithin(Copied.front()->In, Each->Owner);
    if (!IsInner && (Each->Is == Symbol::Kind::Variable ||
                     Each->Is == Symbol::Kind::Association))
      Found.Variables.insert(Each);
    return IsInner;
  };
  const auto AddCounter = [&](const Symbol *Each, bool IsIndex) {
    if (Add(Each) && IsIndex)
      Found.Indices.emplace(Each->Name, Each->Ty);
  };
  if (TimeLoop && !TimeLoop->Controls.empty())
    Add(TimeLoop->Controls.front().Variable);
  for (const Expr &Each : Source.AllExprs)
    if (IsCopied(Each.At.Begin)) {
      addWords(Each.Text, Found.Words);
      if (const auto *Whole = as<Name>(&Each))
        Add(Whole->Named);
      if (const auto *Implied = as<ImpliedDo>(&Each))
        AddCounter(Implied->Control.Variable, /*IsIndex=*/true);
    }
  for (const Statement &Each : Source.AllStatements) {
    if (!IsCopied(Each.Head.Begin))
      continue;
    Found.DoesInputOutput |= as<InputOutput>(&Each) != nullptr;
    if (const auto *Called = as<Call>(&Each))
      addWords(std::string(Source.Text.text(Called->NameText)), Found.Words);
    if (const auto *Loop = as<Do>(&Each))
      for (const LoopControl &Control : Loop->Controls)
        AddCounter(Control.Variable, Loop->Is != Do::Kind::Counted);
    // A block's declarations have no expressions with places.
    if (const auto *Inner = as<Block>(&Each); Inner && !Inner->Body.empty())
      addWords(std::string(Source.Text.text(
                   {Each.Head.Begin, Inner->Body.front()->Head.Begin})),
               Found.Words);
  }
  return Found;
}

std::optional<std::string> constantBounds(const Dimension &Bounds) {
  if (!Bounds.Upper || !Bounds.Upper->Constant ||
      (Bounds.Lower && !Bounds.Lower->Constant))
    return std::nullopt;
  return fmt::format("{}:{}", Bounds.Lower ? *Bounds.Lower->Constant : 1,
                     *Bounds.Upper->Constant);
}

std::optional<std::string> constantShape(const Symbol &Declared) {
  Lines All;
  for (const Dimension &Each : Declared.Dimensions)
    if (const auto Bounds = constantBounds(Each))
      All.push_back(*Bounds);
    else
      return std::nullopt;
  return All.empty() ? "" : fmt::format("({})", fmt::join(All, ", "));
}

class ClosureBuilder {
public:
  ClosureBuilder(const Program &Source, const Lowering &Lowered,
                 const InteriorRequest &Asked, std::string Suffix)
      : Source(Source), Lowered(Lowered),
        Start(*Lowered.statementOf(Asked.Start)), Procedure(*unitOf(Start.In)),
        Suffix(std::move(Suffix)) {
    Made.Host = isInternal(Procedure) ? Procedure.Parent : &Procedure;
    Made.Name = "shingle_closure" + this->Suffix;
    const auto Written = [&](const ir::Nodes &All) {
      Statements Found;
      for (const ir::Node *Each : All)
        if (!isInHeader(Each))
          Found.push_back(Lowered.statementOf(Each));
      return Found;
    };
    Used = mentionsOf(Source, Written(Asked.Statements), Written(Asked.Omitted),
                      as<Do>(Lowered.statementOf(Asked.TimeLoop)));
    // The pointer that stands for a dummy array is a register too.
    for (const auto &[From, Into] :
         {std::pair(&Asked.Copied, &Copied), {&Asked.Fresh, &Fresh}})
      for (const ir::Symbol *Each : *From)
        if (const Symbol *Own = Lowered.symbolOf(Each);
            Own && !Each->Ty->isPointer())
          Into->insert(Own);
  }

  OrRefusal<Closure> run() {
    if (const auto Refused = checkEditable(Source.Text, *Made.Host))
      return *Refused;
    if (Used.DoesInputOutput && hasFormats())
      return refusal("the work may use a 'format' statement");
    // Such a callee sees the procedure's own variables, and not arguments.
    SeesHost = Made.Host == &Procedure &&
               std::ranges::any_of(Procedure.Contained, [&](const Scope *Each) {
                 return Used.Words.contains(Each->Name);
               });
    for (const std::string &Word : std::set(Used.Words))
      redeclare(Word);
    std::vector Ordered(Used.Variables.begin(), Used.Variables.end());
    std::ranges::sort(Ordered, {}, &Symbol::Name);
    for (const Symbol *Each : Ordered)
      bind(*Each);
    declareIndices();
    if (Bounds > 0)
      passBounds();
    if (!Lacking.empty())
      return refusal("the work uses '" + Lacking +
                     "', which cannot be handed to a copy of it");
    if (std::ssize(Made.Dummies) > inspector::MostInteriorArguments)
      return refusal(fmt::format("the work uses over {} variables",
                                 inspector::MostInteriorArguments));
    declareWords(Made.Name, std::ssize(Made.Dummies) + 2);
    shareCaptured();
    saveOfHost();
    return std::move(Made);
  }

private:
  Refusal refusal(std::string Message) const {
    return {Reason::Unsupported, Start.Head.Begin, std::move(Message),
            "move the loops into a subroutine of their own"};
  }

  bool hasFormats() const {
    return std::ranges::any_of(
        Source.AllStatements, [&](const Statement &Each) {
          return as<Nothing>(&Each) && Each.Head.Label &&
                 unitOf(Each.In) == &Procedure &&
                 lowercase(std::string(Source.Text.text(Each.Head)))
                     .starts_with("format");
        });
  }

  void declareWords(const std::string &Name, int64_t Count) {
    Made.SiteDeclarations.push_back(
        fmt::format("integer(8), target :: {}({})", Name, Count));
    Made.Shared.push_back(Name);
  }

  /// An index has the type that its name has outside its construct.
  void declareIndices() {
    for (const auto &[Name, Ty] : Used.Indices) {
      const Symbol *Outside = lookUp(Start.In, Name);
      if (!Outside || (unitOf(Outside->Owner) == &Procedure &&
                       !Used.Variables.contains(Outside)))
        Made.Declarations.push_back(spell(Ty, nullptr).value().Specifier +
                                    " :: " + Name);
    }
  }

  /// The frame has what the site's internal procedures use of their host.
  void shareCaptured() {
    const Statements Teams = teamsAround(Start);
    if (Teams.empty())
      return;
    std::set<const Symbol *> Listed =
        mentionsOf(Source, {Teams[0]}, {}).Variables;
    for (const OpenMp::Clause &Each : as<OpenMp>(Teams[0])->Clauses)
      for (const Expr *Item : Each.Operands)
        Listed.insert(rootOf(Item));
    for (const SymbolList *List : {&Procedure.Dummies, &Procedure.Variables})
      for (const Symbol *Each : *List)
        if (Each && Lowered.isCaptured(*Each) && !Each->Common &&
            !Each->ThreadPrivate && Listed.insert(Each).second)
          Made.Shared.push_back(Each->Name);
  }

  void saveOfHost() {
    if (Made.Host->Is != Scope::Kind::MainProgram)
      return;
    for (const Symbol *Each : Made.Host->Variables)
      if ((Lowered.isCaptured(*Each) || OfHost.contains(Each)) &&
          !Each->Saved && !Each->Common && !Each->CrayPointee)
        Made.Saved.push_back(Each->Name);
  }

  bool isSeen(const std::string &Word) const {
    return lookUp(Made.Host, Word) == lookUp(Start.In, Word);
  }

  void use(const std::string &Statement) {
    if (!Statement.empty() && std::ranges::count(Made.Uses, Statement) == 0)
      Made.Uses.push_back(Statement);
  }

  std::optional<std::string> typeOf(const Symbol &Declared) {
    const auto Text = spell(Declared.Ty, Made.Host);
    if (Text)
      use(Text->Use);
    return Text ? std::optional(Text->Specifier) : std::nullopt;
  }

  /// Brings in what \p Word means at the site, unless that is a variable there.
  void redeclare(const std::string &Word) {
    const Symbol *Meant = lookUp(Start.In, Word);
    if (!Meant || isSeen(Word) || !Redeclared.insert(Word).second)
      return;
    const auto Type = typeOf(*Meant);
    if (Meant->Is == Symbol::Kind::Constant && Meant->Value &&
        Meant->Value->Constant && Meant->Ty.Is == Category::Integer) {
      Made.Declarations.push_back(
          fmt::format("{}, parameter :: {} = {}_{}", Type.value(), Word,
                      *Meant->Value->Constant, Meant->Ty.Kind));
    } else if (canBeUsed(*Meant->Owner)) {
      use(fmt::format("use {}, only: {} => {}", Meant->Owner->Name, Word,
                      Meant->Name));
    } else if (Meant->Intrinsic) {
      Made.Declarations.push_back("intrinsic :: " + Word);
    } else if (const auto Shape = constantShape(*Meant);
               Meant->Is == Symbol::Kind::Constant && Type && Shape &&
               Meant->Value && !Meant->Value->Text.empty()) {
      std::set<std::string> Inner;
      addWords(Meant->Value->Text, Inner);
      for (const std::string &Each : Inner)
        redeclare(Each);
      Made.Declarations.push_back(fmt::format("{}, parameter :: {}{} = {}",
                                              *Type, Word, *Shape,
                                              Meant->Value->Text));
    } else if (Meant->Is == Symbol::Kind::Procedure && Meant->External &&
               (!Meant->Interface || Meant->Interface->Defined) &&
               (Type || Meant->Ty.Is == Category::None)) {
      Made.Declarations.push_back((Type ? *Type + ", " : "") +
                                  "external :: " + Word);
    } else if (unitOf(Meant->Owner) != &Procedure ||
               (Meant->Is != Symbol::Kind::Variable &&
                Meant->Is != Symbol::Kind::Association)) {
      Lacking = Word;
    }
  }

  /// Adds a dummy, and gives the element of the closure for its address.
  std::string addDummy(const std::string &Name) {
    Made.Dummies.push_back(Name);
    return fmt::format("{}({})", Made.Name, Made.Dummies.size() + 2);
  }

  void passAddress(const Named &Object, const std::string &Dummy) {
    const std::string Slot = addDummy(Dummy);
    append(Made.Capture, withAddress(Object, [&](const std::string &Address) {
             return Slot + " = " + Address;
           }));
  }

  /// The interior's expression for the value that \p Inquiry has at the site.
  std::string bound(const char *Inquiry, const std::string &Array, int Axis) {
    Made.Capture.push_back(fmt::format("shingle_bounds{}({}) = {}({}, {}, 8)",
                                       Suffix, ++Bounds, Inquiry, Array,
                                       Axis + 1));
    return fmt::format("shingle_bounds({})", Bounds);
  }

  void passBounds() {
    const std::string Own = "shingle_bounds" + Suffix;
    declareWords(Own, Bounds);
    Made.Declarations.insert(
        Made.Declarations.begin(),
        fmt::format("integer(8), intent(in) :: shingle_bounds({})", Bounds));
    Made.Capture.push_back(addDummy("shingle_bounds") + " = shingle_address(" +
                           Own + ")");
  }

  std::string shapeOf(const Named &Array) {
    const Symbol &Own = Array.Variable;
    if (Own.rank() == 0 || Own.Allocatable || Own.Pointer)
      return deferredShape(Own);
    Lines All;
    for (int I = 0; I < Own.rank(); ++I) {
      const Dimension &Given = Own.Dimensions[I];
      if (const auto Fixed = constantBounds(Given)) {
        All.push_back(*Fixed);
        continue;
      }
      All.push_back(bound("lbound", Array.Name, I) + ":");
      if (!hasPassingDescriptor(Own))
        All.back() += Given.Upper ? bound("ubound", Array.Name, I) : "*";
    }
    return fmt::format("({})", fmt::join(All, ", "));
  }

  /// Gives false if no dummy can stand for \p Object.
  bool pass(const Named &Object) {
    const Symbol &Own = Object.Variable;
    const auto Type = typeOf(Own);
    if (!Type || Own.Volatile || (Own.Optional && Own.rank() > 0) ||
        (Own.Ty.Polymorphic && (Own.Optional || Own.rank() > 0 ||
                                Own.Is == Symbol::Kind::Association)) ||
        (hasPassingDescriptor(Own) ? !spell(Own.Ty, Object.In)
                                   : !hasAddress(Object)))
      return false;
    // gfortran takes it that other dummies share no memory.
    const bool MayAlias = Own.Target || Own.Common || Own.Equivalence ||
                          Own.Is == Symbol::Kind::Association || HasAssociation;
    Made.Declarations.push_back(fmt::format(
        "{}{}{}{}{} :: {}{}", *Type, Own.Allocatable ? ", allocatable" : "",
        Own.Pointer ? ", pointer"
        : MayAlias  ? ", target"
                    : "",
        Own.Contiguous ? ", contiguous" : "", Own.Optional ? ", optional" : "",
        Object.Name, shapeOf(Object)));
    if (!hasPassingDescriptor(Own)) {
      passAddress(Object, Object.Name);
      return true;
    }
    const std::string Storage =
        fmt::format("shingle_shape{}_{}", Suffix, Made.Dummies.size());
    declareWords(Storage, descriptorWords(Own));
    append(Made.Capture,
           copyDescriptor(Object, Storage, addDummy(Object.Name)));
    return true;
  }

  /// Each entry has a variable of its own, which may begin as a copy.
  bool privatize(const Named &Object) {
    const Symbol &Own = Object.Variable;
    const auto Type = typeOf(Own);
    const auto Shape = constantShape(Own);
    if (!Type || !Shape || Own.Pointer || Own.Allocatable)
      return false;
    Made.Declarations.push_back(*Type + " :: " + Object.Name + *Shape);
    if (!Copied.contains(&Own))
      return true;
    const std::string Copy =
        fmt::format("shingle_copy{}_{}", Suffix, Made.Dummies.size());
    Made.SiteDeclarations.push_back(*Type + ", target :: " + Copy);
    Made.Shared.push_back(Copy);
    Made.Capture.push_back(Copy + " = " + Object.Name);
    passAddress({Own, Copy, Object.In}, Copy);
    Made.Declarations.push_back(*Type + ", intent(in) :: " + Copy);
    Made.Entry.push_back(Object.Name + " = " + Copy);
    return true;
  }

  void bind(const Symbol &Own) {
    const Named Object{Own, nameIn(*Start.In, Own), Start.In};
    const bool IsOwn = unitOf(Own.Owner) == &Procedure;
    if (!IsOwn)
      return redeclare(Object.Name);
    const bool MayStay = isSeen(Object.Name),
               Stays = MayStay && (SeesHost || Own.Common || Own.Equivalence);
    const bool IsPrivate = Copied.contains(&Own) || Fresh.contains(&Own);
    if (IsPrivate ? privatize(Object) : !Stays && pass(Object))
      return;
    if (IsPrivate || !MayStay)
      Lacking = Object.Name;
    else
      OfHost.insert(&Own);
  }

  const Program &Source;
  const Lowering &Lowered;
  const Statement &Start;
  const Scope &Procedure;
  const std::string Suffix;
  /// An associate name may be another name for any variable.
  const bool HasAssociation = Start.In != &Procedure;

  Mentions Used;
  std::set<const Symbol *> Copied, Fresh;
  /// Those that the interior has by host association.
  std::set<const Symbol *> OfHost;
  bool SeesHost = false;
  std::set<std::string> Redeclared;
  int Bounds = 0;
  /// A name that the interior cannot be given.
  std::string Lacking;
  Closure Made;
};

} // namespace

OrRefusal<Closure> closureOf(const Program &Source, const Lowering &Lowered,
                             const InteriorRequest &Asked,
                             const std::string &Suffix) {
  return ClosureBuilder(Source, Lowered, Asked, Suffix).run();
}

} // namespace shingle::compiler::fortran
