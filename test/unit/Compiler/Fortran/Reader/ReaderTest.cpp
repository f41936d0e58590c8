/// \file
/// What the reader makes of one source: its places, its statements, and what it
/// does not understand.
#include "Reading.h"

using namespace shingle;
using namespace shingle::compiler;
using namespace shingle::compiler::fortran;

TEST_F(Reading, KeepsPlacesThroughMarkersAndCarriageReturns) {
  const Scope &Main = unit("\xEF\xBB\xBFi = 1; J = &\r\n"
                           "# 40 \"b.F90\"\r\n"
                           "\t& 2 ! two\r\n"
                           "07 K = i +  j\r\n"
                           "end\r\n");
  EXPECT_EQ(text(Main.Body[0]->Head), "i = 1");
  EXPECT_TRUE(text(Main.Body[1]->Head).ends_with("\t& 2"));
  const Statement &Last = *Main.Body[2];
  EXPECT_EQ(text(Last.Head), "K = i +  j");
  EXPECT_EQ(Last.Head.Label, 7);
  EXPECT_EQ(as<Assignment>(&Last)->Value->Text, "i +  j");
  EXPECT_EQ(Tree->Text.resolve(Last.Head.Begin),
            (FilePosition{"b.F90", 41, 4}));
}

TEST_F(Reading, FindsTheEndsOfLabelledLoopsInFixedForm) {
  Options.Form = {.Fixed = true, .Columns = 72};
  const Scope &Main = unit("      DO 10 I = 1, 3\n"
                           "\tDO 1 0 J = 1,\n"
                           "\t1 4\n"
                           "   10 K = I" +
                           std::string(61, ' ') +
                           "+ J\n"
                           "      DO 20 I = 1, 3\n"
                           "        K = -1\n"
                           "   20 END DO\n"
                           "      END\n");
  EXPECT_EQ("\n" + dump(Main.Body), R"(
do i=1,3 to 10
  do j=1,4 to 10 shared
    10: k = i
do i=1,3
  k = -1
)");
  EXPECT_EQ(text(Main.Body[0]->Tail), "K = I");
  EXPECT_EQ(text(Main.Body[1]->Tail), "END DO");
  EXPECT_EQ(Main.Body[1]->Tail.Label, 20);
}

TEST_F(Reading, EndsTheDeclarationsAtAnIncludeLine) {
  writeFileAtomically(Folder.path() / "d.h", "real x(3)\r\nx(1) = 2\r\n");
  const Scope &Main = unit("program p\ninclude 'd.h'\nx(2) = 1\nend\n");
  EXPECT_EQ(text({Main.Head.Begin, Main.EndOfSpecification}),
            "program p\ninclude 'd.h'");
  EXPECT_EQ(text(Main.Body[0]->Head), "x(1) = 2");
  EXPECT_FALSE(Tree->Text.isInMainFile(Main.Body[0]->Head.Begin));
}

TEST_F(Reading, RefusesConditionsThatOnlyFlangWouldObey) {
  writeFileAtomically(Folder.path() / "d.h", "i = 1\n#if 0\ni = 2\n#endif\n");
  const ReadResult Result = read("a.f90", "include 'd.h'\nend\n", Options);
  ASSERT_EQ(Result.Errors.size(), 1U);
  EXPECT_EQ(Result.Errors[0].At.Line, 2U);
}

TEST_F(Reading, ResolvesCallsAndSortsTheirArguments) {
  EXPECT_EQ(body(R"(
module m
  type t
    real v
  contains
    procedure, pass(self) :: scale
  end type
  type, extends(t) :: u
  end type
  interface operator(+)
    module procedure add
  end interface
contains
  subroutine scale(by, self, twice)
    class(t) self
    logical, optional :: twice
  end
  real function add(a, b)
    type(t), intent(in) :: a, b
  end
end
subroutine s(a, b, c, x)
  use m
  type(t) a
  class(t) b
  type(u) c
  real x(:)
  call a%scale(2.)
  call b%scale(twice=.true., by=1.)
  c%v = (a + a) + (+f(x(1)))
  y = sum(x, mask=x > 0) + dsqrt(2d0)
end)"),
            R"(
(call m::scale 2. a _)
(dynamic m::scale 1. b .true.)
c%t%v = (+ (brackets (call m::add a a)) (brackets (+ (call f x[1]))))
y = (+ (intrinsic sum x _ (> x 0)) (intrinsic sqrt 2d0))
)");
}

TEST_F(Reading, ListsWhatInputAndOutputTouch) {
  EXPECT_EQ(body(R"(
character(9) line
real x(3)
namelist /group/ x, k
write (line, *, err=1) k, (x(i), i = 1, 3)
read (line, *, iostat=k) x
1 read (*, group)
end)"),
            R"(
internal uses k (do i=1,3 x[i]) sets line i goto 1
internal uses line sets k x
1: terminal sets x k
)");
}

TEST_F(Reading, ReadsDirectivesOnlyUnderOpenMp) {
  const std::string Text = R"(
!$omp parallel do reduction(max:k) &
!$omp& schedule(static, 4)
do i = 1, 9
  !$ k = i
end do
end)";
  EXPECT_EQ(body(Text), "\ndo i=1,9\n");
  Options.OpenMp = true;
  EXPECT_EQ(body(Text), R"(
omp parallel do (reduction max k) (schedule static 4)
  do i=1,9
    k = i
)");
}

TEST_F(Reading, TrustsNoValueThatGfortranMightNotShare) {
  const Scope &Main = unit(R"(
type t
  real, allocatable :: a(:)
end type
type(t) x
integer v(3)
k = storage_size(k) + 1
k = storage_size(x) + 1
v = [(i + 1, i = 1, 3)]
k = size([f(1.)])
end)");
  const auto Value = [&](int Index) {
    return as<Assignment>(Main.Body[Index])->Value;
  };
  EXPECT_EQ(Value(0)->Constant, 33);
  EXPECT_FALSE(Value(1)->Constant);
  EXPECT_FALSE(Value(3)->Constant);
  EXPECT_FALSE(
      as<ImpliedDo>(as<Constructor>(Value(2))->Values[0])->Values[0]->Constant);
}

TEST_F(Reading, HonoursDefaultKindsAndSaving) {
  Options.RealKind = 8;
  Options.SaveAll = true;
  EXPECT_EQ(dump(*unit("subroutine s\nx = 1\nend").Names.at("x")),
            "x: real(8) saved");
}

TEST_F(Reading, ConfinesWhatFlangRejects) {
  EXPECT_EQ(body(R"(
subroutine doubtful(x)
  real(kind=unknown()) x
end
subroutine lacking
  use absent
contains
  subroutine inner
  end
end
subroutine sound(x)
  implicit none
  real x
  x = rand()
  call doubtful(1, 2)
  call other(*1)
1 end)"),
            R"(
<opaque: a statement that Flang rejects>
(call doubtful 1 2)
<opaque: an alternate return>
  goto 1
)");
  const auto &Units = Tree->File->Contained;
  EXPECT_NE(Units[0]->Unread, "");
  EXPECT_EQ(Units[1]->Contained[0]->MissingModule, "absent");
  EXPECT_EQ(Units[2]->Unread + Units[2]->MissingModule, "");
}

TEST_F(Reading, NamesTheUsersLineOfASyntaxError) {
  const ReadResult Result =
      read("a.f90", "# 7 \"b.F90\"\ni = 1\nj = = 2\nend\n", Options);
  EXPECT_FALSE(Result.Tree);
  ASSERT_FALSE(Result.Errors.empty());
  EXPECT_EQ(Result.Errors[0].At.File, "b.F90");
  EXPECT_EQ(Result.Errors[0].At.Line, 8U);
}
