/// \file
/// An atom is printed as a number, as a condition, or as the designator of an
/// object. Its type is found from the variable or the field that it begins
/// with. No form is conditional, since Fortran may evaluate every operand.
#include "Compiler/Terms/FortranPrinter.h"
#include "Compiler/Terms/FortranDescriptor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler {
namespace {

using enum Opcode;

const Atom &operand(const Atom &Parts, size_t Index = 0) {
  return *Parts.Operands[Index].products().begin()->second.Factors.front();
}

const ir::Field &fieldOf(const Atom &Selects) {
  return *static_cast<const ir::Field *>(Selects.Op.Named);
}

bool isDescriptor(const ir::Type *Ty) {
  return Ty && containerKind(Ty) == ir::ContainerKind::Descriptor;
}

bool isAtAddress(const Atom &Object) {
  return Object.is(Variable) && Object.Op.Text.starts_with('@');
}

const ir::Type *pointeeOf(const Atom &Pointer);

/// Null if it is no object, or is reached through a cast.
const ir::Type *typeOf(const Atom &Object) {
  return Object.is(Variable)
             ? static_cast<const ir::Symbol *>(Object.Op.Named)->Ty->referred()
         : Object.is(Member)    ? fieldOf(Object).Ty
         : Object.is(Subscript) ? pointeeOf(operand(Object))
                                : nullptr;
}

/// An array counts as a pointer to its first element.
const ir::Type *pointeeOf(const Atom &Pointer) {
  if (Pointer.is(AddressOf))
    return typeOf(operand(Pointer));
  if (Pointer.is(Advance) || Pointer.is(SelectAddress))
    return pointeeOf(operand(Pointer, Pointer.is(SelectAddress)));
  const ir::Type *Ty = typeOf(Pointer);
  return Ty ? Ty->Element : nullptr;
}

/// The text of a cast is the size of what it points at.
int64_t elementBytes(const Atom &Pointer) {
  if (Pointer.is(Cast))
    return std::stoll(Pointer.Op.Text);
  if (Pointer.is(Advance) || Pointer.is(SelectAddress))
    return elementBytes(operand(Pointer, Pointer.is(SelectAddress)));
  const ir::Type *Ty = pointeeOf(Pointer);
  return Ty ? Ty->Bytes.value_or(0) : 0;
}

/// Nothing for an array whose bounds are not constant.
std::optional<int64_t> bytesOf(const Atom &Object) {
  return Object.is(Subscript) ? elementBytes(operand(Object))
                              : typeOf(Object)->Bytes;
}

Term withConstantSizes(const Term &Value) {
  return Value.mapFactors([](const AtomRef &Factor) {
    const auto Bytes =
        Factor->is(SizeOf) ? bytesOf(*Factor->Sample) : std::nullopt;
    return Bytes ? Term(*Bytes) : Term(Factor);
  });
}

class Printer {
public:
  /// A \p Plain one leaves out all that only serves the compiler.
  explicit Printer(bool Plain) : Plain(Plain) {}

  std::string number(const Term &Given) const {
    const Term Value = withConstantSizes(Given);
    if (const auto Known = Value.constant())
      return *Known == INT64_MIN ? fmt::format("(-{} - 1)", literal(INT64_MAX))
                                 : literal(*Known);
    // What is added comes before what is taken away, and the constant last.
    std::multimap<std::pair<bool, bool>, const Term::Product *> Ordered;
    for (const auto &[Factors, Addend] : Value.products())
      Ordered.insert({{!Factors, Addend.Coefficient < 0}, &Addend});
    std::string Text;
    for (const auto &[Order, Addend] : Ordered) {
      const bool Subtracts = Order.second && Addend->Coefficient != INT64_MIN;
      Text += Text.empty() ? (Subtracts ? "-" : "") : Subtracts ? " - " : " + ";
      Text += product(Subtracts ? -Addend->Coefficient : Addend->Coefficient,
                      Addend->Factors);
    }
    return Text;
  }

  /// Not in brackets.
  std::string condition(const Term &Value) const {
    const AtomRef Only = Value.atom();
    if (const auto Text = Only ? logical(*Only) : std::nullopt)
      return *Text;
    return number(Value) + " /= 0";
  }

private:
  std::string literal(int64_t Value) const {
    return fmt::format("{}{}", Value, Plain ? "" : "_8");
  }

  std::string product(int64_t Coefficient,
                      const std::vector<AtomRef> &Factors) const {
    std::vector<std::string> Texts;
    Texts.reserve(Factors.size() + 1);
    for (const AtomRef &Factor : Factors)
      Texts.push_back(value(*Factor));
    if (Coefficient != 1 || Factors.empty())
      Texts.push_back(Coefficient >= 0 && Coefficient <= INT32_MAX
                          ? std::to_string(Coefficient)
                          : number(Coefficient));
    return fmt::format("{}", fmt::join(Texts, " * "));
  }

  /// As an operand of `*` or `/`.
  std::string tight(const Term &Value) const {
    return Value.atom() || Value.constant() >= 0 ? number(Value)
                                                 : "(" + number(Value) + ")";
  }

  std::string widened(const std::string &Integer) const {
    return Plain ? Integer : "int(" + Integer + ", 8)";
  }

  std::string choice(const std::string &Then, const std::string &Else,
                     const std::string &Test) const {
    return fmt::format("merge({}, {}, {})", Then, Else, Test);
  }

  /// Nothing if Fortran has the atom as a number.
  std::optional<std::string> logical(const Atom &Parts) const {
    static const std::map<Opcode, std::string_view> Relations = {
        {Less, "<"},          {LessEqual, "<="},   {Greater, ">"},
        {GreaterEqual, ">="}, {Equal, "=="},       {NotEqual, "/="},
        {SameAddress, "=="},  {OtherAddress, "/="}};
    const auto &Operands = Parts.Operands;
    if (Parts.is(NotEqual) && Operands[1] == 0)
      return condition(Operands[0]);
    if (const auto Found = Relations.find(Parts.Op.Code);
        Found != Relations.end())
      return fmt::format("{} {} {}", number(Operands[0]), Found->second,
                         number(Operands[1]));
    if (const AtomRef Inner = Parts.is(Not) ? Operands[0].atom() : nullptr;
        Inner && Inner->is(Not))
      return condition(Inner->Operands[0]);
    if (Parts.is(Not))
      return ".not. (" + condition(Operands[0]) + ")";
    const ir::Type *Ty = typeOf(Parts);
    if (Parts.is(Variable) && Ty->isPointer() && isDescriptor(Ty->Element))
      return "present(" + Parts.Op.Text + ")";
    return Ty && Ty->Digits == ir::IntegerKind::Boolean ? designator(Parts)
                                                        : std::nullopt;
  }

  /// The name of what \p Pointer points at, if it has one.
  std::optional<std::string> target(const Atom &Pointer) const {
    if (Pointer.is(Variable) && isDescriptor(pointeeOf(Pointer)))
      return Pointer.Op.Text;
    if (Pointer.is(Member) && isDescriptor(fieldOf(Pointer).Owner) &&
        fieldOf(Pointer).Owner->Layout->Length == 0)
      return holder(Pointer);
    return Plain ? std::optional(value(Pointer) + "[0]") : std::nullopt;
  }

  /// The name of the record that \p Selects is a part of, if it has one.
  std::optional<std::string> holder(const Atom &Selects) const {
    return Selects.Op.ThroughPointer ? target(operand(Selects))
                                     : designator(operand(Selects));
  }

  /// Nothing for an element of an array, or a part of one. A message shows that
  /// by its distance from the first, as in `a[i - 1]`.
  std::optional<std::string> designator(const Atom &Object) const {
    if (isAtAddress(Object))
      return Plain ? std::optional(Object.Op.Named->Name) : std::nullopt;
    if (Object.is(Variable))
      return Object.Op.Text;
    if (Object.is(Subscript) && Object.Operands[1] == 0)
      return target(operand(Object));
    if (Object.is(Subscript) && Plain)
      return value(operand(Object)) + "[" + number(Object.Operands[1]) + "]";
    const auto Whole = Object.is(Member) ? holder(Object) : std::nullopt;
    return Whole ? std::optional(*Whole + "%" + Object.Op.Text) : std::nullopt;
  }

  std::string addressByName(const std::string &Name, const ir::Type *Ty) const {
    const ir::Record *Layout = Ty->innermost()->Layout;
    return Plain ? Name
           : Layout && Layout->OverloadsAddress
               ? "shingle_object(" + Name + ")"
               : "shingle_address(" + Name + ")";
  }

  std::string moved(const std::string &Address, const Term &Bytes) const {
    const std::string By = number(Bytes);
    return Bytes == 0 ? Address
           : By.starts_with('-')
               ? fmt::format("({} - {})", Address, By.substr(1))
               : fmt::format("({} + {})", Address, By);
  }

  std::string holderAddress(const Atom &Selects) const {
    return Selects.Op.ThroughPointer ? value(operand(Selects))
                                     : address(operand(Selects));
  }

  std::string address(const Atom &Object) const {
    if (Object.is(Subscript) && !Plain)
      return moved(value(operand(Object)),
                   Object.Operands[1] * elementBytes(operand(Object)));
    if (const auto Name = designator(Object))
      return Plain ? *Name : addressByName(*Name, typeOf(Object));
    if (isAtAddress(Object))
      return Object.Op.Text.substr(1);
    return moved(holderAddress(Object), *fieldOf(Object).Offset);
  }

  std::string bound(const char *Which, const std::string &Array,
                    int64_t Dimension) const {
    return fmt::format("{}({}, {}{})", Which, Array, Dimension + 1,
                       Plain ? "" : ", 8");
  }

  /// The number of elements in the first \p Count dimensions of \p Array.
  std::string elements(const std::string &Array, int64_t Count) const {
    std::vector<std::string> Extents;
    Extents.reserve(Count);
    for (int64_t I = 0; I < Count; ++I)
      Extents.push_back(Plain ? bound("size", Array, I)
                              : fmt::format("({} - {} + 1)",
                                            bound("ubound", Array, I),
                                            bound("lbound", Array, I)));
    return Count ? fmt::format("{}", fmt::join(Extents, " * ")) : literal(1);
  }

  /// A field of the descriptor of \p Array. Only the product of a stride and
  /// the span can be asked for, so the span counts as 1.
  std::string inquire(const std::string &Array, const ir::Field &Field) const {
    using namespace descriptor;
    const ir::Record &Layout = *Field.Owner->Layout;
    const ir::Type *Element = Layout.ElementPointer->Element;
    if (Field.Offset == FirstAt)
      return Plain || Layout.OwnsElements || Layout.Length == 0
                 ? addressByName(Array, Element)
                 : "shingle_first(" + Array + ")";
    if (Field.Offset == SpanAt)
      return literal(1);
    const auto [Dimension, Which] =
        std::div((*Field.Offset - DimensionsAt) / WordBytes, int64_t{Words});
    if (Which != Stride)
      return bound(Which == Lower ? "lbound" : "ubound", Array, Dimension);
    if (Layout.OwnsElements)
      return Dimension > 1 ? "(" + elements(Array, Dimension) + ")"
                           : elements(Array, Dimension);
    const std::string Step =
        fmt::format("shingle_step({}, {})", Array, literal(Dimension + 1));
    return fieldAt(Field.Owner, SpanAt)
               ? Step
               : fmt::format("({} / {})", Step, Element->Bytes.value_or(1));
  }

  std::string load(const std::string &Address, int64_t Bytes) const {
    return fmt::format("shingle_load({}, {})", Address, literal(Bytes));
  }

  /// The number of elements that an allocatable array has.
  std::string length(const Atom &Asks) const {
    using namespace descriptor;
    const ir::Type *Ty = Asks.Op.ThroughPointer ? pointeeOf(operand(Asks))
                                                : typeOf(operand(Asks));
    const int64_t Count = Ty->Layout->Length;
    if (const auto Name = holder(Asks))
      return Plain ? "size(" + *Name + ")" : "(" + elements(*Name, Count) + ")";
    std::string Text = literal(1);
    const auto At = [&](int64_t Offset) {
      return load(moved(holderAddress(Asks), Offset), WordBytes);
    };
    for (int64_t I = 0; I < Count; ++I)
      Text += fmt::format(" * ({} - {} + 1)", At(offsetOf(I, Upper)),
                          At(offsetOf(I, Lower)));
    return "(" + Text + ")";
  }

  /// What is in an object, or for an array its address.
  std::string contents(const Atom &Object) const {
    const ir::Type *Ty = typeOf(Object);
    if (Ty && Ty->isArray())
      return address(Object);
    if (const auto Array =
            Object.is(Member) && isDescriptor(fieldOf(Object).Owner)
                ? holder(Object)
                : std::nullopt)
      return inquire(*Array, fieldOf(Object));
    const auto Name = designator(Object);
    if (!Name)
      return load(address(Object), *bytesOf(Object));
    // The names of addresses and bounds are expressions in generated code.
    if (Plain && Ty && Ty->isPointer() && Name->ends_with(')'))
      return Name->substr(Name->find('(') + 1,
                          Name->size() - Name->find('(') - 2);
    return Ty && Ty->Bytes == 8 ? *Name : widened(*Name);
  }

  std::string verbatim(const std::string &Text) const {
    static const std::map<std::string, std::string> Sentinels = {
        {"MPI_BOTTOM", "0_8"},
        {"MPI_IN_PLACE", "shingle_in_place()"},
        {"MPI_STATUS_IGNORE", "shingle_status_ignore()"},
        {"MPI_STATUSES_IGNORE", "shingle_status_ignore()"}};
    const auto Found = Sentinels.find(Text);
    return Found == Sentinels.end() || Plain ? widened(Text) : Found->second;
  }

  /// A primary, such as a call or an expression in brackets.
  std::string value(const Atom &Parts) const {
    if (const auto Truth = logical(Parts))
      return Plain ? "(" + *Truth + ")" : choice("1_8", "0_8", *Truth);
    const auto &Operands = Parts.Operands;
    const auto Calling = [&](std::string_view Function) {
      std::vector<std::string> Texts;
      Texts.reserve(Operands.size());
      for (const Term &Each : Operands)
        Texts.push_back(number(Each));
      if (Plain && Function.starts_with("shingle_m"))
        Function.remove_prefix(Function.find('m'));
      return fmt::format("{}({})", Function, fmt::join(Texts, ", "));
    };
    const auto Divisor = [&] {
      return Parts.Op.Guarded && !Plain
                 ? choice(number(Operands[1]), "1_8", condition(Operands[1]))
                 : tight(Operands[1]);
    };
    switch (Parts.Op.Code) {
    case Opcode::Counter:
      return fmt::format("#{}", Parts.Op.Number);
    case Index:
      return fmt::format("shingle_k{}", Parts.Op.Number);
    case RunningSum:
      return fmt::format("sum{}", Parts.Op.Number);
    case Total:
      return fmt::format("shingle_sum{}", Parts.Op.Number);
    case Null:
      return literal(0);
    case Verbatim:
      return verbatim(Parts.Op.Text);
    case SizeOf:
      return fmt::format(
          fmt::runtime(Plain ? "size({0}) * {1}"
                             : "(product(ubound({0}, kind=8) - "
                               "lbound({0}, kind=8) + 1) * {1})"),
          *designator(*Parts.Sample), elementBytes(*Parts.Sample));
    case Variable:
    case Subscript:
    case Member:
      return contents(Parts);
    case Inquire:
      return length(Parts);
    case AddressOf:
      return address(operand(Parts));
    case Advance:
      return moved(value(operand(Parts)), Operands[1] * elementBytes(Parts));
    case Cast:
      return value(operand(Parts));
    case Select:
    case SelectAddress:
      return choice(number(Operands[1]), number(Operands[2]),
                    condition(Operands[0]));
    case Minimum:
      return Calling("shingle_min");
    case Maximum:
      return Calling("shingle_max");
    case Trips:
      return Calling("shingle_trips");
    case Rank:
      return Calling("shingle_comm_rank");
    case Ranks:
      return Calling("shingle_comm_size");
    case Divide:
      return fmt::format("({} / {})", tight(Operands[0]), Divisor());
    case Remainder:
      return fmt::format("mod({}, {})", number(Operands[0]), Divisor());
    case PowerOfTwo:
      return fmt::format("ishft(1_8, iand({}, 63_8))", number(Operands[0]));
    case And:
      return Calling("iand");
    case Or:
      return Calling("ior");
    case Xor:
      return Calling("ieor");
    case ElementsBetween:
      return fmt::format("(({} - {}) / {})", number(Operands[0]),
                         number(Operands[1]),
                         std::max<int64_t>(elementBytes(operand(Parts)), 1));
    default:
      assert(false && "Fortran makes no such atom");
      return {};
    }
  }

  const bool Plain;
};

} // namespace

std::string printFortran(const Term &Value) {
  return Printer(false).number(Value);
}

std::string printFortranCondition(const Term &Value) {
  return "(" + Printer(false).condition(Value) + ")";
}

std::string describeInFortran(const Term &Value) {
  return Printer(true).number(Value);
}

} // namespace shingle::compiler
