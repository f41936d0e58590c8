/// \file
/// Flang's headers, and short ways into its tree.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_FLANG_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_FLANG_H

#include <flang/Evaluate/tools.h>
#include <flang/Parser/parse-tree.h>
#include <flang/Parser/tools.h>
#include <flang/Semantics/semantics.h>
#include <flang/Semantics/tools.h>

namespace shingle::compiler::fortran {

namespace common = Fortran::common;
namespace evaluate = Fortran::evaluate;
namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;

/// What an Indirection in one of Flang's variants holds, or null if the variant
/// holds another kind.
template <class Kind, class Variant> const Kind *boxed(const Variant &In) {
  const auto *Box = std::get_if<common::Indirection<Kind>>(&In);
  return Box ? &Box->value() : nullptr;
}

/// What Flang's analysis made of an expression, or null if it found an error.
template <class Node> const semantics::SomeExpr *typed(const Node &Of) {
  const auto *Analysis = Of.typedExpr.get();
  return Analysis && Analysis->v ? &*Analysis->v : nullptr;
}

} // namespace shingle::compiler::fortran

#endif
