/// \file
/// Each routine names its arguments as the BLAS reference does.
#include "Compiler/IR/KnownFunctions.h"

#include <algorithm>
#include <array>
#include <map>

namespace shingle::compiler {
namespace {

constexpr bool Reads = false, Writes = true;
using Extent = BlasRoutine::Extent;

BlasRoutine gemv() {
  enum { Trans, M, N, Alpha, A, LdA, X, IncX, Beta, Y, IncY, End };
  return {End,
          {{Reads, A, {M}, Extent{N}},
           {Reads, X, {N, Trans, M}},
           {Writes, Y, {M, Trans, N}}},
          {Alpha, Beta}};
}

BlasRoutine gemm() {
  enum { TransA, TransB, M, N, K, Alpha, A, LdA, B, LdB, Beta, C, LdC, End };
  return {End,
          {{Reads, A, {M, TransA, K}, Extent{K, TransA, M}},
           {Reads, B, {K, TransB, N}, Extent{N, TransB, K}},
           {Writes, C, {M}, Extent{N}}},
          {Alpha, Beta}};
}

BlasRoutine dotOrCopy(bool WritesY) {
  enum { N, X, IncX, Y, IncY, End };
  return {End, {{Reads, X, {N}}, {WritesY, Y, {N}}}};
}

BlasRoutine axpy() {
  enum { N, Alpha, X, IncX, Y, IncY, End };
  return {End, {{Reads, X, {N}}, {Writes, Y, {N}}}, {Alpha}};
}

BlasRoutine nrm2() {
  enum { N, X, IncX, End };
  return {End, {{Reads, X, {N}}}};
}

BlasRoutine scal() {
  enum { N, Alpha, X, IncX, End };
  return {End, {{Writes, X, {N}}}, {Alpha}};
}

} // namespace

std::optional<BlasRoutine> findBlasRoutine(std::string_view Name) {
  static const std::map<std::string_view, BlasRoutine> Routines = {
      {"gemv", gemv()},          {"gemm", gemm()},
      {"dot", dotOrCopy(Reads)}, {"copy", dotOrCopy(Writes)},
      {"axpy", axpy()},          {"nrm2", nrm2()},
      {"scal", scal()}};
  // The first letter gives the element.
  static const std::map<char, int64_t> Sizes = {
      {'s', 4}, {'d', 8}, {'c', 8}, {'z', 16}};
  if (Name.empty() || !Sizes.contains(Name[0]) ||
      !Routines.contains(Name.substr(1)))
    return std::nullopt;
  BlasRoutine Found = Routines.at(Name.substr(1));
  Found.ElementBytes = Sizes.at(Name[0]);
  return Found;
}

bool soundsLikeTimer(std::string_view Name) {
  return std::ranges::any_of(
      std::array{"timer", "wtime", "gettime", "get_time", "walltime", "clock",
                 "second", "tick", "tock", "stopwatch", "elapsed", "profile"},
      [&](const char *Word) {
        return Name.find(Word) != std::string_view::npos;
      });
}

} // namespace shingle::compiler
