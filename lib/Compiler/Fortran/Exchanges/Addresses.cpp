/// \file
/// The runtime's functions here have no `bind(c)`, under which gfortran would
/// pass a copy of a descriptor in another layout.
#include "Addresses.h"

#include "Compiler/Fortran/Emit/Tree.h"
#include "Compiler/Fortran/Lower/Types.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {
namespace {

/// A block of its own lets each use declare the function in another way.
Lines withInterface(const std::string &Function, const std::string &Dummies,
                    const Lines &Declarations, const std::string &Statement) {
  Lines Text = {"block", "  interface",
                fmt::format("    function {}({})", Function, Dummies)};
  append(Text, Declarations, 3);
  append(Text, {"      integer(8) :: " + Function, "    end function",
                "  end interface", "  " + Statement, "end block"});
  return Text;
}

} // namespace

bool canBeUsed(const Scope &Module) {
  const std::string &Name = Module.Name;
  return Module.Is == Scope::Kind::Module && !Name.starts_with("__") &&
         !Name.starts_with("iso_") && !Name.starts_with("ieee_");
}

std::optional<TypeText> spell(const Type &Ty, const Scope *In) {
  static const std::map<Category, const char *> Keywords = {
      {Category::Integer, "integer"},
      {Category::Real, "real"},
      {Category::Complex, "complex"},
      {Category::Logical, "logical"}};
  if (Keywords.contains(Ty.Is))
    return TypeText{fmt::format("{}({})", Keywords.at(Ty.Is), Ty.Kind)};
  if (!Ty.Derived || Ty.Derived->Parameterized)
    return std::nullopt;
  const std::string &Name = Ty.Derived->Name;
  const Scope &Owner = *Ty.Derived->Owner;
  const auto Entry = Owner.Names.find(Name);
  if (Entry == Owner.Names.end())
    return std::nullopt;
  const std::string Opening = Ty.Polymorphic ? "class(" : "type(";
  if (In && lookUp(In, Name) == Entry->second)
    return TypeText{Opening + Name + ")"};
  if (!canBeUsed(Owner) || Entry->second->Private ||
      (In && isWithin(In, &Owner)))
    return std::nullopt;
  const std::string Alias =
      fmt::format("shingle_{}_{}", Name, Owner.Name).substr(0, 63);
  return TypeText{Opening + Alias + ")", fmt::format("use {}, only: {} => {}",
                                                     Owner.Name, Alias, Name)};
}

std::string deferredShape(const Symbol &Declared) {
  return Declared.rank() == 0
             ? ""
             : fmt::format("({})",
                           fmt::join(Lines(Declared.rank(), ":"), ", "));
}

bool hasAddress(const Named &Object) {
  const Symbol &Own = Object.Variable;
  if (Own.Coarray || Own.CrayPointee || Own.ThreadPrivate ||
      hasPassingDescriptor(Own) || Own.Form == Shape::AssumedRank ||
      (Own.Ty.Polymorphic && Own.rank() > 0) ||
      (Own.Is != Symbol::Kind::Variable &&
       (Own.Is != Symbol::Kind::Association || Own.rank() > 0)))
    return false;
  if (isAllocatableOrPointer(&Own))
    return spell(Own.Ty, Object.In).has_value();
  return !Own.Ty.Derived || !Own.Ty.Derived->HasBindings ||
         (Own.rank() == 0 && !Own.Optional);
}

Lines withAddress(const Named &Object,
                  const std::function<std::string(const std::string &)> &Use) {
  const Symbol &Own = Object.Variable;
  const auto By = [&](const char *Function) {
    return Use(fmt::format("{}({})", Function, Object.Name));
  };
  if (!isAllocatableOrPointer(&Own))
    return {By(Own.Ty.Derived && Own.Ty.Derived->HasBindings
                   ? "shingle_object"
                   : "shingle_address")};
  const auto [Specifier, Using] = spell(Own.Ty, Object.In).value();
  Lines Declarations;
  if (Own.Ty.Derived)
    Declarations.push_back(Using.empty() ? "import" : Using);
  Declarations.push_back(fmt::format(
      "{}, {}, intent(in), optional :: shingle_x{}", Specifier,
      Own.Pointer ? "pointer" : "allocatable, target", deferredShape(Own)));
  return withInterface("shingle_home", "shingle_x", Declarations,
                       By("shingle_home"));
}

Lines withTable(const std::string &Name,
                const std::function<std::string(const std::string &)> &Use) {
  // A pointer that points nowhere has its declared type.
  const std::string Pointer = "class(" + Name + "), pointer";
  Lines Text = {"block", "  " + Pointer + " :: shingle_none",
                "  nullify(shingle_none)"};
  append(Text,
         withInterface("shingle_table_of", "shingle_x",
                       {"import", Pointer + ", intent(in) :: shingle_x"},
                       Use("shingle_table_of(shingle_none)")),
         1);
  Text.emplace_back("end block");
  return Text;
}

bool hasPassingDescriptor(const Symbol &Declared) {
  if (Declared.Is == Symbol::Kind::Association)
    return Declared.rank() > 0;
  return hasDescriptor(Declared) && !isAllocatableOrPointer(&Declared);
}

int descriptorWords(const Symbol &Declared) {
  return Declared.rank() == 0 ? 2 : 5 + 3 * Declared.rank();
}

Lines copyDescriptor(const Named &Object, const std::string &Storage,
                     const std::string &Into) {
  const Symbol &Own = Object.Variable;
  const auto [Specifier, Using] = spell(Own.Ty, Object.In).value();
  Lines Declarations;
  if (Own.Ty.Derived)
    Declarations.push_back(Using.empty() ? "import" : Using);
  append(Declarations,
         {Specifier + ", target :: shingle_x" + deferredShape(Own),
          "integer(8), target :: shingle_copy(*)", "integer :: shingle_words"});
  return withInterface("shingle_copy_shape",
                       "shingle_x, shingle_copy, shingle_words", Declarations,
                       fmt::format("{} = shingle_copy_shape({}, {}, {})", Into,
                                   Object.Name, Storage, descriptorWords(Own)));
}

} // namespace shingle::compiler::fortran
