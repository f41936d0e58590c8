/// \file
/// MPI's calls, by a closed list.
#include "Statements.h"

#include <sstream>

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Op;
using ir::Node;

class MessageCall {
public:
  MessageCall(Translation &T, const Node *N)
      : T(T), N(N), Arguments(ir::get<ir::MpiCall>(N).Arguments) {}

  /// Gives false for a call that is not on the list.
  bool translate() {
    Conduct &Does = T.Does;
    if (isAny("Send Ssend Bsend Rsend", 6)) {
      transfer(Op::Send, 0, at(3), 5);
    } else if (isAny("Recv", 7)) {
      transfer(Op::Receive, 0, at(3), 5);
      result(6);
    } else if (isAny("Sendrecv", 12)) {
      transfer(Op::Send, 0, at(3), 10);
      transfer(Op::Receive, 5, at(8), 10);
      result(11);
    } else if (isAny("Sendrecv_replace", 9)) {
      transfer(Op::Receive, 0, {}, 7);
      result(8);
    } else if (isAny("Isend Issend Ibsend Irsend Irecv", 7)) {
      const bool Receives = isAny("Irecv", 7);
      transfer(Receives ? Op::Receive : Op::Send, 0, at(3), 5);
      T.add({Op::Request, 0, 0, {at(6)}});
      Does.Receives |= Receives;
      return Does.Posts = Does.Communicates = true;
    } else if (isAny("Start", 1) || isAny("Startall", 2)) {
      T.add({Op::Start,
             0,
             0,
             {at(Arguments.size() - 1),
              isAny("Start", 1) ? constant(1) : at(0)}});
      return Does.Starts = Does.Posts = Does.Communicates = true;
    } else if (isAny("Probe", 4) || isAny("Iprobe", 5)) {
      T.add({Op::Probe});
      results(3);
    } else if (completes()) {
      Does.Completes = true;
    } else {
      return isLocal() || (Does.Collective = isCollective());
    }
    return Does.Waits = Does.Communicates = true;
  }

private:
  /// Evaluates the arguments, if it is one of \p Names.
  bool isAny(const char *Names, size_t Count) {
    std::istringstream List(Names);
    bool Found = false;
    for (std::string Name; List >> Name;)
      Found |= calleeOf(N)->Name == "MPI_" + Name && Arguments.size() == Count;
    if (Found && Given.empty())
      Given = evaluateArguments(T, Arguments);
    return Found;
  }

  const Instruction &at(size_t I) const { return Given[I]; }

  /// Whether it is null or one of MPI's constants, under whatever name. The
  /// program's own macro may stand for the address of a variable.
  bool isPredefined(size_t I) const {
    for (const Node *Each = Arguments[I];
         ir::is<ir::Convert, ir::NamedConstant>(Each);
         Each = Each->Parts.empty() ? nullptr : Each->Parts[0])
      if (const auto *Named = ir::as<ir::NamedConstant>(Each);
          Named && Named->Kind >= ir::ConstantKind::Null)
        return true;
    return false;
  }

  /// The buffer, its count and its type stand together.
  void transfer(Op Way, size_t Buffer, Instruction Peer, size_t Comm) {
    T.add({Way,
           0,
           0,
           {at(Buffer), at(Buffer + 1), at(Buffer + 2), std::move(Peer),
            at(Comm)}});
  }

  /// So many objects are written, unless they are to be ignored.
  void result(size_t I, const Instruction &Count = constant(1)) {
    const ir::Type *Pointee = Arguments[I]->Ty->pointee();
    if (!isPredefined(I))
      T.add({Op::Write,
             0,
             0,
             {at(I), binary(Op::Multiply, Count,
                            Pointee ? sizeOf(T, Pointee) : Instruction())}});
  }
  void results(size_t First) {
    for (size_t I = First; I < Arguments.size(); ++I)
      result(I);
  }

  bool completes() {
    const bool One = isAny("Wait", 2) || isAny("Test", 3),
               Any = isAny("Waitany", 4) || isAny("Testany", 5),
               Some = isAny("Waitsome Testsome", 5);
    if (!One && !Any && !Some && !isAny("Waitall", 3) && !isAny("Testall", 4))
      return false;
    T.add({Op::Await, 0, 0, {at(One ? 0 : 1), One ? constant(1) : at(0)}});
    for (size_t I = One ? 1 : 2; I < Arguments.size(); ++I) {
      const bool Many =
          Some ? I > 2 : !One && !Any && I + 1 == Arguments.size();
      result(I, Many ? at(0) : constant(1));
    }
    return true;
  }

  void storeInteger(size_t I, Instruction Value) {
    T.add({Op::Store, 4, 1, {at(I), std::move(Value)}});
  }

  bool isLocal() {
    if (isAny("Get_count", 3)) {
      storeInteger(2, {Op::Count, 0, 0, {at(0), at(1)}});
    } else if (isAny("Pack", 7)) {
      transfer(Op::Send, 0, {}, 6);
      T.add({Op::Write, 0, 0, {at(3), at(4)}});
      storeInteger(5, {Op::Below, 0, 0, {{}, at(4)}});
    } else if (isAny("Unpack", 7)) {
      T.add({Op::Read, 0, 0, {at(0), at(1)}});
      transfer(Op::Receive, 3, {}, 6);
      result(2);
    } else if (const Node *Model = ir::get<ir::MpiCall>(N).Model) {
      T.discard(evaluateModel(T, N, Arguments, Model).Value);
    } else {
      return false;
    }
    return true;
  }

  /// These block as ever, since a non-blocking collective matches no other.
  bool isCollective() {
    const bool Reduces = isAny("Allreduce", 6) || isAny("Reduce", 7);
    if (isAny("Bcast", 5))
      transfer(Op::Receive, 0, {}, 4);
    else if (!Reduces || !isPredefined(4))
      return isAny("Barrier", 1);
    for (size_t I = 0; Reduces && I < 2; ++I)
      if (!isPredefined(I))
        T.add({I ? Op::Receive : Op::Send,
               0,
               0,
               {at(I), at(2), at(3), {}, Given.back()}});
    return true;
  }

  Translation &T;
  const Node *N;
  const ir::Nodes &Arguments;
  inspector::Instructions Given;
};

} // namespace

bool isRequest(const ir::Type *Ty) { return Ty->Name == "MPI_Request"; }

Operand callMpi(Translation &T, const Node *N, const ir::MpiCall &Parts) {
  T.Does.MpiCalls.push_back(N);
  const bool WasCollective = std::exchange(T.Does.Collective, false);
  const bool IsKnown = MessageCall(T, N).translate();
  // A reduction may write a register; see isRegister.
  Symbols Buffers = assignedIn(N);
  std::erase_if(Buffers, [](const ir::Symbol *Each) {
    return !Each->AddressTaken || !isRegister(Each);
  });
  forgetRegisters(T, Buffers);
  // No iteration that moves may hold one, so each is marked.
  if (T.Does.Collective)
    T.add({Op::Probe});
  if (!IsKnown)
    T.giveUp(N->At, "what '" + Parts.Callee->Name + "' touches is not known");
  T.Does.Collective |= WasCollective || !IsKnown;
  // There is overlap only where an error ends the job.
  return {N->Ty->isInteger() ? constant(0) : Instruction()};
}

} // namespace shingle::compiler
