/// \file
/// Such a call stays where it is, and runs as the program wrote it.
#include "Compiler/Effects/SmallCalls.h"
#include "Compiler/Effects/Context.h"

namespace shingle::compiler {
namespace {

bool isConstantOfMpi(const ir::Node *Argument) {
  while (ir::is<ir::Convert>(Argument))
    Argument = Argument->Parts.front();
  const auto *Named = ir::as<ir::NamedConstant>(Argument);
  return Named && (Named->Kind == ir::ConstantKind::OfMpi ||
                   Named->Kind == ir::ConstantKind::InPlace);
}

bool isWholeVariable(const ir::Node *Buffer) {
  Buffer = withoutConversions(Buffer);
  if (ir::is<ir::AddressOf>(Buffer))
    return variableOf(Buffer->Parts.front());
  return variableOf(Buffer) && Buffer->Ty->isArray();
}

bool isSmallArgument(mpi::Role Meaning, const ir::Node *Argument) {
  constexpr int64_t MostValues = 16;
  using enum mpi::Role;
  switch (Meaning) {
  case Buffer:
  case SendBuffer:
  case ReceiveBuffer:
    return isWholeVariable(Argument) || isConstantOfMpi(Argument);
  case Count:
  case SendCount: {
    const auto *Known = ir::as<ir::Integer>(withoutConversions(Argument));
    return Known && Known->Value <= MostValues;
  }
  case Type:
  case SendType:
  case Operator:
    return isConstantOfMpi(Argument);
  default:
    return true;
  }
}

/// Whether \p Call gathers one variable from each rank, as is done with the
/// counts of a later call. The table that it fills may be anywhere.
bool gathersVariable(const ir::MpiCall &Call) {
  using enum mpi::Role;
  if (Call.Op->Id != mpi::Op::Allgather && Call.Op->Id != mpi::Op::Gather)
    return false;
  const auto Argument = [&](mpi::Role Meaning) {
    return Call.Arguments[Call.Op->position(Meaning).value()];
  };
  const ir::Node *Sent = withoutConversions(Argument(SendBuffer));
  const ir::Symbol *Named =
      ir::is<ir::AddressOf>(Sent) ? variableOf(Sent->Parts.front()) : nullptr;
  return Named && Named->Ty->isScalar() && Call.Op->isBlocking() &&
         isSmallArgument(SendCount, Argument(SendCount)) &&
         isConstantOfMpi(Argument(SendType)) &&
         isConstantOfMpi(Argument(ReceiveType));
}

/// Each reads its arguments, and writes a handle through the last.
bool makesDatatype(std::string_view Function) {
  static constexpr std::string_view Makers[] = {
      "MPI_Type_commit",          "MPI_Type_contiguous",
      "MPI_Type_create_hindexed", "MPI_Type_create_hvector",
      "MPI_Type_create_resized",  "MPI_Type_create_indexed_block",
      "MPI_Type_create_struct",   "MPI_Type_create_subarray",
      "MPI_Type_indexed",         "MPI_Type_vector"};
  return std::ranges::count(Makers, Function) > 0;
}

/// Reads all that the arguments point at, and writes through \p Output.
void touchArguments(Context &C, const ir::MpiCall &Call,
                    std::optional<size_t> Output) {
  for (size_t I = 0; I < Call.Arguments.size(); ++I) {
    const ir::Node *Argument = Call.Arguments[I];
    const LValue Target = anywhereIn(locate(C, Argument));
    // Some MPIs' handles point at types that they keep to themselves.
    const ir::Type *Pointee = Argument->Ty->pointee();
    if (!Pointee || (!Pointee->isVoid() && !Pointee->Complete) ||
        isConstantOfMpi(Argument))
      continue;
    C.Mem.touch(Access::Kind::Read, Target, std::nullopt, Argument->At);
    if (I == Output)
      C.Mem.touch(Access::Kind::Write, Target, std::nullopt, Argument->At);
  }
}

} // namespace

bool isSmallCall(const ir::Node *Call) {
  using enum mpi::Op;
  const auto &Made = ir::get<ir::MpiCall>(Call);
  if (!Made.Op)
    return Made.Callee->Name == "MPI_Barrier";
  if (gathersVariable(Made))
    return true;
  for (int I = 0; I < Made.Op->arguments(); ++I)
    if (!isSmallArgument(Made.Op->Roles[I], Made.Arguments[I]))
      return false;
  return Made.Op->isBlocking() &&
         std::ranges::count(std::array{Allreduce, Bcast, Reduce, Send},
                            Made.Op->Id) > 0;
}

bool evaluateSmallCall(Context &C, const ir::Node *Call) {
  const auto &Made = ir::get<ir::MpiCall>(Call);
  if (C.Where.StripLoop || C.Where.Repeated || C.Where.InDirective)
    return false;
  if (C.Code.Surveys && makesDatatype(Made.Callee->Name)) {
    touchArguments(C, Made, Made.Arguments.size() - 1);
    return true;
  }
  const bool IsCollective = !Made.Op || Made.Op->isCollective();
  if (!(C.Code.Surveys || (C.Code.PassesCalls && IsCollective)) ||
      !isSmallCall(Call))
    return false;
  touchArguments(C, Made, Made.Op ? Made.Op->receiveBuffer() : std::nullopt);
  // Other ranks can tell that this one has come here, as they can from a file,
  // and may then look at any of its memory.
  C.Mem.touchAnything(Access::Kind::File, Call->At);
  if (!C.Code.Surveys)
    C.Mem.touchAnything(Access::Kind::Read, Call->At);
  return true;
}

} // namespace shingle::compiler
