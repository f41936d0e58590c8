/// \file
/// Most intrinsics only read their arguments. Those that subscripts and bounds
/// are made of have their values too.
#include "Intrinsics.h"

#include "Arrays.h"

#include <sstream>

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;

enum class Family {
  Elemental,
  /// Reads all of its arguments, as `sum` and `matmul` do.
  Transformational,
  Inquiry,
  /// Sets its arguments, and the order of two such calls can be seen.
  Clock,
  Generator,
  /// Sets its arguments from what does not change.
  Environment,
  /// Ends the job.
  Exit
};

std::optional<Family> familyOf(const std::string &Name) {
  static const std::map<std::string, Family> Known = [] {
    using enum Family;
    const std::pair<Family, const char *> Lists[] = {
        {Elemental,
         "abs achar acos acosh adjustl adjustr aimag aint anint asin asinh "
         "atan "
         "atan2 atanh bessel_j0 bessel_j1 bessel_y0 bessel_y1 bge bgt ble blt "
         "btest ceiling char cmplx conjg cos cosd cosh dble dcmplx dconjg "
         "dfloat dim dimag dprod dreal erf erfc erfc_scaled exp exponent float "
         "floor fraction gamma hypot iachar iand ibclr ibits ibset ichar "
         "ieee_is_finite ieee_is_nan ieor "
         "imag index int ior is_iostat_end is_iostat_eor ishft ishftc isnan "
         "leadz len_trim lge lgt lle llt log log10 log_gamma logical maskl "
         "maskr max merge merge_bits min mod modulo nearest nint not popcnt "
         "poppar real rrspacing scale scan set_exponent shifta shiftl shiftr "
         "sign sin sind sinh spacing sqrt tan tand tanh trailz verify"},
        {Transformational,
         "all any command_argument_count count cshift dot_product eoshift "
         "findloc iall iany iargc iparity matmul maxloc maxval minloc minval "
         "norm2 pack parity product repeat reshape selected_int_kind "
         "selected_real_kind spread sum transfer transpose trim unpack"},
        {Inquiry, "allocated associated bit_size c_sizeof digits epsilon huge "
                  "is_contiguous kind lbound len maxexponent minexponent "
                  "new_line precision present radix range rank shape size "
                  "sizeof storage_size tiny ubound"},
        {Clock, "cpu_time date_and_time etime second sleep system_clock time"},
        {Generator, "irand rand random_number random_seed srand"},
        {Environment, "get_command get_command_argument "
                      "get_environment_variable getarg getenv"},
        {Exit, "abort exit"}};
    std::map<std::string, Family> All;
    for (const auto &[Kind, Names] : Lists) {
      std::istringstream List(Names);
      for (std::string Each; List >> Each;)
        All[Each] = Kind;
    }
    return All;
  }();
  const auto Found = Known.find(Name);
  return Found == Known.end() ? std::nullopt : std::optional(Found->second);
}

const Expr *argument(const Call &Made, size_t Index) {
  return Index < Made.Arguments.size() ? Made.Arguments[Index] : nullptr;
}

/// The value of an elemental function of integers, or null. Each of \p Given
/// has the result's type.
Node integerModel(Builder &B, const std::string &Name, const ir::Nodes &Given,
                  const ir::Type *Ty) {
  static const std::map<std::string, BinaryOp> Operators = {
      {"max", BinaryOp::Maximum},   {"min", BinaryOp::Minimum},
      {"mod", BinaryOp::Remainder}, {"iand", BinaryOp::And},
      {"ior", BinaryOp::Or},        {"ieor", BinaryOp::Xor}};
  const auto Apply = [&](BinaryOp Op, Node Left, Node Right) {
    return B.value(ir::Binary{Op, Left, Right}, Ty);
  };
  if (const auto Found = Operators.find(Name); Found != Operators.end()) {
    Node Value = Given[0];
    for (size_t I = 1; I < Given.size(); ++I)
      Value = Apply(Found->second, Value, Given[I]);
    return Value;
  }
  if (Name == "modulo")
    return Apply(BinaryOp::Remainder,
                 Apply(BinaryOp::Add,
                       Apply(BinaryOp::Remainder, Given[0], Given[1]),
                       Given[1]),
                 Given[1]);
  if (Name == "abs")
    return Apply(BinaryOp::Maximum, Given[0],
                 B.value(ir::Unary{ir::UnaryOp::Negate, Given[0]}, Ty));
  return Name == "int" ? Given[0] : nullptr;
}

void describeElemental(ir::Function &Callee) {
  using enum ir::Purpose;
  const std::string &Name = Callee.Name;
  Callee.OnlyReads = true;
  Callee.Promise = ir::Purity::TouchesNothing;
  // What `max` makes of a NaN is left open, so it must see them in order.
  const bool OfIntegers = Callee.Result->isInteger();
  Callee.Does = Name == "max" && OfIntegers                         ? Maximum
                : Name == "min" && OfIntegers                       ? Minimum
                : Name == "abs" || Name == "exp" || Name == "hypot" ? Magnitude
                : Name == "sqrt"                                    ? SquareRoot
                : Name == "int" || Name == "nint" || Name == "floor" ||
                        Name == "ceiling" || Name == "aint" || Name == "anint"
                    ? Rounds
                    : None;
}

Node lowerElemental(Context &C, const Call &Made, const Expr *Result) {
  Builder &B = C.B;
  const ir::Type *Ty = C.Typed.of(Result);
  ir::Nodes Given, Values;
  for (const Expr *Each : Made.Arguments)
    if (Each)
      Given.push_back(B.alias(lowerValue(C, Each)));
  if (Made.Written == "merge" && Given.size() == 3 && !isImpure(Result))
    return B.choice(Given[2], B.convert(Given[0], Ty), B.convert(Given[1], Ty));
  const bool OfIntegers = Result->Ty.Is == Category::Integer &&
                          std::ranges::all_of(Given, [](Node Each) {
                            return Each->Ty->isInteger();
                          });
  for (const Node Each : OfIntegers ? Given : ir::Nodes())
    Values.push_back(B.convert(B.bound(Each), Ty));
  const Node Model =
      Values.empty() ? nullptr : integerModel(B, Made.Written, Values, Ty);
  return B.value(
      ir::LibraryCall{C.Named.library(Made.Written, Ty, describeElemental),
                      std::move(Given), Model ? Model : B.unknown(Ty)},
      Ty);
}

/// `size`, `lbound` or `ubound`, or null if it cannot be told.
Node lowerBound(Context &C, const Call &Made) {
  Builder &B = C.B;
  const Expr *Asked = Made.Arguments[0], *Dimension = argument(Made, 1);
  if (!isVariable(Asked) || Asked->Rank <= 0)
    return nullptr;
  const View Array = lowerView(C, Asked);
  if (!Dimension)
    return Made.Written == "size" ? sizeOf(C, Array) : nullptr;
  ir::Nodes Answers;
  for (const auto &[First, Extent, Stride, Pick] : Array.Axes) {
    // A section begins at 1, and so does a dimension that is empty.
    const Node Lower = wholeOf(Asked) && !Array.Select ? First : B.integer(1);
    const bool IsLower = Made.Written == "lbound";
    if (IsLower && (!Extent || literalOf(Lower) == 1))
      Answers.push_back(Lower);
    else if (!Extent)
      Answers.push_back(B.unknown(B.Long));
    else if (Made.Written == "size" || literalOf(Lower) == 1)
      Answers.push_back(B.notNegative(Extent));
    else
      Answers.push_back(B.choice(
          B.binary(BinaryOp::Greater, Extent, B.integer(0)),
          IsLower ? Lower : B.add(B.subtract(Lower, B.integer(1)), Extent),
          B.integer(IsLower)));
  }
  return B.choiceAmong(B.subtract(lowerIndex(C, Dimension), B.integer(1)),
                       Answers);
}

/// Null if it cannot be told.
Node answerTo(Context &C, const Call &Made) {
  Builder &B = C.B;
  const std::string &Name = Made.Written;
  const Expr *Asked = argument(Made, 0);
  if (!Asked)
    return nullptr;
  if (Name == "size" || Name == "lbound" || Name == "ubound")
    return lowerBound(C, Made);
  const Symbol *Whole = isVariable(Asked) ? wholeOf(Asked) : nullptr;
  if (!Whole)
    return nullptr;
  if (Name == "present" && !Whole->ByValue)
    return B.truth(B.load(B.variable(C.Named.variable(*Whole))));
  if ((Name == "allocated" || (Name == "associated" && !argument(Made, 1))) &&
      hasDescriptor(*Whole))
    return B.truth(firstIn(C, lowerStorage(C, Asked)));
  return nullptr;
}

Node lowerInquiry(Context &C, const Call &Made, const Expr *Result) {
  const ir::Type *Ty = C.Typed.of(Result);
  // An answer that does not fit its kind is an error in the program.
  if (const Node Answer = isImpure(Result) ? nullptr : answerTo(C, Made))
    return C.B.value(ir::Convert{ir::Conversion::Same, Answer}, Ty);
  ir::Nodes Evaluated;
  for (const Expr *Each : Made.Arguments)
    for (const Expr *Part : isVariable(Each) || rootOf(Each)
                                ? subscriptsOf(Each)
                            : Each ? Exprs{Each}
                                   : Exprs())
      Evaluated.push_back(C.B.value(ir::Repeat{lowerReads(C, Part)}, C.B.Void));
  return C.B.unknown(Ty, std::move(Evaluated));
}

/// For all but the families above.
Node lowerByTouches(Context &C, const Call &Made, Family Kind,
                    const ir::Type *Ty) {
  Builder &B = C.B;
  const bool Sets = Kind != Family::Transformational;
  ir::Nodes Steps;
  if (Kind == Family::Clock || Kind == Family::Generator)
    Steps.push_back(B.value(ir::Effect{ir::EffectKind::Ordered}, B.Void));
  // These two only set their arguments.
  const bool Reads = Made.Written != "random_number" && Kind != Family::Clock;
  for (const Expr *Each : Made.Arguments) {
    if (Each && (Reads || !isVariable(Each) || Made.Written == "sleep"))
      Steps.push_back(lowerReads(C, Each));
    if (Sets && isVariable(Each) && !C.Now.Counters.contains(wholeOf(Each)))
      Steps.push_back(touchAll(C, Each, /*Writes=*/true));
  }
  Steps.push_back(B.unknown(Ty));
  const ir::Function *Callee =
      C.Named.library(Made.Written, Ty, [&](ir::Function &New) {
        New.OnlyReads = !Sets;
        New.Promise = Sets ? ir::Purity::None : ir::Purity::WritesNothing;
        New.Does = Kind == Family::Clock ? ir::Purpose::Timer : New.Does;
      });
  return B.value(ir::LibraryCall{Callee, {}, B.sequence(std::move(Steps))}, Ty);
}

} // namespace

bool isPureIntrinsic(const std::string &Name) {
  const auto Kind = familyOf(Name);
  return Kind && *Kind <= Family::Inquiry;
}

bool isElementalIntrinsic(const std::string &Name) {
  return familyOf(Name) == Family::Elemental;
}

bool isInquiry(const Call &Made) {
  return !Made.Callee && familyOf(Made.Written) == Family::Inquiry &&
         std::ranges::all_of(Made.Arguments, [](const Expr *Each) {
           return !Each || Each->Constant ||
                  (wholeOf(Each) && Each->Rank > 0 &&
                   subscriptsOf(Each).empty());
         });
}

Node lowerIntrinsic(Context &C, const Call &Made, const Expr *Result) {
  Builder &B = C.B;
  const ir::Type *Ty = Result ? C.Typed.of(Result) : B.Void;
  if (Made.Written == "flush")
    return B.value(
        ir::LibraryCall{C.Named.library("flush", Ty),
                        {},
                        B.value(ir::Effect{ir::EffectKind::File}, B.Void)},
        Ty);
  const auto Kind = familyOf(Made.Written);
  if (!Kind || (!Result && *Kind <= Family::Inquiry)) {
    // `loc` and the like hand out an address.
    for (const Expr *Each : Made.Arguments)
      if (isVariable(Each) && rootOf(Each)->Is == Symbol::Kind::Variable)
        C.Named.noteAddressTaken(*rootOf(Each));
    return B.unsupported("the intrinsic '" + Made.Written +
                             "' cannot be followed",
                         "call it above the pragma, or past both the loop and "
                         "the MPI call",
                         Ty);
  }
  if (Kind == Family::Exit)
    return B.value(ir::Abort{.UnlessFinalized = Made.Written == "exit"}, Ty);
  return Kind == Family::Elemental ? lowerElemental(C, Made, Result)
         : Kind == Family::Inquiry ? lowerInquiry(C, Made, Result)
                                   : lowerByTouches(C, Made, *Kind, Ty);
}

} // namespace shingle::compiler::fortran
