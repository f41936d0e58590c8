/// \file
/// Folds small integers, and follows pointers into arrays and containers.
#include "Compiler/Sites/RequestFinder.h"

namespace shingle::compiler {
namespace {

/// Looks through conversions, and through the names that a model gives values.
const ir::Node *throughModels(const ir::Node *N) {
  for (;;) {
    N = withoutConversions(N);
    if (const auto *Name = ir::as<ir::Bound>(N))
      N = Name->Value.Target;
    else if (const auto *Naming = ir::as<ir::Let>(N))
      N = Naming->Body;
    else if (const auto *Modelled = ir::as<ir::LibraryCall>(N);
             Modelled && Modelled->Model)
      N = Modelled->Model;
    else
      return N;
  }
}

std::optional<int64_t> foldSmall(ir::BinaryOp Op, std::optional<int64_t> Left,
                                 std::optional<int64_t> Right) {
  constexpr int64_t Largest = 1 << 20;
  if (!Left || !Right || std::max(*Left, *Right) > Largest ||
      std::min(*Left, *Right) < -Largest)
    return std::nullopt;
  switch (Op) {
  case ir::BinaryOp::Add:
    return *Left + *Right;
  case ir::BinaryOp::Subtract:
    return *Left - *Right;
  case ir::BinaryOp::Multiply:
    return *Left * *Right;
  case ir::BinaryOp::Less:
    return *Left < *Right;
  case ir::BinaryOp::LessEqual:
    return *Left <= *Right;
  default:
    return std::nullopt;
  }
}

std::optional<RequestPlace> startOfArray(const ir::Node *Array) {
  return mayHaveSideEffects(Array) ? std::nullopt
                                   : std::optional(RequestPlace{Array});
}

} // namespace

std::optional<int64_t> RequestFinder::valueOf(const ir::Node *N) const {
  N = throughModels(N);
  if (const auto *Literal = ir::as<ir::Integer>(N))
    return Literal->Value;
  if (const auto Found = Known.find(variableOf(N)); Found != Known.end())
    return Found->second;
  if (const auto *Both = ir::as<ir::Binary>(N))
    return foldSmall(Both->Op, valueOf(Both->Left), valueOf(Both->Right));
  if (const auto *Asked = ir::as<ir::Unary>(N);
      Asked && Asked->Op == ir::UnaryOp::Length)
    return lengthOf(throughModels(Asked->Operand));
  const auto *Change = ir::as<ir::Update>(N);
  return !Change                 ? std::nullopt
         : Change->GivesOldValue ? valueOf(Change->Target)
                                 : storedBy(N);
}

std::optional<int64_t> RequestFinder::storedBy(const ir::Node *N) const {
  const auto *Change = ir::as<ir::Update>(N);
  return Change ? foldSmall(Change->Op, valueOf(Change->Target),
                            Change->Value ? valueOf(Change->Value) : 1)
                : valueOf(ir::get<ir::Assign>(N).Value);
}

std::optional<int64_t>
RequestFinder::givenBy(const ir::Declare &Declared) const {
  if (!Declared.Value || Declared.Named->Ty->isInteger())
    return Declared.Value ? valueOf(Declared.Value) : std::nullopt;
  const auto *Made =
      ir::as<ir::LibraryCall>(withoutConversions(Declared.Value));
  return Made &&
                 containerKind(Declared.Named->Ty) ==
                     ir::ContainerKind::Vector &&
                 !Made->Arguments.empty() && Made->Arguments[0]->Ty->isInteger()
             ? valueOf(Made->Arguments[0])
             : std::nullopt;
}

std::optional<RequestPlace>
RequestFinder::pointee(const ir::Node *Pointer) const {
  Pointer = throughModels(Pointer);
  if (ir::is<ir::AddressOf>(Pointer))
    return object(Pointer->Parts[0]);
  if (const auto *Sum = ir::as<ir::Binary>(Pointer))
    return Sum->Op == ir::BinaryOp::Add ? moved(Sum->Left, Sum->Right)
                                        : std::nullopt;
  // The model of `data()` designates the first element.
  if (ir::is<ir::ElementsOf, ir::Deref>(Pointer))
    return pointee(Pointer->Parts[0]);
  return startOfArray(Pointer);
}

std::optional<int64_t> RequestFinder::lengthOf(const ir::Node *Elements) const {
  if (!ir::is<ir::ElementsOf>(Elements))
    return std::nullopt;
  const ir::Node *Container = Elements->Parts[0];
  return containerKind(Container->Ty) == ir::ContainerKind::Array
             ? Container->Ty->Canonical->Layout->Length
             : valueOf(Container);
}

std::optional<RequestPlace> RequestFinder::moved(const ir::Node *First,
                                                 const ir::Node *By) const {
  const auto From = pointee(First);
  const auto Distance = valueOf(By);
  if (!From || !Distance)
    return std::nullopt;
  return RequestPlace{From->Array, From->Index + *Distance};
}

std::optional<RequestPlace> RequestFinder::object(const ir::Node *N) const {
  N = throughModels(N);
  if (const auto *Subscripted = ir::as<ir::Element>(N))
    return moved(Subscripted->First, Subscripted->Index);
  return ir::is<ir::Deref>(N) ? pointee(N->Parts[0]) : startOfArray(N);
}

} // namespace shingle::compiler
