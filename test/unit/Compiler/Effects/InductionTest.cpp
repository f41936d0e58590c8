/// \file
/// Induction variables and trip counts of hand-built loops.
#include "Compiler/Effects/Induction.h"
#include "../HandBuilt.h"

namespace shingle::compiler {
namespace {

class Induction : public HandBuilt {
protected:
  /// Runs just this analysis, on a loop over `i < n`.
  Inductions inductionsOf(ir::Nodes Body) {
    const Region Code = producer(std::move(Body));
    const GlobalNames Visible;
    Context C(Program, Code, Visible);
    C.Run.Frames.push_back({Code.function(), nullptr, {}});
    const Node Loop = Code.Statements.front();
    const ActiveLoop Active{Loop, ir::get<ir::Loop>(Loop), C.Run.newCounter(),
                            false};
    execute(C, Active.Parts.Setup.front());
    Inductions Found = findInductions(C, Active);
    Counter = findCounter(Active, Found);
    EXPECT_TRUE(C.Record.Found.Accesses.empty()) << "dry runs record nothing";
    return Found;
  }

  Variable K = variable("k", Int), Counter = nullptr;
  const Term Iteration = Term::counter(1);
};

TEST_F(Induction, FindsTheClosedFormOfADerivedVariable) {
  const Inductions Found = inductionsOf({increase(K, get(M)), increase(K)});
  EXPECT_EQ(Found.Steps.at({K}), term(M) + 1);
  EXPECT_EQ(Found.AtStart.at({K}).Int, term(K) + Iteration * (term(M) + 1));
  EXPECT_EQ(Found.AtStart.at({I}).Int, Iteration);
  EXPECT_EQ(Found.Trial.trips(), term(N));
  EXPECT_EQ(Counter, I);
}

TEST_F(Induction, SumsTheStepsOfAnInnerLoop) {
  EXPECT_EQ(inductionsOf({loop(J, M, {increase(K)})}).Steps.at({K}),
            maximum(term(M), 0));
}

TEST_F(Induction, MovesAPointerByElements) {
  const Inductions Found = inductionsOf({increase(Out, number(2))});
  EXPECT_EQ(Found.AtStart.at({Out}).pointee().Index, Iteration * 2);
}

TEST_F(Induction, AddsUpAStepThatVaries) {
  const Inductions Found = inductionsOf({increase(K, get(I))});
  EXPECT_TRUE(Found.Steps.contains({K}));
  EXPECT_TRUE(Found.AtStart.at({K}).Int);
}

TEST_F(Induction, GivesNoFormToAVariableThatDoubles) {
  const Inductions Found = inductionsOf({increase(K, get(K))});
  EXPECT_TRUE(Found.Variants.contains({K}));
  EXPECT_FALSE(Found.Steps.contains({K}));
  EXPECT_FALSE(Found.AtStart.at({K}).Int);
}

TEST_F(Induction, FindsAChangeThatTheFirstIterationSkips) {
  EXPECT_TRUE(inductionsOf({when(get(I), increase(K))}).Variants.contains({K}));
}

TEST_F(Induction, HasNoCounterIfTheBodyChangesItOrTheBound) {
  inductionsOf({increase(I)});
  EXPECT_EQ(Counter, nullptr);
  inductionsOf({increase(N, number(-1))});
  EXPECT_EQ(Counter, nullptr);
}

} // namespace

} // namespace shingle::compiler
