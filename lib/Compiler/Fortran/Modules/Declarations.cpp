/// \file
/// Types keep their components and the order of those, since the layout follows
/// from them. Where a procedure's interface cannot be printed exactly, it says
/// less: a bound becomes `*`, and a dummy procedure loses its own interface.
#include "Compiler/Fortran/Modules/Declarations.h"

#include "Compiler/Fortran/Modules/Intrinsics.h"
#include "Compiler/Fortran/Modules/Values.h"
#include "Support/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

namespace shingle::compiler::fortran {
namespace {

/// The bit of `!GCC$ ATTRIBUTES NO_ARG_CHECK`.
constexpr int64_t NoArgumentCheck = 32;

bool isUnchecked(const Entry &Dummy) {
  return (*Dummy.Attributes)[5].number() & NoArgumentCheck;
}

bool isExtension(const Entry &Type) { return !(*Type.Attributes)[6].is("0"); }

/// Whether no bound names an element of another array.
bool needsNoTable(const Item &Bounds) {
  return !Bounds.has("ELEMENT") &&
         std::ranges::all_of(Bounds.List, needsNoTable);
}

std::string_view intrinsicModuleOf(const Entry &Symbol) {
  std::string_view Module = Symbol.Module;
  Module.remove_prefix(Module.starts_with("__") ? 2 : 0);
  return isIntrinsicModule(Module) ? Module : "";
}

std::string entityName(const Entry &Symbol) {
  std::string Name = Symbol.Module + "@" + Symbol.Name;
  std::ranges::replace(Name, '.', '@');
  // gfortran forgets the true name of an intrinsic module's constant, so two
  // that were renamed alike may differ.
  if (!intrinsicModuleOf(Symbol).empty() && !Symbol.Value->empty() &&
      (*Symbol.Value)[0].is("CONSTANT") && (*Symbol.Type)[0].is("INTEGER"))
    Name +=
        fmt::format("@{}", static_cast<uint64_t>((*Symbol.Value)[3].number()));
  return Name;
}

/// Those of \p Flags that \p Symbol has, each after a comma.
std::string attributes(const Entry &Symbol,
                       std::initializer_list<std::string_view> Flags) {
  std::string Printed;
  for (const std::string_view Flag : Flags)
    if (Symbol.has(Flag))
      Printed += "," + lowerCase(Flag);
  return Printed;
}

std::string bindClause(const Entry &Symbol) {
  return Symbol.has("IS_BIND_C")
             ? fmt::format("bind(c,name='{}')", Symbol.BindName)
             : "";
}

/// From `(access overriding passing generic pointer dummy position ...)`.
std::string passing(const Item &Binding) {
  if (Binding[2].is("NOPASS"))
    return ",nopass";
  return Binding[5].Atom.empty() ? ""
                                 : fmt::format(",pass({})", Binding[5].Atom);
}

[[noreturn]] void unsupported(const Entry &Symbol, std::string_view What) {
  throw Error(fmt::format("'{}' is {}", Symbol.Name, What));
}

} // namespace

std::string operatorName(size_t Number) {
  static constexpr std::array Signs = {
      "+",    "-",     "+",      "-",  "*",  "/",  "**",   "//", ".and.",
      ".or.", ".eqv.", ".neqv.", "==", "/=", ">",  ">=",   "<",  "<=",
      "==",   "/=",    ">",      ">=", "<",  "<=", ".not."};
  return Number < Signs.size() ? fmt::format("operator({})", Signs[Number])
                               : "assignment(=)";
}

void EntityModule::addOnce(const std::string &Statement) {
  if (Others.find(Statement) == std::string::npos)
    Others += Statement;
}

std::string EntityModule::text() const {
  return fmt::format("module {}\n{}{}{}{}{}contains\n{}end\n", Name, Uses,
                     Types, Variables, Interfaces, Others, Procedures);
}

std::string Declarations::add(const Entry &Symbol) {
  if (Symbol.has("DUMMY") || Symbol.Module.empty())
    return Symbol.Name;
  std::string Name = entityName(Symbol);
  if (Into.Known.insert(Name).second)
    Pending.push_back(Symbol);
  return Name;
}

std::string Declarations::addNow(const Entry &Symbol) {
  std::string Name = add(Symbol);
  if (const auto Waiting = std::ranges::find(Pending, Name, entityName);
      Waiting != Pending.end()) {
    Pending.erase(Waiting);
    declare(Symbol);
  }
  return Name;
}

void Declarations::finish() {
  while (!Pending.empty()) {
    const Entry Next = Pending.front();
    Pending.pop_front();
    declare(Next);
  }
}

std::optional<std::string> Declarations::value(const Item &Of) {
  return printValue(File, Of,
                    [this](const Entry &Named) { return add(Named); });
}

void Declarations::declare(const Entry &Symbol) {
  const std::string Name = entityName(Symbol);
  if (const std::string_view Module = intrinsicModuleOf(Symbol);
      !Module.empty() && intrinsicModuleMentions(Module, Symbol.Name)) {
    Into.Uses += fmt::format("use,intrinsic::{},only:{}=>{}\n", Module, Name,
                             Symbol.Name);
  } else if (Symbol.flavour() == "DERIVED") {
    declareType(Symbol);
  } else if (Symbol.flavour() == "PROCEDURE" || Symbol.has("PROC_POINTER")) {
    declareProcedure(Symbol, Name);
  } else if (Symbol.flavour() == "NAMELIST") {
    for (const Item &Member : Symbol.Namelist->List)
      Into.Others +=
          fmt::format("namelist/{}/{}\n", Name, add(File.symbol(Member)));
  } else if (Symbol.flavour() == "VARIABLE" ||
             Symbol.flavour() == "PARAMETER") {
    Into.Variables += object(Symbol, Name, Role::Variable);
    if (Symbol.has("THREADPRIVATE") && !Symbol.has("IN_COMMON"))
      Into.Others += fmt::format("!$omp threadprivate({})\n", Name);
    if (Symbol.flavour() == "VARIABLE" && !std::exchange(SharesStorage, true))
      declareSharedStorage();
  } else {
    unsupported(Symbol, "of an unknown kind");
  }
}

/// Each block gets a name of its own, since modules may declare one block with
/// different members.
void Declarations::declareSharedStorage() {
  for (const Item &Block : File.commonBlocks().List) {
    const Entry First = File.symbol(Block[1]);
    const std::string Name =
        fmt::format("{}@{}", entityName(First),
                    Block[0].is("__BLNK__") ? "" : Block[0].Atom);
    if (!Into.Known.insert(Name).second)
      continue;
    for (int64_t Member = Block[1].number(); Member;
         Member = File.symbol(Member).NextInCommon)
      Into.Others +=
          fmt::format("common/{}/{}\n", Name, add(File.symbol(Member)));
    if (First.has("THREADPRIVATE"))
      Into.Others += fmt::format("!$omp threadprivate(/{}/)\n", Name);
  }
  for (const Item &Set : File.equivalences().List) {
    std::vector<std::string> Members;
    for (size_t At = 1; At < Set.List.size(); At += 2) {
      const auto Member = value(Set[At]);
      if (!Member)
        throw Error("it has an 'equivalence' of an unknown form");
      Members.push_back(*Member);
    }
    Into.addOnce(fmt::format("equivalence({})\n", fmt::join(Members, ",")));
  }
}

void Declarations::declareType(const Entry &Type) {
  if (Type.has("PDT_TYPE") || Type.has("PDT_TEMPLATE"))
    unsupported(Type, "a type with parameters");
  std::string Heading = "type" + attributes(Type, {"ABSTRACT"});
  if (Type.has("IS_BIND_C"))
    Heading += ",bind(c)";
  std::string Body = Type.has("SEQUENCE") ? "sequence\n" : "";

  for (const Item &Each : Type.Components->List) {
    const Entry Member = ModuleFile::component(Each);
    // These hold the lengths of strings.
    if (Member.Name.starts_with('_'))
      continue;
    if ((*Member.Type)[0].is("DERIVED") && !Member.has("POINTER") &&
        !Member.has("ALLOCATABLE") && !Member.has("PROC_POINTER")) {
      const std::string Held = addNow(File.symbol((*Member.Type)[1]));
      if (isExtension(Type) && &Each == &Type.Components->List.front()) {
        Heading += fmt::format(",extends({})", Held);
        continue;
      }
    }
    Body += Member.has("PROC_POINTER")
                ? procedureEntity(Member, Member.Name, Role::Component)
                : object(Member, Member.Name, Role::Component);
  }
  if (const std::string Bound = bindings(*Type.Bindings); !Bound.empty())
    Body += "contains\n" + Bound;
  Into.Types +=
      fmt::format("{}::{}\n{}end type\n", Heading, entityName(Type), Body);
}

/// From `(finals procedures defined-operators intrinsic-operators)`.
std::string Declarations::bindings(const Item &Of) {
  std::string Printed;
  if (Of.empty())
    return Printed;
  for (const Item &Final : Of[0].List)
    Printed += fmt::format("final::{}\n", add(File.symbol(Final)));
  for (const Item &Each : Of[1].List)
    if (!Each[0].Atom.starts_with('_'))
      Printed += binding(Each[0].text(), Each[1]);
  for (const Item &Each : Of[2].List)
    Printed += binding(fmt::format("operator(.{}.)", Each[0].Atom), Each[1]);
  for (const Item &Each : Of[3].List)
    Printed += binding(operatorName(Each[0].number()), Each[1]);
  return Printed;
}

std::string Declarations::binding(const std::string &Name, const Item &Of) {
  if (Of[3].is("GENERIC")) {
    std::vector<std::string_view> Specifics;
    for (size_t At = 1; At < Of[7].List.size(); At += 2)
      Specifics.push_back(Of[7][At].Atom);
    return fmt::format("generic::{}=>{}\n", Name, fmt::join(Specifics, ","));
  }
  const std::string Target = add(File.symbol(Of[7]));
  if (Of[1].is("DEFERRED"))
    return fmt::format("procedure({}),deferred{}::{}\n", Target, passing(Of),
                       Name);
  return fmt::format("procedure{}{}::{}=>{}\n", passing(Of),
                     Of[1].is("NON_OVERRIDABLE") ? ",non_overridable" : "",
                     Name, Target);
}

void Declarations::declareProcedure(const Entry &Symbol,
                                    const std::string &Name) {
  const Item &Source = (*Symbol.Attributes)[3];
  if (Source.is("UNKNOWN") || Symbol.has("PROC_POINTER") ||
      !(*Symbol.Type)[2].is("0"))
    Into.Others += procedureEntity(Symbol, Name, Role::Variable);
  else if (Source.is("DECL") || Symbol.has("MODULE_PROCEDURE"))
    Into.Procedures += procedure(Symbol, Name);
  else
    Into.Interfaces += fmt::format("{}interface\n{}end interface\n",
                                   Symbol.has("ABSTRACT") ? "abstract " : "",
                                   procedure(Symbol, Name));
}

std::string Declarations::procedure(const Entry &Symbol,
                                    const std::string &Name,
                                    std::string_view Prefix) {
  std::vector<std::string> Dummies;
  // A bound may name an integer, whose type must be known by then.
  std::string Scalars, Tables, Rest;
  for (const Item &Number : Symbol.Dummies->List) {
    if (Number.is("0")) {
      Dummies.emplace_back("*");
      continue;
    }
    const Entry Dummy = File.symbol(Number);
    Dummies.push_back(Dummy.Name);
    if (Dummy.flavour() == "PROCEDURE" || Dummy.has("EXTERNAL"))
      Rest += procedureEntity(Dummy, Dummy.Name, Role::Dummy);
    else if (isUnchecked(Dummy))
      Rest += fmt::format(
          "type(*){0}::{1}(*)\n!dir$ ignore_tkr(tkr) {1}\n",
          attributes(Dummy, {"OPTIONAL"}) +
              ((*Dummy.Attributes)[1].is("IN") ? ",intent(in)" : ""),
          Dummy.Name);
    else if ((*Dummy.Type)[0].is("INTEGER") && Dummy.Bounds->empty())
      Scalars += object(Dummy, Dummy.Name, Role::Dummy);
    else if ((*Dummy.Type)[0].is("INTEGER") && needsNoTable(*Dummy.Bounds))
      Tables += object(Dummy, Dummy.Name, Role::Dummy);
    else
      Rest += object(Dummy, Dummy.Name, Role::Dummy);
  }

  std::string Suffix = bindClause(Symbol);
  if (Symbol.has("ABSTRACT") && !Suffix.empty())
    Suffix = "bind(c)";
  if (Symbol.has("FUNCTION")) {
    const Entry Result = Symbol.Result ? File.symbol(Symbol.Result) : Symbol;
    if (Result.Name != Name)
      Suffix += fmt::format(" result({})", Result.Name);
    Rest += Result.has("PROC_POINTER")
                ? procedureEntity(Result, Result.Name, Role::Result)
                : object(Result, Result.Name, Role::Result);
  }
  const bool IsBody = Prefix.empty() && (*Symbol.Attributes)[3].is("BODY") &&
                      !Symbol.has("MODULE_PROCEDURE");
  const bool IsElemental = Symbol.has("ELEMENTAL");
  return fmt::format("{}{}{}{} {}({}) {}\n{}{}{}end\n", Prefix,
                     Symbol.has("PURE") ? "pure "
                     : IsElemental      ? "impure "
                                        : "",
                     IsElemental ? "elemental " : "",
                     Symbol.has("FUNCTION") ? "function" : "subroutine", Name,
                     fmt::join(Dummies, ","), Suffix, IsBody ? "import\n" : "",
                     Scalars + Tables, Rest);
}

/// A `procedure(...)` declaration.
std::string Declarations::procedureEntity(const Entry &Symbol,
                                          const std::string &Name, Role As) {
  std::string Model;
  bool Deferred = false;
  if (const Item &Number = (*Symbol.Type)[2]; !Number.is("0"))
    if (const Entry Interface = File.symbol(Number);
        !Interface.Module.empty() && !Interface.Module.starts_with('(') &&
        !Interface.has("DUMMY") && !Interface.has("INTRINSIC"))
      Model = As == Role::Dummy ? addNow(Interface) : add(Interface);
  if (Model.empty() && !(*Symbol.Type)[0].is("UNKNOWN") &&
      !Symbol.has("SUBROUTINE") && As != Role::Result)
    Model = type(*Symbol.Type, Role::Dummy, Deferred);
  return fmt::format(
      "procedure({}){}{}{}::{}{}\n", Model,
      Symbol.has("PROC_POINTER") ? ",pointer" : "",
      attributes(Symbol, {"OPTIONAL"}),
      As == Role::Component ? passing(*Symbol.Bindings) : "", Name,
      As == Role::Component && !Symbol.Value->empty() ? "=>null()" : "");
}

std::string Declarations::object(const Entry &Symbol, const std::string &Name,
                                 Role As) {
  if (Symbol.has("CRAY_POINTEE"))
    unsupported(Symbol, "a Cray pointee");
  const bool IsClass = (*Symbol.Type)[0].is("CLASS");
  const Entry Data = IsClass ? File.dataOf(*Symbol.Type) : Symbol;
  const bool IsPointer = Data.has(IsClass ? "CLASS_POINTER" : "POINTER");
  if (Data.has("CODIMENSION"))
    unsupported(Symbol, "a coarray");

  bool Deferred = false;
  const std::string Declared = type(*Symbol.Type, As, Deferred);
  std::string Shape = shape(*Data.Bounds, As, Deferred);
  std::string Attributes =
      attributes(Symbol, {"OPTIONAL", "TARGET", "VALUE", "VOLATILE",
                          "ASYNCHRONOUS", "CONTIGUOUS"});
  if (IsPointer)
    Attributes += ",pointer";
  else if (Data.has("ALLOCATABLE") || Deferred)
    Attributes += ",allocatable";
  if (Deferred && !Data.Bounds->empty())
    Shape = fmt::format(
        "({})",
        fmt::join(std::vector<char>((*Data.Bounds)[0].number(), ':'), ","));
  if (const Item &Intent = (*Symbol.Attributes)[1];
      As == Role::Dummy && !Intent.is("UNKNOWN-INTENT"))
    Attributes += fmt::format(",intent({})", Intent.Atom);
  if (As == Role::Variable) {
    Attributes += attributes(Symbol, {"PROTECTED"});
    if (Symbol.has("IS_BIND_C") && !Symbol.has("IN_COMMON") &&
        Symbol.flavour() == "VARIABLE")
      Attributes += "," + bindClause(Symbol);
  }

  // A parameter whose value has no rule becomes a variable. Flang then
  // complains wherever the value matters.
  std::string Initial;
  if (IsPointer && !Symbol.Value->empty())
    Initial = "=>null()";
  else if (const auto Value = value(*Symbol.Value);
           Value && !Data.has("ALLOCATABLE"))
    Initial = "=" + *Value;
  if (As == Role::Variable && !Initial.empty())
    Attributes += ",parameter";
  return fmt::format("{}{}::{}{}{}\n", Declared, Attributes, Name, Shape,
                     Initial);
}

/// From `(category kind interface ... (length))`. Sets \p Deferred if a result
/// must be allocatable, since its size cannot be printed.
std::string Declarations::type(const Item &Of, Role As, bool &Deferred) {
  if (Of[0].is("ASSUMED"))
    return "type(*)";
  if (Of[0].is("DERIVED"))
    return fmt::format("type({})", add(File.symbol(Of[1])));
  if (Of[0].is("CLASS")) {
    const Entry Declared = File.symbol((*File.dataOf(Of).Type)[1]);
    return fmt::format("class({})",
                       Declared.has("UNLIMITED_POLY") ? "*" : add(Declared));
  }
  if (Of[0].is("CHARACTER")) {
    std::optional<std::string> Length;
    if (Of.has("DEFERRED_CL"))
      Length = ":";
    else if (!Of[6].empty())
      Length = value(Of[6][0]);
    Deferred |= !Length && As == Role::Result;
    return fmt::format("character({},{})",
                       Length.value_or(As == Role::Result ? ":" : "*"),
                       Of[1].Atom);
  }
  if (!Of[0].is("INTEGER") && !Of[0].is("REAL") && !Of[0].is("COMPLEX") &&
      !Of[0].is("LOGICAL"))
    throw Error("it has a type of the kind " + lowerCase(Of[0].Atom));
  return fmt::format("{}({})", Of[0].Atom, Of[1].Atom);
}

/// From `(rank corank kind lower upper lower upper...)`.
std::string Declarations::shape(const Item &Bounds, Role As, bool &Deferred) {
  if (Bounds.empty())
    return "";
  const Item &Kind = Bounds[2];
  if (Kind.is("ASSUMED_RANK"))
    return "(..)";
  const int64_t Rank = Bounds[0].number();
  std::vector<std::string> Extents;
  bool Exact = true;
  for (int64_t Each = 0; Each < Rank; ++Each) {
    const auto Lower = value(Bounds[3 + 2 * Each]);
    const auto Upper = value(Bounds[4 + 2 * Each]);
    if (Kind.is("DEFERRED"))
      Extents.emplace_back(":");
    else if (Kind.is("ASSUMED_SHAPE"))
      Extents.push_back(Lower.value_or("") + ":");
    else if (Lower && Upper)
      Extents.push_back(*Lower + ":" + *Upper);
    else if (Lower && Kind.is("ASSUMED_SIZE") && Each == Rank - 1)
      Extents.push_back(*Lower + ":*");
    else
      Exact = false;
  }
  if (!Exact && As != Role::Dummy && As != Role::Result)
    throw Error("it has an array whose bounds are of an unknown form");
  if (!Exact) {
    Deferred |= As == Role::Result;
    Extents.assign(Rank, "1");
    Extents.back() = "*";
  }
  return Rank ? fmt::format("({})", fmt::join(Extents, ",")) : "";
}

} // namespace shingle::compiler::fortran
