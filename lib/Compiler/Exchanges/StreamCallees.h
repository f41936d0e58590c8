/// \file
/// What streaming sites take from the machinery of exchange sites: the
/// project's outlines, and the table through which a description names the
/// functions of other files.
#ifndef SHINGLE_COMPILER_EXCHANGES_STREAMCALLEES_H
#define SHINGLE_COMPILER_EXCHANGES_STREAMCALLEES_H

#include "ExchangeUnit.h"

namespace shingle::compiler {

/// Both arguments must outlast the result.
OtherFiles otherFilesOf(ExchangeFrontEnd &Language, Project &Others);

/// Sets Serves or WhyNotServes in the outline of \p Defined.
void outlineServer(SiteContext &Unit, ExchangeFrontEnd &Language,
                   const ir::Function &Defined, FunctionOutline &Into);

/// The part of a unit's streaming sites in its inspectors.
class StreamCallees {
public:
  StreamCallees(CodeSurvey &Code, UnitSites &Streams)
      : Code(Code), Streams(Streams) {}

  static bool anyIn(UnitSites &Streams);

  /// Adds the site with which \p Defined serves producers, if it can.
  void serve(const ir::Function &Defined);
  /// Says in \p Out what the sites need of the project, and which functions use
  /// the table.
  void require(ExchangeCode &Out);
  /// Gives each callee and server its routine in \p All, and adds that to
  /// \p Roots.
  void addRoutines(InspectorSet &All, std::set<size_t> &Roots);
  void renumber(const std::map<size_t, size_t> &Indices);

private:
  CodeSurvey &Code;
  UnitSites &Streams;
  std::vector<size_t *> Routines;
};

} // namespace shingle::compiler

#endif
