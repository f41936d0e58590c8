/// \file
/// The inspectors of one file. Each function is translated when it is first
/// asked for, together with its callees in the file.
///
/// Translation goes by a closed list, like lowering. Anything else becomes an
/// instruction that makes the runtime give up, if it is reached.
#ifndef SHINGLE_COMPILER_INSPECTORS_INSPECTORSET_H
#define SHINGLE_COMPILER_INSPECTORS_INSPECTORSET_H

#include "Linkage.h"
#include "Shared/InspectorCode.h"
#include "Steps.h"

#include <deque>

namespace shingle::compiler {

/// What some code does besides its accesses. Its callees have their own.
struct Conduct {
  std::vector<CallTarget> Calls;
  /// Those, with its callees', that are in no branch.
  std::set<CallTarget> SureCalls;
  /// The routines of this file that it names.
  std::set<size_t> Callees;
  std::set<const ir::Function *> Inlined;
  ir::Nodes MpiCalls;
  /// See FunctionOutline. To post is to make or start a request.
  bool Communicates = false, Waits = false, Receives = false, Starts = false,
       Posts = false, Completes = false;
  /// It makes any other call of MPI that is no mere query.
  bool Collective = false;
  /// The first place where it gives up, other than in a branch.
  Finding Obstacle;
};

struct Inspector {
  /// Null for a site.
  const ir::Function *Function = nullptr;
  inspector::Instruction Code = {};
  Conduct Does = {};
  /// Empty while it is being translated.
  std::vector<bool> Matters = {};
  /// The entry of the table with its function's address, or -1.
  int64_t Address = -1;
};

/// A value that a site gives its inspector.
struct FrameSlot {
  enum class Kind {
    Value,
    Address,
    /// The length of the array that so many subscripts lead to.
    Length
  };
  Kind Form;
  /// Null for the object of the site's method.
  const ir::Symbol *Variable;
  int Subscripts = 0;

  bool operator==(const FrameSlot &) const = default;
};

struct SiteCode {
  /// Each in the order of the source.
  ir::Nodes Exchange, Kernel;
  const Steps *KernelSteps = nullptr;
  /// Of inspector::SiteFlags.
  int Flags = 0;
  /// Whether a variable from before the site has a value there that the site
  /// can give and may use.
  std::function<bool(const ir::Symbol &)> IsAtHand = {};
  /// The variables that an early entry copies as it begins.
  std::vector<const ir::Symbol *> Copied = {};
  /// The loop around the site, if the kernel goes on into its next iteration.
  /// Kernel is then in the order of execution; see Exchanges/BackEdge.h.
  const ir::Node *TimeLoop = nullptr;
};

class InspectorSet {
public:
  /// \p StepsOf gives the steps of a function that is a kernel, or else null.
  /// \p Others may be null.
  InspectorSet(const ir::Module &Program, Linkage &Language, Project *Others,
               std::function<const Steps *(const ir::Function *)> StepsOf)
      : Program(Program), Language(Language), Others(Others),
        StepsOf(std::move(StepsOf)) {}

  size_t routineOf(const ir::Function *Defined);
  size_t addSite(const SiteCode &Site, std::vector<FrameSlot> &Frame);
  /// A routine that only passes its arguments on to a function of another file,
  /// whose address can be taken.
  size_t stubFor(const ir::Function &Callee, size_t Arguments);
  /// What \p Statements of a function would do in a site.
  Conduct conductOf(const ir::Nodes &Statements);

  const Inspector &operator[](size_t Index) const { return All[Index]; }
  /// \p From, and all that they name.
  std::set<size_t> closureOf(std::set<size_t> From) const;
  /// Lets calls from anywhere find the routine by its function's address. Gives
  /// the entry of the table that has that, if it can be taken.
  std::optional<int64_t> publish(size_t Index);

  struct Text {
    std::vector<Inspector> Routines;
    std::vector<TableEntry> Table;
    /// The new index of each routine.
    std::map<size_t, size_t> Indices;
  };
  /// Only the closure of \p Roots, and the table entries that it uses.
  Text extract(const std::set<size_t> &Roots) const;

  size_t entryFor(const TableEntry &Wanted);

  const ir::Module &Program;
  Linkage &Language;
  Project *const Others;
  const std::function<const Steps *(const ir::Function *)> StepsOf;

private:
  std::deque<Inspector> All;
  std::map<const ir::Function *, size_t> Indices;
  std::vector<TableEntry> Table;
};

} // namespace shingle::compiler

#endif
