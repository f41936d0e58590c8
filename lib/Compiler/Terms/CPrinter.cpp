/// \file
/// Each atom has a form, and a polynomial is a sum that is widened to 64 bits
/// wherever it could overflow.
#include "Compiler/Terms/CPrinter.h"

#include <algorithm>
#include <fmt/format.h>

namespace shingle::compiler {
namespace {

enum class Binding {
  /// It needs brackets before a postfix operator may follow.
  Prefix,
  Postfix,
  /// It is in brackets as a whole.
  Bracketed
};

struct Form {
  std::string Text;
  Binding Binds = Binding::Postfix;
};

std::string_view symbolOf(Opcode Code) {
  using enum Opcode;
  static const std::map<Opcode, std::string_view> Symbols = {
      {Less, "<"},         {LessEqual, "<="},
      {Greater, ">"},      {GreaterEqual, ">="},
      {Equal, "=="},       {NotEqual, "!="},
      {SameAddress, "=="}, {OtherAddress, "!="},
      {Divide, "/"},       {Remainder, "%"},
      {ShiftRight, ">>"},  {And, "&"},
      {Or, "|"},           {Xor, "^"},
      {Advance, "+"},      {ElementsBetween, "-"}};
  return Symbols.at(Code);
}

Form formOf(const Atom &Parts) {
  using enum Opcode;
  const Operator &Op = Parts.Op;
  const auto Tight = [&](size_t I) { return printCOperand(Parts.Operands[I]); };
  const auto Loose = [&](size_t I) { return printC(Parts.Operands[I]); };
  const auto Selecting = [&] {
    return Tight(0) + (Op.ThroughPointer ? "->" : ".");
  };
  const auto Prefixed = [](std::string Text) {
    return Form{std::move(Text), Binding::Prefix};
  };
  const auto Bracketed = [](const std::string &Text) {
    return Form{"(" + Text + ")", Binding::Bracketed};
  };
  const char *As = Op.Unsigned ? "(unsigned long long)"
                   : Op.Wide   ? "(long long)"
                               : "";
  switch (Op.Code) {
  case Opcode::Counter:
    return {fmt::format("#{}", Op.Number)};
  case Index:
    return {fmt::format("shingle_k{}", Op.Number)};
  case RunningSum:
    return {fmt::format("sum{}({})", Op.Number, Loose(0))};
  case Total:
    return {fmt::format("shingle_sum{}", Op.Number)};
  case Variable:
    return {Op.Text};
  case Self:
    return {"this"};
  case Null:
    return {"0"};
  case Verbatim:
    return {Op.Text, Parts.Compound ? Binding::Prefix : Binding::Postfix};
  case SizeOf:
    return Prefixed("sizeof " + printC(Parts.Sample));
  case Subscript:
    return {Tight(0) + "[" + Loose(1) + "]"};
  case Member:
    return {Selecting() + Op.Text};
  case Getter:
    return {Selecting() + Op.Text + "()"};
  case Inquire:
    return {fmt::format("{}{}()", Selecting(), methodOf(Inquiry(Op.Number)))};
  case Accessor: {
    // The casts keep overload resolution as it was.
    std::string List;
    for (size_t I = 0; I < Op.Casts.size(); ++I)
      List += fmt::format("{}({}){}", I ? ", " : "", Op.Casts[I], Tight(I + 1));
    const auto Style = AccessorStyle(Op.Number);
    return {Style == AccessorStyle::Subscript ? Tight(0) + "[" + List + "]"
            : Style == AccessorStyle::Call
                ? Tight(0) + "(" + List + ")"
                : Selecting() + Op.Text + "(" + List + ")"};
  }
  case AsConstant:
    return {fmt::format("static_cast<const __typeof__({0}) &>({0})", Loose(0))};
  case AddressOf:
    return Op.Overloaded ? Form{"__builtin_addressof(" + Loose(0) + ")"}
                         : Prefixed("&" + Loose(0));
  case NodesOf:
    return {"nodes of " + Tight(0)};
  case Cast:
    return Prefixed("(" + Op.Text + ")" + Tight(0));
  case Wrap:
    return Prefixed(Op.Unsigned ? "(unsigned)" + Tight(0)
                                : "(int)(0ULL + " + Tight(0) + ")");
  case Less:
  case LessEqual:
  case Greater:
  case GreaterEqual:
  case Equal:
  case NotEqual:
  case SameAddress:
  case OtherAddress:
  case Advance:
  case ElementsBetween:
    return Bracketed(fmt::format("{0}{1} {2} {0}{3}", As, Tight(0),
                                 symbolOf(Op.Code), Tight(1)));
  case Divide:
  case Remainder:
  case ShiftRight:
  case And:
  case Or:
  case Xor:
    return Bracketed(fmt::format(
        "{}{} {} {}", As, Tight(0), symbolOf(Op.Code),
        Op.Guarded ? fmt::format("({0} != 0 ? {0} : 1)", Tight(1)) : Tight(1)));
  case Not:
    return Prefixed("!" + Tight(0));
  case Select:
  case SelectAddress:
    return Bracketed(Tight(0) + " ? " + Tight(1) + " : " + Tight(2));
  case Minimum:
    return {"shingle_min(" + Loose(0) + ", " + Loose(1) + ")"};
  case Maximum:
    return {"shingle_max(" + Loose(0) + ", " + Loose(1) + ")"};
  case Trips:
    return {"shingle_trips(" + Loose(0) + ", " + Loose(1) + ")"};
  case PowerOfTwo:
    return Bracketed("1ULL << (" + Tight(0) + " & 63)");
  case BytesBetween:
    return Bracketed("(const char *)" + Tight(0) + " - (const char *)" +
                     Tight(1));
  case Rank:
    return {"shingle_rank(" + Loose(0) + ")"};
  case Ranks:
    return {"shingle_size(" + Loose(0) + ")"};
  case Product:
  case Scaled:
  case Sum:
    break;
  }
  assert(false && "only a key has this opcode");
  return {};
}

/// GCC computes on a bit-field in its own width, even if its type is wider.
bool isWide(const AtomRef &Factor) {
  if (const Operator &Op = Factor->Op;
      Op.Code == Opcode::Member && Op.Named &&
      static_cast<const ir::Field *>(Op.Named)->IsBitField)
    return false;

  return Factor->ValueType == Atom::Type::Wide ||
         Factor->ValueType == Atom::Type::WideUnsigned;
}

/// Prints a product without its sign, in 64 bits if \p Widen or if it could
/// overflow otherwise.
std::string printProduct(Term::Product Addend, bool Widen) {
  const uint64_t Size = Addend.Coefficient < 0
                            ? 0 - static_cast<uint64_t>(Addend.Coefficient)
                            : Addend.Coefficient;
  std::string Number = std::to_string(Size) + (Size > INT64_MAX ? "ULL" : "");
  if (Addend.Factors.empty())
    return Number;
  if (const auto Wide = std::ranges::find_if(Addend.Factors, isWide);
      Wide != Addend.Factors.end())
    std::rotate(Addend.Factors.begin(), Wide, Wide + 1);
  const AtomRef &First = Addend.Factors.front();
  Widen |= Size != 1 || Addend.Factors.size() > 1 ||
           First->ValueType == Atom::Type::Unsigned;
  std::string Text = Widen && !isWide(First) ? "(long long)" : "";
  for (const AtomRef &Factor : Addend.Factors)
    Text += (&Factor == &First ? "" : " * ") + formOf(*Factor).Text;
  return Size == 1 ? Text : Text + " * " + Number;
}

Form formOf(const Term &Value) {
  if (const AtomRef Only = Value.atom())
    return formOf(*Only);
  // What is added comes before what is taken away, and the constant last.
  std::multimap<std::pair<bool, bool>, Term::Product> Ordered;
  for (const auto &[Factors, Addend] : Value.products())
    Ordered.insert({{!Factors, Addend.Coefficient < 0}, Addend});

  std::string Text;
  for (const auto &[Rank, Addend] : Ordered) {
    const bool First = Text.empty();
    if (Addend.Coefficient < 0)
      Text += First ? "-" : " - ";
    else if (!First)
      Text += " + ";
    // The program may have widened before it added or negated.
    Text += printProduct(
        Addend, First && (Ordered.size() > 1 || Addend.Coefficient < 0));
  }
  return {Text.empty() ? "0" : Text, Value.constant().value_or(-1) >= 0
                                         ? Binding::Postfix
                                         : Binding::Prefix};
}

} // namespace

std::string_view methodOf(Inquiry Asked) {
  static constexpr std::string_view Names[] = {"data", "get", "size",
                                               "capacity", "base"};
  return Names[static_cast<int>(Asked)];
}

std::string printC(const Term &Value) { return formOf(Value).Text; }

std::string printCOperand(const Term &Value) {
  const auto [Text, Binds] = formOf(Value);
  bool Unsigned = false;
  Value.forEachFactor([&](const AtomRef &Factor) {
    Unsigned |= Factor->ValueType == Atom::Type::WideUnsigned ||
                (Value.atom() && Factor->ValueType == Atom::Type::Unsigned);
  });
  return (Unsigned ? "(long long)" : "") +
         (Binds == Binding::Prefix ? "(" + Text + ")" : Text);
}

std::string printCCondition(const Term &Value) {
  const auto [Text, Binds] = formOf(Value);
  return Binds == Binding::Bracketed ? Text : "(" + Text + ")";
}

} // namespace shingle::compiler
