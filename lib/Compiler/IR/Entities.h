/// \file
/// What the IR's code refers to: types, fields, variables and functions. Each
/// has one object in its module, so to compare pointers is to compare
/// identities. A front end states their properties, and no analysis derives
/// one from a name.
#ifndef SHINGLE_COMPILER_IR_ENTITIES_H
#define SHINGLE_COMPILER_IR_ENTITIES_H

#include "Compiler/IR/Location.h"
#include "Compiler/IR/Reflection.h"

#include <functional>
#include <optional>
#include <vector>

namespace shingle::compiler::ir {

struct Function;
struct Node;
struct Record;

using Nodes = std::vector<const Node *>;

/// Refers to a node that stands elsewhere, and is no part of the referrer.
struct Ref {
  const Node *Target = nullptr;
};

SHINGLE_IR_ENUM(TypeKind, Void, Integer,
                /// Floating-point, real or complex.
                Real, Pointer,
                /// A pointer that each use follows by itself, as a C++
                /// reference or a Fortran dummy argument is.
                Reference, Array, Record, Procedure,
                /// A single value of any other kind.
                OtherScalar, Other)

SHINGLE_IR_ENUM(IntegerKind, Number, Boolean, Character, Enumeration,
                /// An enumeration that takes no part in arithmetic.
                ScopedEnumeration)

/// A type as it was written. `const size_t` and `unsigned long` are two, with
/// one Canonical.
struct Type {
  TypeKind Kind = TypeKind::Other;
  /// For dumps. Empty for one that is built from its Element.
  std::string Name = {};
  /// The same type without aliases and qualifiers.
  const Type *Canonical = nullptr;
  bool Const = false, Volatile = false, Atomic = false;
  /// Whether it has a size, even if only at run time.
  bool Complete = true;
  std::optional<int64_t> Bytes = {};
  /// To copy its bytes is to copy it.
  bool PlainData = true;

  IntegerKind Digits = IntegerKind::Number;
  unsigned Bits = 0;
  bool Signed = false;
  /// Its overflow is defined although it is signed, as under `-fwrapv`.
  bool Wraps = false;
  bool Complex = false;

  /// What a pointer or a reference leads to, or an array holds.
  const Type *Element = nullptr;
  /// An array that may be longer than it says, as one that ends a struct is.
  bool Open = false;
  /// For an array whose length is settled only as its declaration runs, the
  /// expression for that.
  Ref Length = {};
  const Record *Layout = nullptr;

  SHINGLE_IR_MEMBERS(Type, Kind, Name, Canonical, Const, Volatile, Atomic,
                     Complete, Bytes, PlainData, Digits, Bits, Signed, Wraps,
                     Complex, Element, Open, Length, Layout)

  bool is(TypeKind Wanted) const { return Kind == Wanted; }
  bool isVoid() const { return is(TypeKind::Void); }
  bool isPointer() const { return is(TypeKind::Pointer); }
  bool isReference() const { return is(TypeKind::Reference); }
  bool isArray() const { return is(TypeKind::Array); }
  /// An integer, or an enumeration that converts to one.
  bool isInteger() const {
    return is(TypeKind::Integer) && Digits != IntegerKind::ScopedEnumeration;
  }
  bool isArithmetic() const { return isInteger() || is(TypeKind::Real); }
  bool isScalar() const {
    return is(TypeKind::Integer) || is(TypeKind::Real) || isPointer() ||
           is(TypeKind::OtherScalar);
  }
  bool sameAs(const Type *Other) const { return Canonical == Other->Canonical; }
  /// What a pointer or a reference leads to, or else null.
  const Type *pointee() const {
    return isPointer() || isReference() ? Element : nullptr;
  }
  /// The type of what a variable of this type stands for.
  const Type *referred() const { return isReference() ? Element : this; }
  /// The element below all dimensions of an array, or else this type.
  const Type *innermost() const {
    return isArray() ? Element->innermost() : this;
  }
};

/// Something that the program declares.
struct Entity {
  std::string Name;
  Location At = 0;
};

struct Field : Entity {
  const Type *Ty = nullptr;
  /// The record type that declares it.
  const Type *Owner = nullptr;
  bool IsBitField = false;
  /// It may change even in a constant object.
  bool Mutable = false;

  /// Of its first byte in its owner, if that has a layout.
  std::optional<int64_t> Offset = {};
  SHINGLE_IR_MEMBERS(Field, Name, At, Ty, Owner, IsBitField, Mutable, Offset)
};

/// The records that the analysis knows by what they promise, and not by their
/// fields.
SHINGLE_IR_ENUM(ContainerKind, None,
                /// Owns a row of elements that can grow: a vector or a
                /// string.
                Vector,
                /// Holds a fixed row within itself.
                Array,
                /// Refers to a row that is not its own.
                Span,
                /// Owns what it points at.
                Owner,
                /// A pointer into a row, wrapped in a record.
                Iterator,
                /// Owns elements that are not in one row, as a map does.
                Nodes,
                /// A generator of random numbers.
                Random, Stream,
                /// Says where an array is and what its bounds are, in fields of
                /// which the first is the pointer to its elements. It is never
                /// a part of a message, and generated code cannot take its
                /// address.
                Descriptor)

struct Record : Entity {
  std::vector<const Field *> Fields = {};
  /// The types that it extends.
  std::vector<const Type *> Bases = {};
  /// Where each of those lies in it, unless any is virtual.
  std::vector<int64_t> BaseOffsets = {};
  bool IsUnion = false, IsLibrary = false;
  /// It ends in an array of unknown length.
  bool EndsOpen = false;
  /// A base lies wherever the most derived type puts it.
  bool HasVirtualBase = false;
  /// A base occurs twice, so that a field's name does not tell its place.
  bool RepeatsBase = false;
  /// To make, copy or destroy an object runs no code.
  bool Trivial = true;
  /// Its address cannot be taken in the usual way, as when it overloads `&`.
  bool OverloadsAddress = false;

  ContainerKind Container = ContainerKind::None;
  /// For a container, a pointer to its element.
  const Type *ElementPointer = nullptr;
  /// For ContainerKind::Array, the number of elements. For a Descriptor, that
  /// of dimensions.
  int64_t Length = 0;
  /// Where a container keeps the pointer to its first element, if that is
  /// known; and then the pointers to their end and to the end of their room, or
  /// else their number.
  std::optional<int64_t> FirstAt = {}, EndAt = {}, RoomAt = {}, LengthAt = {};
  /// Its elements overlap no other memory.
  bool OwnsElements = false;
  /// To copy or destroy its elements touches nothing else.
  bool PlainElements = false;

  /// The end of an object closes a file, or may run the program's own code.
  bool ClosesFile = false, RunsCodeAtEnd = false;
  /// What then runs ahead of the ends of its fields and bases, if anything.
  const Function *Finalizer = nullptr;
  /// For a library's record, the program's functions that its end may call
  /// instead. Null stands for a call through a pointer.
  std::vector<const Function *> Callbacks = {};

  SHINGLE_IR_MEMBERS(Record, Name, At, Fields, Bases, BaseOffsets, IsUnion,
                     IsLibrary, EndsOpen, HasVirtualBase, RepeatsBase, Trivial,
                     OverloadsAddress, Container, ElementPointer, Length,
                     FirstAt, EndAt, RoomAt, LengthAt, OwnsElements,
                     PlainElements, ClosesFile, RunsCodeAtEnd, Finalizer,
                     Callbacks)

  /// Whether \p Base is among its bases, at any depth.
  bool extends(const Record *Base) const {
    for (const Type *Each : Bases)
      if (Each->Layout == Base || Each->Layout->extends(Base))
        return true;
    return false;
  }
};

inline ContainerKind containerKind(const Type *Of) {
  return Of->Layout ? Of->Layout->Container : ContainerKind::None;
}

SHINGLE_IR_ENUM(Storage, Automatic, Parameter,
                /// Named in one function only, but kept between its calls.
                StaticLocal, Global)

/// A variable.
struct Symbol : Entity {
  /// The same in every file that can name it. Empty if no other can.
  std::string Id = {};
  const Type *Ty = nullptr;
  Storage Kept = Storage::Automatic;
  /// The function that declares it, if any.
  const Function *Owner = nullptr;
  bool ThreadLocal = false;
  /// A pointer, a reference or a closure may change it.
  bool AddressTaken = false;
  /// It keeps the value that it is declared with.
  bool Unchanging = false;
  /// The linker may give it a second name.
  bool Aliased = false;
  /// Its value is settled at compile time.
  bool CompileTime = false;
  /// That value, for an integer.
  std::optional<int64_t> Value = {};
  /// A table that nothing may write, and that holds no pointer.
  bool ReadOnlyTable = false;
  /// It is never a message buffer, although its address is taken: it is a
  /// generator, a stream, or a table whose entries go out by value.
  bool KeepsToItself = false;
  /// A pointer whose only value is a block that was allocated for it.
  bool OwnsBlock = false;
  /// It exists only as a part of a closure.
  bool InClosure = false;
  /// Some closure uses it.
  bool Captured = false;
  /// A closure that outlives its function's call captures it.
  bool CapturedForGood = false;
  /// For a floating-point variable, its only value other than +0, if it has
  /// just one.
  Ref SoleValue = {};

  SHINGLE_IR_MEMBERS(Symbol, Name, At, Id, Ty, Kept, Owner, ThreadLocal,
                     AddressTaken, Unchanging, Aliased, CompileTime, Value,
                     ReadOnlyTable, KeepsToItself, OwnsBlock, InClosure,
                     Captured, CapturedForGood, SoleValue)

  bool isAutomatic() const {
    return Kept == Storage::Automatic || Kept == Storage::Parameter;
  }
};

/// A variable of an enclosing function that a closure uses.
struct Capture {
  const Symbol *Variable = nullptr;
  /// Not set for a copy that is known to equal the variable whenever the
  /// closure runs, although the variable changes at other times.
  bool ByCopy = false;

  SHINGLE_IR_MEMBERS(Capture, Variable, ByCopy)
};

SHINGLE_IR_ENUM(FunctionKind, Named, Operator, Constructor, Finalizer, Closure)

/// What a function's declaration promises.
SHINGLE_IR_ENUM(Purity, None, WritesNothing, TouchesNothing)

/// What a well-known function is for. Only pattern matching goes by this; the
/// effects of a call come from its body or its model.
SHINGLE_IR_ENUM(Purpose, None, Assigns, CopiesOrFills,
                /// Give their first argument if either is a NaN.
                Maximum, Minimum,
                /// Give the argument that is not a NaN.
                NumberMaximum, NumberMinimum,
                /// Never gives a negative zero, as `fabs` and `exp`.
                Magnitude, SquareRoot,
                /// Gives a whole number next to its argument, as `floor` does.
                Rounds,
                /// Gives the address of the code that libm leaves, `errno`.
                ErrorCode,
                /// Its name speaks of time.
                Timer)

/// A function's parameters and code.
struct Definition {
  std::vector<const Symbol *> Parameters = {};
  /// What runs ahead of the body: a constructor's Initialize nodes.
  Nodes Prologue = {};
  const Node *Body = nullptr;

  SHINGLE_IR_MEMBERS(Definition, Parameters, Prologue, Body)
};

struct Function : Entity {
  /// The same in every file that can call it. Empty if no other can.
  std::string Id = {};
  FunctionKind Kind = FunctionKind::Named;
  const Type *Result = nullptr;
  /// The type of the object that it is called on, if any.
  const Type *Object = nullptr;
  /// Whether the module has its definition.
  bool Defined = false;
  bool IsLibrary = false, IsMain = false, Variadic = false, NoReturn = false;
  /// Other files may have copies of it; the linker may prefer another
  /// definition; a derived type may have its own.
  bool Inline = false, Replaceable = false, Overridable = false;
  Purity Promise = Purity::None;
  Purpose Does = Purpose::None;
  /// A standard function of several arguments, which may hide a loop.
  bool IsAlgorithm = false;
  /// A library's function that changes neither its arguments nor its object.
  bool OnlyReads = false;
  /// When a library calls it back, its pointers lead only to the library's own
  /// storage, as those of a deleter or an allocator do.
  bool TakesStorage = false;
  /// It gets its arguments by reference whether or not it changes them.
  bool ByReference = false;

  /// The function within which it is written, if any.
  const Function *Host = nullptr;
  std::vector<Capture> Captures = {};
  /// The method whose object Self means in it: itself, or for a closure one
  /// around it.
  const Function *SelfOf = nullptr;
  /// A closure whose Self may differ from that of its maker's present call.
  bool KeepsSelf = false;

  SHINGLE_IR_MEMBERS(Function, Name, At, Id, Kind, Result, Object, Defined,
                     IsLibrary, IsMain, Variadic, NoReturn, Inline, Replaceable,
                     Overridable, Promise, Does, IsAlgorithm, OnlyReads,
                     TakesStorage, ByReference, Host, Captures, SelfOf,
                     KeepsSelf)

  /// Lowers the definition when it is first asked for. Most of a library's are
  /// never needed.
  mutable std::function<Definition()> Lower = {};

  const Definition &definition() const;
  const Node *body() const { return definition().Body; }
  /// Whether \p Inner is this function, or is written within it.
  bool encloses(const Function *Inner) const {
    return Inner && (Inner == this || encloses(Inner->Host));
  }

private:
  mutable Definition Code;
};

} // namespace shingle::compiler::ir

#endif
