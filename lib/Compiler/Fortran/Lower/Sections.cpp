/// \file
/// A section is first made into an expression of the program, with its names
/// resolved and its types checked, and is then lowered as any other.
#include "Sections.h"

#include "Arrays.h"

#include <charconv>

namespace shingle::compiler::fortran {
namespace {

using Form = ClauseExpr::Kind;

constexpr Type Wide{Category::Integer, 8};

const Symbol *findComponent(const DerivedType *Ty, const std::string &Word) {
  for (; Ty; Ty = Ty->Extends)
    if (const auto Found =
            std::ranges::find(Ty->Components, Word, &Symbol::Name);
        Found != Ty->Components.end())
      return *Found;
  return nullptr;
}

/// Each function gives null after an error.
class Resolver {
public:
  Resolver(Context &C, const std::vector<const Scope *> &Scopes)
      : C(C), Scopes(Scopes) {}

  const Expr *resolve(const ClauseExpr &E) {
    switch (E.Form) {
    case Form::Number:
      return number(E.Token);
    case Form::Name:
      return name(E.Token);
    case Form::Binary:
      return arithmetic(E);
    case Form::Member:
      return component(E);
    case Form::Element:
      return element(E);
    default:
      return fail(E.Token, "the clause cannot use '" + E.Token.Text + "' here",
                  "write an array section, such as 'a(1:n, j)'");
    }
  }

  const Expr *fail(const PragmaToken &Token, std::string Message,
                   std::string Remedy) {
    if (!Error)
      Error = C.Out.make(ir::Unsupported{Reason::UnknownCallee,
                                         std::move(Message), std::move(Remedy)},
                         Token.At);
    return nullptr;
  }

  Node Error = nullptr;

private:
  const Expr *keep(const PragmaToken &Token, Expr Made) {
    Made.At = {Token.At, Token.At};
    return &C.MadeUp.emplace_back(std::move(Made));
  }

  const Symbol *find(const std::string &Word) const {
    for (const Scope *Each : Scopes)
      if (const Symbol *Found = lookUp(Each, Word))
        return Found;
    return nullptr;
  }

  const Expr *number(const PragmaToken &Token) {
    int64_t Value = 0;
    const char *End = Token.Text.data() + Token.Text.size();
    const auto [Rest, Failed] = std::from_chars(Token.Text.data(), End, Value);
    if (Failed != std::errc() || (Rest != End && *Rest != '_'))
      return fail(Token, "'" + Token.Text + "' is not an integer",
                  "write it in decimal digits");
    return keep(Token, {.Kind = Literal{}, .Ty = Wide, .Constant = Value});
  }

  const Expr *name(const PragmaToken &Token) {
    using enum Symbol::Kind;
    const Symbol *Named = find(Token.Text);
    if (!Named || (Named->Is != Variable && Named->Is != Constant &&
                   Named->Is != Association))
      return fail(Token,
                  "the clause names '" + Token.Text +
                      "', which is no variable in scope at the call",
                  "write the clause in terms of the loop variable and of names "
                  "declared above the pragma");
    const bool IsAlias = Named->Is == Association;
    return keep(Token, {.Kind = Name{Named},
                        .Text = Token.Text,
                        .Ty = IsAlias ? Named->Value->Ty : Named->Ty,
                        .Rank = IsAlias ? Named->Value->Rank : Named->rank(),
                        .Constant = Named->Is == Constant && Named->Value
                                        ? Named->Value->Constant
                                        : std::nullopt});
  }

  /// With \p MaxRank 1, it may be a vector.
  const Expr *integer(const ClauseExpr &E, int MaxRank = 0) {
    const Expr *Found = resolve(E);
    if (Found && (Found->Ty.Is != Category::Integer || Found->Rank > MaxRank))
      return fail(E.Token, "'" + E.Token.Text + "' is not an integer",
                  "put the bound in an integer variable above the pragma");
    return Found;
  }

  const Expr *arithmetic(const ClauseExpr &E) {
    static const std::map<std::string, Operator> Operators = {
        {"+", Operator::Add},
        {"-", Operator::Subtract},
        {"*", Operator::Multiply},
        {"/", Operator::Divide},
        {"**", Operator::Power}};
    const Exprs Sides = {integer(E.Operands[0]), integer(E.Operands[1])};
    return Error ? nullptr
                 : keep(E.Token,
                        {.Kind = Operation{Operators.at(E.Token.Text), Sides},
                         .Ty = Wide});
  }

  const Expr *component(const ClauseExpr &E) {
    const Expr *Object = resolve(E.Operands[0]);
    if (!Object)
      return nullptr;
    const Symbol *Selected = findComponent(Object->Ty.Derived, E.Token.Text);
    if (!Selected || Selected->Is == Symbol::Kind::ProcedureVariable ||
        (Object->Rank > 0 && hasDescriptor(*Selected)))
      return fail(E.Token, "the clause cannot use '" + E.Token.Text + "'",
                  "name a component of one object");
    return keep(E.Token,
                {.Kind = Component{Object, Selected},
                 .Text = Object->Text + "%" + E.Token.Text,
                 .Ty = Selected->Ty,
                 .Rank = Object->Rank ? Object->Rank : Selected->rank()});
  }

  const Expr *call(const ClauseExpr &E) {
    const PragmaToken &Callee = E.Operands[0].Token;
    const bool Asks = Callee.Text == "size" || Callee.Text.ends_with("bound");
    Call Made{.Written = Callee.Text};
    for (size_t I = 1; I < E.Operands.size(); ++I)
      Made.Arguments.push_back(Asks && I == 1 ? resolve(E.Operands[I])
                                              : integer(E.Operands[I]));
    if (Made.Arguments.size() != 2 &&
        (Callee.Text != "size" || Made.Arguments.size() != 1))
      fail(Callee, "'" + Callee.Text + "' needs two arguments here",
           "put its value in a variable above the pragma");
    return Error ? nullptr
                 : keep(Callee, {.Kind = std::move(Made), .Ty = Wide});
  }

  const Expr *element(const ClauseExpr &E) {
    const ClauseExpr &Base = E.Operands[0];
    if (const Symbol *Named = find(Base.Token.Text);
        Base.Form == Form::Name && isClauseFunction(Base.Token.Text) &&
        (!Named || Named->Intrinsic))
      return call(E);
    ArrayRef Made{resolve(Base)};
    if (!Made.Array)
      return nullptr;
    const Symbol *Whole = wholeOf(Made.Array);
    const auto *Selects = as<Component>(Made.Array);
    const int Outer = Selects ? Selects->Object->Rank : 0,
              Wanted = !Whole  ? 0
                       : Outer ? Whole->rank()
                               : Made.Array->Rank;
    int Rank = 0;
    for (size_t I = 1; I < E.Operands.size(); ++I) {
      const ClauseExpr &Each = E.Operands[I];
      const auto Part = [&](size_t Index) {
        return Each.Operands[Index].Form == Form::Absent
                   ? nullptr
                   : integer(Each.Operands[Index]);
      };
      const Subscript &Own = Made.Subscripts.emplace_back(
          Each.Form == Form::Triplet
              ? Subscript{nullptr, Part(0), Part(1), Part(2)}
              : Subscript{integer(Each, 1)});
      Rank += !Own.Index || Own.Index->Rank > 0;
    }
    if (std::ssize(Made.Subscripts) != Wanted || (Outer && Rank))
      fail(Base.Token,
           "the subscripts do not fit '" + Made.Array->Text + "', which has " +
               std::to_string(Wanted) + " dimensions",
           "give one for each dimension, as in 'a(:, j)'");
    const Expr *Array = Made.Array;
    return Error ? nullptr
                 : keep(Base.Token, {.Kind = std::move(Made),
                                     .Text = Array->Text + "(...)",
                                     .Ty = Array->Ty,
                                     .Rank = Outer + Rank});
  }

  Context &C;
  const std::vector<const Scope *> &Scopes;
};

} // namespace

bool isClauseFunction(const std::string &Word) {
  static const std::set<std::string> Known = {"lbound", "max",  "min",   "mod",
                                              "modulo", "size", "ubound"};
  return Known.contains(Word);
}

Node lowerSection(Context &C, const Section &Listed, bool Writes,
                  const std::vector<const Scope *> &Scopes) {
  const PragmaToken &Token = Listed.Base.Token;
  Resolver Names(C, Scopes);
  const Expr *Named = Names.resolve(Listed.Base);
  if (Named && !isVariable(Named))
    Names.fail(Token, "the clause lists something that is not a variable",
               "list arrays and their sections");
  else if (Named && holdsDescriptor(C.Typed.of(Named)))
    Names.fail(Token,
               "'" + Named->Text + "' has allocatable or pointer components",
               "list the components, as in 'a%x(:, j)'");
  return Names.Error ? Names.Error : touchAll(C, Named, Writes);
}

} // namespace shingle::compiler::fortran
