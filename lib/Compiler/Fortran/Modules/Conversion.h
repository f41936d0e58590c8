/// \file
/// Turns gfortran's module files into Flang's. So a `use` needs no source, and
/// sees the module exactly as the user's compiler does.
///
/// Every entity goes into one module, under a name that says where it is from,
/// such as `mpi_constants@mpi_in_place`. A used module only renames those. So
/// an entity stays one, by however many modules it is reached, and even if it
/// is private.
#ifndef SHINGLE_COMPILER_FORTRAN_MODULES_CONVERSION_H
#define SHINGLE_COMPILER_FORTRAN_MODULES_CONVERSION_H

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace shingle::compiler::fortran {

struct ModuleRequest {
  std::set<std::string> Used;
  /// The parents of submodules: `m`, or `m@s` for its submodule `s`.
  std::set<std::string> Extended;
  std::vector<std::string> Directories;
  /// Only the names that stand somewhere in these are converted.
  std::vector<std::string_view> Texts;
  /// So are the names for which this holds.
  std::function<bool(const std::string &)> IsReserved;
};

struct FlangModule {
  /// Of its file, without the suffix.
  std::string Name;
  std::string Text;
  bool Intrinsic = false;
};

struct ConvertedModules {
  /// With Flang's intrinsic modules.
  std::vector<FlangModule> Made;
  /// The paths of gfortran's files.
  std::vector<std::string> Read;
  std::set<std::string> Missing;
  /// Those that were found but not converted, and why.
  std::map<std::string, std::string> Unreadable;
  /// For the home module of each entity, the names that a `use` of it gets. A
  /// home whose own file was not found has none.
  std::map<std::string, std::set<std::string>> Public;
};

ConvertedModules convertModules(const ModuleRequest &Request);

/// The module, any submodule, and the true name of a converted entity. Any
/// other name comes back alone.
std::vector<std::string> splitEntityName(std::string_view Name);

} // namespace shingle::compiler::fortran

#endif
