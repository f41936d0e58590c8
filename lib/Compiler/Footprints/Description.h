/// \file
/// The third stage turns accesses into a *description*: what generated code
/// tells the runtime before the work begins, like the inspector of an
/// inspector-executor scheme. Every term in it can be evaluated at that point
/// without trapping.
#ifndef SHINGLE_COMPILER_FOOTPRINTS_DESCRIPTION_H
#define SHINGLE_COMPILER_FOOTPRINTS_DESCRIPTION_H

#include "Compiler/Dependences/Dependences.h"

namespace shingle::compiler {

/// A variable of generated code that adds up a step of an enumerated loop.
struct Total {
  /// That of its Opcode::Total.
  int64_t Number;
  Term Step;

  bool operator==(const Total &) const = default;
  Term variable() const {
    return makeAtom({.Op = {.Code = Opcode::Total, .Number = Number},
                     .ValueType = Atom::Type::Wide});
  }
};

/// A guard as generated code has it: a test, or a small loop.
struct GuardCode {
  /// The condition, or the count.
  Term Value;
  /// For a loop, the number of its Opcode::Index.
  std::optional<int64_t> Variable = {};
  /// The variable runs over the iterations of the open loop.
  bool Iterates = false;
  /// Each is 0 ahead of the loop, and grows as an iteration ends.
  std::vector<Total> Totals = {};

  bool operator==(const GuardCode &) const = default;
  Term index() const {
    return makeAtom({.Op = {.Code = Opcode::Index, .Number = Variable.value()},
                     .ValueType = Atom::Type::Wide});
  }
};

/// What a subscript gets from the quotient and the remainder of
/// `(First + k * Step) / Period`: so many bytes for each unit of either.
struct Cycle {
  Term First, Step, Period, PerQuotient, PerRemainder;

  bool operator==(const Cycle &) const = default;
  std::vector<Term> terms() const {
    return {First, Step, Period, PerQuotient, PerRemainder};
  }
};

/// A linear memory access descriptor (LMAD). Iteration `k` of the loop may
/// touch First, moved on by `k * Step` bytes, and repeated along each
/// dimension.
struct Footprint {
  enum class Kind {
    Writes,
    Reads,
    // The rest are run-time checks. If one fails, the site falls back.
    /// Terms were read from here, so the work must not write it.
    Depends,
    /// A variable that the work assigns by name, and must not reach otherwise.
    Assigns,
    /// A value that must stay within [Low, High].
    Fits,
    // These two are no checks, but stand among them.
    /// A work array of a `private` clause.
    Private,
    /// A variable that each round hands to the next. See shingle_carries.
    Carries
  };
  struct Dimension {
    Term Count, Stride;
    bool operator==(const Dimension &) const = default;
  };

  Kind Mode;
  Location At = 0;
  std::vector<GuardCode> Within = {};
  /// For Fits, Offset is the value, and Base is null.
  ByteRange First = {};
  Term Step = {};
  std::vector<Dimension> Dimensions = {};
  int64_t Low = 0, High = 0;
  std::optional<Cycle> Cycles = {};
  /// It is one write in a nested loop, and its dimensions tell apart all the
  /// iterations of the loops around that. See shingle_accumulates.
  bool Accumulates = false;
  /// The accesses that it stands for, and the same in the user's words.
  ir::Nodes Causes = {};
  std::string Comment = {};

  /// The size of an element, if all its byte counts are multiples of one.
  AtomRef elementSize() const;
};

/// An access whose address comes from an index in memory, as `count[key[i]]`
/// does. For each integer in Indices it may touch Origin, moved on by `Scale *
/// (index + Bias)` bytes. The runtime reads those as the work goes on.
struct IndexedFootprint {
  Footprint Origin;
  /// Its guards stand within those of Origin.
  Footprint Indices;
  Term IndexBytes;
  bool Signed = false;
  Term Scale, Bias;
  /// Divide, Remainder or And, which applies to the sum before it is scaled.
  std::optional<Opcode> Operation = {};
  Term Operand = {};
  /// Ranges that the index must stay in, each once its Value is added.
  std::vector<Assumption> Limits = {};
};

/// A function of another file, as a description names it.
struct NamedCallee {
  const ir::Function *Function;
  std::vector<GuardCode> Within = {};
  /// Any whose Value is missing may be anything.
  std::vector<ExternalCall::Argument> Arguments = {};
  /// The routine that calls it, once the file's inspectors have been made.
  size_t Routine = 0;
};

/// A piece of the work: a run of statements, or a strip loop.
struct Part {
  /// Set for a loop.
  std::optional<LoopEffects> Loop;
  LoopOrder Order;
  Term Trips;
  bool Fused = false;
  std::vector<GuardCode> Within;
  std::vector<Footprint> Footprints;
  bool ReadsAnything = false, UsesFiles = false;
  std::vector<IndexedFootprint> Indexed = {};
  /// See SHINGLE_PROPORTIONAL.
  bool Proportional = false;
};

/// A call's arguments, given early so that the runtime can post receives and
/// send tiles before the call is reached.
struct Expectation {
  /// Always a blocking form.
  const mpi::Operation *Op;
  std::vector<GuardCode> Within;
  /// Only a receive buffer may be missing.
  std::vector<std::optional<Term>> Arguments;
};

/// What an Expectation gives for a status that the call does not have.
inline Term ignoredStatus() {
  return makeAtom({.Op = {Opcode::Verbatim, "MPI_STATUS_IGNORE"}});
}

struct Description {
  std::vector<Expectation> Expected;
  /// What the work writes and what a consumer receives, said ahead of the
  /// checks if those load through a value that may be stale. See StaleLoads.h.
  std::vector<Footprint> EarlyWrites;
  std::vector<Expectation> EarlyReceives;
  /// What must hold for the terms to be right, each ahead of those that need
  /// it.
  std::vector<Footprint> Checks;
  /// In order of execution; the first is a statement.
  std::vector<Part> Parts;
  /// The footprints leave out allocations that hold no buffer, and state that
  /// has no address at the pragma.
  bool OtherAllocations = false, PrivateState = false;
  /// The preprocessor conditions under which the analysis saw the code.
  std::vector<std::string> Conditions;
  /// The functions whose inspectors the runtime is to run.
  std::vector<NamedCallee> Inspected;
  /// The function that has the loop, and describes that itself.
  std::optional<NamedCallee> HandsTo;
  /// It follows another description in the same execution.
  bool IsSecond = false;
};

/// Turns accesses into footprints, or says why nothing could overlap. There is
/// one of \p Orders for each loop. \p Print words the terms in a refusal.
OrRefusal<Description> describe(const Effects &Region,
                                const std::vector<LoopOrder> &Orders,
                                Notation Print);

/// Whether a loop of the region writes through the pointer that \p Call sends.
bool feeds(const Effects &Region, const CallEffects &Call);

/// Whether one goes through the pointer that \p Call receives into.
bool needs(const Effects &Region, const CallEffects &Call);

/// A use of a file in an inner loop of unknown length, which may be polling for
/// what another rank writes.
std::optional<Location> findWaitForFile(const Effects &Region);

/// Whether \p Made writes through the pointer that a producer's call sends, or
/// goes through the one that a consumer's receives into.
bool namesBuffer(const Effects &Region, const Access &Made);

} // namespace shingle::compiler

#endif
