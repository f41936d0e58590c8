/// \file
/// Pattern matching on nodes.
#include "Compiler/IR/Queries.h"

namespace shingle::compiler::ir {
namespace {

const Node *strip(const Node *N, bool WrittenToo) {
  while (true) {
    const auto *Conversion = as<Convert>(N);
    if (!is<Load, Temporary, FullExpression, NamedConstant>(N) &&
        !(Conversion && (WrittenToo || !Conversion->Written)))
      return N;
    N = N->Parts.front();
  }
}

bool sameMember(const Node *Left, const Node *Right) {
  return same(Left, Right);
}

bool sameMember(Ref Left, Ref Right) { return same(Left.Target, Right.Target); }

bool sameMember(const Nodes &Left, const Nodes &Right) {
  return std::ranges::equal(Left, Right, same);
}

template <class Other> bool sameMember(const Other &Left, const Other &Right) {
  return Left == Right;
}

const Node *firstValue(const Node *Setup, const Symbol *Counter) {
  if (const auto *Declared = is<Declarations>(Setup) && Setup->Parts.size() == 1
                                 ? as<Declare>(Setup->Parts[0])
                                 : nullptr)
    return Declared->Named == Counter ? Declared->Value : nullptr;
  const auto *Store = as<Assign>(Setup);
  return Store && variableOf(Store->Target) == Counter ? Store->Value : nullptr;
}

/// The step of a header, with no First.
std::optional<CountedHeader> stepOf(const Node *Step, const Symbol *Counter) {
  Step = asWritten(Step);
  if (is<Sequence>(Step) && Step->Parts.size() == 2) {
    const auto Left = stepOf(Step->Parts[0], Counter),
               Right = stepOf(Step->Parts[1], Counter);
    return Left && Right ? std::nullopt : Left ? Left : Right;
  }
  const auto By = [&](BinaryOp Op, const Node *Old,
                      const Node *Amount) -> std::optional<CountedHeader> {
    if (variableOf(Old) != Counter || mentions(Amount, Counter) ||
        (Op != BinaryOp::Add && Op != BinaryOp::Subtract))
      return std::nullopt;
    return CountedHeader{nullptr, Amount, Op == BinaryOp::Subtract};
  };
  if (const auto *Change = as<Update>(Step))
    return By(Change->Op, Change->Target, Change->Value);
  const auto *Store = as<Assign>(Step);
  const auto *Sum = Store && variableOf(Store->Target) == Counter
                        ? as<Binary>(asWritten(Store->Value))
                        : nullptr;
  return Sum ? By(Sum->Op, Sum->Left, Sum->Right) : std::nullopt;
}

} // namespace

bool isWithin(const Node *N, const Node *Outer) {
  while (N && N != Outer)
    N = N->Parent;
  return N;
}

Nodes pathTo(const Node *N) {
  Nodes Path;
  for (; N; N = N->Parent)
    Path.push_back(N);
  std::ranges::reverse(Path);
  return Path;
}

const Function *functionOf(const Node *N) {
  while (N->Parent)
    N = N->Parent;
  assert(N->Home && "the node is in no function");
  return N->Home;
}

const Node *asWritten(const Node *N) { return strip(N, false); }

const Node *withoutConversions(const Node *N) { return strip(N, true); }

const Symbol *variableOf(const Node *N) {
  const auto *Name = as<Variable>(asWritten(N));
  return Name ? Name->Named : nullptr;
}

bool mentions(const Node *N, const Symbol *Named) {
  return contains(N, [&](const Node *Part) {
    return is<Variable>(Part) && get<Variable>(Part).Named == Named;
  });
}

const Node *targetOf(const Node *N) {
  return is<Assign, Update>(N) ? N->Parts.front() : nullptr;
}

const Function *calleeOf(const Node *N) {
  return is<Call>(N)          ? get<Call>(N).Callee
         : is<LibraryCall>(N) ? get<LibraryCall>(N).Callee
         : is<MpiCall>(N)     ? get<MpiCall>(N).Callee
                              : nullptr;
}

const Function *userCallee(const Node *N) {
  const auto *Made = as<Call>(N);
  return Made && Made->Direct && Made->Callee->Defined &&
                 !Made->Callee->IsLibrary
             ? Made->Callee
             : nullptr;
}

bool aborts(const Node *N) {
  return is<Block>(N) ? get<Block>(N).Aborts : is<Abort>(withoutConversions(N));
}

bool finalizesMpi(const Node *N) {
  return is<MpiCall>(N) && calleeOf(N)->Name == "MPI_Finalize";
}

bool isJump(const Node *N, JumpKind Kind) {
  return is<Jump>(N) && get<Jump>(N).Kind == Kind;
}

bool isParallelRegion(const Node *N) {
  const auto *Region = as<Directive>(N);
  return Region && Region->Kind == DirectiveKind::Parallel && !Region->OnLoop;
}

bool mayHaveSideEffects(const Node *N) {
  bool Found = false;
  walk(N, [&](const Node *Part) {
    const Function *Callee = calleeOf(Part);
    if (Callee && Callee->Promise != Purity::None)
      return true;
    Found |= is<Assign, Update, Call, LibraryCall, MpiCall, Abort, Construct,
                Allocate, Free, Synchronize, Jump, Unsupported>(Part) ||
             (is<Load>(Part) && Part->Parts[0]->Ty->Volatile);
    return !Found;
  });
  return Found;
}

bool same(const Node *Left, const Node *Right) {
  if (!Left || !Right || Left == Right)
    return Left == Right;
  if (Left->Kind.index() != Right->Kind.index() || is<Unknown>(Left) ||
      (Left->Ty && Right->Ty ? !Left->Ty->sameAs(Right->Ty)
                             : Left->Ty != Right->Ty))
    return false;
  return std::visit(
      [&]<class Kind>(const Kind &Mine) {
        return std::apply(
            [&](const auto &...A) {
              return std::apply(
                  [&](const auto &...B) { return (sameMember(A, B) && ...); },
                  get<Kind>(Right).members());
            },
            Mine.members());
      },
      Left->Kind);
}

std::optional<CountedHeader> countedHeader(const Loop &Header,
                                           const Symbol *Counter) {
  const Node *First =
      Counter && Header.Kind == LoopKind::For && Header.Setup.size() == 1
          ? firstValue(Header.Setup[0], Counter)
          : nullptr;
  auto Found = First ? stepOf(Header.Step, Counter) : std::nullopt;
  if (Found)
    Found->First = First;
  return Found;
}

Nodes fixedBounds(const Loop &Header) {
  if (!Header.FixedBounds)
    return {};
  Nodes Found = {get<Binary>(Header.Test).Right};
  if (const Node *Amount = get<Update>(Header.Step).Value)
    Found.push_back(Amount);
  return Found;
}

bool holdsDescriptor(const Type *Ty) {
  const Record *Layout = Ty->innermost()->Layout;
  return Layout &&
         (Layout->Container == ContainerKind::Descriptor ||
          (!Ty->PlainData &&
           std::ranges::any_of(Layout->Fields, holdsDescriptor, &Field::Ty)));
}

} // namespace shingle::compiler::ir
