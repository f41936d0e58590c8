/// \file
/// A pragma, understood: where its pieces are in the source and what they do.
/// This is all that an emitter needs.
#ifndef SHINGLE_COMPILER_SITES_SITE_H
#define SHINGLE_COMPILER_SITES_SITE_H

#include "Compiler/Effects/Teams.h"
#include "Compiler/Footprints/Description.h"

namespace shingle::compiler {

/// A statement, with the pragmas of other tools above it and its semicolon.
struct StatementSpan : Span {
  /// It is not directly in a block, so code can join it only within braces.
  bool NeedsBraces = false;
};

/// A call on the way from a site to a loop or an MPI call in another function.
/// The callee has other callers and keeps its signature, so the caller *lends*
/// it the site through a thread-local variable.
struct Lending {
  Span Call;
  /// Tells the callee's edit from any other.
  std::string Key;
  /// Tells it from the callee's other edits, as the end of an identifier.
  std::string Suffix;
  /// Just inside the callee's opening brace.
  Location Entry = 0;
  /// For a callee that other files may define without the edit: where to force
  /// it inline, so that the linker cannot choose theirs.
  Location ForceInlineAt = 0;
  bool DeclaredInline = false;
};

struct LoopSyntax {
  enum class Kind {
    /// `for (i = First; i < Bound; i += Step)`: both ends are replaced.
    Counted,
    /// `for (x : Range)`: the range is sliced.
    Range,
    /// A call of the BLAS: its extent, which is Bound, is narrowed, and its
    /// pointers move.
    Panels,
    /// A call such as `std::transform(...)`, which gets a twin from
    /// shingle/algorithms.h.
    Algorithm,
    /// Anything else: the header stays, and the body counts its iterations and
    /// calls the runtime when a strip is full.
    Polling
  };

  Kind Form = Kind::Polling;
  std::vector<Lending> Through;
  /// What each strip runs, and the loop alone.
  StatementSpan Whole, Own;
  Span Body;
  /// Only for Kind::Range.
  Span Range;
  /// Only for Kind::Algorithm: its plain name, that as it is written, and the
  /// place just inside the opening bracket.
  std::string Algorithm;
  Span Callee;
  Location Arguments = 0;
  /// All threads of a team run each strip. See isShared().
  bool Shared = false;

  struct MovingPointer {
    Span Text;
    /// Its type, and the bytes that it moves by in each iteration.
    std::string Type, Stride;
  };
  std::vector<MovingPointer> Pointers;

  // Only for Kind::Counted.
  Span First, Bound;
  std::string Step, VariableType, ComparedType;
  /// The cast by which the first value is narrowed, as the header does it.
  std::string FirstCast;
  bool Inclusive = false;
  /// Which loop is cut, if the statement is several: an index of a Fortran
  /// `do concurrent`, or a dimension of an array assignment. It counts from 0.
  int Level = 0;

  /// The ends of OpenMP `default` clauses, after which new variables are
  /// listed.
  std::vector<Location> SharedClauses;
};

struct CallSyntax {
  const mpi::Operation *Op;
  std::vector<Lending> Through;
  Span Whole, Name;
  /// Just inside the opening bracket.
  Location Arguments = 0;
  /// A status argument that nothing reads.
  std::optional<Span> UnreadStatus;
  /// It starts a matched send or receive, or waits for some.
  bool OfMatchedRequest = false;

  /// The runtime's function, without its prefix.
  std::string standIn() const {
    return (OfMatchedRequest ? "matched_" : "") + std::string(Op->ShortName);
  }
};

/// An `omp single` around a call. A site stays on one thread, so the master
/// takes its place.
struct SingleSyntax {
  StatementSpan Whole;
  /// Its first line.
  Span Directive;
};

/// The outermost loop of a nest that runs while messages travel.
struct Nest {
  Location At = 0;
  /// It only copies memory, or fills it with one value.
  bool Copies = false;
  /// Its place, if it is in another file and At is 0.
  FilePosition Elsewhere = {};

  FilePosition position(const SourceMap &Sources) const {
    return At ? Sources.resolve(At) : Elsewhere;
  }
};

/// Statements in a row that run only in some of a site's passes.
struct Guarded {
  enum class When { FirstStrip, LastStrip, Head, Calls, Tail };

  When Runs;
  Span Statements;
  std::vector<Lending> Through = {};
  /// For the first two, the statement part that they are.
  int Part = 0;
};

/// Statements that run once for each strip.
struct FusedSpan : Span {
  bool IsBlock = false;
};

/// The code that runs while messages travel.
struct Work {
  /// The description goes ahead of this statement.
  StatementSpan First;
  Description Described;
  std::vector<LoopSyntax> Loops;
  std::optional<FusedSpan> Fused;
  std::vector<Guarded> Guards;
  /// Later statements that move ahead of First, and of the site.
  std::vector<Span> Hoisted;
  /// The loops in a round's tail, or within fused ones, that let MPI progress
  /// in each iteration.
  std::vector<LoopSyntax> Yielding;
  /// Where statement parts begin, by number.
  std::map<int, Location> PartStarts;
  std::vector<Nest> Nests;
  /// If every nest only copies: a loop beside them that computes, or else 0.
  Location PassedOver = 0;
  Crew RunBy = Crew::Alone;
  std::vector<SingleSyntax> Singles;
  /// What the description was made from, for dumps.
  std::shared_ptr<const Evaluation> Evaluated;
};

/// What the other ranks expect on the wire. Both ends must come to the same
/// answer without seeing each other's code. The runtime has the same enum, in
/// which a matched collective has a value of its own.
enum class Protocol {
  /// All ranks reach this same site, so they may agree on tiles.
  Collective,
  /// The far end is a site with the same `match` clause, and expects tiles even
  /// if this end is refused.
  Matched,
  /// The far end may be any MPI call, so each message stays as it is.
  Ordinary
};

struct Site {
  enum class Kind {
    Producer,
    Consumer,
    /// A loop of small sends or receives, which travel many to a message.
    Aggregation,
    /// A loop whose body communicates and then computes.
    Rounds
  };

  Kind Role = Kind::Producer;
  Protocol Speaks = Protocol::Collective;
  /// From the `name` clause, or else from the site's place.
  std::string Name;
  /// The pragma's text; empty for a site that another one's pragma implies.
  Span Pragma;
  Location At = 0;
  /// As the user wrote them.
  Clauses Settings;
  /// The statement ahead of which the site is in force.
  StatementSpan Start;
  /// Its variable goes here if a jump could pass Start.
  Location HoistTo = 0;
  /// If that place is in no block, the end of the one to be made there.
  Location HoistEnd = 0;

  std::vector<CallSyntax> Calls;
  /// How many calls of one kind its first statement makes in a row.
  int CallsInARow = 1;
  /// None for a call alone, and for a producer that shares a consumer's.
  /// Several for loops in different branches, each with its pragma. Two for a
  /// consumer whose loop is described only as it begins.
  std::vector<Work> Works;
  /// After the statement that ends any site but a producer.
  Location FinishAt = 0;
  /// It continues the site before it in its chain.
  bool SharesCalls = false, SharesWork = false;
  /// Its file receives from `MPI_ANY_SOURCE`.
  bool BesideWildcards = false;
  /// The pragmas that have been merged into this one.
  std::vector<Span> OtherPragmas;
  /// If set, it has no pragma and no calls. It is the body of a function that
  /// takes the sites of other files, and this is that function's routine.
  std::optional<size_t> Serves;

  bool isMatched() const { return Speaks == Protocol::Matched; }
  /// The name of its match, or empty.
  std::string match() const { return isMatched() ? Settings.Match : ""; }
  /// Whether its messages are never cut into tiles.
  bool isWhole() const {
    return Settings.Whole || Speaks == Protocol::Ordinary;
  }
};

/// Sites that run together, in order. Most have one.
using Chain = std::vector<Site>;

} // namespace shingle::compiler

#endif
