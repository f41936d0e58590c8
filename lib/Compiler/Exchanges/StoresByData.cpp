/// \file
/// Follows integers through local variables and results, regardless of flow.
#include "StoresByData.h"

#include "Compiler/IR/Callees.h"
#include "Compiler/Inspectors/Shapes.h"

#include <map>
#include <utility>

namespace shingle::compiler {

using namespace ir;

namespace {

class Follower {
public:
  bool storesByData(const Node *N) {
    const Node *Target = targetOf(N);
    return is<Element, Member>(Target) && !localOf(Target) &&
           contains(Target, [&](const Node *Part) {
             return is<Element>(Part) &&
                    isFromData(get<Element>(Part).Index, of(functionOf(N)));
           });
  }

private:
  /// Which of a function's integers come from floating-point values.
  struct Derived {
    Symbols Variables;
    bool Result = false;
  };

  bool isFromData(const Node *Value, const Derived &Known) {
    return contains(Value, [&](const Node *N) {
      if (!N->Ty || !N->Ty->isInteger() ||
          N->Ty->Digits == IntegerKind::Boolean)
        return false;
      return is<Convert>(N)    ? N->Parts[0]->Ty->is(TypeKind::Real)
             : is<Variable>(N) ? Known.Variables.contains(variableOf(N))
                               : userCallee(N) && of(userCallee(N)).Result;
    });
  }

  const Derived &of(const Function *Own) {
    const auto [Entry, IsNew] = All.try_emplace(Own);
    Derived &Known = Entry->second;
    for (bool Grew = IsNew; std::exchange(Grew, false);)
      walk(Own->body(), [&](const Node *N) {
        const Symbol *Set = is<Declare>(N) ? get<Declare>(N).Named
                            : targetOf(N)  ? localOf(targetOf(N))
                                           : nullptr;
        if (Set && Set->Ty->isInteger() && isFromData(N, Known))
          Grew |= Known.Variables.insert(Set).second;
        Known.Result |= isJump(N, JumpKind::Return) && isFromData(N, Known);
        return true;
      });
    return Known;
  }

  std::map<const Function *, Derived> All;
};

} // namespace

const Node *findStoreByData(const Node *Code) {
  Follower Integers;
  const Node *Found = nullptr;
  reaches(Code, [&](const Node *N) {
    Found = Integers.storesByData(N) ? N : nullptr;
    return Found != nullptr;
  });
  return Found;
}

} // namespace shingle::compiler
