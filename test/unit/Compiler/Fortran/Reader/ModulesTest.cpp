/// \file
/// Modules that gfortran has compiled, as a source that uses them sees them.
#include "Reading.h"

#include "Support/Process.h"

using namespace shingle;
using namespace shingle::compiler;
using namespace shingle::compiler::fortran;

namespace {

class Modules : public Reading {
protected:
  void compile(const std::string &Text) {
    const std::filesystem::path Source = Folder.path() / "modules.f90";
    writeFileAtomically(Source, Text);
    const Completion Done = run({{SHINGLE_GFORTRAN, "-fsyntax-only", "-fopenmp",
                                  "-J", Folder.path(), Source}});
    ASSERT_TRUE(Done.succeeded()) << Done.Errors;
  }
};

} // namespace

TEST_F(Modules, KeepAnEntityOneUnderAllItsNames) {
  compile(R"(
module home
  use iso_fortran_env, only: wp => real64
  real(wp), allocatable :: grid(:, :)
  integer, parameter :: steps(2) = [-1, 4]
  character(*), parameter :: word = 'it''s\'
end
module relay
  use home, field => grid
end)");
  const Scope &Main = unit(R"(
use home
use relay, only: mine => field, wp
real(wp) x(steps(1):len(word))
mine = grid
end)");
  EXPECT_EQ(Main.Unread, "");
  EXPECT_EQ(Main.Names.at("mine"), Main.Names.at("grid"));
  EXPECT_EQ(Main.Names.at("mine")->Owner->Name, "home");
  EXPECT_EQ(dump(*Main.Names.at("mine")),
            "grid: real(8)[_:_ _:_] allocatable saved");
  EXPECT_EQ(dump(*Main.Names.at("x")), "x: real(8)[-1:5]");
}

TEST_F(Modules, KeepPrivateTypesAndComponents) {
  compile(R"(
module m
  private
  type base
    integer(2), private :: hidden = 1
    procedure(), pointer, nopass :: hook
  end type
  type, extends(base) :: whole
    type(whole), pointer :: next
    real :: v(0:2)
  end type
  type(whole), public :: state
end)");
  const Symbol &State = *unit("use m\nstate%v = 0\nend").Names.at("state");
  const DerivedType &Whole = *State.Ty.Derived;
  std::string Layout;
  for (const DerivedType *Each : {Whole.Extends, &Whole})
    for (const Symbol *Member : Each->Components)
      Layout += "\n" + dump(*Member);
  EXPECT_EQ(Layout, R"(
hidden: integer(2)
hook: untyped pointer
base: type(m::base)
next: type(m::whole) pointer
v: real(4)[0:2])");
  EXPECT_TRUE(Whole.Initialized);
  EXPECT_FALSE(State.Private);
  EXPECT_TRUE(State.Owner->Names.at("whole")->Private);
}

TEST_F(Modules, KeepSharedStorage) {
  Options.OpenMp = true;
  compile(R"(
module m
  integer unnamed(3), a(4), b, own
  common /block/ unnamed, a
  equivalence (a(2), b)
  !$omp threadprivate(own)
end)");
  const Scope &Main = unit("use m\nb = own\nend");
  EXPECT_EQ(Main.Names.at("b")->Common, "block");
  EXPECT_EQ(Main.Names.at("b")->CommonOffset, 16);
  EXPECT_TRUE(Main.Names.at("own")->ThreadPrivate);
}

TEST_F(Modules, ResolveGenericsOperatorsAndBindings) {
  compile(R"(
module m
  type t
  contains
    procedure :: plus
    generic :: operator(+) => plus
    final :: free
  end type
  interface put
    module procedure one
    subroutine many(buffer, count)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: buffer
      real buffer(*)
    end
  end interface
  interface operator(.twice.)
    module procedure twice
  end interface
  private one
contains
  subroutine one(x)
  end
  subroutine free(x)
    type(t) x
  end
  real function plus(a, b)
    class(t), intent(in) :: a, b
  end
  real function twice(x)
    intent(in) x
  end
end
module relay
  use m
end)");
  EXPECT_EQ(body(R"(
use m
use relay
type(t) a
call put(.twice. (a + a))
call put(count=1., buffer='a')
end)"),
            R"(
(call m::one as put (call m::twice (brackets (call m::plus a a))))
(call many as put 'a' 1.)
)");
  const Scope &Main = *Tree->File->Contained.back();
  EXPECT_EQ(Main.Unread, "");
  EXPECT_TRUE(Main.Names.at("a")->Ty.Derived->RunsCode);
}

TEST_F(Modules, KeepATypeAndItsConstructorsOne) {
  compile(R"(
module m
  type t
    integer :: set = 1, unset
  end type
  type holder
    type(t) part
  end type
  interface t
    module procedure make
  end interface
contains
  type(t) function make(x)
  end
end
module relay
  use m
end)");
  EXPECT_EQ(body("use m\nuse relay\ntype(t) a\ntype(holder) b\n"
                 "a = t(1.)\nb%part = t(1, 2)\nend"),
            R"(
a = (call m::make as t 1.)
b%part = (make 1 2)
)");
  const Scope &Main = *Tree->File->Contained.back();
  EXPECT_EQ(Main.Unread, "");
  EXPECT_TRUE(Main.Names.at("b")->Ty.Derived->Initialized);
}

TEST_F(Modules, GiveASubmoduleItsParents) {
  compile(R"(
module m
  integer, private :: secret
  interface
    module subroutine work(n)
      integer(8) n
    end
  end interface
end
submodule (m) middle
  real shared
end)");
  const Scope &Work = *unit(R"(
submodule (m:middle) last
contains
  module procedure work
    shared = secret + n
  end
end)")
                           .Contained.at(0);
  EXPECT_EQ(Work.Unread + Work.MissingModule, "");
  EXPECT_EQ(dump(Work.Body), "shared = (+ m::secret n)\n");
  EXPECT_EQ(dump(*Work.Dummies.at(0)), "n: integer(8) dummy");
  EXPECT_EQ(Work.Self->Owner->Name, "m");
}

TEST_F(Modules, LeaveOutWhatNoOneNamesUnlessItHidesAnIntrinsic) {
  compile("module m\ninteger wanted, spare, lbound\nend");
  const auto &Names = unit("use m\n! wanted\nend").Names;
  EXPECT_TRUE(Names.contains("wanted"));
  EXPECT_FALSE(Names.contains("spare"));
  EXPECT_TRUE(Names.contains("lbound"));
}

TEST_F(Modules, NameAFileThatIsNotGfortrans) {
  writeFileAtomically(Folder.path() / "m.mod", "!mod$ v1 sum:0\n");
  EXPECT_NE(unit("use m\nend").Unread.find("m.mod: it was not written by"),
            std::string::npos);
}
