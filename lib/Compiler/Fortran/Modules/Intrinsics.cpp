/// \file
/// A module file of Flang's is Fortran, after a line with its checksum.
#include "Compiler/Fortran/Modules/Intrinsics.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace shingle::compiler::fortran {
namespace {

using namespace std::string_view_literals;

struct Embedded {
  std::string_view Name, Text;
};

constexpr Embedded Modules[] = {
#include "IntrinsicModules.inc"
};

const Embedded *find(std::string_view Name) {
  const auto *Found = std::ranges::find(Modules, Name, &Embedded::Name);
  return Found == std::end(Modules) ? nullptr : Found;
}

} // namespace

std::vector<FlangModule> intrinsicModules() {
  // These are all `long` to the GNU C library.
  const std::regex Long("(c_intmax_t|c_int_fast16_t|c_int_fast32_t)=[0-9]+");
  std::vector<FlangModule> Made;
  for (const auto &[Name, Text] : Modules) {
    // The header goes, with the checksums of the modules that it needs.
    std::string Body(Text.substr(Text.find("\nmodule ") + 1));
    if (Name == "iso_c_binding")
      Body = std::regex_replace(Body, Long, "$1=8");
    Made.push_back({std::string(Name), withHeader(Body), true});
  }
  return Made;
}

bool isIntrinsicModule(std::string_view Name) { return find(Name); }

bool intrinsicModuleMentions(std::string_view Module, std::string_view Name) {
  const std::string_view Text = find(Module)->Text;
  const auto IsLetter = [](char Each) {
    return std::isalnum(static_cast<unsigned char>(Each)) || Each == '_';
  };
  for (size_t At = 0; (At = Text.find(Name, At + 1)) != Text.npos;)
    if (!IsLetter(Text[At - 1]) && !IsLetter(Text[At + Name.size()]))
      return true;
  // This one passes on all the names of another.
  return Module == "ieee_arithmetic" &&
         intrinsicModuleMentions("ieee_exceptions", Name);
}

std::string withHeader(std::string_view Text) {
  // FNV-1a
  uint64_t Sum = 0xcbf29ce484222325;
  for (const char Each : Text)
    Sum = (Sum ^ static_cast<unsigned char>(Each)) * 0x100000001b3;
  return fmt::format("!mod$ v1 sum:{:016x}\n{}", Sum, Text);
}

} // namespace shingle::compiler::fortran
