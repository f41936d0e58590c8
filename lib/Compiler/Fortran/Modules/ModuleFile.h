/// \file
/// A module file of gfortran's, which is a compressed series of nested lists.
/// What is malformed throws an Error.
#ifndef SHINGLE_COMPILER_FORTRAN_MODULES_MODULEFILE_H
#define SHINGLE_COMPILER_FORTRAN_MODULES_MODULEFILE_H

#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace shingle::compiler::fortran {

/// A list, or else a word, a number or a string without its quotes.
struct Item {
  std::string_view Atom;
  std::vector<Item> List;

  const Item &operator[](size_t Index) const;
  std::span<const Item> from(size_t Index) const;
  bool is(std::string_view Word) const { return Atom == Word; }
  bool has(std::string_view Word) const;
  bool empty() const { return List.empty(); }
  int64_t number() const;
  std::string text() const { return std::string(Atom); }
};

/// A symbol of the file's table, or a component of a type. A part that it does
/// not have is an empty list.
struct Entry {
  /// In lower case. A dummy has no module.
  std::string Name, Module;
  std::string_view BindName;
  /// The flavour, the intent, the kind of procedure, the source of its
  /// interface, `save`, two numbers, and then any flags.
  const Item *Attributes;
  const Item *Type, *Bounds;
  /// Of a parameter, or the default of a component.
  const Item *Value;
  const Item *Components, *Dummies, *Bindings, *Namelist;
  /// Symbols by number, or 0.
  int64_t Result = 0, NextInCommon = 0;

  std::string_view flavour() const { return (*Attributes)[0].Atom; }
  bool has(std::string_view Flag) const { return Attributes->has(Flag); }
};

class ModuleFile {
public:
  explicit ModuleFile(const std::filesystem::path &Path);
  ModuleFile(const ModuleFile &) = delete;
  ModuleFile &operator=(const ModuleFile &) = delete;

  /// For each intrinsic operator, the procedures that extend it.
  const Item &operators() const { return Root[0]; }
  /// These two list `(name module procedure...)`.
  const Item &definedOperators() const { return Root[1]; }
  const Item &generics() const { return Root[2]; }
  /// `(name first-member saved flags label)` for each block.
  const Item &commonBlocks() const { return Root[3]; }
  /// `(label variable label variable...)` for each set.
  const Item &equivalences() const { return Root[4]; }
  /// `name ambiguous symbol`, for each name that a `use` gets.
  const Item &exports() const { return Root[7]; }

  Entry symbol(int64_t Number) const;
  Entry symbol(const Item &Number) const { return symbol(Number.number()); }
  static Entry component(const Item &Of);
  /// A `class` is a hidden type. This is its component with the declared type,
  /// the shape and the attributes.
  Entry dataOf(const Item &Class) const {
    return component((*symbol(Class[1]).Components)[0]);
  }

private:
  std::string Text;
  Item Root;
  /// Where each symbol begins in the table.
  std::unordered_map<int64_t, size_t> Symbols;
};

std::string lowerCase(std::string_view Text);

} // namespace shingle::compiler::fortran

#endif
