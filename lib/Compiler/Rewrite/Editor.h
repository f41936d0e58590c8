/// \file
/// The edits that an emitter can make without knowing the language.
#ifndef SHINGLE_COMPILER_REWRITE_EDITOR_H
#define SHINGLE_COMPILER_REWRITE_EDITOR_H

#include "Compiler/IR/Location.h"

#include <functional>
#include <set>
#include <utility>
#include <vector>

namespace shingle::compiler {

using Lines = std::vector<std::string>;

/// Adds \p More, indented by \p Levels.
inline void append(Lines &To, const Lines &More, unsigned Levels = 0) {
  for (const std::string &Each : More)
    To.push_back(std::string(size_t{2} * Levels, ' ') + Each);
}

/// Edits at one place come out in the order in which they are made.
class Editor {
public:
  virtual ~Editor() = default;

  /// Whole lines, indented like the statement that starts at \p Begin.
  virtual void above(Location Begin, const Lines &New) = 0;
  /// Whole lines after \p End, indented like the statement at \p Like.
  virtual void below(Location End, Location Like, const Lines &New) = 0;

  /// The file and line of \p At as the user knows them.
  virtual std::pair<std::string, unsigned> where(Location At) const = 0;
  /// The name of a file, as a string for the runtime.
  virtual std::string fileLiteral(const std::string &Given) const = 0;
  std::string fileLiteral(Location At) const {
    return fileLiteral(where(At).first);
  }
  /// \p Wanted, made longer if the program uses that name.
  virtual std::string freshName(std::string Wanted) const = 0;

  /// Makes the edits of \p Add unless those of \p Key have been made. Several
  /// sites may need one edit of a callee.
  void once(const std::string &Key, const std::function<void()> &Add) {
    if (!Keys.insert(Key).second)
      return;
    const std::string Outer = std::exchange(CurrentKey, Key);
    Add();
    CurrentKey = Outer;
  }

protected:
  std::set<std::string> Keys;
  /// That of the edits which are being made, if any.
  std::string CurrentKey;
};

} // namespace shingle::compiler

#endif
