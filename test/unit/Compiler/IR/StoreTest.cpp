/// \file
/// Stores hand-built IR and loads it again.
#include "Compiler/IR/Store.h"
#include "../HandBuilt.h"
#include "Compiler/Effects/Dump.h"
#include "Compiler/IR/Dump.h"
#include "Support/Error.h"

namespace shingle::compiler {
namespace {

class Store : public HandBuilt {
protected:
  static std::string failureOf(const std::string &Text) try {
    ir::load(Text);
    return "";
  } catch (const Error &Failure) {
    return Failure.what();
  }

  /// The effects of a function's first statement, which is a loop.
  static std::string effectsIn(const ir::Module &Holder,
                               const ir::Function *Function) {
    const Node Loop = Function->body()->Parts.front();
    const Evaluation Found = findEffects(
        Holder, {.Statements = {Loop}, .Strips = {.Loops = {{Loop, Loop}}}},
        GlobalNames());
    return Found.Refused ? stableName(Found.Refused->Why)
                         : dump(Found, Holder.sources(), printC);
  }

  Variable Row = variable("row", Int, ir::Storage::Parameter);
  const ir::Function
      *Callee =
          function("fill", block({assign(at(Out, get(Row)), real())}), {Row}),
      *Caller = function(
          "caller",
          block({loop(I, N,
                      {call(Callee,
                            {binary(get(I), Multiply, number(0x7FFFFFFF))})}),
                 value(ir::ConstantData{std::string("\xFF\0\"", 3)}, Int),
                 communicate()}));
};

TEST_F(Store, GivesBackTheSameCodeWithTheSameEffects) {
  const auto Loaded = ir::load(store(Program, {Caller, Callee}));
  ASSERT_EQ(Loaded->Functions.size(), 2U);
  EXPECT_EQ(dump(*Loaded->Functions[0], Loaded->sources()),
            dump(*Caller, Program.sources()));
  EXPECT_EQ(effectsIn(*Loaded, Loaded->Functions[0]),
            effectsIn(Program, Caller));
  EXPECT_NE(effectsIn(Program, Caller).find("write out"), std::string::npos);
  EXPECT_EQ(ir::get<ir::MpiCall>(Loaded->Functions[0]->body()->Parts.back()).Op,
            &mpi::operation(mpi::Op::Allgather));
}

TEST_F(Store, MakesACalleeThatIsLeftOutExternal) {
  const auto Loaded = ir::load(store(Program, {Caller}));
  EXPECT_EQ(effectsIn(*Loaded, Loaded->Functions[0]), "shingle-unknown-callee");
}

TEST_F(Store, RefusesDamageAndOtherFormats) {
  const std::string Text = store(Program, {Caller});
  const auto With = [&](const std::string &Old, const char *New) {
    return std::string(Text).replace(Text.find(Old), Old.size(), New);
  };
  EXPECT_EQ(failureOf(Text), "");
  EXPECT_TRUE(failureOf("").starts_with("the stored IR is damaged"));
  EXPECT_TRUE(failureOf(Text.substr(0, Text.size() / 2))
                  .starts_with("the stored IR is damaged"));
  EXPECT_EQ(failureOf(With("2147483647", "2147483646")),
            "the stored IR is damaged: its checksum is wrong");
  EXPECT_EQ(failureOf(With("\"format\":3", "\"format\":2")),
            "the stored IR has format 2, and this Shingle reads format 3");
}

} // namespace

} // namespace shingle::compiler
