/// \file
/// Copies the user's text between patches. A line that a patch cuts becomes
/// two, and the second keeps its columns.
#include "Changes.h"
#include "Folding.h"
#include "SourceLines.h"

#include <iomanip>
#include <sstream>

namespace shingle::compiler::fortran {
namespace {

class Writer {
public:
  Writer(const Sources &Text, Location Start, bool Marked)
      : Text(Text), Done(Start) {
    const Span First = Text.lineOf(Text.fileOf(Start).Start);
    Newline = Text.text({First.End, endOfFile(Text, Start)}).starts_with('\r')
                  ? "\r\n"
                  : "\n";
    // It may stand only at the very start, where a marker may now be.
    if (Text.text({Start, endOfFile(Text, Start)}).starts_with("\xEF\xBB\xBF"))
      Origin = Done += 3;
    if (Marked)
      number(Start);
    Next = Text.resolve(Start);
  }

  void copyTo(Location End) {
    Location From = std::exchange(Done, std::max(Done, End));
    if (From >= End)
      return;
    std::string Piece;
    if (const Location Begin = Text.lineOf(From).Begin;
        From > Begin && From != Origin) {
      if (codeFollows(Text, From)) {
        From +=
            Text.text({From, endOfFile(Text, From)}).find_first_not_of(" \t;");
        for (const char Letter : Text.text({Begin, From}))
          Piece += Letter == '\t' ? Letter : ' ';
      } else {
        From = nextLine(Text, From);
      }
    }
    if (From >= End)
      return;
    Piece += Text.text({From, End});
    const size_t Last = Piece.rfind('\n') + 1;
    const bool Cut =
        Piece.find_first_not_of(Blanks, Last) != std::string_view::npos;
    Piece = Cut ? Piece + Newline : Piece.substr(0, Last);
    if (Piece.empty())
      return;
    number(From);
    Out += Piece;
    Next = Text.resolve(End);
    Next.Line += Cut;
  }

  void apply(const Patch &Each) {
    copyTo(Each.Old.Begin);
    Done = std::max(Done, Each.Old.End);
    if (Each.KeepsNumber && !Each.New.empty())
      number(Each.Old.Begin);
    for (const std::string &Line : Each.New) {
      // An excerpt is ready as it is.
      if (const size_t First = Line.find_first_not_of(' ');
          First != std::string_view::npos && Line[First] == '#') {
        Out += Line.substr(First);
        Next = {};
        continue;
      }
      for (const std::string &Folded :
           fold(Line, indentOf(Each.Like), Text.Form)) {
        Out += Folded + Newline;
        ++Next.Line;
      }
    }
  }

  std::string Out;

private:
  /// Gives the next line the number that \p At has.
  void number(Location At) {
    const FilePosition Wanted = Text.resolve(At);
    if (Wanted.File == Next.File && Wanted.Line == Next.Line)
      return;
    std::ostringstream Marker;
    Marker << "# " << Wanted.Line << ' ' << std::quoted(Wanted.File) << Newline;
    Out += Marker.str();
    Next = Wanted;
  }

  unsigned indentOf(Location At) const {
    if (!At)
      return 0;
    const std::string_view Line = Text.text({Text.lineOf(At).Begin, At});
    unsigned Columns = 0;
    for (const char Letter :
         Line.substr(0, Line.find_first_not_of(" \t0123456789")))
      Columns += Letter == '\t' ? 8 - Columns % 8 : 1;
    return Columns;
  }

  const Sources &Text;
  std::string Newline;
  /// How far the source has been read, and where its first line really begins.
  Location Done, Origin = 0;
  /// What the compiler will take the next line for.
  FilePosition Next;
};

} // namespace

bool codeFollows(const Sources &Text, Location End) {
  const std::string_view Rest =
      Text.text({End, std::max(End, readPartOf(Text, End).End)});
  const size_t First = Rest.find_first_not_of(" \t;&");
  return First != std::string_view::npos && Rest[First] != '!';
}

std::string applyPatches(const Sources &Text, Span Range,
                         const std::vector<Patch> &Patches, bool Marked) {
  Writer Result(Text, Range.Begin, Marked);
  for (const Patch &Each : Patches)
    Result.apply(Each);
  Result.copyTo(Range.End);
  return std::move(Result.Out);
}

} // namespace shingle::compiler::fortran
