/// \file
/// A scalar becomes a node that designates it, and an array becomes a View.
#include "Designators.h"

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;
using Layout = View::Layout;

/// Why a site cannot use \p Declared, if it cannot.
std::optional<ir::Unsupported> obstacleTo(const Context &C,
                                          const Symbol &Declared) {
  const auto Because = [&](const std::string &What, const char *Remedy) {
    return ir::Unsupported{Reason::Unsupported,
                           "'" + Declared.Name + "' is " + What, Remedy};
  };
  for (const Scope *Where : {Declared.Owner, C.Now.Unit}) {
    if (Where && !Where->MissingModule.empty())
      return Because("in a scope that needs the module '" +
                         Where->MissingModule + "', which was not found",
                     "compile that module first, or give its folder with '-I'");
    if (Where && !Where->Unread.empty())
      return Because("in a scope whose declarations could not be read: " +
                         Where->Unread,
                     "write that declaration in standard Fortran");
    if (Where && Where->HasEntries)
      return Because("in a procedure that has an 'entry'",
                     "make each entry a procedure of its own");
  }
  if (Declared.Coarray)
    return Because("a coarray, which other images may use at any time",
                   "copy it into an ordinary array above the pragma");
  if (Declared.CrayPointee)
    return Because("a Cray pointee", "use a standard pointer");
  if (Declared.Form == Shape::AssumedRank)
    return Because("of assumed rank", "give it a rank");
  if (Declared.Ty.Polymorphic && Declared.rank() > 0)
    return Because("a polymorphic array", "declare it with 'type'");
  if (Declared.Ty.Derived && Declared.Ty.Derived->Parameterized)
    return Because("of a parameterized type", "use allocatable components");
  if (Declared.ByValue && (Declared.Optional || Declared.rank() > 0))
    return Because("passed by value, and optional or an array",
                   "pass it by reference");
  return std::nullopt;
}

Node unsupportedObject(Context &C, ir::Unsupported Why, const ir::Type *Ty) {
  return C.B.deref(C.B.value(std::move(Why), C.B.pointerTo(Ty)));
}

View unsupportedView(Context &C, ir::Unsupported Why, const Expr *E) {
  const Node Base = C.B.value(std::move(Why), C.B.pointerTo(C.Typed.of(E)));
  return contiguousView(C, Base,
                        ir::Nodes(E->Rank, C.B.unknown(C.B.Long, {Base})));
}

/// The bounds of a section and the way to a descriptor are used many times.
ir::Unsupported impureSubscript() {
  return {Reason::Unsupported,
          "a subscript here calls a function that is not pure",
          "compute the subscript into a variable first"};
}

/// Another thread or a handler may change it, so its value is not followed.
Node asVolatile(Context &C, Node Object) {
  ir::Type Changing = *Object->Ty;
  Changing.Volatile = true;
  return C.B.object(ir::Convert{ir::Conversion::Same, Object},
                    C.Out.addType(std::move(Changing)));
}

Node storageOf(Context &C, const Symbol &Declared) {
  C.Named.noteUse(Declared, C.Now.Unit);
  const Node Own = C.B.variable(C.Named.variable(Declared));
  const bool IsOptional = Declared.Optional && Own->Ty->isPointer() &&
                          (Declared.rank() == 0 || hasDescriptor(Declared));
  const Node Object = IsOptional ? C.B.deref(C.B.load(Own)) : Own;
  const auto Obstacle = obstacleTo(C, Declared);
  return Obstacle ? unsupportedObject(C, *Obstacle, Object->Ty) : Object;
}

Node componentOf(Context &C, Node Record, const Component &Selects) {
  const Symbol &Selected = *Selects.Selected;
  const DerivedType *Whole = Selects.Object->Ty.Derived;
  auto Obstacle = obstacleTo(C, Selected);
  if (hasDescriptor(Selected) && isImpure(Selects.Object))
    Obstacle = impureSubscript();
  const ir::Field *Field = Whole ? C.Typed.fieldOf(*Whole, &Selected) : nullptr;
  const ir::Type *Ty = Field ? Field->Ty : C.Typed.storageOf(Selected);
  if (!Field && !(Ty->Layout && Record->Ty->Layout &&
                  Record->Ty->Layout->extends(Ty->Layout)))
    Obstacle = {Reason::Unsupported,
                "'" + Selected.Name + "' is not a component that holds data",
                "use it above the pragma"};
  if (Obstacle)
    return unsupportedObject(C, *Obstacle, Ty);
  return Field ? C.B.member(Record, Field)
               : C.B.object(ir::Convert{ir::Conversion::ToBase, Record}, Ty);
}

/// What a scalar pointer or allocatable leads to. Any other object as it is.
Node followed(Context &C, Node Storage) {
  return containerKind(Storage->Ty) == ir::ContainerKind::Descriptor
             ? C.B.deref(firstIn(C, Storage))
             : Storage;
}

Node partOf(Context &C, Node Whole, const Expr *E) {
  const auto &Parts = *as<Part>(E);
  return C.B.sequence(
      {Parts.Lower ? lowerValue(C, Parts.Lower) : nullptr,
       Parts.Upper ? lowerValue(C, Parts.Upper) : nullptr,
       C.B.object(ir::Convert{ir::Conversion::Part, Whole}, C.Typed.of(E))});
}

/// The array \p Declared, whose variable or component is \p Storage.
View wholeView(Context &C, Node Storage, const Symbol &Declared) {
  Builder &B = C.B;
  if (Declared.Allocatable || Declared.Pointer)
    return describedBy(C, Storage);
  const FixedShape &Fixed = C.Named.shapeOf(Declared);
  const auto Kept = [&](const ir::Symbol *Named) {
    return B.load(B.variable(Named));
  };
  const bool IsAsked = !Fixed.First && hasDescriptor(Declared);
  View Made =
      IsAsked ? describedBy(C, Storage)
              : View{Fixed.First ? Kept(Fixed.First)
                     : Storage->Ty->isArray()
                         ? B.value(ir::Convert{ir::Conversion::Decay, Storage},
                                   B.pointerTo(Storage->Ty->Element))
                         : B.load(Storage),
                     B.integer(0), std::vector<View::Axis>(Fixed.Axes.size())};
  Made.InBytes = Fixed.InBytes;
  Node Stride = B.integer(1);
  for (size_t I = 0; I < Fixed.Axes.size(); ++I) {
    const auto &[Lower, Extent, Own] = Fixed.Axes[I];
    View::Axis &Axis = Made.Axes[I];
    Axis.Lower =
        Lower ? Kept(Lower) : B.integer(*constantLower(Declared.Dimensions[I]));
    if (IsAsked)
      continue;
    if (Extent)
      Axis.Extent = Kept(Extent);
    else if (const auto Known = constantExtent(Declared.Dimensions[I]))
      Axis.Extent = B.integer(*Known);
    Axis.Stride = Own ? Kept(Own) : Stride;
    Made.Lies = Own ? Layout::Perhaps : Made.Lies;
    if (Axis.Extent)
      Stride = B.multiply(Stride, Axis.Extent);
  }
  return Made;
}

Node subscripted(Context &C, const View &Array, const ArrayRef &Element) {
  ir::Nodes Positions;
  for (size_t I = 0; I < Array.Axes.size(); ++I)
    Positions.push_back(C.B.subtract(lowerIndex(C, Element.Subscripts[I].Index),
                                     Array.Axes[I].Lower));
  return elementAt(C, Array, Positions);
}

View::Axis indexedBy(Context &C, const View::Axis &Whole, const Expr *Vector) {
  Builder &B = C.B;
  if (!isVariable(Vector))
    return {B.integer(1), B.unknown(B.Long), Whole.Stride, [&C, Vector](Node) {
              return C.B.unknown(C.B.Long, {lowerReads(C, Vector)});
            }};
  const View Indices = lowerView(C, Vector);
  return {B.integer(1), Indices.Axes[0].Extent, Whole.Stride,
          [&C, Indices, Lower = Whole.Lower](Node Counter) {
            return C.B.subtract(C.B.load(elementAt(C, Indices, {Counter})),
                                Lower);
          }};
}

/// How a section of a contiguous array lies.
Layout layoutOf(const ArrayRef &Section) {
  Layout Lies = Layout::Contiguous;
  bool AfterScalar = false, AfterPart = false;
  for (const auto &[Index, Lower, Upper, Stride] : Section.Subscripts) {
    if (Index && Index->Rank == 0) {
      AfterScalar = true;
      continue;
    }
    if (Index || AfterScalar || (Stride && Stride->Constant.value_or(1) != 1))
      return Layout::Strided;
    if (AfterPart || (Stride && !Stride->Constant))
      Lies = Layout::Perhaps;
    AfterPart |= Lower || Upper;
  }
  return Lies;
}

View sectionOf(Context &C, const View &Array, const ArrayRef &Section) {
  Builder &B = C.B;
  View Made = Array;
  Made.Axes.clear();
  Made.Lies = std::max(Array.Lies, layoutOf(Section));
  for (size_t I = 0; I < Array.Axes.size(); ++I) {
    const View::Axis &Whole = Array.Axes[I];
    const auto &[Index, Lower, Upper, Stride] = Section.Subscripts[I];
    if (Index && Index->Rank > 0) {
      Made.Axes.push_back(indexedBy(C, Whole, Index));
      continue;
    }
    const Node Skipped =
        Index || Lower
            ? B.subtract(lowerIndex(C, Index ? Index : Lower), Whole.Lower)
            : B.integer(0);
    Made.Offset = B.add(Made.Offset, B.multiply(Skipped, Whole.Stride));
    if (Index)
      continue;
    const Node End = Upper
                         ? B.add(B.subtract(lowerIndex(C, Upper), Whole.Lower),
                                 B.integer(1))
                     : Whole.Extent ? Whole.Extent
                                    : B.unknown(B.Long),
               Length = B.subtract(End, Skipped),
               Step = lowerIndex(C, Stride, B.integer(1));
    Made.Axes.push_back(
        {B.integer(1),
         literalOf(Step) == 1
             ? Length
             : B.binary(BinaryOp::Divide,
                        B.add(B.subtract(Length, B.integer(1)), Step), Step),
         B.multiply(Whole.Stride, Step)});
  }
  return Made;
}

View selecting(View Array, std::function<Node(Node)> Select) {
  Array.Select = [Outer = Array.Select,
                  Inner = std::move(Select)](Node Element) {
    return Inner(Outer ? Outer(Element) : Element);
  };
  Array.Lies = Layout::Strided;
  return Array;
}

} // namespace

Node lowerStorage(Context &C, const Expr *Whole) {
  const auto Here = placeOf(C, Whole);
  if (const auto *Selects = as<Component>(Whole))
    return componentOf(C, lowerObject(C, Selects->Object), *Selects);
  return storageOf(C, *as<Name>(Whole)->Named);
}

Node lowerObject(Context &C, const Expr *E) {
  const auto Here = placeOf(C, E);
  Node Made = nullptr;
  if (const auto Present = C.Now.Elements.find(E);
      Present != C.Now.Elements.end())
    Made = Present->second;
  else if (const auto Given = C.Now.Values.find(wholeOf(E));
           Given != C.Now.Values.end())
    Made = Given->second;
  else if (const auto *Element = as<ArrayRef>(E))
    Made = subscripted(C, lowerView(C, Element->Array), *Element);
  else if (const auto *Substring = as<Part>(E))
    Made = partOf(C, lowerObject(C, Substring->Whole), E);
  else
    Made = followed(C, lowerStorage(C, E));
  if (!Made->Designates)
    return C.B.temporary(Made);
  if (rootOf(E)->Volatile)
    Made = asVolatile(C, Made);
  C.ExprOrigins.emplace(Made, E);
  return Made;
}

View lowerView(Context &C, const Expr *E) {
  const auto Here = placeOf(C, E);
  if (std::ranges::any_of(subscriptsOf(E), isImpure) &&
      (as<ArrayRef>(E) || as<Part>(E)))
    return unsupportedView(C, impureSubscript(), E);
  if (const auto *Substring = as<Part>(E))
    return selecting(lowerView(C, Substring->Whole),
                     [&C, E](Node Whole) { return partOf(C, Whole, E); });

  const auto *Section = as<ArrayRef>(E);
  const Expr *Whole = Section ? Section->Array : E;
  const Symbol &Declared = *wholeOf(Whole);
  if (const auto *Selects = as<Component>(Whole);
      Selects && Selects->Object->Rank > 0)
    return selecting(lowerView(C, Selects->Object), [=, &C](Node Record) {
      const Node Own = componentOf(C, Record, *Selects);
      return Section ? subscripted(C, wholeView(C, Own, *Selects->Selected),
                                   *Section)
                     : Own;
    });
  if (const auto Obstacle = obstacleTo(C, Declared))
    return unsupportedView(C, *Obstacle, E);
  const View Array = wholeView(C, lowerStorage(C, Whole), Declared);
  return Section ? sectionOf(C, Array, *Section) : Array;
}

} // namespace shingle::compiler::fortran
