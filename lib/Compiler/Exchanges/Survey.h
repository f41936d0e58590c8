/// \file
/// What code does together with all that it calls, in this file and in the
/// project's others.
#ifndef SHINGLE_COMPILER_EXCHANGES_SURVEY_H
#define SHINGLE_COMPILER_EXCHANGES_SURVEY_H

#include "Compiler/Inspectors/InspectorSet.h"
#include "ExchangeFrontEnd.h"

namespace shingle::compiler {

/// The flags of Conduct, over all callees.
struct Reach : Conduct {
  /// The functions of this file that a call may find by its address, and those
  /// of other files.
  std::set<const ir::Function *> Targets;
  std::set<const FunctionOutline *> Elsewhere;
  /// A call in no branch, whose callee is nowhere to be seen.
  std::optional<CallTarget> Missing;

  bool usesMpi() const { return Communicates || Collective; }
};

class CodeSurvey {
public:
  /// \p Others may be null.
  CodeSurvey(ExchangeFrontEnd &Language, Project *Others)
      : Language(Language), Others(Others),
        Plain(Language.general().module(), Language, Others,
              [](const ir::Function *) { return nullptr; }) {}

  /// \p Statements are of one function.
  Reach reachOf(const ir::Nodes &Statements);
  Reach reachOf(const ir::Function *Defined);
  Reach reachOf(const CallTarget &Called) {
    Conduct Calling;
    Calling.Calls = {Called};
    Calling.SureCalls = {Called};
    return close(Calling);
  }
  std::vector<bool> mattersTo(const ir::Function *Defined) {
    return Plain[Plain.routineOf(Defined)].Matters;
  }

  /// See StoresByData.h. The text is empty.
  Finding storeByDataIn(const ir::Node *Code) const;

  /// What \p Called may run, in this file and in the others.
  std::vector<const ir::Function *> findHere(const CallTarget &Called);
  std::vector<const FunctionOutline *> findElsewhere(const CallTarget &Called);

  ExchangeFrontEnd &Language;
  Project *const Others;

private:
  Reach close(const Conduct &Own);

  InspectorSet Plain;
  /// This file's functions, by Id and by signature.
  std::optional<std::multimap<std::string, const ir::Function *>> ByKey;
};

} // namespace shingle::compiler

#endif
