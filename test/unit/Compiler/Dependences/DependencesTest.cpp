/// \file
/// The orders that hand-built loops allow.
#include "Compiler/Dependences/Dependences.h"
#include "../HandBuilt.h"

namespace shingle::compiler {
namespace {

class Dependences : public HandBuilt {
protected:
  LoopOrder orderOf(ir::Nodes Body, bool AnyOrder = false) {
    Region Code = producer(std::move(Body));
    Code.Settings.AnyOrder = AnyOrder;
    return findDependences(Code, effectsOf(Code))->front();
  }

  /// For the block `{ Ahead; loop First; loop Second }`.
  OrRefusal<std::vector<LoopOrder>> fused(Node Ahead, Node First, Node Second) {
    const Node A = loop(I, N, {First}), B = loop(J, N, {Second}),
               Block = block({Ahead, A, B});
    function("site", block({Block}));
    const Region Code{.Statements = {Block},
                      .Strips = {{{A, A}, {B, B}}, {Block}}};
    return findDependences(Code, effectsOf(Code));
  }

  Node cell() { return load(at(Index, get(I))); }

  Variable K = variable("k", Int), Sum = variable("sum", Double);
};

TEST_F(Dependences, LeavesMemoryToTheRuntime) {
  const LoopOrder Order =
      orderOf({assign(at(Out, get(I)), load(at(Out, number(0))))});
  EXPECT_TRUE(Order.Reorderable);
  EXPECT_FALSE(Order.Independent || Order.LastPrivate);
}

TEST_F(Dependences, AScratchVariableIsLastPrivate) {
  const LoopOrder Order = orderOf({assign(name(K), cell())});
  EXPECT_TRUE(Order.Reorderable && Order.LastPrivate);
}

TEST_F(Dependences, KeepsTheOrderOfARecurrenceAConditionalStoreAndOutput) {
  EXPECT_FALSE(
      orderOf({assign(name(K), binary(get(K), Multiply, cell()))}).Reorderable);
  EXPECT_FALSE(orderOf({when(cell(), assign(name(K), get(I)))}).Reorderable);
  EXPECT_FALSE(orderOf({effect(ir::EffectKind::Ordered)}).Reorderable);
}

TEST_F(Dependences, ReordersAnExactReductionButNotTwoOfOneVariable) {
  const auto Maximum = [&] {
    return when(binary(cell(), Greater, get(K)), assign(name(K), cell()));
  };
  EXPECT_TRUE(orderOf({increase(K, cell())}).Reorderable);
  EXPECT_TRUE(orderOf({Maximum()}).Reorderable);
  EXPECT_FALSE(orderOf({Maximum(), increase(K, cell())}).Reorderable);
}

TEST_F(Dependences, ASumThatRoundsNeedsTheUsersWord) {
  const auto Accumulate = [&] { return increase(Sum, load(at(In, get(I)))); };
  EXPECT_FALSE(orderOf({Accumulate()}).Reorderable);
  EXPECT_EQ(orderOf({Accumulate()}).TiedBy, Sum);
  EXPECT_TRUE(orderOf({Accumulate()}, true).Independent);
}

TEST_F(Dependences, NoClauseFreesARunningSubscript) {
  EXPECT_FALSE(orderOf({assign(at(Out, get(K)), real()), increase(K)}, true)
                   .Independent);
}

TEST_F(Dependences, FusionMovesAResetCounterOnToItsStrip) {
  const auto Orders =
      fused(assign(name(K), number(0)),
            block({assign(at(Out, get(K)), real()), increase(K, number(2))}),
            assign(at(All, get(J)), real()));
  ASSERT_TRUE(Orders);
  EXPECT_EQ(Orders->front().DerivedSteps.at("k"), Term(2));
}

TEST_F(Dependences, FusionRefusesAValueThatPassesBetweenTheLoops) {
  const auto Orders = fused(block({}), increase(Sum, real()),
                            assign(at(All, get(J)), get(Sum)));
  ASSERT_FALSE(Orders);
  EXPECT_EQ(Orders.refusal().Why, Reason::NotFusable);
}

} // namespace

} // namespace shingle::compiler
