/// \file
/// The exchange sites of one translation unit, and its part in those of the
/// project.
#ifndef SHINGLE_COMPILER_EXCHANGES_EXCHANGEUNIT_H
#define SHINGLE_COMPILER_EXCHANGES_EXCHANGEUNIT_H

#include "Compiler/Sites/DumpStage.h"
#include "FormExchange.h"

namespace shingle::compiler {

/// All that an emitter needs.
struct ExchangeCode {
  std::vector<ExchangeSite> Sites = {};
  struct Callee {
    const ir::Function *Function;
    Kernel Steps;
  };
  std::vector<Callee> Kernels = {};
  InspectorSet::Text Inspectors = {};
  /// By the entry of the table, the declarations of static variables.
  std::map<size_t, StatementSpan> Statics = {};
  ExchangeFrontEnd::Premises Given = {};
  bool SharesMemory = false;
  /// The functions whose streaming sites pass the table to the runtime.
  std::set<const ir::Function *> TableUsers = {};

  /// The MPI calls that go through the runtime, with their new names.
  std::map<Location, std::pair<Span, std::string>> Renamed = {};
  /// What the sites need of the project.
  Contribution Needs = {};
};

/// What formSites gives for all functions of a unit. Each has the result of
/// each of its instantiations.
using UnitSites = std::vector<std::vector<FunctionSites>>;

/// Forms all sites of a unit. A pragma becomes an exchange site if \p Ordinary,
/// which gives the other sites of the statements that it is given, refuses it
/// or overlaps only a part of the exchange.
struct ExchangeRequest {
  ExchangeFrontEnd &Language;
  Project *Others;
  const Contribution &Wanted;
  /// The marked statements of each function that is written only once.
  std::vector<MarkedStatement> Marked;
  /// Forms the other sites, as if these pragmas were not there. Gives the
  /// places that they edit.
  std::function<std::set<Location>(const std::set<const Mark *> &, UnitSites &)>
      Ordinary;
};
ExchangeCode formAllSites(const ExchangeRequest &Asked, UnitSites &Into);

/// The IR of the inspected functions, or else the inspectors, which stand for
/// both effects and footprints.
std::string dump(const ExchangeCode &Dumped, DumpStage Wanted,
                 const FrontEnd &Language);

/// Of the functions that other files can call.
std::vector<FunctionOutline> outline(ExchangeFrontEnd &Language,
                                     const std::vector<Mark> &Marks);

} // namespace shingle::compiler

#endif
