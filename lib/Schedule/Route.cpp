// Finds a position's links by descending from the top of its tree.
#include "shingle/Schedule/Route.h"

namespace shingle {

Route binaryRoute(int Position, int Size, int Leaves, std::optional<int> Top) {
  const auto TopOf = [Leaves](int Begin, int End) {
    const int Middle = Begin + (End - Begin) / 2;
    return Middle - (Middle > Begin && Middle % 2 == Leaves);
  };
  Route Links;
  int Begin = 0, End = Size;
  for (int Node = Top.value_or(TopOf(0, Size)); Node != Position;
       Node = TopOf(Begin, End)) {
    Links.Parent = Node;
    if (Position < Node)
      End = Node;
    else
      Begin = Node + 1;
  }
  if (Begin < Position)
    Links.Lower = {TopOf(Begin, Position)};
  if (Position + 1 < End)
    Links.Higher = {TopOf(Position + 1, End)};
  return Links;
}

Route starRoute(int Position, int Size, int Top) {
  Route Links;
  if (Position != Top)
    Links.Parent = Top;
  for (int Child = 0; Position == Top && Child < Size; ++Child)
    if (Child != Top)
      (Child < Top ? Links.Lower : Links.Higher).push_back(Child);
  return Links;
}

} // namespace shingle
