/// \file
/// Every term leads back to variables. Whatever is loaded through those is the
/// same on all threads if they are.
#include "Compiler/Effects/TeamInputs.h"

namespace shingle::compiler {
namespace {

bool isDescriptorType(const ir::Type *Ty) {
  return Ty && containerKind(Ty) == ir::ContainerKind::Descriptor;
}

const ir::Symbol *symbolIn(const Atom &Named) {
  return Named.is(Opcode::Variable)
             ? static_cast<const ir::Symbol *>(Named.Op.Named)
             : nullptr;
}

class InputFinder {
public:
  explicit InputFinder(Context &C) : C(C) {}

  std::vector<ByteRange> run() {
    const Effects &Found = C.Record.Found;
    for (const Access &Each : Found.Accesses) {
      if (Each.Mode == Access::Kind::Assign)
        continue;
      for (const auto &Range : {Each.Exact, Each.Object})
        if (Range)
          for (const Term &Part :
               {Term(Range->Base), Range->Offset, Range->Width})
            addRoots(Part);
      if (Each.Base)
        addRoots(Each.Base);
      for (const Guard *Around = Each.Guards.get(); Around;
           Around = Around->Outer.get())
        addRoots(Around->Value.value_or(0));
    }
    for (const LoopUses &Loop : C.Scalars.Uses.Loops)
      for (const SlotId Id : Loop.Body.UpwardExposed)
        // Only a fixed schedule says which thread's number an iteration reads.
        if (C.Vars.isOuter(Id) && !Loop.Body.Written.contains(Id) &&
            (Loop.Threads.Fixed || !Id.Variable->Ty->is(ir::TypeKind::Real)))
          addVariable(Id.Variable);
    return std::move(Inputs);
  }

private:
  void addRoots(const Term &Value) {
    Value.forEachAtom([&](const AtomRef &Each) {
      if (const ir::Symbol *Named = symbolIn(*Each))
        addVariable(Named);
      else if (Each->is(Opcode::Self))
        add({Each, 0, 0});
      else if (isOfDescriptor(*Each))
        add({nullptr, Each, 0});
    });
  }

  /// A descriptor has no address, and stands for its fields.
  static bool isOfDescriptor(const Atom &Selects) {
    const AtomRef Holder =
        Selects.is(Opcode::Member) ? Selects.Operands[0].atom() : nullptr;
    const ir::Symbol *Named = Holder ? symbolIn(*Holder) : nullptr;
    return Named && isDescriptorType(Named->Ty->referred()) &&
           !Selects.Nameless;
  }

  /// Whether the region may write to the variable's own storage.
  bool isWritten(const ir::Symbol *Variable) const {
    return std::ranges::any_of(
        C.Record.Found.Accesses, [&](const Access &Each) {
          bool Names = false;
          if (Each.Mode == Access::Kind::Write && Each.Base &&
              Each.Base->Loads == 0)
            Term(Each.Base).forEachAtom([&](const AtomRef &Part) {
              Names |= symbolIn(*Part) == Variable;
            });
          return Names;
        });
  }

  void addVariable(const ir::Symbol *Variable) {
    const ir::Type *Ty = Variable->Ty;
    if (!Seen.insert(Variable).second || !C.Visible.spell(*Variable) ||
        isDescriptorType(Ty->referred()))
      return;
    if (isDescriptorType(Ty->pointee()))
      return C.Run.refuse(Reason::OpenMP, Variable->At,
                          "the threads cannot compare their optional '" +
                              Variable->Name + "'",
                          "pass it to a procedure in which it is not optional");
    const LValue Where = C.Vars.locate(Variable);
    const Value Held = Where.Local ? C.Vars.initialValue(Variable) : Value();
    if (Held.Int)
      add({nullptr, *Held.Int, 0});
    else if (Held.Pointer && Held.Pointer->Base)
      add({Held.Pointer->Base, 0, 0});
    else if (Where.Base)
      add({Where.Base, 0,
           Where.Object && Ty->referred()->Bytes && !isWritten(Variable)
               ? Where.Object->Width
               : 0});
  }

  void add(ByteRange Input) {
    if (Added.insert({keyOf(Input.Base), Input.Offset.key()}).second)
      Inputs.push_back(std::move(Input));
  }

  Context &C;
  std::set<const ir::Symbol *> Seen;
  std::set<std::pair<Key, Key>> Added;
  std::vector<ByteRange> Inputs;
};

} // namespace

std::vector<ByteRange> findTeamInputs(Context &C) {
  return InputFinder(C).run();
}

} // namespace shingle::compiler
