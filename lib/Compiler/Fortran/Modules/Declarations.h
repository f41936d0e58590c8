/// \file
/// Prints the symbols of a module file as Fortran declarations, each with all
/// that it refers to. Nothing is private, since gfortran checks that.
#ifndef SHINGLE_COMPILER_FORTRAN_MODULES_DECLARATIONS_H
#define SHINGLE_COMPILER_FORTRAN_MODULES_DECLARATIONS_H

#include "Compiler/Fortran/Modules/ModuleFile.h"

#include <deque>
#include <optional>
#include <set>

namespace shingle::compiler::fortran {

/// The parts of the one module that holds all entities.
struct EntityModule {
  static constexpr std::string_view Name = "all@entities";

  std::string Uses, Types, Variables, Interfaces, Others, Procedures;
  /// The names that are declared, or soon will be.
  std::set<std::string> Known;

  /// Adds to Others what several module files may each bring.
  void addOnce(const std::string &Statement);
  std::string text() const;
};

/// What has no rule throws an Error, and leaves the module half written.
class Declarations {
public:
  Declarations(const ModuleFile &File, EntityModule &Into)
      : File(File), Into(Into) {}

  /// Gives the name of \p Symbol in the entity module.
  std::string add(const Entry &Symbol);
  /// The heading, declarations and end of a procedure that is called \p Name.
  std::string procedure(const Entry &Symbol, const std::string &Name,
                        std::string_view Prefix = "");
  /// Declares all that was added.
  void finish();

private:
  enum class Role { Variable, Component, Dummy, Result };

  /// For a type or an interface that must come before the one being printed.
  std::string addNow(const Entry &Symbol);
  void declare(const Entry &Symbol);
  void declareType(const Entry &Type);
  void declareProcedure(const Entry &Symbol, const std::string &Name);
  void declareSharedStorage();
  std::string bindings(const Item &Of);
  std::string binding(const std::string &Name, const Item &Of);
  std::string object(const Entry &Symbol, const std::string &Name, Role As);
  std::string procedureEntity(const Entry &Symbol, const std::string &Name,
                              Role As);
  std::string type(const Item &Of, Role As, bool &Deferred);
  std::string shape(const Item &Bounds, Role As, bool &Deferred);
  std::optional<std::string> value(const Item &Of);

  const ModuleFile &File;
  EntityModule &Into;
  std::deque<Entry> Pending;
  bool SharesStorage = false;
};

/// Such as `operator(+)`, by gfortran's number.
std::string operatorName(size_t Number);

} // namespace shingle::compiler::fortran

#endif
