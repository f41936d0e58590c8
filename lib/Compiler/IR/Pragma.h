/// \file
/// The clauses of `#pragma shingle overlap`, and their parser.
#ifndef SHINGLE_COMPILER_IR_PRAGMA_H
#define SHINGLE_COMPILER_IR_PRAGMA_H

#include "Compiler/IR/Refusal.h"

#include <optional>
#include <string>
#include <vector>

namespace shingle::compiler {

struct PragmaToken {
  std::string Text;
  Location At = 0;
  /// For a number, the macro that stands for it, if any.
  std::string Macro = {};
};

/// An expression in a clause that lists sections.
struct ClauseExpr {
  enum class Kind {
    Number,
    Name,
    Binary,
    Subscript,
    Member,
    Method,
    // The rest are Fortran's.
    /// An element or a section: the array, and then each subscript.
    Element,
    /// A subscript `lower:upper:stride`. Each of the three may be Absent.
    Triplet,
    Absent
  };

  Kind Form;
  /// The number, name, operator or member.
  PragmaToken Token;
  std::vector<ClauseExpr> Operands = {};
};

/// `Array[First:Length]`, or a whole object if there is no range. In Fortran
/// there is never one, since Base holds the triplets.
struct Section {
  struct Range {
    ClauseExpr First, Length;
  };
  ClauseExpr Base;
  /// Outermost first.
  std::vector<Range> Ranges;
};

struct Clauses {
  std::string Name, Match;
  /// Bytes and tiles. Each is 0 without its clause.
  int64_t Tile = 0;
  int Depth = 0;
  /// `tile(whole)`, which leaves Tile at 0.
  bool Whole = false;
  std::optional<std::vector<Section>> Writes, Reads;
  /// Work arrays, whose contents outlast no iteration.
  std::vector<Section> Private;
  /// What the work's subscripts stay within.
  std::vector<Section> Bounds;
  bool AnyOrder = false;
};

struct PragmaError {
  Location At;
  std::string Message;
};

/// Whose way of writing array sections a pragma has.
enum class PragmaSyntax { C, Fortran };

/// Parses what follows `shingle`. \p End is blamed for missing tokens.
std::variant<Clauses, PragmaError>
parseClauses(const std::vector<PragmaToken> &Tokens, Location End,
             PragmaSyntax Syntax = PragmaSyntax::C);

} // namespace shingle::compiler

#endif
