/// \file
/// Trip counts of loops whose counter starts at `first` and is tested against
/// `n`.
#include "Compiler/Terms/TripCount.h"

#include <gtest/gtest.h>

namespace shingle::compiler {
namespace {

constexpr Counter Loop = 1;

Term integer(const char *Name) {
  return makeAtom(
      {.Op = {Opcode::Verbatim, Name}, .ValueType = Atom::Type::Int});
}

std::optional<Term> count(const Term &Step, Opcode Relation,
                          bool EndsEarly = false) {
  const Term Test = compare(integer("first") + Step * Term::counter(Loop),
                            Relation, integer("n"));
  return tripCount(*Test.atom(), Loop, EndsEarly);
}

TEST(TripCount, IsTheDistanceForAUnitStep) {
  const Term Up = integer("n") - integer("first"), Down = Up * -1;
  EXPECT_EQ(count(1, Opcode::Less), Up);
  EXPECT_EQ(count(1, Opcode::LessEqual), Up + 1);
  EXPECT_EQ(count(1, Opcode::NotEqual), Up);
  EXPECT_EQ(count(-1, Opcode::Greater), Down);
  EXPECT_EQ(count(-1, Opcode::GreaterEqual), Down + 1);
  EXPECT_EQ(count(-1, Opcode::NotEqual), Down);
}

TEST(TripCount, IsUnknownIfTheBoundMayBeMissed) {
  EXPECT_EQ(count(-1, Opcode::Less), std::nullopt);
  EXPECT_EQ(count(2, Opcode::NotEqual), std::nullopt);
  EXPECT_EQ(count(1, Opcode::Equal), std::nullopt);
  EXPECT_EQ(count(Term::counter(Loop), Opcode::Less), std::nullopt);
}

TEST(TripCount, AssumesThatAVariableStepIsPositive) {
  const auto Assumed =
      count(integer("step"), Opcode::Less).value_or(Term()).assumptions();
  ASSERT_EQ(Assumed.size(), 1U);
  EXPECT_EQ(Assumed[0]->Value, integer("step"));
  EXPECT_EQ(Assumed[0]->Low, 1);
}

TEST(TripCount, AssumesThatABoundWhichNeedNotBeReachedLiesAhead) {
  EXPECT_TRUE(
      count(1, Opcode::NotEqual).value_or(Term()).assumptions().empty());
  const auto Assumed =
      count(1, Opcode::NotEqual, true).value_or(Term()).assumptions();
  ASSERT_EQ(Assumed.size(), 1U);
  EXPECT_EQ(Assumed[0]->Value, integer("n") - integer("first"));
  EXPECT_EQ(Assumed[0]->Low, 0);
}

} // namespace
} // namespace shingle::compiler
