/// \file
/// Fortran passes every argument by reference, so a call's signature says which
/// of them C takes by value.
#include "Mpi.h"

#include "Arguments.h"
#include "Arrays.h"

#include "Compiler/IR/MpiFunctions.h"

#include <cctype>

namespace shingle::compiler::fortran {
namespace {

/// How C takes an argument. A signature is a string of these.
enum Passing : char {
  ByValue = 'v',
  /// An array that is read, and an object or an array that may be written.
  Input = 'i',
  Output = 'o',
  /// The same, for a message.
  Sent = 'b',
  Received = 'B',
  Status = 's'
};

std::string capitals(std::string Name) {
  std::ranges::transform(Name, Name.begin(), [](unsigned char Letter) {
    return std::toupper(Letter);
  });
  return Name;
}

/// "MPI_Comm_rank" for "mpi_comm_rank".
std::string nameInC(const std::string &Written) {
  const size_t Prefix = Written.find('_') + 2;
  return capitals(Written.substr(0, Prefix)) +
         (Prefix < Written.size() ? Written.substr(Prefix) : "");
}

Passing passingOf(mpi::Role Played) {
  using enum mpi::Role;
  switch (Played) {
  case SendBuffer:
    return Sent;
  case Buffer:
  case ReceiveBuffer:
    return Received;
  case SendCounts:
  case SendOffsets:
  case SendAddresses:
  case SendTypes:
  case ReceiveCounts:
  case ReceiveOffsets:
  case ReceiveAddresses:
  case ReceiveTypes:
    return Input;
  case Request:
    return Output;
  case mpi::Role::Status:
    return Passing::Status;
  default:
    return ByValue;
  }
}

/// For the calls whose arguments some later stage looks at.
std::optional<std::string> signatureOf(const std::string &Name) {
  static const std::map<std::string, std::string> Others = {
      {"Barrier", "v"},
      {"Bsend", "bvvvvv"},
      {"Cart_coords", "vvvo"},
      {"Cart_get", "vvooo"},
      {"Cart_rank", "vio"},
      {"Cart_shift", "vvvoo"},
      {"Cartdim_get", "vo"},
      {"Comm_rank", "vo"},
      {"Comm_remote_size", "vo"},
      {"Comm_size", "vo"},
      {"Error_class", "vo"},
      {"Get_count", "ivo"},
      {"Ibsend", "bvvvvvo"},
      {"Initialized", "o"},
      {"Iprobe", "vvvos"},
      {"Irsend", "bvvvvvo"},
      {"Issend", "bvvvvvo"},
      {"Pack", "bvvBvov"},
      {"Pcontrol", "v"},
      {"Probe", "vvvs"},
      {"Recv_init", "Bvvvvvo"},
      {"Rsend", "bvvvvv"},
      {"Send_init", "bvvvvvo"},
      {"Ssend_init", "bvvvvvo"},
      {"Start", "o"},
      {"Startall", "vo"},
      {"Test", "oos"},
      {"Testall", "voos"},
      {"Testany", "vooos"},
      {"Testsome", "vooos"},
      {"Type_get_extent", "voo"},
      {"Type_size", "vo"},
      {"Unpack", "bvoBvvv"},
      {"Waitany", "voos"},
      {"Waitsome", "vooos"},
      {"Wtick", ""},
      {"Wtime", ""}};
  if (const mpi::Operation *Op = mpi::findOperation(Name)) {
    std::string Signature;
    for (int I = 0; I < Op->arguments(); ++I)
      Signature.push_back(passingOf(Op->Roles[I]));
    return Signature;
  }
  const auto Found =
      Name.starts_with("MPI_") ? Others.find(Name.substr(4)) : Others.end();
  return Found == Others.end() ? std::nullopt : std::optional(Found->second);
}

/// The names of mpi_f08 are generic, and wide counts choose the large form.
const mpi::Operation *formCalled(const std::string &Name,
                                 const Exprs &Actuals) {
  const mpi::Operation *Large = mpi::findOperation(Name + "_c");
  if (!Large ||
      toInteger(Actuals[*Large->position(mpi::Role::Communicator)]).empty())
    return mpi::findOperation(Name);
  const auto *Count = std::ranges::find_if(Large->Roles, mpi::widens);
  return Actuals[Count - Large->Roles.begin()]->Ty.Kind == 8
             ? Large
             : mpi::findOperation(Name);
}

bool isOfMpi(const Call &Made) {
  const Symbol &Callee = *Made.Callee;
  if (!isMpiFunction(capitals(Made.Written)) ||
      Callee.Is != Symbol::Kind::Procedure ||
      (Callee.Interface && Callee.Interface->Defined))
    return false;
  const Scope *Owner = Callee.Owner;
  return Callee.External || !Owner || Owner->Is != Scope::Kind::Module ||
         Owner->Name.starts_with("mpi") || Owner->Name.starts_with("pmpi");
}

const Symbol *namedByMpi(const Expr *E) {
  const Symbol *Named = as<Name>(E) ? wholeOf(E) : nullptr;
  return Named && Named->Name.starts_with("mpi_") ? Named : nullptr;
}

Node constant(Context &C, const Expr *E, std::optional<int64_t> Value,
              const ir::Type *Ty) {
  const std::string &Name = wholeOf(E)->Name;
  C.Out.Facts.Wildcards |= Name == "mpi_any_source";
  const Node Made = C.B.value(
      ir::NamedConstant{capitals(Name), ir::ConstantKind::OfMpi, Value,
                        Value ? C.B.integer(*Value, Ty) : C.B.unknown(Ty)},
      Ty);
  C.ExprOrigins.emplace(Made, E);
  return Made;
}

/// A pointer to the whole of a status, which may be several integers.
Node asStatus(Context &C, Node Address, const Expr *Actual) {
  // The largest among the libraries in use, for when the scope does not say.
  constexpr int64_t LargestStatus = 8;
  if (Actual->Ty.Derived || ir::is<ir::NamedConstant>(Address))
    return Address;
  const Symbol *Size = lookUp(C.Now.Unit, "mpi_status_size");
  const Node Whole = C.B.value(
      ir::Convert{ir::Conversion::Reinterpret, Address},
      C.B.pointerTo(C.Typed.arrayOf(C.Out.Basic.Int,
                                    Size && Size->Value && Size->Value->Constant
                                        ? *Size->Value->Constant
                                        : LargestStatus)));
  C.ExprOrigins.emplace(Whole, Actual);
  return Whole;
}

/// A query reads or writes one object through each pointer.
Node modelQuery(Context &C, const std::string &Name, const ir::Nodes &Given,
                const std::string &Signature, const ir::Type *Result) {
  Builder &B = C.B;
  ir::Nodes Steps;
  if (Name == "MPI_Wtime")
    Steps.push_back(B.value(ir::Effect{ir::EffectKind::Ordered}, B.Void));
  // It reads a coordinate for each axis.
  if (Name == "MPI_Cart_rank")
    Steps.push_back(B.value(
        ir::Touch{false, ir::TouchKind::Bytes, B.bound(Given[1])}, B.Void));
  for (size_t I = 0; I < Given.size(); ++I) {
    if (Signature[I] == ByValue)
      continue;
    const Node Object = B.deref(B.bound(Given[I]));
    const bool IsRank = Name == "MPI_Comm_rank";
    Steps.push_back(
        Signature[I] == Input ? B.load(Object)
        : IsRank || Name == "MPI_Comm_size"
            ? B.assign(Object, B.value(ir::Unary{IsRank ? ir::UnaryOp::Rank
                                                        : ir::UnaryOp::Ranks,
                                                 B.bound(Given[0])},
                                       C.Out.Basic.Int))
            : B.assign(Object, B.unknown(Object->Ty)));
  }
  // An error ends the job, unless the program has asked otherwise.
  Steps.push_back(Result->isInteger() ? B.integer(0, Result)
                                      : B.unknown(Result));
  return B.sequence(std::move(Steps));
}

/// Sets \p Code, the argument `ierror`, to the result of \p Called.
Node lowerErrorCode(Context &C, const Expr *Code, Node Called) {
  Builder &B = C.B;
  const Node Object = lowerObject(C, Code);
  const Symbol *Whole = wholeOf(Code);
  if (!Whole || !Whole->Optional)
    return B.assign(Object, Called);
  return B.let({Called}, B.branch(B.truth(B.addressOf(Object)),
                                  B.assign(Object, B.bound(Called))));
}

/// For a call that no stage looks into, and whose last argument is `ierror`.
std::string guessSignature(const Call &Made, bool IsFunction) {
  const Scope *Interface = Made.Callee->Interface;
  std::string Signature;
  for (size_t I = 0; I + !IsFunction < Made.Arguments.size(); ++I) {
    const Expr *Actual = Made.Arguments[I];
    const Symbol *Dummy = Interface && I < Interface->Dummies.size()
                              ? Interface->Dummies[I]
                              : nullptr;
    const bool IsInteger = Actual && (Actual->Ty.Is == Category::Integer ||
                                      !toInteger(Actual).empty());
    Signature.push_back(Actual && IsInteger && Actual->Rank == 0 && Dummy &&
                                Dummy->Passing == Intent::In &&
                                Dummy->rank() == 0
                            ? ByValue
                        : I == 0 && Actual && !IsInteger ? Received
                                                         : Output);
  }
  return Signature;
}

} // namespace

std::string toInteger(const Expr *Handle) {
  const DerivedType *Ty = Handle->Ty.Derived;
  return Ty && Ty->Components.size() == 1 &&
                 Ty->Components[0]->Name == "mpi_val"
             ? "%mpi_val"
             : "";
}

Node lowerMpiConstant(Context &C, const Expr *E) {
  const Symbol *Named = namedByMpi(E);
  return Named && E->Constant && E->Ty.Is == Category::Integer
             ? constant(C, E, E->Constant, C.Typed.of(E))
             : nullptr;
}

Node lowerMpiInteger(Context &C, const Expr *Actual) {
  Builder &B = C.B;
  const auto Here = placeOf(C, Actual);
  const ir::Type *Int = C.Out.Basic.Int, *Ty = C.Typed.of(Actual);
  Node Value = nullptr;
  if (Actual->Rank > 0) {
    Value = B.unknown(Int, {lowerReads(C, Actual)});
  } else if (toInteger(Actual).empty()) {
    Value = lowerValue(C, Actual);
  } else if (isVariable(Actual)) {
    Value = B.load(B.member(lowerObject(C, Actual), Ty->Layout->Fields[0]));
  } else if (const Symbol *Named = namedByMpi(Actual)) {
    const auto *Parts = as<Constructor>(Named->Value);
    Value =
        constant(C, Actual,
                 Parts && Parts->Values.size() == 1 ? Parts->Values[0]->Constant
                                                    : std::nullopt,
                 Int);
  } else {
    Value = B.unknown(Int, {lowerValue(C, Actual)});
  }
  if (!ir::is<ir::NamedConstant>(Value))
    Value = B.alias(Value);
  C.ExprOrigins.emplace(Value, Actual);
  return Value;
}

Node lowerSentinel(Context &C, const Expr *E) {
  using enum ir::ConstantKind;
  // `MPI_BOTTOM` leads to all of the program's memory.
  static const std::map<std::string, ir::ConstantKind> Sentinels = {
      {"mpi_bottom", Plain},
      {"mpi_in_place", InPlace},
      {"mpi_status_ignore", OfMpi},
      {"mpi_statuses_ignore", OfMpi}};
  const Symbol *Named = namedByMpi(E);
  if (!Named || !Sentinels.contains(Named->Name))
    return nullptr;
  const ir::ConstantKind Kind = Sentinels.at(Named->Name);
  const ir::Type *Ty = C.B.pointerTo(C.B.Void);
  const Node Made =
      C.B.value(ir::NamedConstant{capitals(Named->Name), Kind,
                                  Kind == Plain ? std::optional<int64_t>(0)
                                                : std::nullopt,
                                  C.B.unknown(Ty)},
                Ty);
  C.ExprOrigins.emplace(Made, E);
  return Made;
}

Node lowerMpiCall(Context &C, const Call &Made, const ir::Type *Result) {
  if (!isOfMpi(Made))
    return nullptr;
  Builder &B = C.B;
  const std::string Name = nameInC(Made.Written);
  if (Name == "MPI_Abort")
    return B.value(ir::Abort{}, B.Void);
  C.Out.Facts.SharedMemory |= Name.starts_with("MPI_Win_allocate") ||
                              Name.starts_with("MPI_Win_create") ||
                              Name == "MPI_Win_shared_query";
  const bool IsFunction = !Result->isVoid();
  const Exprs &Actuals = Made.Arguments;
  auto Known = signatureOf(Name);
  if (Known &&
      (Actuals.size() < Known->size() || Actuals.size() > Known->size() + 1 ||
       std::count(Actuals.begin(), Actuals.begin() + std::ssize(*Known),
                  nullptr) > 0))
    Known.reset();
  const std::string Signature =
      Known ? *Known : guessSignature(Made, IsFunction);

  const ir::Type *Ty = IsFunction ? Result : C.Out.Basic.Int;
  ir::MpiCall Lowered{C.Named.library(Name, Ty,
                                      [&](ir::Function &New) {
                                        if (Name == "MPI_Wtime")
                                          New.Does = ir::Purpose::Timer;
                                      }),
                      Known ? formCalled(Name, Actuals) : nullptr};
  Arguments Passed(C, Made,
                   Signature.ends_with(Output) ? Arguments::Taker::Request
                                               : Arguments::Taker::Message);
  for (size_t I = 0; I < Signature.size(); ++I) {
    const char How = Signature[I];
    const Expr *Actual = Actuals[I];
    Node Given =
        !Actual          ? B.null(B.pointerTo(B.Void))
        : How == ByValue ? lowerMpiInteger(C, Actual)
        : rootOf(Actual) && rootOf(Actual)->Is == Symbol::Kind::Procedure
            ? Passed.pass(Actual, nullptr)
            : Passed.passAddress(Actual, How != Sent && How != Input);
    if (Actual && (How == Status || (Name == "MPI_Get_count" && I == 0)))
      Given = asStatus(C, Given, Actual);
    Lowered.TakesBuffer |= How == Sent || How == Received;
    Lowered.Arguments.push_back(Given);
  }
  if (Known && isLocalQuery(Name))
    Lowered.Model = modelQuery(C, Name, Lowered.Arguments, Signature, Ty);

  Node Called = B.value(std::move(Lowered), Ty);
  if (Actuals.size() > Signature.size() && isVariable(Actuals.back()))
    Called = Actuals.back()->Rank == 0
                 ? lowerErrorCode(C, Actuals.back(), Called)
                 : B.sequence({Called, touchAll(C, Actuals.back(), true)});
  return Passed.finish(Called);
}

} // namespace shingle::compiler::fortran
