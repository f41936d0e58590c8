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

/// Whether \p Variable is declared without a value, and never assigned one.
bool isOnlyFilledIn(const VarDecl *Variable) {
  const FunctionDecl *Function = Variable && Variable->isLocalVarDecl() &&
                                         Variable->hasLocalStorage() &&
                                         !Variable->hasInit()
                                     ? outermostFunction(Variable)
                                     : nullptr;
  bool Assigned = !Function;
  walk(Function ? Function->getBody() : nullptr, [&](const Stmt *S) {
    const auto *Store = dyn_cast<BinaryOperator>(S);
    return !(Assigned |=
             Store && Store->isAssignmentOp() &&
             variableOf(Store->getLHS()) == Variable &&
             !Store->getRHS()->IgnoreParenCasts()->isNullPointerConstant(
                 Variable->getASTContext(), Expr::NPC_NeverValueDependent));
  });
  return !Assigned;
}

/// A `posix_memalign` that fails leaves its pointer as it was.
void allocateInto(ModelBuilder &M) {
  const Expr *Given = M.expression(0)->IgnoreParenCasts();
  const QualType Own = Given->getType()->getPointeeType(),
                 Type = !Own.isNull() && Own->isPointerType()
                            ? Own
                            : M.type(0)->getPointeeType();
  const auto *Address = dyn_cast<UnaryOperator>(Given);
  const auto Pointer = [&] {
    return M.designate(ir::Convert{ir::Conversion::Retype, M.argument(0)},
                       Type);
  };
  const ModelBuilder::Node Block = M.value(ir::Allocate{}, Type);
  M.store(Pointer(),
          Address && Address->getOpcode() == UO_AddrOf &&
                  isOnlyFilledIn(variableOf(Address->getSubExpr()))
              ? Block
              : M.value(ir::Choice{M.unknown(), Block,
                                   M.value(ir::Load{Pointer()}, Type)},
                        Type));
}

/// The program may not write to the environment's strings, unless it has put
/// its own there.
void environment(ModelBuilder &M) {
  strings(M);
  const ASTContext &Context = M.L.TU.Context;
  if (llvm::none_of(Context.getTranslationUnitDecl()->lookup(
                        &Context.Idents.get("putenv")),
                    [](const Decl *Each) { return Each->isReferenced(); }))
    M.gives(M.value(ir::ConstantData{}, M.Cause->getType()));
}

void parseNumber(ModelBuilder &M) {
  M.bytes(Read, 0);
  results(M);
  M.effect(EffectKind::SetsErrorCode);
}

void absolute(ModelBuilder &M) {
  using enum ir::BinaryOp;
  M.gives(M.binary(Maximum, M.number(0),
                   M.binary(Subtract, M.integer(0), M.number(0))));
}

/// glibc's `isalpha` and `toupper` are macros, which look into constant tables.
void characterTable(ModelBuilder &M) {
  const QualType Table = M.Cause->getType()->getPointeeType();
  M.gives(
      M.designate(ir::Temporary{M.value(ir::ConstantData{}, Table)}, Table));
}

void sortItems(ModelBuilder &M) {
  for (const ModelBuilder::Mode How : {Read, Write})
    M.bytes(How, 0, M.binary(ir::BinaryOp::Multiply, M.number(1), M.number(2)));
  const auto *Named =
      dyn_cast<DeclRefExpr>(M.expression(3)->IgnoreParenCasts());
  Callbacks Comparison;
  if (const FunctionDecl *Own =
          Named ? Named->getDecl()->getAsFunction() : nullptr)
    Comparison.Functions.insert(Own);
  Comparison.Indirect = Comparison.Functions.empty();
  M.callBack(Comparison);
}

void release(ModelBuilder &M) { M.add(ir::Free{M.pointer(0)}); }

void threadNumber(ModelBuilder &M) { M.effect(EffectKind::ThreadNumber); }

void clockOrGenerator(ModelBuilder &M) {
  ordered(M);
  results(M);
}

/// Reads the object that its first argument points at.
void orderedWithInput(ModelBuilder &M) {
  ordered(M);
  M.add(ir::Load{pointee(M, 0)}, M.type(0)->getPointeeType());
  results(M);
}

void generatorOf48Bits(ModelBuilder &M) {
  ordered(M);
  for (const ModelBuilder::Mode How : {Read, Write})
    M.touch(How, ir::TouchKind::Elements, M.pointer(0), M.integer(3));
}

void readLine(ModelBuilder &M) {
  ordered(M);
  M.bytes(Write, 0, M.number(1));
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

/// What printing may do through the `va_list` that is argument \p I.
void useList(ModelBuilder &M, unsigned I) {
  for (const ModelBuilder::Mode How : {Read, Write})
    M.touch(How, ir::TouchKind::Anything, M.argument(I));
}

void changeList(ModelBuilder &M) { M.bytes(Write, 0); }

/// The copy may pass for a callee's own list, so this counts as a use.
void copyList(ModelBuilder &M) {
  useList(M, 1);
  changeList(M);
}

/// The `v` forms of `printf`, with a list after argument \p Format.
template <unsigned Format> void printList(ModelBuilder &M) {
  output<Format>(M);
  useList(M, Format + 1);
}

template <void (*Print)(ModelBuilder &)> void printBounded(ModelBuilder &M) {
  Print(M);
  if (M.size() > 0)
    M.bytes(Write, 0, M.number(1));
}

template <void (*Print)(ModelBuilder &)> void printToString(ModelBuilder &M) {
  Print(M);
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
    {"strlen strcmp strncmp atoi atol atof atoll std::to_string", 0, strings},
    {"getenv secure_getenv", 1, environment},
    {"strtol strtoll strtoul strtoull", 3, parseNumber, true},
    {"strtod strtof", 2, parseNumber, true},
    {"strcpy strcat", 2, copyString},
    {"malloc calloc aligned_alloc alloca memalign valloc fftw_malloc "
     "fftw_alloc_real fftw_alloc_complex",
     0, allocate},
    {"posix_memalign", 3, allocateInto, true},
    {"free fftw_free", 1, release},
    {"qsort", 4, sortItems, true},
    {"abs labs llabs", 1, absolute},
    {"__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc", 0,
     characterTable},
    {"tolower toupper isalnum isalpha isdigit islower ispunct isspace isupper "
     "difftime getpid",
     0, nothing},
    {"div expect_with_probability assume prefetch constant_p "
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
    {"nanosleep rand_r", 0, orderedWithInput},
    {"erand48 nrand48 jrand48", 1, generatorOf48Bits, true},
    {"fgets", 3, readLine, true},
    {"fgetc getc getchar feof ferror", 0, ordered},
    {"puts fputs putchar fputc putc fflush perror fopen fclose", 0, output<0>},
    {"printf", 0, print<0>},
    // Under `_FORTIFY_SOURCE`, glibc's macros call the `_chk` forms.
    {"fprintf __printf_chk", 0, print<1>},
    {"__fprintf_chk", 0, print<2>},
    {"snprintf", 0, printBounded<print<2>>},
    {"__snprintf_chk", 0, printBounded<print<4>>},
    {"sprintf", 0, printToString<print<1>>},
    {"__sprintf_chk", 0, printToString<print<3>>},
    {"va_start va_end", 0, changeList},
    {"va_copy", 2, copyList},
    {"vprintf", 2, printList<0>, true},
    {"vfprintf", 3, printList<1>, true},
    {"vsnprintf", 4, printBounded<printList<2>>, true},
    {"vsprintf", 3, printToString<printList<1>>, true},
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
