/// \file
/// A Fortran source after Flang's semantic analysis, as plain data. A file that
/// includes Flang's headers takes a minute to compile, so the reader copies out
/// what the later stages need, and they never see Flang.
///
/// Names are resolved, implicit types are filled in, generic calls are bound to
/// their specific procedures, and keyword arguments are in their dummies'
/// order. What the reader has no rule for becomes an Opaque node.
///
/// The reader includes this with Flang's headers, so it must stay C++17.
#ifndef SHINGLE_COMPILER_FORTRAN_SYNTAX_PROGRAM_H
#define SHINGLE_COMPILER_FORTRAN_SYNTAX_PROGRAM_H

#include "Compiler/Fortran/Syntax/Sources.h"

#include <deque>
#include <map>
#include <optional>
#include <variant>

namespace shingle::compiler::fortran {

struct DerivedType;
struct Expr;
struct Scope;
struct Statement;
struct Symbol;

using Exprs = std::vector<const Expr *>;
using Statements = std::vector<const Statement *>;
using SymbolList = std::vector<const Symbol *>;

// Types and names. All names are in lower case.

enum class Category {
  /// No type, as a subroutine has; or any, as `type(*)` and `class(*)` have.
  None,
  Integer,
  Real,
  Complex,
  Logical,
  Character,
  Derived
};

struct Type {
  Category Is = Category::None;
  int Kind = 0;
  const DerivedType *Derived = nullptr;
  bool Polymorphic = false;
  /// Of a character type, if it is a constant.
  std::optional<int64_t> Length = {};
};

struct DerivedType {
  std::string Name;
  const Scope *Owner = nullptr;
  const DerivedType *Extends = nullptr;
  /// In the order of storage. That of a parent type comes first, as one.
  SymbolList Components = {};
  /// It has a final procedure or a defined assignment, at any depth.
  bool RunsCode = false;
  bool Parameterized = false;
  /// A component has a default value, at any depth.
  bool Initialized = false;
  /// It has a type-bound or a final procedure, or inherits one.
  bool HasBindings = false;
  bool Abstract = false;
  /// The procedure of each specific binding that it declares itself. That of a
  /// deferred one is its interface.
  std::map<std::string, const Symbol *> Bindings = {};
};

enum class Shape {
  Scalar,
  Explicit,
  AssumedSize,
  AssumedShape,
  /// Of an allocatable or a pointer.
  Deferred,
  AssumedRank
};

/// A bound is null where the declaration has `:` or `*`, or leaves it out. It
/// is evaluated as its scope is entered.
struct Dimension {
  const Expr *Lower = nullptr, *Upper = nullptr;
};

enum class Intent { Unspecified, In, Out, InOut };

/// One entity, whatever names it goes by. Use and host association make no new
/// symbol.
struct Symbol {
  enum class Kind {
    Variable,
    /// A `parameter`.
    Constant,
    Component,
    /// The name that an `associate` gives to Value.
    Association,
    Procedure,
    /// A dummy procedure, or a pointer to one.
    ProcedureVariable,
    /// A generic name, a type, a namelist and so on.
    Other
  };

  std::string Name;
  Kind Is = Kind::Other;
  Location At = 0;
  const Scope *Owner = nullptr;
  /// Of a function, that of its result.
  Type Ty = {};
  Shape Form = Shape::Scalar;
  std::vector<Dimension> Dimensions = {};

  bool Dummy = false, Optional = false, ByValue = false;
  Intent Passing = Intent::Unspecified;
  bool Allocatable = false, Pointer = false, Target = false, Contiguous = false;
  /// Saved includes what an initialiser or a bare `save` implies.
  bool Saved = false, Private = false, Protected = false;
  bool Volatile = false, Asynchronous = false, ThreadPrivate = false;
  bool Coarray = false, CrayPointee = false;
  /// The name of its common block, which is empty for the blank one, and its
  /// place there in bytes.
  std::optional<std::string> Common = {};
  int64_t CommonOffset = 0;
  /// It shares storage with the others of its scope that have this number.
  std::optional<int> Equivalence = {};
  /// Its name under `bind(c)`.
  std::optional<std::string> BindName = {};
  /// Of a Constant or an Association.
  const Expr *Value = nullptr;

  /// A procedure's definition if the file has it, else its explicit interface,
  /// else null. A statement function has a body of one assignment.
  const Scope *Interface = nullptr;
  bool Intrinsic = false, External = false, Pure = false, Elemental = false;

  int rank() const { return static_cast<int>(Dimensions.size()); }
};

/// The text of one statement, with its continuation lines but not its label.
/// All places are 0 if there is no such statement.
struct StatementText : Span {
  /// Its label, or 0, and where that begins.
  int Label = 0;
  Location LabelAt = 0;
};

struct Scope {
  enum class Kind {
    File,
    Module,
    Submodule,
    MainProgram,
    Procedure,
    /// A `block`, an `associate`, or the indices of a `forall`, a
    /// `do concurrent` or an implied do.
    Construct
  };

  Kind Is = Kind::File;
  std::string Name = {};
  /// The host. For a submodule, that is its parent.
  const Scope *Parent = nullptr;
  /// What it declares or gets by `use`, by the name that holds here. For a
  /// module without source, only the entities that the file refers to.
  std::map<std::string, const Symbol *> Names = {};
  /// Its own variables.
  SymbolList Variables = {};
  /// The procedures after its `contains`, or the units of a file.
  std::vector<const Scope *> Contained = {};
  /// A module that it uses, or that one of those does, and that was not found.
  /// Its names may then have wrong types.
  std::string MissingModule = {};
  /// Flang's complaint about one of its declarations, or those of a host or of
  /// a module that it uses, and where that is. Its names may then have wrong
  /// types too.
  std::string Unread = {};
  Location UnreadAt = 0;

  // For a procedure or a main program.
  const Symbol *Self = nullptr, *Result = nullptr;
  /// Null for an alternate return.
  SymbolList Dummies = {};
  /// Whether the file has its statements, and not just an interface.
  bool Defined = false;
  bool Recursive = false, HasEntries = false;
  Statements Body = {};

  /// Its first statement, its `contains` and its `end`.
  StatementText Head = {}, Contains = {}, End = {};
  /// The end of the last statement of its specification part, or of Head.
  Location EndOfSpecification = 0;
};

// Expressions.

/// A number, a string or a truth value.
struct Literal {};

/// A whole variable, a named constant, or a procedure as an argument.
struct Name {
  const Symbol *Named = nullptr;
};

/// An inherited component is selected from the parent component.
struct Component {
  const Expr *Object = nullptr;
  const Symbol *Selected = nullptr;
};

/// A scalar or vector Index, or else a triplet whose parts may each be null.
struct Subscript {
  const Expr *Index = nullptr;
  const Expr *Lower = nullptr, *Upper = nullptr, *Stride = nullptr;
};

/// An element or a section of Array, which is a Name or a Component.
struct ArrayRef {
  const Expr *Array = nullptr;
  std::vector<Subscript> Subscripts = {};
};

/// A substring, whose bounds may be null, or `%re` or `%im`.
struct Part {
  const Expr *Whole = nullptr, *Lower = nullptr, *Upper = nullptr;
};

/// The intrinsic operators. A defined one is a Call.
enum class Operator {
  Brackets,
  Plus,
  Negate,
  Not,
  Add,
  Subtract,
  Multiply,
  Divide,
  Power,
  Concatenate,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Equivalent,
  NotEquivalent,
  /// `(re, im)`
  MakeComplex
};

/// Its operands are as written: they may differ in type, kind and rank.
struct Operation {
  Operator Op = Operator::Brackets;
  Exprs Operands = {};
};

/// Of a function or a subroutine.
struct Call {
  /// The specific procedure. For an intrinsic it is null, and Written is its
  /// generic name.
  const Symbol *Callee = nullptr;
  /// The name in the source, as its own module knows it: `mpi_send` even if
  /// Callee is `mpi_send_f08ts`.
  std::string Written = {};
  /// In the order of the dummies, a passed object included. An absent one is
  /// null.
  Exprs Arguments = {};
  /// An override or a pointer may choose another procedure than Callee.
  bool Dynamic = false;
  /// Where the procedure's name is.
  Span NameText = {};
  /// For `x%name(...)`, that object and the name of its specific binding.
  const Expr *Object = nullptr;
  std::string Binding = {};
};

/// `Variable = First, Last, Step`, of which only Step may be null.
struct LoopControl {
  const Symbol *Variable = nullptr;
  const Expr *First = nullptr, *Last = nullptr, *Step = nullptr;
};

/// In an array constructor or an I/O list.
struct ImpliedDo {
  LoopControl Control = {};
  Exprs Values = {};
};

/// Of an array or a structure. Its values are in the order of the source.
struct Constructor {
  Exprs Values = {};
};

/// What the reader has no rule for.
struct Opaque {
  /// For a refusal, as in "a coindexed object".
  std::string What;
  /// The statements within it, which may hold sites and MPI calls.
  Statements Within = {};
};

struct Expr {
  std::variant<Literal, Name, Component, ArrayRef, Part, Operation, Call,
               ImpliedDo, Constructor, Opaque>
      Kind;
  Span At = {};
  /// The user's words on one line, without comments and continuations.
  std::string Text = {};
  Type Ty = {};
  int Rank = 0;
  /// Its value, if it is a scalar integer or logical constant.
  std::optional<int64_t> Constant = {};
};

// Statements.

/// An intrinsic assignment. A defined one is a Call.
struct Assignment {
  const Expr *Target = nullptr, *Value = nullptr;
};

struct PointerAssignment {
  const Expr *Pointer = nullptr, *Target = nullptr;
  /// Any new bounds.
  std::vector<Dimension> Bounds = {};
};

/// An `if` statement or construct. An `else if` is an If alone in Else.
struct If {
  const Expr *Test = nullptr;
  Statements Then = {}, Else = {};
  /// It has no `then`, so Then is one statement, whose text ends its own.
  bool IsOneLine = false;
  bool IsElseIf = false;
};

struct Do {
  enum class Kind {
    /// It has one control.
    Counted,
    /// Without a Test, it runs until it is left.
    While,
    /// They have a control for each index, and Test is their mask or null.
    Concurrent,
    Forall
  };

  Kind Is = Kind::Counted;
  std::vector<LoopControl> Controls = {};
  const Expr *Test = nullptr;
  Statements Body = {};
  /// The label in `do 10`, or 0.
  int EndLabel = 0;
  /// The loop around it ends on the same statement.
  bool SharesEnd = false;
  /// The variables of its `local` and `local_init`.
  SymbolList Locals = {};
};

struct SelectCase {
  struct Case {
    /// None for the default. A single value is both bounds; an open one is
    /// null.
    std::vector<Dimension> Ranges = {};
    Statements Body = {};
  };
  const Expr *Selector = nullptr;
  std::vector<Case> Cases = {};
};

/// Then and Else hold assignments and further Wheres.
struct Where {
  const Expr *Mask = nullptr;
  Statements Then = {}, Else = {};
};

/// A `block` or an `associate`.
struct Block {
  const Scope *Inner = nullptr;
  Statements Body = {};
};

struct Jump {
  enum class Kind { Exit, Cycle, Goto, Return, Stop, ErrorStop };

  Kind Is = Kind::Return;
  /// The construct that an Exit or a Cycle belongs to.
  const Statement *Construct = nullptr;
  /// Where a Goto may go. With a Value, as a computed one or an arithmetic `if`
  /// has, it may also go on.
  std::vector<int> Labels = {};
  /// That, or the stop code, or null.
  const Expr *Value = nullptr;
};

/// `allocate`, `deallocate` or `nullify`.
struct Allocation {
  enum class Kind { Allocate, Deallocate, Nullify };
  struct Object {
    const Expr *Variable = nullptr;
    std::vector<Dimension> Bounds = {};
  };

  Kind Is = Kind::Allocate;
  std::vector<Object> Objects = {};
  /// `source=` or `mold=`, or null.
  const Expr *Source = nullptr;
  /// `stat=` and `errmsg=`.
  Exprs Defined = {};
};

/// Any input or output statement.
struct InputOutput {
  /// What it evaluates, and the variables that it may set.
  Exprs Used = {}, Defined = {};
  /// Its unit is `*`, or a character variable; else it may be a file.
  bool OnTerminal = false, Internal = false;
  /// Where `err=`, `end=` and `eor=` may go.
  std::vector<int> Labels = {};
};

/// `continue`, `format` and the like.
struct Nothing {};

struct OpenMp {
  struct Clause {
    /// As in `private` or `num_threads`, and what it says in words, as in
    /// `static`, `none` or `+`.
    std::string Name, Modifier = {};
    Exprs Operands = {};
  };

  /// Its words, as in `parallel do`.
  std::string Directive;
  /// With those of its end directive.
  std::vector<Clause> Clauses = {};
  Statements Body = {};
};

struct Statement {
  std::variant<Assignment, PointerAssignment, Call, If, Do, SelectCase, Where,
               Block, Jump, Allocation, InputOutput, Nothing, OpenMp, Opaque>
      Kind;
  /// Its first statement or directive, and for a construct its last. That of a
  /// labelled `do` may also be the last of its body.
  StatementText Head = {}, Tail = {};
  /// As in `rows: do`.
  std::string ConstructName = {};
  /// The innermost scope in which it stands.
  const Scope *In = nullptr;
  /// The construct around it, if any.
  const Statement *Parent = nullptr;

  Span whole() const { return {Head.Begin, Tail.End ? Tail.End : Head.End}; }
};

/// The kind of an Expr or a Statement, or null if it is null or another.
template <class Kind, class Node> const Kind *as(const Node *Of) {
  return Of ? std::get_if<Kind>(&Of->Kind) : nullptr;
}

/// One source file, with the files that it includes. It owns all its nodes.
struct Program {
  Sources Text;
  const Scope *File = nullptr;

  std::deque<Scope> Scopes;
  std::deque<Symbol> Symbols;
  std::deque<DerivedType> Types;
  std::deque<Expr> AllExprs;
  std::deque<Statement> AllStatements;
};

} // namespace shingle::compiler::fortran

#endif
