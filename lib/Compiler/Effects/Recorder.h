/// \file
/// Writes down the accesses that the evaluation meets, each under its guards
/// and in its part of the work. During a dry run it writes nothing.
#ifndef SHINGLE_COMPILER_EFFECTS_RECORDER_H
#define SHINGLE_COMPILER_EFFECTS_RECORDER_H

#include "Compiler/Effects/Machine.h"

namespace shingle::compiler {

class Recorder {
public:
  explicit Recorder(Machine &Run);

  void record(Access::Kind Mode, const LValue &Where,
              std::optional<ByteRange> Exact, Location At, bool Bulk);

  /// Makes an atom that the program is evaluating here, whatever it risks.
  Term evaluated(Atom Parts);
  /// Says that the program takes \p Risk here.
  void noteRisked(const Trap &Risk) { noteRisked(Risk, Run.Now.Guards); }
  /// Goes on as if \p Condition were false, and leaves that to a run-time
  /// check. Gives false if it is unknown, or known to be true.
  bool ruleOut(const std::optional<Term> &Condition, Location At,
               bool Diagnostic = false);
  /// What both arms of a branch risk is safe without its condition.
  void hoistCommonTraps(const GuardRef &Then, const GuardRef &Else,
                        const GuardRef &Outside);

  Effects Found;

private:
  void noteRisked(const Trap &Risk, const GuardRef &Guards);

  Machine &Run;
  std::map<GuardRef, std::set<Trap>> Risked;
};

} // namespace shingle::compiler

#endif
