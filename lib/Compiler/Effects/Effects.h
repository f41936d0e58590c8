/// \file
/// What a region may do to memory, in terms of the values that hold where it
/// begins.
#ifndef SHINGLE_COMPILER_EFFECTS_EFFECTS_H
#define SHINGLE_COMPILER_EFFECTS_EFFECTS_H

#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

struct Guard;
/// The loops and conditions around a piece of code, innermost first: its path
/// condition. Null for none.
using GuardRef = std::shared_ptr<const Guard>;

struct Guard {
  GuardRef Outer;
  /// 0 for a condition.
  Counter Loop = 0;
  /// The trip count or the condition, if known.
  std::optional<Term> Value = {};
  /// The loop may end before its count.
  bool EndsEarly = false;
  /// For a condition, the loop that ends as soon as it fails, or 0.
  Counter Ends = 0;
};

struct Access {
  enum class Kind {
    Read,
    Write,
    /// A write, by name, to a variable that pointers may reach too.
    Assign,
    /// A read that is repeated for each strip, so its value must not change.
    Reread,
    /// Input or output on a file, which another rank may use too.
    File
  };

  Kind Mode;
  Location At = 0;
  GuardRef Guards = {};
  /// The pointer that it goes through, if known.
  AtomRef Base = {};
  std::optional<ByteRange> Exact = {};
  /// The array or container that it stays within.
  std::optional<ByteRange> Object = {};
  /// It covers a run of elements, as memcpy does.
  bool Bulk = false;
  /// The one of Effects::Loops that makes it, if any.
  std::optional<size_t> Loop = {};
  /// Otherwise, its statement part.
  int Statement = 0;
  /// The node that makes it, or the call of the library that does.
  const ir::Node *Cause = nullptr;
  /// The write gives the block back to the allocator.
  bool Frees = false;
};

/// A loop that runs in strips.
struct LoopEffects {
  Location At = 0;
  /// Its own entry among the guards.
  GuardRef Self = {};
  bool Threaded = false, Nested = false, HasInnerLoop = false;
  /// The size of the chunks in which threads take the iterations, if it is set.
  std::optional<Term> Chunk = {};
};

struct CallEffects {
  const mpi::Operation *Op;
  Location At = 0;
  GuardRef Guards = {};
  /// Whether it follows the work.
  bool Produced = false;
  struct Argument {
    Location At = 0;
    std::optional<Term> Value = {};
    /// For a buffer, the pointer that it derives from, if known.
    AtomRef Base = {};
    /// The call goes through it while the work runs, as it does a buffer.
    bool IsAddress = false;
  };
  std::vector<Argument> Arguments = {};
};

/// A condition that the effects take to be false. See ir::If::Rare.
struct RareCase {
  Term Condition;
  GuardRef Guards;
  Location At = 0;
  /// It switches a timer or output on. See Region::SkipsDiagnostics.
  bool Diagnostic = false;
};

/// A variable whose step differs from one iteration to the next. See
/// Opcode::RunningSum.
struct RunningSum {
  Counter Loop;
  Term Step;
};

/// A call of a function in another file, whose inspector says what it touches.
struct ExternalCall {
  const ir::Function *Callee;
  Location At = 0;
  GuardRef Guards = {};
  struct Argument {
    /// An integer, or with a Base the address so many bytes from that.
    std::optional<Term> Value = {};
    AtomRef Base = {};
    /// If set, it leads to a slot, which begins with Value in so many bytes.
    std::optional<int64_t> SlotBytes = {};
    /// Unless it is known, the callee may touch anything.
    bool Needed = false;
  };
  /// The object comes first, if there is one.
  std::vector<Argument> Arguments = {};
};

struct Effects {
  std::vector<Access> Accesses = {};
  /// Fused loops in order, or else the alternatives of a branch.
  std::vector<LoopEffects> Loops = {};
  bool Fused = false;
  int Statements = 1;
  /// The statement part that the loops follow.
  int LoopsAfter = 0;
  std::vector<CallEffects> Calls = {};
  /// The guards under which the program itself risks each trap. Under the same
  /// guards, so may generated code.
  std::multimap<Trap, GuardRef> DominatingUses = {};
  /// It changes something that has no address at the pragma, such as a callee's
  /// static variable or a stream.
  bool PrivateState = false;
  /// The values that were loaded after a store which may have set them under
  /// another name. Before that store a pointer may be null, or a flag false.
  std::set<Key> MayBeReplaced = {};
  /// A pointer of unknown origin may lead to memory that other ranks share.
  bool SharesMemory = false;
  std::vector<RareCase> RuledOut = {};
  std::map<int64_t, RunningSum> Sums = {};
  /// See Region::Plain.
  bool Plain = false;
  std::vector<ExternalCall> External = {};
  /// The sections of those two clauses, as if they were written at the pragma.
  std::vector<Access> Private = {}, Bounds = {};
  /// See Region. A region that Resumes is one with an Earlier.
  bool MayInspect = false, Resumes = false, Serves = false;
  const ir::Node *HandsTo = nullptr;
};

} // namespace shingle::compiler

#endif
