/// \file
/// Each structure is an object with its members' names. A member that is added
/// to one must be added here, or the build stops.
#include "Compiler/Index/Json.h"

#include <nlohmann/json.hpp>

namespace shingle::compiler {

/// A structured binding must name every member.
#define SHINGLE_JSON(Type, ...)                                                \
  [[maybe_unused]] static void checkMembers(const Type &Value) {               \
    [[maybe_unused]] const auto &[__VA_ARGS__] = Value;                        \
  }                                                                            \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, __VA_ARGS__)

// NOLINTBEGIN(readability-identifier-naming)
SHINGLE_JSON(CallTarget, Id, Signature, Word)
SHINGLE_JSON(Finding, File, Line, Text)
SHINGLE_JSON(FunctionOutline, Id, Signature, IfTaken, Calls, SureCalls,
             KernelCalls, Matters, Communicates, Waits, Receives, Starts, Posts,
             Completes, Collective, Obstacle, StoreByData, Nests, WhyNoNest,
             TiedBy, SharesLoops, Serves, WhyNotServes)
SHINGLE_JSON(Contribution, Inspected, Kernels, Servers, RecordsRequests,
             TellsOfSharing)
SHINGLE_JSON(Analysis, Outlines, Needs, Errors)
// NOLINTEND(readability-identifier-naming)

namespace {

/// Paths and quoted source need not be UTF-8.
std::string write(const nlohmann::json &Value) {
  return Value.dump(-1, ' ', /*ensure_ascii=*/false,
                    nlohmann::json::error_handler_t::replace);
}

template <class T> std::optional<T> read(std::string_view Text) {
  try {
    return nlohmann::json::parse(Text).get<T>();
  } catch (const nlohmann::json::exception &) {
    return std::nullopt;
  }
}

} // namespace

std::string toJson(const Analysis &Found) { return write(Found); }

std::optional<Analysis> analysisFromJson(std::string_view Text) {
  return read<Analysis>(Text);
}

std::string toJson(const Contribution &Wanted) { return write(Wanted); }

std::optional<Contribution> contributionFromJson(std::string_view Text) {
  return read<Contribution>(Text);
}

} // namespace shingle::compiler
