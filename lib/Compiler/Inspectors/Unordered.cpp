/// \file
/// Operands that a compiler may evaluate in any order. GCC takes arguments from
/// the right, and Clang from the left. That shows only if one operand calls a
/// function with an effect: two plain operands that conflict are undefined.
/// The runtime then checks that no operand depends on another.
#include "Translation.h"

namespace shingle::compiler {
namespace {

using inspector::Op;
using ir::Node;

bool isCall(const Node *N) {
  return ir::is<ir::Call, ir::LibraryCall, ir::MpiCall, ir::Construct>(N);
}

/// Whether \p Operand may use memory whose contents an inspector follows.
bool usesMemory(const Node *Operand) {
  return ir::contains(Operand, [](const Node *N) {
    const Node *Object = ir::is<ir::Load>(N) ? N->Parts[0] : ir::targetOf(N);
    if (!Object)
      return isCall(N) || ir::is<ir::ElementsOf>(N);
    const ir::Symbol *Named =
        ir::is<ir::Variable>(Object) ? localOf(Object) : nullptr;
    return !(Named && isRegister(Named)) &&
           (isTracked(Object->Ty) || isHeldInMemory(Object->Ty));
  });
}

bool callsWithEffect(const Node *Operand) {
  return ir::contains(Operand,
                      [](const Node *N) { return isCall(N) && !isQuiet(N); });
}

ir::Nodes unorderedOperandsOf(const Node *N) {
  if (const auto *Library = ir::as<ir::LibraryCall>(N))
    return Library->Arguments;
  if (const auto *Message = ir::as<ir::MpiCall>(N))
    return Message->Arguments;
  const bool IsUnordered =
      ir::is<ir::Binary, ir::Element, ir::Call, ir::Construct>(N) ||
      (ir::is<ir::Assign>(N) && ir::get<ir::Assign>(N).Unordered) ||
      (ir::is<ir::Update>(N) && ir::get<ir::Update>(N).Unordered);
  return IsUnordered ? N->Parts : ir::Nodes();
}

} // namespace

UnorderedOperands::UnorderedOperands(Translation &T, const Node *N)
    : T(T), Operands(unorderedOperandsOf(N)) {
  if (Operands.size() > 1)
    std::erase_if(Operands, [&](const Node *Each) {
      return T.Evaluated.contains(Each) || !usesMemory(Each);
    });
  if (Operands.size() < 2 || std::ranges::none_of(Operands, callsWithEffect)) {
    Operands.clear();
    return;
  }
  T.add(T.collect({Op::Unordered}, [&] {
    for (const Node *Each : Operands)
      T.add(T.collect({Op::Do}, [&] {
        T.Evaluated.emplace(Each, T.settle(evaluate(T, Each)));
      }));
  }));
}

UnorderedOperands::~UnorderedOperands() {
  for (const Node *Each : Operands)
    T.Evaluated.erase(Each);
}

} // namespace shingle::compiler
