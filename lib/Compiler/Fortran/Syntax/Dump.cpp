/// \file
/// An absent part is printed as `_`.
#include "Compiler/Fortran/Syntax/Dump.h"

#include <array>

namespace shingle::compiler::fortran {
namespace {

using std::to_string;

template <class Enum, size_t Size>
std::string word(Enum Value, const char *const (&Words)[Size]) {
  return Words[static_cast<size_t>(Value)];
}

/// Each item after a blank.
template <class List, class Printer>
std::string each(const List &Items, Printer Print) {
  std::string Text;
  for (const auto &Item : Items)
    Text += " " + Print(Item);
  return Text;
}

std::string each(const Exprs &Items) {
  return each(Items, [](const Expr *Item) { return dump(Item); });
}

std::string each(const std::vector<int> &Labels) {
  return each(Labels, [](int Label) { return to_string(Label); });
}

std::string bounds(const std::vector<Dimension> &Of) {
  const std::string Text = each(Of, [](const Dimension &Each) {
    return dump(Each.Lower) + ":" + dump(Each.Upper);
  });
  return Text.empty() ? Text : "[" + Text.substr(1) + "]";
}

std::string qualified(const std::string &Name, const Scope *Owner) {
  return Owner->Is == Scope::Kind::Module ? Owner->Name + "::" + Name : Name;
}

std::string type(const Type &Of) {
  if (Of.Derived)
    return (Of.Polymorphic ? "class(" : "type(") +
           qualified(Of.Derived->Name, Of.Derived->Owner) + ")";
  if (Of.Is == Category::None)
    return "untyped";
  return word(Of.Is,
              {"", "integer", "real", "complex", "logical", "character"}) +
         "(" + to_string(Of.Kind) + ")" +
         (Of.Length ? "*" + to_string(*Of.Length) : "");
}

std::string line(const LoopControl &Of) {
  return Of.Variable->Name + "=" + dump(Of.First) + "," + dump(Of.Last) +
         (Of.Step ? "," + dump(Of.Step) : "");
}

std::string line(const Name &Of) {
  return qualified(Of.Named->Name, Of.Named->Owner);
}
std::string line(const Component &Of) {
  return dump(Of.Object) + "%" + Of.Selected->Name;
}
std::string line(const ArrayRef &Of) {
  const std::string Text = each(Of.Subscripts, [](const Subscript &Each) {
    return Each.Index ? dump(Each.Index)
                      : dump(Each.Lower) + ":" + dump(Each.Upper) +
                            (Each.Stride ? ":" + dump(Each.Stride) : "");
  });
  return dump(Of.Array) + "[" + Text.substr(1) + "]";
}
std::string line(const Part &Of) {
  return "(part" + each({Of.Whole, Of.Lower, Of.Upper}) + ")";
}
std::string line(const Operation &Of) {
  return "(" + word(Of.Op, {"brackets", "+",    "-",      "not", "+",   "-",
                            "*",        "/",    "**",     "//",  "<",   "<=",
                            ">",        ">=",   "==",     "/=",  "and", "or",
                            "eqv",      "neqv", "complex"}) +
         each(Of.Operands) + ")";
}
std::string line(const Call &Of) {
  if (!Of.Callee)
    return "(intrinsic " + Of.Written + each(Of.Arguments) + ")";
  return (Of.Dynamic ? "(dynamic " : "(call ") +
         (Of.Callee->External ? Of.Callee->Name : line(Name{Of.Callee})) +
         (Of.Written == Of.Callee->Name ? "" : " as " + Of.Written) +
         each(Of.Arguments) + ")";
}
std::string line(const ImpliedDo &Of) {
  return "(do " + line(Of.Control) + each(Of.Values) + ")";
}
std::string line(const Constructor &Of) {
  return "(make" + each(Of.Values) + ")";
}
std::string line(const Opaque &Of) { return "<opaque: " + Of.What + ">"; }

std::string line(const Assignment &Of) {
  return dump(Of.Target) + " = " + dump(Of.Value);
}
std::string line(const PointerAssignment &Of) {
  return dump(Of.Pointer) + bounds(Of.Bounds) + " => " + dump(Of.Target);
}
std::string line(const If &Of) { return "if " + dump(Of.Test); }
std::string line(const Where &Of) { return "where " + dump(Of.Mask); }
std::string line(const Do &Of) {
  return word(Of.Is, {"do", "while", "concurrent", "forall"}) +
         each(Of.Controls, [](const auto &Each) { return line(Each); }) +
         (Of.Test ? " " + dump(Of.Test) : "") +
         (Of.EndLabel ? " to " + to_string(Of.EndLabel) : "") +
         (Of.SharesEnd ? " shared" : "");
}
std::string line(const SelectCase &Of) { return "select " + dump(Of.Selector); }
std::string line(const Block &Of) {
  return "block" + each(Of.Inner->Names, [](const auto &Each) {
           return "{" + dump(*Each.second) + "}";
         });
}
std::string line(const Jump &Of) {
  return word(Of.Is,
              {"exit", "cycle", "goto", "return", "stop", "error stop"}) +
         (Of.Construct && !Of.Construct->ConstructName.empty()
              ? " " + Of.Construct->ConstructName
              : "") +
         each(Of.Labels) + (Of.Value ? " on " + dump(Of.Value) : "");
}
std::string line(const Allocation &Of) {
  return word(Of.Is, {"allocate", "deallocate", "nullify"}) +
         each(Of.Objects,
              [](const Allocation::Object &Each) {
                return dump(Each.Variable) + bounds(Each.Bounds);
              }) +
         (Of.Source ? " from " + dump(Of.Source) : "") +
         (Of.Defined.empty() ? "" : " sets" + each(Of.Defined));
}
std::string line(const InputOutput &Of) {
  return (Of.OnTerminal ? "terminal"
          : Of.Internal ? "internal"
                        : "file") +
         (Of.Used.empty() ? "" : " uses" + each(Of.Used)) +
         (Of.Defined.empty() ? "" : " sets" + each(Of.Defined)) +
         (Of.Labels.empty() ? "" : " goto" + each(Of.Labels));
}
std::string line(const Nothing &) { return "nothing"; }
std::string line(const OpenMp &Of) {
  return "omp " + Of.Directive +
         each(Of.Clauses, [](const OpenMp::Clause &Each) {
           return "(" + Each.Name + (Each.Modifier.empty() ? "" : " ") +
                  Each.Modifier + each(Each.Operands) + ")";
         });
}

void print(std::string &Out, const Statements &Of, const std::string &Indent);

void print(std::string &Out, const Statement &Of, const std::string &Indent) {
  const std::string Inner = Indent + "  ";
  Out += Indent + (Of.Head.Label ? to_string(Of.Head.Label) + ": " : "");
  std::visit(
      [&](const auto &Kind) {
        Out += line(Kind) + "\n";
        if constexpr (requires { Kind.Body; })
          print(Out, Kind.Body, Inner);
        if constexpr (requires { Kind.Within; })
          print(Out, Kind.Within, Inner);
        if constexpr (requires { Kind.Then; }) {
          print(Out, Kind.Then, Inner);
          Out += Kind.Else.empty() ? "" : Indent + "else\n";
          print(Out, Kind.Else, Inner);
        }
        if constexpr (requires { Kind.Cases; })
          for (const SelectCase::Case &Each : Kind.Cases) {
            Out += Indent + "case" + bounds(Each.Ranges) + "\n";
            print(Out, Each.Body, Inner);
          }
      },
      Of.Kind);
}

void print(std::string &Out, const Statements &Of, const std::string &Indent) {
  for (const Statement *Each : Of)
    print(Out, *Each, Indent);
}

void print(std::string &Out, const Scope &Of, const std::string &Indent) {
  const std::string Inner = Indent + "  ";
  Out += Indent +
         word(Of.Is, {"file", "module", "submodule", "program", "procedure"}) +
         " " + Of.Name +
         each(Of.Dummies,
              [](const Symbol *Each) { return Each ? Each->Name : "*"; }) +
         "\n";
  if (!Of.MissingModule.empty())
    Out += Inner + "<missing: " + Of.MissingModule + ">\n";
  if (!Of.Unread.empty())
    Out += Inner + "<unread: " + Of.Unread + ">\n";
  for (const Symbol *Each : Of.Variables)
    Out += Inner + dump(*Each) + "\n";
  print(Out, Of.Body, Inner);
  for (const Scope *Each : Of.Contained)
    print(Out, *Each, Inner);
}

} // namespace

std::string dump(const Expr *Of) {
  if (!Of)
    return "_";
  return std::visit(
      [&]<class Kind>(const Kind &Node) {
        if constexpr (std::is_same_v<Kind, Literal>)
          return Of->Text;
        else
          return line(Node);
      },
      Of->Kind);
}

std::string dump(const Symbol &Of) {
  std::string Text = Of.Name + ": " + type(Of.Ty) + bounds(Of.Dimensions);
  const std::array<std::pair<bool, const char *>, 11> Flags = {
      {{Of.Form == Shape::AssumedRank, "[..]"},
       {Of.Dummy, " dummy"},
       {Of.Optional, " optional"},
       {Of.ByValue, " value"},
       {Of.Allocatable, " allocatable"},
       {Of.Pointer, " pointer"},
       {Of.Target, " target"},
       {Of.Contiguous, " contiguous"},
       {Of.Saved, " saved"},
       {Of.Volatile, " volatile"},
       {Of.ThreadPrivate, " threadprivate"}}};
  for (const auto &[Has, Word] : Flags)
    Text += Has ? Word : "";
  Text += word(Of.Passing, {"", " in", " out", " inout"});
  if (Of.Common)
    Text += " /" + *Of.Common + "/+" + to_string(Of.CommonOffset);
  if (Of.Equivalence)
    Text += " equivalence " + to_string(*Of.Equivalence);
  return Of.Value ? Text + " = " + dump(Of.Value) : Text;
}

std::string dump(const Statements &Of) {
  std::string Out;
  print(Out, Of, "");
  return Out;
}

std::string dump(const Program &Of) {
  std::string Out;
  for (const Scope *Each : Of.File->Contained)
    print(Out, *Each, "");
  return Out;
}

} // namespace shingle::compiler::fortran
