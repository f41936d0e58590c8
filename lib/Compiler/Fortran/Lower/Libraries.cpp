/// \file
/// Models of BLAS, and of OpenMP's functions. A procedure that the file defines
/// or that one of the program's modules holds only shares the name.
#include "Arguments.h"
#include "Calls.h"

#include "Compiler/IR/KnownFunctions.h"

#include <cctype>

namespace shingle::compiler::fortran {
namespace {

/// Whether the option \p Trans asks for a transpose, if it is a literal.
std::optional<bool> isTransposed(const Expr *Trans) {
  const std::string &Text = Trans->Text;
  if (!as<Literal>(Trans) || Text.size() < 3 ||
      (Text[0] != '\'' && Text[0] != '"'))
    return std::nullopt;
  return std::tolower(static_cast<unsigned char>(Text[1])) != 'n';
}

Node modelBlas(Context &C, const Call &Made, const BlasRoutine &Routine,
               const ir::Type *Result) {
  Builder &B = C.B;
  Arguments Passed(C, Made);
  ir::Nodes Given, Steps;
  for (unsigned I = 0; I < Routine.Arguments; ++I) {
    const auto Array =
        std::ranges::find(Routine.Arrays, I, &BlasRoutine::Array::First);
    const Expr *Actual = Made.Arguments[I];
    Given.push_back(Array != Routine.Arrays.end()
                        ? Passed.passAddress(Actual, Array->Writes)
                    : Actual->Rank == 0
                        ? B.alias(lowerValue(C, Actual))
                        : B.unknown(B.Long, {lowerReads(C, Actual)}));
  }
  const auto Number = [&](unsigned I) { return B.wide(B.bound(Given[I])); };
  const auto Extent = [&](const BlasRoutine::Extent &Of) {
    const auto Swapped =
        Of.Trans ? isTransposed(Made.Arguments[*Of.Trans]) : false;
    return Swapped ? Number(*Swapped ? Of.Transposed : Of.Plain)
                   : B.binary(ir::BinaryOp::Maximum, Number(Of.Plain),
                              Number(Of.Transposed));
  };
  for (const auto &[Writes, First, Rows, Columns] : Routine.Arrays)
    Steps.push_back(
        B.value(ir::StridedTouch{Writes, B.bound(Given[First]),
                                 Extent(Columns.value_or(Rows)),
                                 Columns ? Extent(Rows) : B.integer(1),
                                 Number(First + 1), Routine.ElementBytes},
                B.Void));
  Steps.push_back(B.unknown(Result));
  return Passed.finish(
      B.value(ir::LibraryCall{C.Named.library(Made.Written, Result),
                              std::move(Given), B.sequence(std::move(Steps))},
              Result));
}

Node modelOpenMp(Context &C, const std::string &Name, const ir::Type *Result) {
  Builder &B = C.B;
  const bool IsClock = Name == "omp_get_wtime",
             IsNumber = Name == "omp_get_thread_num";
  if (!IsClock && !IsNumber && Name != "omp_get_num_threads" &&
      Name != "omp_get_max_threads")
    return nullptr;
  const Node Effect =
      B.value(ir::Effect{IsClock ? ir::EffectKind::Ordered
                                 : ir::EffectKind::ThreadNumber},
              B.Void);
  const ir::Function *Callee =
      C.Named.library(Name, Result, [&](ir::Function &New) {
        New.Does = IsClock ? ir::Purpose::Timer : New.Does;
      });
  return B.value(
      ir::LibraryCall{Callee,
                      {},
                      B.sequence({IsClock || IsNumber ? Effect : nullptr,
                                  B.unknown(Result)})},
      Result);
}

} // namespace

Node modelLibrary(Context &C, const Call &Made, const ir::Type *Result) {
  const Symbol &Callee = *Made.Callee;
  if (Made.Dynamic || Callee.Is != Symbol::Kind::Procedure ||
      (Callee.Interface && Callee.Interface->Defined))
    return nullptr;
  if (Made.Written.starts_with("omp_")) {
    const Expr *First = Made.Arguments.empty() ? nullptr : Made.Arguments[0];
    C.Out.Facts.SetsSchedule |= Made.Written == "omp_set_schedule";
    C.Out.Facts.MaySetOneThread |= Made.Written == "omp_set_num_threads" &&
                                   First && First->Constant.value_or(1) <= 1;
    return modelOpenMp(C, Made.Written, Result);
  }
  const auto Routine = findBlasRoutine(Callee.Name);
  return Routine && C.Named.function(Callee)->Id == Callee.Name + "_" &&
                 Made.Arguments.size() == Routine->Arguments &&
                 std::ranges::count(Made.Arguments, nullptr) == 0
             ? modelBlas(C, Made, *Routine, Result)
             : nullptr;
}

} // namespace shingle::compiler::fortran
