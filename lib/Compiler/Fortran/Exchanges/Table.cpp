/// \file
/// Writes the loader, the procedures that it calls in the file's modules, and
/// the calls of it.
#include "Table.h"
#include "Addresses.h"
#include "Kernels.h"

#include "Compiler/Fortran/Emit/Editable.h"
#include "Compiler/Fortran/Emit/Folding.h"
#include "Compiler/Fortran/Emit/Tree.h"
#include "Compiler/Fortran/Lower/Dispatch.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

Lines setSymbol(size_t Entry, const Named &Entity) {
  const auto Setting = [&](const std::string &Address) {
    return fmt::format("call shingle_set_symbol({}, {}, {})", TableName, Entry,
                       Address);
  };
  if (Entity.Variable.Is == Symbol::Kind::Other)
    return withTable(Entity.Name, Setting);
  return Entity.Variable.Is == Symbol::Kind::Procedure
             ? Lines{Setting("shingle_code(" + Entity.Name + ")")}
             : withAddress(Entity, Setting);
}

std::string headOf(const std::string &Name) {
  return fmt::format("recursive subroutine {}({}) bind(c)", Name, TableName);
}

/// The loader's dummy is set, and that of a module's procedure is given.
Lines dummyOf(const char *Intent) {
  return {
      fmt::format("integer(shingle_int), intent({}) :: {}", Intent, TableName)};
}

constexpr const char *UseKind =
    "use, intrinsic :: iso_c_binding, only: shingle_int => c_int64_t";

Lines interfaceOf(const std::string &Name, const char *Intent) {
  Lines Text = {"interface", "  " + headOf(Name)};
  append(Text, {UseKind}, 2);
  append(Text, dummyOf(Intent), 2);
  append(Text, {"  end subroutine", "end interface"});
  return Text;
}

Lines definitionOf(const std::string &Name, const char *Intent,
                   const Lines &Uses, const Lines &Rest) {
  Lines Text = {headOf(Name)};
  for (const Lines &Part : {Lines{UseKind}, Uses, Lines{"implicit none"},
                            ExchangeIncludes, dummyOf(Intent), Rest})
    append(Text, Part, 1);
  Text.emplace_back("end subroutine");
  return Text;
}

/// The variable of \p In that is in the same place of a common block.
std::optional<Named> twinIn(const Scope &In, const Symbol &Shared) {
  for (const Scope *Each = &In; Each; Each = Each->Parent)
    for (const auto &[Name, Meant] : Each->Names)
      if (Meant->Common == Shared.Common &&
          Meant->CommonOffset == Shared.CommonOffset &&
          lookUp(&In, Name) == Meant && hasAddress({*Meant, Name, &In}))
        return Named{*Meant, Name, &In};
  return std::nullopt;
}

/// The handle of `MPI_COMM_WORLD`, or -1 if \p Source does not have it.
int64_t worldOf(const Program &Source) {
  for (const Symbol &Each : Source.Symbols)
    if (Each.Name == "mpi_comm_world" && Each.Value) {
      const auto *Typed = as<Constructor>(Each.Value);
      return (Typed ? Typed->Values.front() : Each.Value)
          ->Constant.value_or(-1);
    }
  return -1;
}

class TableWriter {
public:
  TableWriter(const ExchangeCode &Code, const ExchangeFrontEnd &Language,
              Edits &Out)
      : Code(Code), Language(Language), Lowered(Language.lowering()), Out(Out),
        Source(Out.program()),
        // Two libraries may have files with the same units in them.
        Loader(fmt::format(
            "shingle_loader_{:x}",
            std::hash<std::string>()(Source.Text.files().front().Text +
                                     Source.Text.files().front().Path))) {}

  void run() {
    findLoadingUnits();
    for (const TableEntry &Each : Code.Inspectors.Table)
      enter(Language.homeOf(Each), Each.Static);
    bindTypes();
    for (const Scope *Unit : Source.File->Contained)
      if (ByModule.contains(Unit))
        defineFiller(*Unit);
    defineLoader();
  }

private:
  /// A call of the loader would keep a small function from being inlined and
  /// vectorised, so such a one makes it only if no other would.
  void findLoadingUnits() {
    const std::vector<Inspector> &Routines = Code.Inspectors.Routines;
    for (const ExchangeSite &Each : Code.Sites)
      Inspected.insert(functionOf(Each.Code.Exchange.front()));
    std::set<const ir::Function *> Loading = Inspected, Small;
    Loading.insert(Code.TableUsers.begin(), Code.TableUsers.end());
    for (const Inspector &Each : Routines) {
      Inspected.insert(Each.Does.Inlined.begin(), Each.Does.Inlined.end());
      if (!Each.Function)
        continue;
      Inspected.insert(Each.Function);
      if (Each.Address >= 0)
        (ir::contains(Each.Function->body(),
                      ir::is<ir::Loop, ir::MpiCall, ir::Call>)
             ? Loading
             : Small)
            .insert(Each.Function);
    }
    for (const ir::Function *Each : Loading.empty() ? Small : Loading)
      load(*Lowered.scopeOf(Each));
    // The runtime must hear of a window before other ranks can reach it.
    for (const ir::Function *Each : Lowered.module().Functions)
      if (Code.SharesMemory &&
          ir::contains(Each->body(), [](const ir::Node *N) {
            return ir::is<ir::MpiCall>(N) &&
                   calleeOf(N)->Name.starts_with("MPI_Win_");
          }))
        load(*Lowered.scopeOf(Each));
  }

  /// Gives false if the unit cannot be edited.
  bool load(const Scope &Unit) {
    if (checkEditable(Source.Text, Unit))
      return false;
    Out.once(fmt::format("table {}", Unit.End.Begin), [&] {
      useExchanges(Unit, Out);
      Out.declare(Unit, interfaceOf(Loader, "out"));
      Out.declare(Unit, {fmt::format("integer(8) :: {}", TableName)});
      Out.atEntry(Unit,
                  {"block", "  use, intrinsic :: iso_c_binding, only: c_funloc",
                   fmt::format("  call shingle_load_table(c_funloc({}), {})",
                               Loader, TableName),
                   "end block"});
    });
    return true;
  }

  void enterAtEntry(size_t Entry, const Named &Variable) {
    const Scope &Unit = *Variable.In;
    if ((!Unit.Self || (!Unit.Self->Pure && !Unit.Self->Elemental)) &&
        load(Unit))
      Out.atEntry(Unit, setSymbol(Entry, Variable));
  }

  /// Tells the runtime where each binding of a type leads, if this file defines
  /// or calls one of them.
  void bindTypes() {
    std::set<std::string> Signatures;
    for (const Inspector &Each : Code.Inspectors.Routines) {
      if (Each.Address >= 0)
        Signatures.insert(Language.bindingOf(*Each.Function));
      for (const CallTarget &Called : Each.Does.Calls)
        Signatures.insert(Called.Signature);
    }
    for (const DerivedType &Ty : Source.Types) {
      const auto Bindings = bindingsOf(Ty);
      const auto IsWanted = [&](const auto &Each) {
        return Signatures.contains(signatureOf(Ty, Each.first));
      };
      const auto Own = !Ty.Abstract && std::ranges::any_of(Bindings, IsWanted)
                           ? homeOf(Source, Ty)
                           : std::nullopt;
      if (!Own)
        continue;
      const size_t Table = entryOf(*Own);
      for (const auto &[Binding, Procedure] : Bindings)
        if (const auto Found = homeOf(Source, *Procedure))
          Aliases.push_back(fmt::format("call shingle_bind({}, {}, {}_8, {})",
                                        TableName, Table, keyOf(Binding),
                                        entryOf(*Found)));
    }
  }

  size_t entryOf(const Home &Wanted) {
    const size_t Entry =
        std::ranges::find(Entered, Wanted.Of) - Entered.begin();
    if (Entry == Entered.size())
      enter(Wanted, nullptr);
    return Entry;
  }

  /// Fills the next entry. \p Static is as in TableEntry.
  void enter(const Home &Wanted, const ir::Symbol *Static) {
    using enum Home::Kind;
    const auto &[By, Of, In] = Wanted;
    const size_t Entry = Entered.size();
    Entered.push_back(Of);
    const std::string Alias = fmt::format("shingle_symbol_{}", Entry);
    switch (By) {
    case Used:
      Uses.push_back(fmt::format("use {}, only: {} => {}", Of->Owner->Name,
                                 Alias, Of->Name));
      return append(Body, setSymbol(Entry, {*Of, Alias, nullptr}));
    case External:
      Declarations.push_back("external :: " + Of->Name);
      return append(Body, setSymbol(Entry, {*Of, Of->Name, nullptr}));
    case Linked:
      append(Declarations, {"interface",
                            fmt::format("  subroutine {}() bind(c, name='{}')",
                                        Alias, Lowered.functionOf(*Of)->Id),
                            "  end subroutine", "end interface"});
      return append(Body, setSymbol(Entry, {*Of, Alias, nullptr}));
    case Module:
      return append(ByModule[In], setSymbol(Entry, {*Of, Of->Name, In}));
    case Procedure:
      return enterAtEntry(Entry, {*Of, Of->Name, In});
    case Common:
      for (const ir::Function *Each : Lowered.module().Functions)
        if (const auto Twin =
                Inspected.contains(Each) && mentions(Each->body(), Static)
                    ? twinIn(*Lowered.scopeOf(Each), *Of)
                    : std::nullopt)
          enterAtEntry(Entry, *Twin);
    }
  }

  /// Its name goes into the module file, and so must not change with each edit.
  void defineFiller(const Scope &Module) {
    const bool IsSubmodule = Module.Is == Scope::Kind::Submodule;
    const std::string Name = fmt::format(
        "shingle_fill_{:x}",
        std::hash<std::string>()((IsSubmodule ? Module.Parent->Name : "") +
                                 ":" + Module.Name));
    if (!IsSubmodule)
      Out.declare(Module, {"public :: " + Name});
    Out.contain(Module, definitionOf(Name, "in", {}, ByModule.at(&Module)));
    append(Declarations, interfaceOf(Name, "in"));
    Body.push_back(fmt::format("call {}({})", Name, TableName));
  }

  void defineLoader() {
    const size_t Entries = Entered.size();
    Lines Rest = Declarations;
    append(
        Rest,
        {fmt::format("integer(8), save, target :: shingle_symbols({}) = 0",
                     Entries + 1),
         fmt::format("if (shingle_opens_table(shingle_symbols, {}, {}) == 0) "
                     "return",
                     Entries, TableName)});
    append(Rest, Body);
    append(Rest, Aliases);
    for (const Inspector &Each : Code.Inspectors.Routines) {
      Rest.push_back("! " + (Each.Function ? Each.Function->Name : "A site"));
      for (const std::string &Line : print(Each.Code))
        Rest.push_back("call shingle_add_line(" + quoted(Line) + ")");
    }
    Rest.push_back(fmt::format("call shingle_close_table({}, {:d}, {})",
                               inspector::InspectorFormat, Code.SharesMemory,
                               worldOf(Source)));
    Lines Text = {"! Shingle: which memory each of these procedures touches."};
    append(Text, definitionOf(Loader, "out", Uses, Rest));
    const Scope *Last = nullptr;
    for (const Scope *Unit : Source.File->Contained)
      Last = Source.Text.isInMainFile(Unit->End.Begin) ? Unit : Last;
    if (Last)
      Out.after(*Last, Text);
  }

  const ExchangeCode &Code;
  const ExchangeFrontEnd &Language;
  const Lowering &Lowered;
  Edits &Out;
  const Program &Source;
  const std::string Loader;

  std::set<const ir::Function *> Inspected;
  /// What each entry of the table is the address of.
  SymbolList Entered;
  /// Of the loader.
  Lines Uses, Declarations, Body, Aliases;
  std::map<const Scope *, Lines> ByModule;
};

} // namespace

void emitTable(const ExchangeCode &Code, const ExchangeFrontEnd &Language,
               Edits &Out) {
  TableWriter(Code, Language, Out).run();
}

} // namespace shingle::compiler::fortran
