/// \file
/// Models of the C library, POSIX, OpenMP's functions and the compiler's
/// builtins.
#include "Families.h"
#include "LibraryModels.h"

#include "llvm/Support/Regex.h"

using namespace clang;

namespace shingle::compiler {
namespace {

using enum ModelBuilder::Mode;
using ir::EffectKind;

StringRef nameOf(const ModelBuilder &M) {
  return calleeName(cast<CallExpr>(M.Cause));
}

/// Whether \p E is a `FILE *` other than one of the three standard ones.
bool isFile(const Expr *E) {
  const RecordDecl *Record =
      E->getType()->isPointerType()
          ? E->getType()->getPointeeType()->getAsRecordDecl()
          : nullptr;
  const VarDecl *Named = variableOf(E);
  return Record && Record->getName().contains("FILE") &&
         !(Named && Named->hasExternalStorage() &&
           Named->getName().starts_with("std"));
}

void ordered(ModelBuilder &M) {
  M.effect(isFile(M.Cause) ||
                   llvm::any_of(cast<CallExpr>(M.Cause)->arguments(), isFile)
               ? EffectKind::File
               : EffectKind::Ordered);
}

ModelBuilder::Node pointee(ModelBuilder &M, unsigned I) {
  return M.designate(ir::Convert{ir::Conversion::Retype, M.argument(I)},
                     M.type(I)->getPointeeType());
}

/// Writes one object through each pointer to non-const.
void results(ModelBuilder &M) {
  for (unsigned I = 0; I < M.size(); ++I)
    if (M.type(I)->isPointerType() &&
        !M.type(I)->getPointeeType().isConstQualified() &&
        !M.expression(I)->isNullPointerConstant(M.L.TU.Context,
                                                Expr::NPC_NeverValueDependent))
      M.store(pointee(M, I), M.unknown());
}

void nothing(ModelBuilder &) {}

void givesFirst(ModelBuilder &M) { M.gives(M.pointer(0)); }

void strings(ModelBuilder &M) {
  for (unsigned I = 0; I < M.size(); ++I)
    M.touchArgument(I);
}

void copyBytes(ModelBuilder &M) {
  M.bytes(Read, 1, M.number(2));
  M.bytes(Write, 0, M.number(2));
  givesFirst(M);
}

void setBytes(ModelBuilder &M) {
  M.bytes(Write, 0, M.number(2));
  givesFirst(M);
}

void compareBytes(ModelBuilder &M) {
  M.bytes(Read, 0, M.number(2));
  M.bytes(Read, 1, M.number(2));
}

void copyString(ModelBuilder &M) {
  strings(M);
  givesFirst(M);
}

void allocate(ModelBuilder &M) {
  M.gives(M.value(ir::Allocate{}, M.Cause->getType()));
}

void release(ModelBuilder &M) { M.add(ir::Free{M.pointer(0)}); }

void threadNumber(ModelBuilder &M) { M.effect(EffectKind::ThreadNumber); }

void clockOrGenerator(ModelBuilder &M) {
  ordered(M);
  results(M);
}

void seededGenerator(ModelBuilder &M) {
  ordered(M);
  M.add(ir::Load{pointee(M, 0)}, M.type(0)->getPointeeType());
  results(M);
}

/// Reads the strings among the arguments from \p First on.
template <unsigned First> void output(ModelBuilder &M) {
  ordered(M);
  for (unsigned I = First; I < M.size(); ++I)
    if (M.type(I)->isPointerType() && M.type(I)->getPointeeType()->isCharType())
      M.bytes(Read, I);
}

/// Argument \p Format is that of `printf`. A conversion may read a string of
/// any kind through its pointer, and `%n` stores through it.
template <unsigned Format> void print(ModelBuilder &M) {
  static const llvm::Regex Counts("%[^a-zA-Z%]*[hljztqL]*n"),
      Strings("%[^a-zA-Z%]*l?[sS]");
  output<Format>(M);
  const auto *Literal =
      Format < M.size()
          ? dyn_cast<StringLiteral>(M.expression(Format)->IgnoreParenImpCasts())
          : nullptr;
  const StringRef Text = Literal ? Literal->getBytes() : "";
  for (unsigned I = Format + 1; I < M.size(); ++I) {
    if (!M.type(I)->isPointerType())
      continue;
    const QualType Pointee = M.type(I)->getPointeeType();
    if (!Pointee->isCharType() && (!Text.contains("%p") || Strings.match(Text)))
      M.bytes(Read, I);
    const bool MayCount =
        Literal ? Counts.match(Text)
                : Pointee->isIntegerType() && !Pointee->isCharType();
    if (MayCount && !Pointee.isConstQualified() &&
        !isa<StringLiteral>(M.expression(I)->IgnoreParenImpCasts()))
      M.touch(Write, ir::TouchKind::Elements, M.pointer(I),
              Pointee->isIntegerType() ? M.integer(1) : nullptr);
  }
}

void printBounded(ModelBuilder &M) {
  print<2>(M);
  if (M.size() > 0)
    M.bytes(Write, 0, M.number(1));
}

void printToString(ModelBuilder &M) {
  print<1>(M);
  if (M.size() > 0)
    M.bytes(Write, 0);
}

/// Strings may be read or written at any length; the rest are single objects.
void scan(ModelBuilder &M) {
  output<0>(M);
  for (unsigned I = nameOf(M) == "scanf" ? 1 : 2; I < M.size(); ++I) {
    if (M.type(I)->isPointerType() &&
        !M.type(I)->getPointeeType()->isCharType())
      M.store(pointee(M, I), M.unknown());
    else
      M.bytes(Write, I);
  }
}

template <ModelBuilder::Mode How> void transferItems(ModelBuilder &M) {
  ordered(M);
  M.bytes(How, 0, M.binary(ir::BinaryOp::Multiply, M.number(1), M.number(2)));
}

constexpr KnownFunction SystemModels[] = {
    {"memcpy memmove strncpy", 3, copyBytes},
    {"memset", 3, setBytes},
    {"memcmp", 3, compareBytes},
    {"strlen strcmp strncmp atoi atol atof getenv std::to_string", 0, strings},
    {"strcpy strcat", 2, copyString},
    {"malloc calloc aligned_alloc alloca fftw_malloc", 0, allocate},
    {"free fftw_free", 1, release},
    {"abs labs llabs div expect_with_probability assume prefetch constant_p "
     "is_constant_evaluated std::is_constant_evaluated "
     "std::__is_constant_evaluated std::setw "
     "std::setprecision omp_get_num_threads omp_get_max_threads",
     0, nothing},
    {"expect assume_aligned", 0, givesFirst},
    {"addressof std::addressof std::__addressof std::move std::forward "
     "std::as_const",
     1, givesFirst},
    {"omp_get_thread_num", 0, threadNumber},
    {"clock time gettimeofday clock_gettime getrusage omp_get_wtime std::now "
     "rand srand random "
     "drand48 srand48 lrand48 usleep sleep sched_yield",
     0, clockOrGenerator},
    {"rand_r", 1, seededGenerator},
    {"puts fputs putchar fputc putc fflush perror fopen fclose", 0, output<0>},
    {"printf", 0, print<0>},
    {"fprintf", 0, print<1>},
    {"snprintf", 0, printBounded},
    {"sprintf", 0, printToString},
    {"scanf fscanf sscanf", 0, scan},
    {"fwrite", 4, transferItems<Read>},
    {"fread", 4, transferItems<Write>},
};

} // namespace

llvm::ArrayRef<KnownFunction> systemModels() { return SystemModels; }

void modelMathematics(ModelBuilder &M) {
  results(M);
  // These also set `signgam`.
  M.effect(nameOf(M).starts_with("lgamma") || nameOf(M).starts_with("gamma")
               ? EffectKind::SetsLastResult
               : EffectKind::SetsErrorCode);
}

} // namespace shingle::compiler
