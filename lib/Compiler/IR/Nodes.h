/// \file
/// The code of the IR: a typed tree that keeps the source's statements, so that
/// a site can be formed on it, and knows no language. The list of kinds is
/// closed. What a front end cannot say with it becomes Unsupported.
///
/// Every load and every conversion is a node. An expression that *designates*
/// an object has its address as its value. So `a[i] = n` is
///
///     Assign(Element(Load(Variable a), Load(Variable i)), Load(Variable n))
///
/// A member that is a node may be null only where its comment says so.
#ifndef SHINGLE_COMPILER_IR_NODES_H
#define SHINGLE_COMPILER_IR_NODES_H

#include "Compiler/IR/Entities.h"
#include "Compiler/IR/Refusal.h"
#include "Shared/MpiOps.h"

#include <cassert>
#include <variant>

namespace shingle::compiler::ir {

// Constants and names.

struct Integer {
  int64_t Value = 0;
  SHINGLE_IR_MEMBERS(Integer, Value)
};

struct Real {
  /// In any notation that tells all values apart.
  std::string Digits;
  SHINGLE_IR_MEMBERS(Real, Digits)
};

SHINGLE_IR_ENUM(ConstantKind, Plain, Enumerator,
                /// The size of a type, so never negative.
                Size,
                /// The null pointer.
                Null,
                /// One of MPI's own, such as `MPI_DOUBLE`. As a pointer, it
                /// leads to none of the program's memory.
                OfMpi, InPlace)

/// A constant whose value may differ in the next build of the same source: a
/// macro, an enumerator, a `sizeof`. A site uses its name where it can.
struct NamedConstant {
  std::string Name;
  ConstantKind Kind = ConstantKind::Plain;
  std::optional<int64_t> Value = {};
  /// What it stands for, where it has no name.
  const Node *Expansion = nullptr;
  SHINGLE_IR_MEMBERS(NamedConstant, Name, Kind, Value, Expansion)
};

/// Designates memory that nothing writes: a string literal, or the code of
/// Procedure if that is set.
struct ConstantData {
  std::string Text = {};
  const Function *Procedure = nullptr;
  SHINGLE_IR_MEMBERS(ConstantData, Text, Procedure)
};

/// Designates a variable, or what a reference refers to.
struct Variable {
  const Symbol *Named = nullptr;
  SHINGLE_IR_MEMBERS(Variable, Named)
};

/// The address of the object that the function was called on.
struct Self {
  SHINGLE_IR_MEMBERS(Self)
};

/// A value of which nothing is known. To compute it does nothing but evaluate
/// the operands, in any order.
struct Unknown {
  Nodes Operands = {};
  SHINGLE_IR_MEMBERS(Unknown, Operands)
};

// Memory.

struct Load {
  const Node *From = nullptr;
  SHINGLE_IR_MEMBERS(Load, From)
};

/// Designates what a pointer points at.
struct Deref {
  const Node *Pointer = nullptr;
  SHINGLE_IR_MEMBERS(Deref, Pointer)
};

struct AddressOf {
  const Node *Object = nullptr;
  SHINGLE_IR_MEMBERS(AddressOf, Object)
};

struct Member {
  const Node *Object = nullptr;
  const Field *Selected = nullptr;
  SHINGLE_IR_MEMBERS(Member, Object, Selected)
};

/// Designates the element Index places after the one that First points at.
struct Element {
  const Node *First = nullptr, *Index = nullptr;
  /// First is a slice, and the program fails if Index is outside it.
  bool Checked = false;
  SHINGLE_IR_MEMBERS(Element, First, Index, Checked)
};

/// The elements of a container, as a *slice*: a pointer that has a length.
struct ElementsOf {
  const Node *Container = nullptr;
  SHINGLE_IR_MEMBERS(ElementsOf, Container)
};

struct Slice {
  /// Length is null if it is not known.
  const Node *First = nullptr, *Length = nullptr;
  /// The largest unsigned length stands for all the rest.
  bool MayBeRest = false;
  SHINGLE_IR_MEMBERS(Slice, First, Length, MayBeRest)
};

/// Evaluates Value and then Target, unless Unordered.
struct Assign {
  const Node *Target = nullptr, *Value = nullptr;
  bool Unordered = false;
  /// The target has fewer bits than its type, as a bit-field has.
  bool Truncates = false;
  SHINGLE_IR_MEMBERS(Assign, Target, Value, Unordered, Truncates)
};

// Arithmetic.

SHINGLE_IR_ENUM(
    Conversion,
    /// The same value under another name for its type.
    Same, Integer,
    /// The integer's true value, in a type that is wide enough for any.
    Widen,
    /// 1 unless it is zero or null.
    Truth, Null,
    /// An array's first element.
    Decay,
    /// The same address, as a pointer to an unrelated type.
    Reinterpret,
    /// The same, and known to be used as that type.
    Retype, ToBase, ToDerived,
    /// The pointer within an iterator.
    FromIterator,
    /// Some part of the object, such as the real part of a number.
    Part,
    /// Anywhere in the array that the object is in.
    Anywhere,
    /// The object, which may be only a base of a larger one.
    Subobject,
    /// Any other, after which the value is unknown.
    Other)

struct Convert {
  Conversion How = Conversion::Same;
  const Node *Operand = nullptr;
  /// The user wrote it.
  bool Written = false;
  SHINGLE_IR_MEMBERS(Convert, How, Operand, Written)
};

SHINGLE_IR_ENUM(UnaryOp, Negate, Complement, Not,
                /// Of a slice.
                Length,
                /// The caller's rank in a communicator, and their number.
                Rank, Ranks)

struct Unary {
  UnaryOp Op = UnaryOp::Negate;
  const Node *Operand = nullptr;
  SHINGLE_IR_MEMBERS(Unary, Op, Operand)
};

SHINGLE_IR_ENUM(BinaryOp, Add, Subtract, Multiply, Divide, Remainder, ShiftLeft,
                ShiftRight, And, Or, Xor, Maximum, Minimum,
                /// The number of elements in the range [Left, Right).
                Distance, Less, LessEqual, Greater, GreaterEqual, Equal,
                NotEqual)

/// Evaluates its operands in any order. Pointers move by elements.
struct Binary {
  BinaryOp Op = BinaryOp::Add;
  const Node *Left = nullptr, *Right = nullptr;
  SHINGLE_IR_MEMBERS(Binary, Op, Left, Right)
};

/// `Target = Target Op Value`, with Target evaluated once, as in Assign.
struct Update {
  BinaryOp Op = BinaryOp::Add;
  /// A null Value is 1, as in `i++`.
  const Node *Target = nullptr, *Value = nullptr;
  /// The types of Op's left operand and of its result.
  const Type *OperandType = nullptr, *ResultType = nullptr;
  bool Unordered = false, Truncates = false, GivesOldValue = false;
  SHINGLE_IR_MEMBERS(Update, Op, Target, Value, OperandType, ResultType,
                     Unordered, Truncates, GivesOldValue)
};

/// Evaluates one of two expressions.
struct Choice {
  const Node *Test = nullptr, *Then = nullptr, *Else = nullptr;
  SHINGLE_IR_MEMBERS(Choice, Test, Then, Else)
};

/// Evaluates two integers, and picks one.
struct Select {
  const Node *Test = nullptr, *Then = nullptr, *Else = nullptr;
  SHINGLE_IR_MEMBERS(Select, Test, Then, Else)
};

/// Designates the larger or the smaller of two objects, as `std::max` does.
struct Extreme {
  bool Larger = false;
  const Node *Left = nullptr, *Right = nullptr;
  SHINGLE_IR_MEMBERS(Extreme, Larger, Left, Right)
};

/// Evaluates the steps in order, and has the last one's value.
struct Sequence {
  Nodes Steps;
  SHINGLE_IR_MEMBERS(Sequence, Steps)
};

/// Evaluates Values once, in order, for Body to use through Bound.
struct Let {
  Nodes Values;
  const Node *Body = nullptr;
  SHINGLE_IR_MEMBERS(Let, Values, Body)
};

/// The value of one of the expressions that a Let or a modelled call around it
/// has evaluated.
struct Bound {
  Ref Value;
  SHINGLE_IR_MEMBERS(Bound, Value)
};

// Calls.

struct Call {
  /// Null for a call through a pointer.
  const Function *Callee = nullptr;
  /// Callee's definition is sure to be what runs, and not an override.
  bool Direct = false;
  /// What is evaluated to find the callee, and what designates the object that
  /// it is called on. Either may be null.
  const Node *Pointer = nullptr, *Object = nullptr;
  /// Evaluated in any order: after Object, unless Unordered.
  Nodes Arguments = {};
  bool Unordered = false, MayThrow = false;
  /// For a virtual call, the callee's index in the table that Object begins
  /// with a pointer to.
  std::optional<int64_t> Slot = {};
  /// A model of the most that the callee's declaration allows it to do, for
  /// when there is nothing better to go by.
  Ref Promised = {};
  SHINGLE_IR_MEMBERS(Call, Callee, Direct, Pointer, Object, Arguments,
                     Unordered, MayThrow, Slot, Promised)
};

/// A call of a library, which does what Model does with the arguments' values.
struct LibraryCall {
  const Function *Callee = nullptr;
  Nodes Arguments = {};
  const Node *Model = nullptr;
  SHINGLE_IR_MEMBERS(LibraryCall, Callee, Arguments, Model)
};

/// The callee is named as in C, and the arguments are in C's order.
struct MpiCall {
  const Function *Callee = nullptr;
  /// Null unless a site can take it over.
  const mpi::Operation *Op = nullptr;
  Nodes Arguments = {};
  /// For one that involves no other rank, what it does. Otherwise null.
  const Node *Model = nullptr;
  /// It moves a buffer, although it may be none of the operations.
  bool TakesBuffer = false;
  SHINGLE_IR_MEMBERS(MpiCall, Callee, Op, Arguments, Model, TakesBuffer)
};

/// A call that ends the job as a failure. What it does then does not matter.
struct Abort {
  Nodes Arguments = {};
  /// It does so only if MPI has not been finalised, as `exit(status)`.
  bool UnlessFinalized = false;
  bool MayThrow = false;
  SHINGLE_IR_MEMBERS(Abort, Arguments, UnlessFinalized, MayThrow)
};

// What models are made of.

SHINGLE_IR_ENUM(TouchKind,
                /// Count bytes from a pointer.
                Bytes,
                /// Count elements from a pointer, and whatever they own.
                Elements,
                /// The object itself.
                Object,
                /// The object and, if it is a container, its elements.
                Contents,
                /// Any memory. A Target is a list of variable arguments. If
                /// a callee has started that, its caller has touched them.
                Anything)

struct Touch {
  bool Writes = false;
  TouchKind Kind = TouchKind::Anything;
  /// A null Count is any number.
  const Node *Target = nullptr, *Count = nullptr;
  SHINGLE_IR_MEMBERS(Touch, Writes, Kind, Target, Count)
};

/// Touches Runs runs of Length elements that begin Stride elements apart, as a
/// BLAS routine does. A negative stride covers the same elements backwards.
struct StridedTouch {
  bool Writes = false;
  const Node *First = nullptr, *Runs = nullptr, *Length = nullptr,
             *Stride = nullptr;
  int64_t ElementBytes = 0;
  SHINGLE_IR_MEMBERS(StridedTouch, Writes, First, Runs, Length, Stride,
                     ElementBytes)
};

SHINGLE_IR_ENUM(EffectKind,
                /// To swap two such calls could be seen, as with output, a
                /// clock or `rand`. The iterations keep their order.
                Ordered,
                /// The same, on a stream that is no file, or that may be one.
                Stream, File,
                /// It changes state that has no address, but in any order.
                /// Ordered includes this.
                HiddenState, MayThrow,
                /// It checks something, and may end the job.
                MayAbort,
                /// It may set `errno`, or other state that the next such call
                /// overwrites.
                SetsErrorCode, SetsLastResult,
                /// It depends on which thread runs it.
                ThreadNumber)

/// An effect on something other than the program's memory.
struct Effect {
  EffectKind Kind = EffectKind::Ordered;
  SHINGLE_IR_MEMBERS(Effect, Kind)
};

/// An atomic operation's part in the synchronisation of threads.
struct Synchronize {
  /// It may see another thread's write, and may tell another thread something.
  bool Observes = false, Signals = false;
  /// If set and zero, as a relaxed order is, it signals nothing after all.
  const Node *Order = nullptr;
  SHINGLE_IR_MEMBERS(Synchronize, Observes, Signals, Order)
};

/// A library runs the program's Callee, any number of times. Null stands for a
/// call through a pointer.
struct Callback {
  const Function *Callee = nullptr;
  bool MayThrow = false;
  SHINGLE_IR_MEMBERS(Callback, Callee, MayThrow)
};

/// Runs Body any number of times, none included.
struct Repeat {
  const Node *Body = nullptr;
  SHINGLE_IR_MEMBERS(Repeat, Body)
};

// The lives of objects.

/// A pointer to a new block of memory.
struct Allocate {
  SHINGLE_IR_MEMBERS(Allocate)
};

struct Free {
  const Node *Block = nullptr;
  SHINGLE_IR_MEMBERS(Free, Block)
};

/// The elements of the container From pass to To, and keep their addresses. A
/// null To is a container that is being made.
struct Move {
  const Node *From = nullptr, *To = nullptr;
  SHINGLE_IR_MEMBERS(Move, From, To)
};

/// When an object is finalised.
SHINGLE_IR_ENUM(Lifetime, Never, EndOfScope,
                /// There, unless it lives on elsewhere or was never made.
                PerhapsEndOfScope,
                /// At the end of the FullExpression around it, if it was made.
                EndOfExpression)

/// An object without a name. The node designates it, or else has its value.
struct Temporary {
  const Node *Value = nullptr;
  Lifetime Ends = Lifetime::Never;
  SHINGLE_IR_MEMBERS(Temporary, Value, Ends)
};

struct FullExpression {
  const Node *Value = nullptr;
  SHINGLE_IR_MEMBERS(FullExpression, Value)
};

/// A record or an array, from the values of its parts.
struct Aggregate {
  Nodes Values;
  /// The fields that they go to, or none if that is not told.
  std::vector<const Field *> Fields = {};
  SHINGLE_IR_MEMBERS(Aggregate, Values, Fields)
};

/// A value of an Aggregate, in which Self means that aggregate.
struct FieldDefault {
  const Node *Value = nullptr;
  SHINGLE_IR_MEMBERS(FieldDefault, Value)
};

/// A record, or an array of them, as a constructor leaves it.
struct Construct {
  const Function *Constructor = nullptr;
  Nodes Arguments = {};
  SHINGLE_IR_MEMBERS(Construct, Constructor, Arguments)
};

/// Gives a field of Self its first value. With no Target, Value is a base.
struct Initialize {
  const Field *Target = nullptr;
  const Node *Value = nullptr;
  SHINGLE_IR_MEMBERS(Initialize, Target, Value)
};

/// Runs the code that ends an object's life.
struct Finalize {
  const Node *Object = nullptr;
  SHINGLE_IR_MEMBERS(Finalize, Object)
};

// Statements. An expression may stand as one.

struct Declare {
  const Symbol *Named = nullptr;
  /// Null for none. That of a static variable is evaluated only the first time.
  const Node *Value = nullptr;
  Lifetime Ends = Lifetime::Never;
  /// Its end does something that the program may rely on, such as to unlock.
  bool IsGuard = false;
  SHINGLE_IR_MEMBERS(Declare, Named, Value, Ends, IsGuard)
};

/// One statement of declarations, which last to the end of the scope around it.
struct Declarations {
  Nodes Steps;
  /// It also names something other than a variable, such as a type.
  bool NamesOthers = false;
  SHINGLE_IR_MEMBERS(Declarations, Steps, NamesOthers)
};

struct Block {
  Nodes Statements;
  /// It always ends the job as a failure. Module::make works that out.
  bool Aborts = false;
  SHINGLE_IR_MEMBERS(Block, Statements, Aborts)
};

struct If {
  Nodes Setup = {};
  /// Either arm may be null.
  const Node *Test = nullptr, *Then = nullptr, *Else = nullptr;
  /// Test is expected to fail, and there is no Else. A stream checks that ahead
  /// of the work if it can, and otherwise allows for Then.
  bool Rare = false;
  SHINGLE_IR_MEMBERS(If, Setup, Test, Then, Else, Rare)
};

SHINGLE_IR_ENUM(LoopKind,
                /// Its header may set, test and step a variable.
                For,
                /// Runs over the elements of Range.
                Range, While)

///     Setup; while (TestSetup, Test && LaterTests) { Element; Body; Step; }
///
/// All but Body may be null. Without a test, the loop may end after any Step.
struct Loop {
  LoopKind Kind = LoopKind::While;
  Nodes Setup = {};
  const Node *TestSetup = nullptr, *Test = nullptr;
  Nodes LaterTests = {};
  const Node *Element = nullptr, *Body = nullptr, *Step = nullptr;
  /// The Declare, in Setup, of the reference to the range.
  Ref Range = {};
  /// Test is a Binary and Step an Update, whose right sides are evaluated once,
  /// ahead of Setup. If that of Step is negative, Test is reversed.
  bool FixedBounds = false;
  /// If set, strips give the loop's result only where this holds. The program
  /// does not evaluate it.
  Ref CutIf = {};
  SHINGLE_IR_MEMBERS(Loop, Kind, Setup, TestSetup, Test, LaterTests, Element,
                     Body, Step, Range, FixedBounds, CutIf)
};

/// Runs Body once. A break or a continue leaves it.
struct Breakable {
  const Node *Body = nullptr;
  SHINGLE_IR_MEMBERS(Breakable, Body)
};

/// Evaluates Selector, and jumps to any case in Body or past them all.
struct Switch {
  Nodes Selector;
  const Node *Body = nullptr;
  SHINGLE_IR_MEMBERS(Switch, Selector, Body)
};

/// With no name, a case of a Switch.
struct Label {
  std::string Name;
  const Node *Statement = nullptr;
  /// The values of a case. The default has none.
  std::optional<int64_t> Low = {}, High = {};
  SHINGLE_IR_MEMBERS(Label, Name, Statement, Low, High)
};

SHINGLE_IR_ENUM(JumpKind, Break, Continue, Return, Goto, Throw)

struct Jump {
  JumpKind Kind = JumpKind::Break;
  /// What is returned or thrown, or the address to go to. May be null.
  const Node *Value = nullptr;
  /// The label of a Goto.
  std::string To = {};
  /// A returned variable that was built in the place of the caller's object.
  const Symbol *InPlace = nullptr;
  SHINGLE_IR_MEMBERS(Jump, Kind, Value, To, InPlace)
};

/// A block with handlers for exceptions. A site may be in one, but not hold
/// one.
struct Try {
  Nodes Blocks;
  SHINGLE_IR_MEMBERS(Try, Blocks)
};

/// What lowering has no rule for. A site that reaches it is refused.
struct Unsupported {
  Reason Why = Reason::Unsupported;
  std::string Message, Remedy;
  /// The code within it, which may hold sites and MPI calls.
  Nodes Within = {};
  /// Only a stream cannot run it. Within says all that it does.
  bool OnlyForStreams = false;
  SHINGLE_IR_MEMBERS(Unsupported, Why, Message, Remedy, Within, OnlyForStreams)
};

// OpenMP.

SHINGLE_IR_ENUM(DirectiveKind, Parallel,
                /// `for` or `do`: shares a loop among the present team.
                Worksharing, Simd, Single, Master,
                /// Or `flush`.
                Barrier, Atomic, Critical, Ordered,
                /// Any other, which may defer work or move it to a device.
                Other)

struct Directive {
  DirectiveKind Kind = DirectiveKind::Other;
  /// Body is a loop that it shares out or vectorises.
  bool OnLoop = false;
  /// Each is a Clause or Unsupported.
  Nodes Clauses = {};
  /// May be null.
  const Node *Body = nullptr;
  /// How many loops it treats as one, if a clause says so.
  std::optional<int64_t> Collapses = {};
  SHINGLE_IR_MEMBERS(Directive, Kind, OnLoop, Clauses, Body, Collapses)
};

SHINGLE_IR_ENUM(ClauseKind, If, NumThreads, StaticSchedule, RuntimeSchedule,
                OtherSchedule, Private, FirstPrivate, LastPrivate, Reduction,
                /// Counts or copies from the start of its construct: `linear`,
                /// `ordered`, `copyin`.
                FromStart,
                /// Of an atomic.
                Read, Capture,
                /// Changes nothing that the analysis follows.
                Harmless)

SHINGLE_IR_ENUM(Combiner, Arithmetic, MinOrMax,
                /// `and` or `or`, of bits or of truths.
                Logical, UserDefined)

struct Clause {
  ClauseKind Kind = ClauseKind::Harmless;
  /// The condition, the number of threads or the chunk size. May be null.
  const Node *Value = nullptr;
  /// That value, if it is a constant.
  std::optional<int64_t> Constant = {};
  /// Each designates an object, or is a Slice.
  Nodes Items = {};
  Combiner Combines = Combiner::Arithmetic;
  SHINGLE_IR_MEMBERS(Clause, Kind, Value, Constant, Items, Combines)
};

using NodeKind =
    std::variant<Integer, Real, NamedConstant, ConstantData, Variable, Self,
                 Unknown, Load, Deref, AddressOf, Member, Element, ElementsOf,
                 Slice, Assign, Convert, Unary, Binary, Update, Choice, Select,
                 Extreme, Sequence, Let, Bound, Call, LibraryCall, MpiCall,
                 Abort, Touch, StridedTouch, Effect, Synchronize, Callback,
                 Repeat, Allocate, Free, Move, Temporary, FullExpression,
                 Aggregate, FieldDefault, Construct, Initialize, Finalize,
                 Declare, Declarations, Block, If, Loop, Breakable, Switch,
                 Label, Jump, Try, Unsupported, Directive, Clause>;

struct Node {
  NodeKind Kind;
  Location At = 0;
  /// The type of its value, or of the object that it designates. Null for a
  /// statement.
  const Type *Ty = nullptr;
  bool Designates = false;

  /// The nodes among Kind's members, in their order.
  Nodes Parts = {};
  /// Null at the top of a function. Within a model, where a node without
  /// effects may be used twice, it is either user.
  mutable const Node *Parent = nullptr;
  /// Set at the top of a function.
  mutable const Function *Home = nullptr;
};

/// The node as a \p Kind, or null if it is null or of another kind.
template <class Kind> const Kind *as(const Node *N) {
  return N ? std::get_if<Kind>(&N->Kind) : nullptr;
}

template <class... Kinds> bool is(const Node *N) {
  return (as<Kinds>(N) || ...);
}

template <class Kind> const Kind &get(const Node *N) {
  assert(is<Kind>(N) && "the node is of another kind");
  return *as<Kind>(N);
}

} // namespace shingle::compiler::ir

#endif
