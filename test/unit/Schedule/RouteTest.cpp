// Walks whole trees, built from each position's own view of its links.
#include "shingle/Schedule/Route.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace shingle {
namespace {

using Router = std::function<Route(int)>;

/// Appends the subtree in the order of a reduction, and returns its height.
int walk(const Router &RouteOf, int Node, std::vector<int> &Order) {
  const Route Links = RouteOf(Node);
  int Height = 0;
  const auto Descend = [&](const std::vector<int> &Children) {
    for (int Child : Children) {
      EXPECT_EQ(RouteOf(Child).Parent, Node);
      Height = std::max(Height, 1 + walk(RouteOf, Child, Order));
    }
  };
  Descend(Links.Lower);
  Order.push_back(Node);
  Descend(Links.Higher);
  return Height;
}

/// Returns the height.
int expectAllInOrder(const Router &RouteOf, int Size, std::optional<int> Top) {
  int Found = 0;
  while (const std::optional<int> Parent = RouteOf(Found).Parent)
    Found = *Parent;
  EXPECT_EQ(Found, Top.value_or(Found));
  std::vector<int> Order, Expected(Size);
  std::iota(Expected.begin(), Expected.end(), 0);
  const int Height = walk(RouteOf, Found, Order);
  EXPECT_EQ(Order, Expected);
  return Height;
}

TEST(Route, BinaryTreesKeepTheOrderAndAreShallow) {
  for (int Size : {1, 2, 3, 4, 5, 6, 7, 8, 9, 31, 64, 100, 257, 100000})
    for (int Leaves : {0, 1})
      for (auto Top : {std::optional<int>(), {0}, {Size / 3}, {Size - 1}}) {
        const int Height = expectAllInOrder(
            [&](int At) { return binaryRoute(At, Size, Leaves, Top); }, Size,
            Top);
        EXPECT_LE(Height, std::bit_width(static_cast<unsigned>(Size)) + 1);
      }
}

TEST(Route, NoPositionHasChildrenInBothTrees) {
  for (int Size = 2; Size < 70; ++Size)
    for (int At = 0; At < Size; ++At) {
      const Route Links = binaryRoute(At, Size, At % 2, std::nullopt);
      EXPECT_TRUE(Links.Lower.empty() && Links.Higher.empty());
    }
}

TEST(Route, StarsKeepTheOrder) {
  for (int Top = 0; Top < 5; ++Top)
    EXPECT_EQ(
        expectAllInOrder([&](int At) { return starRoute(At, 5, Top); }, 5, Top),
        1);
}

} // namespace
} // namespace shingle
