/// \file
/// An expression is `(KIND type rank ...)`, and gfortran has folded it.
#include "Compiler/Fortran/Modules/Values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace shingle::compiler::fortran {
namespace {

struct NoRule {};

/// From `-0.1a@2`, whose digits and base are hexadecimal.
std::string real(const Item &Digits, const Item &Kind) {
  std::string_view Text = Digits.Atom;
  const bool Negative = Text.starts_with('-');
  Text.remove_prefix(Negative);
  const size_t Mark = Text.find('@');
  if (!Text.starts_with("0.") || Text.rfind('@') != Mark || Mark == Text.npos)
    throw NoRule();
  const std::string Binary =
      fmt::format("0x{}p{}", Text.substr(0, Mark),
                  4 * Item{Text.substr(Mark + 1), {}}.number());
  return fmt::format("{}{:.20e}_{}", Negative ? "-" : "",
                     std::strtold(Binary.c_str(), nullptr), Kind.Atom);
}

/// Quotes are doubled already. A backslash is too, unless it begins the eight
/// digits of a character's code.
std::string string(std::string_view Text) {
  std::string Printed = "'";
  while (!Text.empty()) {
    size_t Taken = 1;
    if (Text.starts_with("\\U") && Text.size() >= (Taken = 10))
      Printed += fmt::format(
          "'//char({})//'",
          std::strtoul(std::string(Text.substr(2, 8)).c_str(), nullptr, 16));
    else if (Text.starts_with("\\\\") && (Taken = 2))
      Printed += "'//char(92)//'";
    else
      Printed += Text.front();
    Text.remove_prefix(Taken);
  }
  return Printed + "'";
}

std::string constant(const Item &Value) {
  const Item &Type = Value[1], &Kind = Type[1];
  if (Type[0].is("INTEGER"))
    return fmt::format("{}_{}", Value[3].Atom, Kind.Atom);
  if (Type[0].is("LOGICAL"))
    return fmt::format(".{}._{}", Value[3].number() != 0, Kind.Atom);
  if (Type[0].is("REAL"))
    return real(Value[3], Kind);
  if (Type[0].is("COMPLEX"))
    return fmt::format("({},{})", real(Value[3], Kind), real(Value[4], Kind));
  if (Type[0].is("CHARACTER") && Kind.is("1"))
    return string(Value[4].Atom);
  throw NoRule();
}

struct Printer {
  const ModuleFile &File;
  const std::function<std::string(const Entry &)> &NameOf;

  std::string print(const Item &Value) const {
    if (Value.empty())
      throw NoRule();
    const Item &Kind = Value[0];
    if (Kind.is("CONSTANT") || Kind.is("STRUCTURE"))
      return Value[1][0].is("DERIVED") ? structure(Value) : constant(Value);
    if (Kind.is("NULL"))
      return "null()";
    if (Kind.is("ARRAY"))
      return array(Value);
    if (Kind.is("VARIABLE"))
      return variable(Value);
    if (Kind.is("OP"))
      return operation(Value);
    if (Kind.is("FUNCTION") &&
        File.symbol(Value[3]).Name.starts_with("__convert_i") &&
        Value[1][0].is("INTEGER"))
      return print(Value[4][0][1]);
    throw NoRule();
  }

  /// From `(value iterator)`.
  std::string element(const Item &Of) const {
    if (!Of[1].empty())
      throw NoRule();
    return print(Of[0]);
  }

  std::string array(const Item &Value) const {
    std::vector<std::string> Elements, Extents;
    for (const Item &Each : Value[3].List)
      Elements.push_back(element(Each));
    for (const Item &Each : Value[4].List)
      Extents.push_back(Each.text());
    if (Elements.empty())
      throw NoRule();
    const std::string Flat = fmt::format("[{}]", fmt::join(Elements, ","));
    return Extents.size() < 2
               ? Flat
               : fmt::format("reshape({},[{}])", Flat, fmt::join(Extents, ","));
  }

  std::string structure(const Item &Value) const {
    const Entry Type = File.symbol(Value[1][1]);
    if (Type.Module == "__iso_c_binding") {
      Entry Null = Type;
      Null.Name = Type.Name == "c_funptr" ? "c_null_funptr" : "c_null_ptr";
      return NameOf(Null);
    }
    std::vector<std::string> Given;
    for (size_t Index = 0; Index < Value[3].List.size(); ++Index) {
      const Entry Member = ModuleFile::component((*Type.Components)[Index]);

      if (!Member.Name.starts_with('_') && !Member.has("ALLOCATABLE"))
        Given.push_back((Index == 0 && !(*Type.Attributes)[6].is("0")
                             ? NameOf(File.symbol((*Member.Type)[1]))
                             : Member.Name) +
                        "=" + element(Value[3][Index]));
    }
    return fmt::format("{}({})", NameOf(Type), fmt::join(Given, ","));
  }

  /// A whole one, or an element.
  std::string variable(const Item &Value) const {
    std::string Printed = NameOf(File.symbol(Value[3]));
    for (const Item &Reference : Value[4].List) {
      if (Reference[0].is("SUBSTRING")) {
        Printed +=
            fmt::format("({}:{})", print(Reference[1]), print(Reference[2]));
        continue;
      }
      if (!Reference[0].is("ARRAY"))
        throw NoRule();
      const Item &Selection = Reference[1];
      if (Selection[0].is("FULL"))
        continue;
      if (!Selection[0].is("ELEMENT"))
        throw NoRule();
      for (int64_t Each = 0; Each < Selection[1].number(); ++Each)
        Printed += (Each ? "," : "(") + print(Selection[2 + Each]);
      Printed += ")";
    }
    return Printed;
  }

  std::string operation(const Item &Value) const {
    static const std::map<std::string_view, std::string_view> Signs = {
        {"PLUS", "+"},   {"MINUS", "-"}, {"TIMES", "*"},      {"DIVIDE", "/"},
        {"POWER", "**"}, {"UPLUS", "+"}, {"PARENTHESES", ""}, {"UMINUS", "-"}};
    const auto Sign = Signs.find(Value[3].Atom);
    if (Sign == Signs.end())
      throw NoRule();
    if (Sign->first.starts_with('U') || Sign->second.empty())
      return fmt::format("{}({})", Sign->second, print(Value[4]));
    return fmt::format("({}){}({})", print(Value[4]), Sign->second,
                       print(Value[5]));
  }
};

} // namespace

std::optional<std::string>
printValue(const ModuleFile &File, const Item &Value,
           const std::function<std::string(const Entry &)> &NameOf) {
  try {
    return Printer{File, NameOf}.print(Value);
  } catch (const NoRule &) {
    return std::nullopt;
  }
}

} // namespace shingle::compiler::fortran
