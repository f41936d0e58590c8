/// \file
/// The format is defined only by gfortran's reader. Its number has been 15
/// since GCC 8; 16 adds only unsigned integers.
#include "Compiler/Fortran/Modules/ModuleFile.h"

#include "Support/Error.h"

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <memory>

namespace shingle::compiler::fortran {
namespace {

const Item None;

[[noreturn]] void malformed() { throw Error("it is damaged"); }

std::string decompress(const std::filesystem::path &Path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> File(
      gzopen(Path.c_str(), "rb"), gzclose);
  if (!File)
    throw Error("it cannot be opened");
  std::string Text, Piece(size_t{1} << 16, '\0');
  while (const int Count = gzread(File.get(), Piece.data(), Piece.size())) {
    if (Count < 0)
      malformed();
    Text.append(Piece, 0, Count);
  }
  return Text;
}

Item parse(std::string_view Text) {
  std::vector<Item> Open(1);
  for (size_t At = 0, End = 0;
       (At = Text.find_first_not_of(" \n", End)) != Text.npos;) {
    End = At + 1;
    if (Text[At] == '(') {
      Open.emplace_back();
    } else if (Text[At] == ')') {
      if (Open.size() == 1)
        malformed();
      Open.end()[-2].List.push_back(std::move(Open.back()));
      Open.pop_back();
    } else if (Text[At] == '\'') {
      // A quote within a string is doubled.
      while ((End = Text.find('\'', End)) != Text.npos &&
             Text.substr(End).starts_with("''"))
        End += 2;
      if (End++ == Text.npos)
        malformed();
      Open.back().List.push_back({Text.substr(At + 1, End - At - 2), {}});
    } else {
      End = std::min(Text.find_first_of(" \n()", At), Text.size());
      Open.back().List.push_back({Text.substr(At, End - At), {}});
    }
  }
  if (Open.size() != 1)
    malformed();
  return std::move(Open.front());
}

} // namespace

const Item &Item::operator[](size_t Index) const {
  if (Index >= List.size())
    malformed();
  return List[Index];
}

std::span<const Item> Item::from(size_t Index) const {
  if (Index > List.size())
    malformed();
  return std::span(List).subspan(Index);
}

bool Item::has(std::string_view Word) const {
  return std::ranges::find(List, Word, &Item::Atom) != List.end();
}

int64_t Item::number() const {
  int64_t Value = 0;
  if (std::from_chars(Atom.begin(), Atom.end(), Value).ec != std::errc())
    malformed();
  return Value;
}

ModuleFile::ModuleFile(const std::filesystem::path &Path)
    : Text(decompress(Path)) {
  if (!Text.starts_with("GFORTRAN module version '15'") &&
      !Text.starts_with("GFORTRAN module version '16'"))
    throw Error("it was not written by gfortran 8 to 15");
  Root = parse(std::string_view(Text).substr(Text.find('\n') + 1));
  const Item &Table = Root[6];
  for (size_t At = 0; At < Table.List.size(); At += 6)
    Symbols.emplace(Table[At].number(), At);
}

Entry ModuleFile::symbol(int64_t Number) const {
  const auto Found = Symbols.find(Number);
  if (Found == Symbols.end())
    malformed();
  const Item &Table = Root[6];
  const size_t Head = Found->second;
  const Item &Body = Table[Head + 5];
  size_t At = 0;

  Entry Read{};
  Read.Name = lowerCase(Table[Head + 1].Atom);
  Read.Module = Table[Head + 2].Atom;
  Read.BindName = Table[Head + 3].Atom;
  Read.Attributes = &Body[At++];
  Read.Components = &Body[At++];
  At += !Read.Components->empty(); // Whether they are private.
  Read.Type = &Body[At++];
  ++At; // The scope of the dummies.
  Read.NextInCommon = Body[At++].number();
  Read.Dummies = &Body[At++];
  Read.Value = Read.flavour() == "PARAMETER" ? &Body[At++] : &None;
  Read.Bounds = &Body[At++];
  Read.Result = Body[At++].number();
  At += Read.has("CRAY_POINTEE");
  Read.Bindings = &Body[At++];
  ++At; // The parameters of a type.
  Read.Namelist = &Body[At];
  return Read;
}

Entry ModuleFile::component(const Item &Of) {
  return {.Name = lowerCase(Of[1].Atom),
          .Module = {},
          .BindName = {},
          .Attributes = &Of[6],
          .Type = &Of[2],
          .Bounds = &Of[3],
          .Value = Of.List.size() > 8 ? &Of[8] : &None,
          .Components = &None,
          .Dummies = &None,
          .Bindings = Of.List.size() > 9 ? &Of[9] : &None,
          .Namelist = &None};
}

std::string lowerCase(std::string_view Text) {
  std::string Lower(Text);
  for (char &Each : Lower)
    Each = static_cast<char>(std::tolower(static_cast<unsigned char>(Each)));
  return Lower;
}

} // namespace shingle::compiler::fortran
