/// \file
/// Where the evaluation of a region stands: its abstract state, its call stack,
/// and the piece of the region that it is in.
#ifndef SHINGLE_COMPILER_EFFECTS_MACHINE_H
#define SHINGLE_COMPILER_EFFECTS_MACHINE_H

#include "Compiler/Effects/Effects.h"
#include "Compiler/Effects/Region.h"
#include "Compiler/Effects/Value.h"
#include "Compiler/IR/Module.h"

namespace shingle::compiler {

/// What holds at one point of the region.
struct State {
  /// A variable from outside the region is absent while it has its first value.
  std::map<SlotId, Value> Slots;
  /// The slots that this iteration of the strip loop is sure to have set.
  std::set<SlotId> Defined;
  GuardRef Guards;
  /// No execution gets here. Jumped tells a jump from the end of the job.
  bool Dead = false, Jumped = false;
};

struct Frame {
  const ir::Function *Function;
  /// What calls it; null for the site's own function.
  const ir::Node *Call;
  LValue Self;
  /// For a closure, the object that holds its copies.
  LValue Closure = {};
  /// The height of the cleanup stack at its entry.
  size_t Cleanups = 0;
  /// The variables in scope, innermost last.
  std::vector<const ir::Symbol *> Variables = {};
  std::vector<State> Returns = {};
};

/// Which piece of the region is being evaluated.
struct Position {
  /// The StripLoop under way, its setup and directives included, and the index
  /// of its frame.
  std::optional<size_t> StripLoop;
  size_t StripFrame = 0;
  /// The same, but only within its iterations. Accesses go to this, or else to
  /// Statement.
  std::optional<size_t> Iterating;
  int Statement = 0;
  size_t StripLoopsDone = 0, LoopDepth = 0;
  /// In code that is beside the loop and yet runs again for each strip: the
  /// rest of a fused block, or of a parallel region.
  bool Repeated = false;
  /// In statements that only the first strip of fused code runs.
  bool InPrologue = false;
  /// In a statement that makes the calls of a round.
  bool InRoundCalls = false;
  /// After a consumer's loop. The pragma's clauses describe the calls up to
  /// there, and no later ones.
  bool PastClauses = false;
  /// In the setup or the step of a loop.
  bool InHeader = false;
  /// The outermost loop whose test is under way, or 0.
  Counter InTestOf = 0;
  /// The directive that started or shares out the present team of threads.
  const ir::Node *Team = nullptr;
  bool InDirective = false;
  /// In the arguments of a call that passes the site on.
  bool Lending = false;
  /// The site's function has named something other than a variable.
  bool NewNames = false;
  /// While above zero, nothing is recorded.
  int DryRuns = 0;
};

/// Counts what the code has done so far. The difference between two tallies is
/// a summary of the code between them.
struct EffectSummary {
  /// Writes to memory, and those together with writes to outer variables.
  size_t Stores = 0, Writes = 0;
  size_t OrderedCalls = 0, ExternalCalls = 0;
  /// Checks that may end the job.
  size_t Checks = 0;
  /// Reads of an outer variable that the region has changed.
  size_t ModifiedReads = 0;
  /// Loads of a value that a store may have set under another name.
  size_t ReplacedReads = 0;
  /// Reads that may see another thread's write.
  size_t SharedReads = 0;
  /// Accesses in a loop's test whose addresses vary with that loop.
  size_t VaryingInTest = 0;
  /// Divisions by a value from memory.
  size_t GuardedDivisions = 0;

  /// Whether anything was done that outlasts the region.
  bool hasEffect() const { return Writes || OrderedCalls || ExternalCalls; }
};

class Machine {
public:
  Machine(const ir::Module &Program, const Region &Code)
      : Program(Program), Code(Code) {}

  /// Stops the evaluation. The first refusal stands.
  void refuse(Reason Why, Location At, std::string Message, std::string Remedy);
  const std::optional<Refusal> &refusal() const { return Refused; }
  /// Takes one step, to \p N, if the evaluation can go on.
  bool proceed(const ir::Node *N);
  /// The user's own call, if the evaluation is within a library. Else null.
  const ir::Node *libraryCall() const;
  /// That call's place, or else \p At.
  Location blame(Location At) const {
    return libraryCall() ? libraryCall()->At : At;
  }

  bool isDryRun() const { return Where.DryRuns > 0; }
  EffectSummary since(const EffectSummary &Earlier) const;

  /// Goes on under one more guard. See Guard::Ends.
  void assume(std::optional<Term> Condition, Counter Ends = 0);
  Counter newCounter() { return ++LastCounter; }
  /// Goes on within a loop that stands for the elements of a section, and gives
  /// its counter.
  Term forEach(std::optional<Term> Count);

  /// The calls that are under way, outermost first.
  CallChain calls() const;
  bool isAt(const CallChain &Through) const;
  bool isActive(const ir::Function *Function) const;

  /// The slot for what \p Maker makes when the present calls reach it.
  SlotId temporary(const ir::Node *Maker);
  /// The slot for what \p Function returns.
  SlotId result(const ir::Function *Function);

  const ir::Module &Program;
  const Region &Code;
  State Now;
  std::vector<Frame> Frames;
  Position Where;
  EffectSummary Tally;
  /// The innermost node under way, and how many are.
  const ir::Node *Current = nullptr;
  size_t Nesting = 0;

private:
  SlotId slotFor(ir::Nodes Path);

  std::optional<Refusal> Refused;
  size_t Steps = 0;
  Counter LastCounter = 0;
  std::map<ir::Nodes, size_t> Temporaries;
};

} // namespace shingle::compiler

#endif
