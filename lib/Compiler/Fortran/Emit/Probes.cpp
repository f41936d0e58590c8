/// \file
/// Finds the probes that may meet the tiles or batches of a `match`.
#include "Binding.h"
#include "Editable.h"
#include "Emit.h"

namespace shingle::compiler::fortran {

std::vector<Diagnostic> routeProbes(const TakenCalls &Taken, Edits &Out) {
  // A receive with no site is what C calls shingle_mpi_recv.
  static const std::map<std::string, StandIn> StandIns = {
      {"mpi_probe", {"probe", 4}},
      {"mpi_iprobe", {"iprobe", 5}},
      {"mpi_recv", {"recv", 7, "0_8"}},
      {"mpi_irecv", {"irecv", 7, "0_8", /*Starts=*/true}},
      {"mpi_sendrecv", {"sendrecv", 12, "0_8"}}};
  const Program &Source = Out.program();
  Statements Found;
  bool Probes = false;
  for (const Statement &Each : Source.AllStatements)
    if (const auto *Made = as<Call>(&Each);
        Made && StandIns.contains(Made->Written) &&
        !Taken.Names.contains(Made->NameText.Begin)) {
      Found.push_back(&Each);
      Probes |= Made->Written.ends_with("probe");
    }
  std::vector<Diagnostic> Warnings;
  for (const Statement *Each :
       Taken.ReceivesMatch &&Probes ? Found : Statements()) {
    const std::string &Name = as<Call>(Each)->Written;
    if (const auto Refused = checkEditable(Source.Text, *Each))
      Warnings.push_back(
          {Diagnostic::Kind::Warning, Each->Head.Begin,
           "this '" + Name +
               "' cannot see the messages of a 'match' as they were sent: " +
               Refused->Message});
    else
      redirect(*Each, StandIns.at(Name), Out);
  }
  return Warnings;
}

} // namespace shingle::compiler::fortran
