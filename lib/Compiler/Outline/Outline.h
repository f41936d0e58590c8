/// \file
/// What the files of a project tell each other while they compile. It decides
/// verdicts, and which functions get an inspector. No result depends on it: the
/// runtime follows the inspectors of the objects that were really linked.
#ifndef SHINGLE_COMPILER_OUTLINE_OUTLINE_H
#define SHINGLE_COMPILER_OUTLINE_OUTLINE_H

#include <set>
#include <string>
#include <vector>

namespace shingle::compiler {

/// What a call may run, if that is not settled by the caller's own file.
struct CallTarget {
  /// The callee of a direct call. Empty for a call through a pointer or a
  /// virtual one, which may run any function that has the Signature.
  std::string Id = {}, Signature = {};
  /// The function, method or pointer that the call names. A file that holds a
  /// target is likely to mention it.
  std::string Word = {};

  auto operator<=>(const CallTarget &) const = default;
};

/// A remark on a line of the source. It is absent if the line is 0.
struct Finding {
  std::string File = {};
  unsigned Line = 0;
  std::string Text = {};

  explicit operator bool() const { return Line > 0; }
  bool operator==(const Finding &) const = default;
};

/// A function that other files can call, together with its callees in its own
/// file.
struct FunctionOutline {
  /// Unique in the project.
  std::string Id = {};
  /// Set if a pointer or a virtual call may lead to it.
  std::string Signature = {};
  /// Its name, if that holds only once another file takes its address.
  std::string IfTaken = {};

  /// Every call that leaves the file; those of them that are in no branch; and
  /// those that hand on the work of a kernel.
  std::vector<CallTarget> Calls = {}, SureCalls = {}, KernelCalls = {};
  /// For each parameter, whether an address or a branch may depend on it.
  std::vector<bool> Matters = {};

  /// It makes point-to-point calls; some of them wait; some make requests that
  /// receive; and some start persistent ones.
  bool Communicates = false, Waits = false, Receives = false, Starts = false;
  /// It makes or starts requests; it completes some; it makes another call of
  /// MPI that is no mere query.
  bool Posts = false, Completes = false, Collective = false;
  /// Something that it always runs, and that no inspector can follow.
  Finding Obstacle = {};
  /// A store whose place is computed from floating-point data.
  Finding StoreByData = {};

  /// As a kernel: the loop nests whose iterations can run ahead.
  std::vector<Finding> Nests = {};
  /// Why its first loop is not among them; and the variable, if `order(any)`
  /// would change that or let the iterations run out of order.
  Finding WhyNoNest = {}, TiedBy = {};
  /// One of the nests is shared among threads that were started elsewhere.
  bool SharesLoops = false;

  /// The loop with which it can serve a producer, whose text says whether it
  /// only copies. Or else why it has none.
  Finding Serves = {}, WhyNotServes = {};

  bool operator==(const FunctionOutline &) const = default;
};

/// What the sites of a project need of its files. Functions go by their Id.
struct Contribution {
  /// These get an inspector. Kernels also have their loops edited.
  std::set<std::string> Inspected = {}, Kernels = {};
  /// These are edited to serve a producer, unless they are kernels.
  std::set<std::string> Servers = {};
  /// Each file must record the requests that it makes.
  bool RecordsRequests = false;
  /// Each file that lets other ranks reach its memory must tell the runtime.
  bool TellsOfSharing = false;

  bool operator==(const Contribution &) const = default;
};

/// The program's other files.
class Project {
public:
  virtual ~Project() = default;

  /// The functions that \p Called may run. They last as long as this does.
  virtual std::vector<const FunctionOutline *>
  find(const CallTarget &Called) = 0;
};

} // namespace shingle::compiler

#endif
