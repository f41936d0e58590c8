/// \file
/// Writes, for each used module, one that gives the entities their names there.
#include "Compiler/Fortran/Modules/Conversion.h"

#include "Compiler/Fortran/Modules/Declarations.h"
#include "Compiler/Fortran/Modules/Intrinsics.h"
#include "Support/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

namespace shingle::compiler::fortran {
namespace {

/// The words of a source. In fixed form a name may be joined to a keyword, as
/// in `callmpi_send`, so each end of a word counts as one.
class Vocabulary {
public:
  explicit Vocabulary(const ModuleRequest &Request)
      : IsReserved(Request.IsReserved) {
    constexpr std::string_view Letters =
        "abcdefghijklmnopqrstuvwxyz0123456789_$";
    constexpr size_t LongestName = 63;
    std::set<std::string> Seen;
    for (const std::string_view Source : Request.Texts) {
      const std::string Text = lowerCase(Source);
      for (size_t At = 0, End = 0;
           (At = Text.find_first_of(Letters, End)) != Text.npos;) {
        End = std::min(Text.find_first_not_of(Letters, At), Text.size());
        At = std::max(At, End - std::min(End, LongestName));
        Seen.insert(Text.substr(At, End - At));
      }
    }
    for (const std::string &Word : Seen)
      for (size_t At = 0; At < Word.size(); ++At)
        Ends.insert(Word.substr(At));
  }

  bool has(const std::string &Name) const {
    return Ends.contains(Name) || IsReserved(Name);
  }

private:
  std::function<bool(const std::string &)> IsReserved;
  std::unordered_set<std::string> Ends;
};

class Facade {
public:
  /// \p Name is as in ModuleRequest.
  Facade(const std::string &Name, bool Extended, const ModuleFile &File,
         EntityModule &Entities, const Vocabulary &Wanted)
      : Name(Name), Extended(Extended), File(File), Entities(Entities),
        Declared(File, Entities), Wanted(Wanted) {}

  std::string text() {
    std::map<std::string, Entry> Exported;
    const Item &Exports = File.exports();
    for (size_t At = 0; At < Exports.List.size(); At += 3) {
      // A type's name has a capital, to tell it from its constructor's.
      std::string Local = lowerCase(Exports[At].Atom);
      if (!Wanted.has(Local) || !Exports[At + 1].is("0"))
        continue;
      const Entry Symbol = File.symbol(Exports[At + 2]);
      if (std::isalpha(Local.front()) && Symbol.flavour() != "MODULE" &&
          !Symbol.has("UNLIMITED_POLY") && !Symbol.Module.starts_with('('))
        Exported.emplace(std::move(Local), Symbol);
    }
    for (const Item &Generic : File.generics().List) {
      const std::string Local = Generic[0].text();
      if (!Wanted.has(Local))
        continue;
      // A generic name has a symbol only at times.
      const auto Found = Exported.extract(Local);
      addGeneric(Local, Found ? &Found.mapped() : nullptr, Generic.from(2));
    }
    for (const auto &[Local, Symbol] : Exported)
      addName(Local, Symbol);
    for (size_t Number = 0; Number < File.operators().List.size(); ++Number)
      addInterface(operatorName(Number), File.operators()[Number].List);
    for (const Item &Each : File.definedOperators().List)
      if (Wanted.has(Each[0].text()))
        addInterface(fmt::format("operator(.{}.)", Each[0].Atom), Each.from(2));
    Declared.finish();

    if (Extended)
      Uses += fmt::format("use {}\n", EntityModule::Name);
    const size_t Mark = Name.find('@');
    return fmt::format("{}\n{}{}end\n",
                       Mark == Name.npos ? "module " + Name
                                         : fmt::format("submodule({}){}",
                                                       Name.substr(0, Mark),
                                                       Name.substr(Mark + 1)),
                       Uses, Interfaces);
  }

private:
  void rename(const std::string &Local, const std::string &Entity) {
    // A renamed entity is hidden, unless it is listed under its own name too.
    Uses +=
        fmt::format("use {},only:{}=>{}{}\n", EntityModule::Name, Local, Entity,
                    Extended && Local != Entity ? "," + Entity : "");
  }

  void addName(const std::string &Local, const Entry &Symbol) {
    if (!Extended || !Symbol.has("MODULE_PROCEDURE") || !isOwn(Symbol, true)) {
      rename(Local, Declared.add(Symbol));
    } else if (isOwn(Symbol, false)) {
      // Flang takes a body only for an interface of the parent's own.
      Interfaces += fmt::format("interface\n{}end interface\n",
                                Declared.procedure(Symbol, Local, "module "));
    }
  }

  bool isOwn(const Entry &Symbol, bool OrInherited) const {
    std::string Home = Symbol.Module;
    std::ranges::replace(Home, '.', '@');
    return Home == Name || (OrInherited && Name.starts_with(Home + "@"));
  }

  /// gfortran lists a type-bound operator among the plain ones too, and Flang
  /// would find the two ambiguous.
  bool isBoundOperator(const Item &Procedure) const {
    for (const Item &Number : File.symbol(Procedure).Dummies->List) {
      if (Number.is("0") || !(*File.symbol(Number).Type)[0].is("CLASS"))
        continue;
      const Item &Bindings =
          *File.symbol((*File.dataOf(*File.symbol(Number).Type).Type)[1])
               .Bindings;
      if (Bindings.empty())
        continue;
      for (const Item &Specific : Bindings[1].List)
        if (Specific[1][7].is(Procedure.Atom))
          for (const Item &Operator : Bindings[3].List)
            if (Operator[1][7].has(Specific[0].Atom))
              return true;
    }
    return false;
  }

  /// The specific procedures of \p Members, as statements of an interface.
  std::string specifics(std::span<const Item> Members, bool Here) {
    std::string Printed;
    for (const Item &Number : Members) {
      const Entry Member = File.symbol(Number);
      if (Member.flavour() == "DERIVED" || (Here && isBoundOperator(Number)))
        continue;
      const std::string Entity = Declared.add(Member);
      if (Here)
        rename(Entity, Entity);
      Printed += fmt::format("procedure::{}\n", Entity);
    }
    return Printed;
  }

  void addInterface(const std::string &Local, std::span<const Item> Members) {
    if (const std::string Body = specifics(Members, true); !Body.empty())
      Interfaces += fmt::format("interface {}\n{}end interface\n", Local, Body);
  }

  /// Flang merges two names only if they are one type and one generic, so the
  /// constructors that any module has go with the type.
  void addType(const std::string &Local, const std::string &Type,
               std::span<const Item> Members) {
    rename(Local, Type);
    for (const Item &Each : Members)
      if (const std::string Body = specifics({&Each, 1}, false); !Body.empty())
        Entities.addOnce(
            fmt::format("interface {}\n{}end interface\n", Type, Body));
  }

  void addGeneric(const std::string &Local, const Entry *Symbol,
                  std::span<const Item> Members) {
    if (Symbol && Symbol->Module.starts_with("ieee_")) {
      rename(Local, Declared.add(*Symbol));
      return;
    }
    // It is a type's name, and perhaps that of its constructors too.
    for (const Item &Number : Members)
      if (const Entry Member = File.symbol(Number);
          Member.flavour() == "DERIVED") {
        addType(Local, Declared.add(Member), Members);
        return;
      }
    // Modules may extend a generic differently, so its members are in its name.
    const std::string Body = specifics(Members, false);
    if (Body.empty())
      return;
    const std::string Entity =
        fmt::format("generic@{}@{}", Symbol ? Symbol->Name : Local,
                    std::hash<std::string>()(Body));
    Entities.addOnce(
        fmt::format("interface {}\n{}end interface\n", Entity, Body));
    rename(Local, Entity);
  }

  const std::string &Name;
  const bool Extended;
  const ModuleFile &File;
  EntityModule &Entities;
  Declarations Declared;
  const Vocabulary &Wanted;
  std::string Uses, Interfaces;
};

std::optional<std::filesystem::path>
findFile(const std::string &Name, const std::vector<std::string> &Directories) {
  for (const std::filesystem::path Directory : Directories)
    if (std::error_code Ignored; is_regular_file(Directory / Name, Ignored))
      return Directory / Name;
  return std::nullopt;
}

/// The names under which \p Module exports its own entities.
std::set<std::string> publicNames(const std::string &Module,
                                  const std::filesystem::path &Path) {
  const ModuleFile File(Path);
  std::set<std::string> Names;
  for (size_t At = 0; At < File.exports().List.size(); At += 3)
    if (const Entry Symbol = File.symbol(File.exports()[At + 2]);
        Symbol.Module == Module &&
        Symbol.Name == lowerCase(File.exports()[At].Atom))
      Names.insert(Symbol.Name);
  return Names;
}

void addPublicNames(ConvertedModules &To, const EntityModule &Entities,
                    const ModuleRequest &Request) {
  for (const std::string &Entity : Entities.Known) {
    const std::string Home = splitEntityName(Entity).front();
    if (isIntrinsicModule(Home) || Home.starts_with('_') ||
        !To.Public.try_emplace(Home).second)
      continue;
    if (const auto Path = findFile(Home + ".mod", Request.Directories))
      try {
        To.Public[Home] = publicNames(Home, *Path);
      } catch (const Error &) {
        // The source does not need this file, so it is as good as absent.
        continue;
      }
  }
}

} // namespace

ConvertedModules convertModules(const ModuleRequest &Request) {
  ConvertedModules Result;
  Result.Made = intrinsicModules();
  const Vocabulary Wanted(Request);
  EntityModule Entities;
  std::set<std::string> Names = Request.Used;
  Names.insert(Request.Extended.begin(), Request.Extended.end());
  for (const std::string &Name : Names) {
    if (isIntrinsicModule(Name))
      continue;
    const bool Extended = Request.Extended.contains(Name);
    const auto Path =
        findFile(Name + (Extended ? ".smod" : ".mod"), Request.Directories);
    if (!Path) {
      Result.Missing.insert(Name);
      continue;
    }
    Result.Read.push_back(*Path);
    try {
      EntityModule Grown = Entities;
      const std::string Text =
          Facade(Name, Extended, ModuleFile(*Path), Grown, Wanted).text();
      Entities = std::move(Grown);
      std::string File = Name;
      std::ranges::replace(File, '@', '-');
      // There Flang finds it with `use, intrinsic` and without.
      Result.Made.push_back(
          {File, withHeader(Text), Name.starts_with("omp_lib")});
    } catch (const Error &Cause) {
      Result.Unreadable[Name] = fmt::format("cannot use the module file {}: {}",
                                            Path->string(), Cause.what());
    }
  }
  addPublicNames(Result, Entities, Request);
  Result.Made.push_back(
      {std::string(EntityModule::Name), withHeader(Entities.text())});
  return Result;
}

std::vector<std::string> splitEntityName(std::string_view Name) {
  std::vector<std::string> Parts;
  for (size_t At = 0, End = 0; End != Name.npos; At = End + 1) {
    End = Name.find('@', At);
    const std::string_view Part = Name.substr(At, End - At);
    // A number only tells two entities apart.
    if (At == 0 || Part.empty() || !std::isdigit(Part.front()))
      Parts.emplace_back(Part);
  }
  return Parts;
}

} // namespace shingle::compiler::fortran
