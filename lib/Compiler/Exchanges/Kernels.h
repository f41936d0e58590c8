/// \file
/// The kernels of a file: the statements of its sites, and the functions that
/// those call.
#ifndef SHINGLE_COMPILER_EXCHANGES_KERNELS_H
#define SHINGLE_COMPILER_EXCHANGES_KERNELS_H

#include "Survey.h"

namespace shingle::compiler {

/// The text that a step's edits need.
struct StepSyntax {
  StatementSpan Statement = {};
  std::vector<LoopSyntax> Levels = {};
  Span Call = {};
  /// For a parallel region, the end of its `default` clause, or 0.
  Location DefaultClause = 0;
  /// It is in a parallel region, which an early entry cannot return from.
  bool InRegion = false;
};

struct Kernel {
  Steps Marked = {};
  std::map<const ir::Node *, StepSyntax> Syntax = {};
  /// The statements at its top, up to the last that holds a nest or a call.
  ir::Nodes Statements = {};
  /// Unless it is a site's.
  Lending Entry = {};

  /// What its calls may enter: functions of this file, and others.
  std::vector<const ir::Function *> Callees = {};
  std::vector<CallTarget> Calls = {};
  /// See FunctionOutline. These take in the callees, as far as they are known.
  /// The text of a nest says whether it only copies.
  std::vector<Finding> Nests = {};
  Finding WhyNoNest = {}, TiedBy = {};
  bool SharesLoops = false;
  /// A callee that is nowhere to be seen, if that is why there is no nest.
  std::string Missing = {};

  static constexpr const char *OnlyCopies = "copies";
  bool hasWork() const { return !Nests.empty() || !Calls.empty(); }
};

class KernelFinder {
public:
  /// If \p Outlines, any call that leaves the file is taken to be of a kernel.
  /// \p IsTaken says whether another site edits a function.
  KernelFinder(CodeSurvey &Code, bool Outlines,
               std::function<bool(const ir::Function *)> IsTaken)
      : Code(Code), Outlines(Outlines), IsTaken(std::move(IsTaken)) {}

  /// It has no work if \p Defined is no kernel.
  const Kernel &kernelOf(const ir::Function *Defined);
  /// For the statements of a site. Of the variables that are \p Unusable, even
  /// the names are not known to an early entry. If it \p CrossesBackEdge, the
  /// statements are a way as in BackEdge.h, and none of them may continue.
  Kernel kernelOf(const ir::Nodes &Statements, Symbols Unavailable,
                  const Symbols &Unusable, bool CrossesBackEdge = false);

  /// The functions of other files that \p Called may enter as kernels, and
  /// those that they enter in turn.
  std::set<const FunctionOutline *> kernelsElsewhere(const CallTarget &Called);

  CodeSurvey &Code;
  const bool Outlines;

private:
  std::function<bool(const ir::Function *)> IsTaken;
  std::map<const ir::Function *, Kernel> Known;
  /// The instances of a template share their text, and so their steps.
  std::map<Location, std::string> ShapeOfText;
};

} // namespace shingle::compiler

#endif
