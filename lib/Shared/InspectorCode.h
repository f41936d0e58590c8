// The language of inspectors. An *inspector* is the slice of a function that
// decides which memory it touches. The rewriter puts it into the function's own
// object file as text, and the runtime interprets it. For
//
//   for (i = 0; i < n; i++) y[i] = x[col[i]];
//
// with n, y, x and col in the registers 1 to 4, it is
//
//   (for 5 0 0 r1 1
//    (do)
//    (read (index 8 r3 (load 4 1 (index 4 r4 r5))) 8)
//    (write (index 8 r2 r5) 8))
#ifndef SHINGLE_SHARED_INSPECTORCODE_H
#define SHINGLE_SHARED_INSPECTORCODE_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shingle::inspector {

/// Code of a later format is ignored, and its sites fall back. Format 2 adds
/// Unordered, KeepsShares, and loads within keys.
constexpr int InspectorFormat = 2;

/// The runtime calls the interior of a Fortran site with at most so many
/// variables.
constexpr int MostInteriorArguments = 64;

enum class Op : uint8_t {
#define OP(Enumerator, Name, Numbers) Enumerator,
#include "InspectorOps.def"
};

/// How a For compares its register with its bound. With none of these, it goes
/// on while the register is less.
enum BoundFlags : uint8_t {
  Inclusive = 1,
  Greater = 2,
  Unequal = 4,
  /// The program compares them without sign.
  Unsigned = 8
};

/// The text of an Effect that is known to use no file, and that of a Copy or a
/// Write which may set the descriptor of an array.
constexpr std::string_view NoFile = "no file", SetsDescriptor = "descriptor";

/// The register of a routine's result, and the label of its body.
constexpr int Result = 0;

enum NestFlags : uint16_t {
  /// Each iteration of its one level asks whether it is due.
  Guarded = 1,
  /// A variable ties each iteration to the one before.
  InOrder = 2,
  /// Some variables are carried from one entry of the kernel to the next.
  Carries = 4,
  /// `order(any)` would free it of InOrder.
  OnlyRounds = 8,
  /// It is shared among threads that were started elsewhere.
  Orphaned = 16,
  /// It starts threads.
  Threaded = 32,
  /// Statements stand between its inner levels, so only whole iterations of the
  /// outermost can run.
  Coarse = 64,
  /// It only copies or clears memory.
  Copies = 128,
  /// In its own turn, each thread must get the iterations that it always did: a
  /// later `omp for` may rely on that, after a `nowait`. Orphaned implies it.
  KeepsShares = 256
};

enum SiteFlags : uint8_t {
  /// The kernel precedes the exchange.
  KernelFirst = 1,
  /// The iterations of the first nest that computes may run in any order.
  AnyOrder = 2,
  /// Every thread of a team runs the site.
  WholeTeam = 4
};

struct Instruction {
  Op Code = Op::Unknown;
  int64_t A = 0, B = 0;
  std::vector<Instruction> Operands = {};
  std::string Text = {};

  bool is(Op Wanted) const { return Code == Wanted; }
  bool operator==(const Instruction &) const = default;
};
using Instructions = std::vector<Instruction>;

/// Visits \p Root and all within it, parents first.
template <class Tree, class Visitor>
void forEach(Tree &Root, const Visitor &Visit) {
  Visit(Root);
  for (auto &Each : Root.Operands)
    forEach(Each, Visit);
}

/// A line for each statement, indented.
std::vector<std::string> print(const Instruction &Root);

/// Throws an Error if \p Text is not what `print` writes.
Instructions parse(std::string_view Text);

} // namespace shingle::inspector

#endif
