/// \file
/// A symbolic interpreter. It runs a region once, visible callees included,
/// with each variable standing for its value where the region begins and each
/// loop for all its iterations, and records the memory that is touched.
///
/// The class is spread over files by what is being run: Statements, Loops,
/// Expressions, Integers, Memory, Calls, Objects, Containers, Library, MpiCalls
/// and Sections. Carried.cpp judges what passes from iteration to iteration.
#ifndef SHINGLE_FRONTEND_INTERPRETER_H
#define SHINGLE_FRONTEND_INTERPRETER_H

#include "Region.h"
#include "Value.h"

namespace shingle {

/// What holds at one point of the region.
struct State {
  std::map<const void *, Value> Slots;
  /// The slots that are sure to have been set in this iteration of the target.
  std::set<const void *> Defined;
  ControlRef Under;
  /// No execution gets here. Jumped tells a jump from the end of the job.
  bool Dead = false, Jumped = false;
};

/// How one target, or the code between fused targets, uses the slots.
struct SlotUse {
  std::set<const void *> Written, ReadBeforeSet;
  /// Written, and made before the loop.
  std::set<const void *> Outliving;
  /// Outliving, and written in some iterations only.
  std::set<const void *> Lingering;
  /// Used by the functions that the loop calls.
  std::set<const void *> InCallees;
  /// The written slots that have a fixed advance, and that advance if an
  /// integer.
  std::map<const void *, std::optional<Term>> Inductions;
  /// Where it first does output, or something else whose order shows.
  std::optional<Location> Ordered;
};

class Interpreter {
public:
  Interpreter(Program &TU, const Region &Code);
  OrRefusal<Observations> run();

private:
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;
  using Arguments = llvm::ArrayRef<const Expr *>;

  struct Frame {
    const clang::FunctionDecl *Function;
    const Expr *Call;
    Place This;
    /// The variables in scope, innermost last.
    std::vector<const clang::VarDecl *> Variables = {};
    std::vector<State> Returns = {};
  };

  /// A loop or a switch, and the states that leave it early.
  struct Exit {
    bool IsLoop;
    std::vector<State> Breaks = {}, Continues = {};
    /// For a switch, the state that jumps to each label.
    std::optional<State> Entry = {};
  };

  struct LoopParts;
  struct Iteration;
  friend struct LibraryCall;

  // Statements.cpp
  void refuse(Reason Why, Location At, std::string Message, std::string Remedy);
  bool proceed(const Stmt *S);
  void execute(const Stmt *S);
  void declare(const clang::VarDecl *Variable);
  void branch(const std::optional<Term> &Condition,
              llvm::function_ref<void()> Then, llvm::function_ref<void()> Else);
  void merge(const State &Other, const std::optional<Term> &Condition = {});
  void assume(std::optional<Term> Condition);
  void executeSwitch(const Stmt *Body, bool Labelled);
  void jump(const Stmt *S);
  void executeDirective(const clang::OMPExecutableDirective *Directive);

  // Loops.cpp
  void executeLoop(const Stmt *Loop);
  Iteration iterate(const LoopParts &Parts, Counter Loop);
  Iteration rehearse(const LoopParts &Parts, Counter Loop);
  std::map<const void *, Value>
  findInductions(const LoopParts &Parts, const std::set<const void *> &Changed,
                 std::map<const void *, std::optional<Term>> &Advances,
                 Counter Loop);
  int targetIndex(const Stmt *S, const Stmt *Target::*Part) const;

  // Carried.cpp
  void executeTarget(int Index);
  void executeBlock();
  void judgeOrder(int Index);
  void judgeFusion();
  void noteOrdered(const Stmt *S);
  SlotUse *currentUse();
  const clang::VarDecl *variableAt(const void *Key) const;
  std::string nameOf(const void *Key) const;

  // Expressions.cpp
  /// The value of a prvalue, or a pointer to a glvalue.
  Value evaluate(const Expr *E);
  Value evaluateLoaded(const Expr *E);
  Place locate(const Expr *E);
  Value evaluateCast(const clang::CastExpr *Cast);
  Value evaluateUnary(const clang::UnaryOperator *Unary);
  Value evaluateBinary(const clang::BinaryOperator *Binary);
  Value evaluateMember(const clang::MemberExpr *Member);
  Value evaluateChoice(const Expr *Condition, llvm::function_ref<Value()> Then,
                       llvm::function_ref<Value()> Else);
  Value evaluateOther(const Expr *E);
  Value applyOperator(clang::BinaryOperatorKind Kind, const Value &Left,
                      QualType LeftType, const Value &Right,
                      QualType RightType);
  std::optional<Term> test(const Expr *Condition);
  static std::optional<Term> truthOf(const Value &Operand);

  // Integers.cpp
  std::optional<Value> evaluateConstant(const Expr *E);
  std::optional<Term> exact(const std::optional<Term> &Modular, QualType Type);
  std::optional<Term> convert(const std::optional<Term> &Operand, QualType From,
                              QualType To);
  std::optional<Term> arithmetic(clang::BinaryOperatorKind Kind,
                                 const Term &Left, const Term &Right,
                                 QualType Type);
  Term risky(Atom Parts);
  bool isWritable(const Expr *E);

  // Memory.cpp
  bool isStaleCopy(const clang::VarDecl *Variable);
  Place placeOf(const clang::ValueDecl *Entity);
  Value initialValue(const clang::VarDecl *Variable);
  Value slotValue(const void *Key);
  Place original(const Place &Where);
  Value load(const Place &Where, QualType Type, Location At);
  Value slotPart(const Slot &Where, QualType Type);
  Value valueAt(const Place &Where, QualType Type);
  void store(const Place &Where, QualType Type, const Value &New, Location At);
  void touch(Access::Kind Mode, const Place &Where, std::optional<Extent> Exact,
             Location At, bool Bulk = false);
  void touchBytes(Access::Kind Mode, const Place &First,
                  const std::optional<Term> &Bytes, Location At);
  void release(const Place &Block, Location At);
  void touchSlot(Access::Kind Mode, const Slot &Where);
  Place create(const void *Key, const Value &Initial, bool Vague = false);
  Place field(const Place &Record, const clang::FieldDecl *Field, Location At);

  // Calls.cpp
  Value evaluateCall(const clang::CallExpr *Call);
  Value enter(const clang::FunctionDecl *Callee, const Expr *Call,
              const Place &This, std::vector<Value> Given);
  Value respell(const clang::CallExpr *Call, const Place &This,
                const std::vector<Value> &Given, const Value &Returned,
                bool Checked);
  Value recurse(const clang::FunctionDecl *Callee, const Expr *Call,
                const Place &This);
  Value callUnseen(const Expr *Call, const clang::FunctionDecl *Callee,
                   const std::vector<Value> &Given);
  std::vector<Value> evaluateAll(Arguments Given);
  bool isAt(const CallPath &Path) const;

  // Objects.cpp
  Value construct(const clang::CXXConstructExpr *Construction);
  Value evaluateList(const clang::InitListExpr *List);
  void initialiseMembers(const clang::CXXConstructorDecl *Constructor,
                         const Place &This);
  void destroyLater(const Place &Object, QualType Type, const Stmt *Cause);

  // Containers.cpp
  std::optional<Value> callContainer(const clang::CallExpr *Call);
  std::optional<Value>
  constructContainer(const clang::CXXConstructExpr *Construction);
  /// The first element and the length of a library container, if it is one.
  std::optional<Value> viewOf(const Place &Container, QualType Type,
                              Location At);
  Value asIterator(Value Iterator, QualType Type);
  Value callIterator(const clang::CallExpr *Call, Arguments Given);
  void touchContainer(Access::Kind Mode, const Place &Container, QualType Type,
                      Location At);
  void touchArgument(const Value &Given, const Expr *Argument);

  // Library.cpp
  std::optional<Value> callLibrary(const clang::CallExpr *Call);

  // MpiCalls.cpp
  Value callMpi(const clang::CallExpr *Call);
  Value query(const clang::CallExpr *Call);
  CallEffects::Argument expectArgument(const Expr *Argument);
  CallEffects::Argument consumeArgument(const MpiCall &Call, int Position);

  // Sections.cpp
  struct Typed;
  void applyClauses(const Expr *Call, const std::string &Name);
  void applySection(const Section &Range, Access::Kind Mode);
  Typed evaluateClause(const ClauseExpr &E);
  Typed lookUpInClause(const PragmaToken &Name);
  Value valueInClause(const ClauseExpr &E);
  Typed elementsInClause(const Typed &Array, Location At);

  Program &TU;
  clang::ASTContext &Context;
  const Region &Code;
  const Scope Names;
  const Addressing Address;

  Observations Result;
  std::optional<Refusal> Refused;
  State Now;
  std::vector<Frame> Frames;
  std::vector<Exit> Exits;

  /// The variables that the region declares, and those from outside it.
  std::map<const void *, const clang::VarDecl *> Declared, Outer;
  /// The slots written, and those made, in the innermost loop's iteration.
  std::set<const void *> Written, Created;
  /// The slots that may no longer hold what they held at the anchor.
  std::set<const void *> Modified;
  /// The keys of the constants that are known to be above zero.
  std::set<std::string> Positive;
  std::map<std::pair<const Stmt *, std::vector<const Expr *>>,
           std::set<const void *>>
      ChangedBy;
  /// The values of loop variables that their loop's test keeps from wrapping.
  std::set<std::string> Unwrapped;
  /// The variables that inner loops count with.
  std::set<const void *> LoopVariables;
  std::map<const clang::OpaqueValueExpr *, Value> Bound;

  /// Where accesses go: see Access::Loop and Access::Statement.
  int CurrentLoop = -1, CurrentStatement = 0;
  /// The target under way, its header included, and its frame.
  int CurrentTarget = -1;
  size_t TargetFrame = 0;
  /// The code that runs again for each strip is under way.
  bool Repeated = false;
  /// The pair has ended, and the clauses say nothing of what follows.
  bool PastClauses = false;
  std::vector<SlotUse> TargetUses, GlueUses;
  int TargetsDone = 0;

  Counter LastCounter = 0;
  size_t LoopDepth = 0, Nesting = 0, StepsLeft, OrderedCount = 0;
  /// Counts of writes to memory, of those or to outer variables, of checks that
  /// may end the job, of unseen calls, and of reads of modified variables.
  size_t StoreCount = 0, WriteCount = 0, CheckCount = 0, UnseenCount = 0,
         ModifiedReads = 0;
  /// While above zero, nothing is recorded.
  int Rehearsing = 0;
  /// The next loop is shared among threads.
  bool Workshared = false;
  const clang::OMPExecutableDirective *Parallel = nullptr;
};

} // namespace shingle

#endif
