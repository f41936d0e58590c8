/// \file
/// Translates the IR of a function, or of a site, into an inspector that keeps
/// every integer and pointer. Slicing then drops those that decide no address.
///
/// An expression adds the statements that it needs, and gives an instruction
/// that has no effect but its loads. The transfer functions are grouped by
/// subject, and all their state is in a Translation.
#ifndef SHINGLE_COMPILER_INSPECTORS_TRANSLATION_H
#define SHINGLE_COMPILER_INSPECTORS_TRANSLATION_H

#include "InspectorSet.h"
#include "Lookups.h"

#include <span>
#include <utility>

namespace shingle::compiler {

/// What an expression gives.
struct Operand {
  /// A scalar's value. For a record, and for an expression that designates, the
  /// object's address.
  inspector::Instruction Value = {};
  /// Set if it designates a variable that has no address.
  std::optional<int64_t> Register = {};
  /// A Register that stands for Value itself, as nothing assigns the variable.
  static constexpr int64_t Unchanged = -1;
  /// For a pointer to the first of some elements, their number.
  inspector::Instruction Length = {};
  /// A name for the memory, which slicing takes as a hint. That of an element
  /// begins with '['.
  std::string Name = {};
  bool IsBitField = false;
  /// It is the next element of a list, as in `list[count++]`.
  bool IsAppended = false;
};

struct Translation {
  Translation(InspectorSet &Unit, const ir::Function *Function,
              const Steps *Marked)
      : Unit(Unit), Function(Function), Marked(Marked) {}

  void add(inspector::Instruction Statement) {
    Out->push_back(std::move(Statement));
  }
  /// \p Head, with the statements that \p Fill adds as its last operands.
  inspector::Instruction collect(inspector::Instruction Head,
                                 const std::function<void()> &Fill);
  /// Runs \p Then or \p Else, as \p Test says.
  void branch(inspector::Instruction Test, const std::function<void()> &Then,
              const std::function<void()> &Else = {});
  /// Adds what \p Fill does, in a block if anything leaves that early.
  void addBlock(int64_t Label, const std::function<void()> &Fill);
  int64_t newRegister() { return ++LastRegister; }
  int64_t newLabel() { return ++LastLabel; }
  /// Evaluates \p Value here, once.
  inspector::Instruction settle(inspector::Instruction Value);
  Operand settle(Operand Given);
  /// Keeps only the loads of \p Value.
  void discard(inspector::Instruction Value) { settle(std::move(Value)); }
  /// \p What is a clause, such as "'f' is not in the project".
  void giveUp(Location At, const std::string &What);
  inspector::Instruction frameSlot(const FrameSlot &Slot);

  InspectorSet &Unit;
  const ir::Function *const Function;
  /// Null unless it is a kernel.
  const Steps *Marked;
  /// Null unless it is a site.
  const SiteCode *Site = nullptr;
  Conduct Does;
  std::vector<FrameSlot> Frame;

  /// What each variable designates.
  std::map<const ir::Symbol *, Operand> Variables;
  std::map<const ir::Node *, Operand> Bindings;
  /// See ir::Loop::FixedBounds.
  std::map<const ir::Node *, inspector::Instruction> FixedBounds;
  /// See UnorderedOperands.
  std::map<const ir::Node *, Operand> Evaluated;
  std::map<const ir::Function *, Lookups> LookupsIn;
  /// The lengths of arrays, by ir::Type::Length.
  std::map<const ir::Node *, inspector::Instruction> Lengths;
  /// The object of the code under way, and that of the function itself.
  inspector::Instruction Self, OwnSelf;

  /// Where each kind of jump leads. Negative for out of the site.
  struct Exits {
    int64_t Break = -1, Continue = -1, Return = -1, Result = 0;
  } Jumps;
  /// The functions that are being inlined.
  std::vector<const ir::Function *> Inlined;
  /// How many branches and loops are around the code under way.
  int Branches = 0, Loops = 0;
  /// Other threads may store to the same places, so no value is followed.
  bool Shared = false;
  bool InParallelRegion = false, InReplay = false;
  /// In a model: its callee only reads a clock; it checks its own subscript.
  bool ReadsClock = false, Checks = false;
  /// In a model: no argument can bring a request that is unaccounted for.
  bool Fills = false;
  /// How many calls have been inlined.
  int InlinedCalls = 0;

private:
  inspector::Instructions Discarded, *Out = &Discarded;
  int64_t LastRegister = 0, LastLabel = 0;
};

inline inspector::Instruction constant(int64_t Value) {
  return {inspector::Op::Constant, Value};
}
inline inspector::Instruction inRegister(int64_t Number) {
  return {inspector::Op::Register, Number};
}
/// Stands for a copy of a handle whose request has been accounted for.
inline inspector::Instruction awaitedRequest() {
  return {.Code = inspector::Op::Unknown, .Text = "request"};
}
/// Folds constants, and sums with zero.
inspector::Instruction binary(inspector::Op Code, inspector::Instruction Left,
                              inspector::Instruction Right);

// Statements.cpp
inspector::Instruction translateRoutine(Translation &T);
/// \p N may be null.
void translate(Translation &T, const ir::Node *N);
/// A constructor's prologue, and then the body.
void translateBody(Translation &T, const ir::Function *Function);

// Steps.cpp
inspector::Instruction translateSite(Translation &T, const SiteCode &Site);

// Values.cpp
Operand evaluate(Translation &T, const ir::Node *N);
/// Whether `evaluate` has a rule for \p N.
bool hasValue(const ir::Node *N);
/// Unknown for null. The address, if \p N designates.
inspector::Instruction valueOf(Translation &T, const ir::Node *N);

// Unordered.cpp
/// Evaluates those operands of a node whose order may matter. While this lasts,
/// `evaluate` gives what was found for them.
class UnorderedOperands {
public:
  UnorderedOperands(Translation &T, const ir::Node *N);
  UnorderedOperands(const UnorderedOperands &) = delete;
  ~UnorderedOperands();

private:
  Translation &T;
  ir::Nodes Operands;
};

// Objects.cpp
/// Whether an inspector follows the values of \p Ty, and not only their places.
bool isTracked(const ir::Type *Ty);
/// Whether a value of \p Ty is given by the address of a copy.
bool isHeldInMemory(const ir::Type *Ty);
inspector::Instruction sizeOf(Translation &T, const ir::Type *Ty);
inspector::Instruction addressOf(Translation &T, const Operand &Object,
                                 const ir::Type *Ty);
Operand locate(Translation &T, const ir::Node *Use, const ir::Symbol *Variable);
Operand member(Translation &T, inspector::Instruction Object,
               const ir::Field *Selected);
/// Where the base \p Base lies in a \p Derived, if that is fixed.
std::optional<int64_t> offsetOfBase(const ir::Type *Derived,
                                    const ir::Type *Base);
inspector::Instruction load(Translation &T, const Operand &Object,
                            const ir::Type *Ty, Location At);
void store(Translation &T, const Operand &Object, const ir::Type *Ty,
           inspector::Instruction Value, Location At);
/// Gives \p Variable a home, with \p Value in it. For a record, that is the
/// address of a copy of its own.
void bind(Translation &T, const ir::Symbol *Variable,
          inspector::Instruction Value);
/// Makes the object at \p Address from \p Value, which may be null.
void initialize(Translation &T, const inspector::Instruction &Address,
                const ir::Type *Ty, const ir::Node *Value);
void finalize(Translation &T, const inspector::Instruction &Address,
              const ir::Type *Ty, Location At);
Operand elementsOf(Translation &T, const ir::Node *Container);
void touch(Translation &T, const ir::Node *N, const ir::Touch &Touch);

// Calls.cpp
Operand call(Translation &T, const ir::Node *N, const ir::Call &Parts);
/// \p Given begins with the object, if there is one.
inspector::Instruction callFunction(Translation &T, const ir::Function *Callee,
                                    inspector::Instructions Given, Location At);
inspector::Instructions evaluateArguments(Translation &T,
                                          const ir::Nodes &Arguments);
inspector::Instruction functionAddress(Translation &T,
                                       const ir::Function *Callee);
Operand evaluateModel(Translation &T, const ir::Node *N,
                      const ir::Nodes &Arguments, const ir::Node *Model);

// Messages.cpp
Operand callMpi(Translation &T, const ir::Node *N, const ir::MpiCall &Parts);
bool isRequest(const ir::Type *Ty);

} // namespace shingle::compiler

#endif
