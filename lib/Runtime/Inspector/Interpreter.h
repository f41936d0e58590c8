// An abstract interpreter for inspectors. With the program's real addresses,
// nearly every value is known, and it simply runs the code. Where a test
// depends on data that is yet to come, it takes both ways and joins them.
//
// What it finds may be too much, never too little.
#ifndef SHINGLE_RUNTIME_INSPECTOR_INTERPRETER_H
#define SHINGLE_RUNTIME_INSPECTOR_INTERPRETER_H

#include "Messages.h"
#include "Routines.h"

#include <cmath>
#include <string>

namespace shingle::runtime::exchange {

/// This thread's, in seconds. An inspection is not to blame for the time in
/// which another process had the core.
double processorTime();

class Interpreter {
public:
  explicit Interpreter(const AddressSet &Written) : Memory(Written) {}

  /// The values of the keys of \p Site, for the site's \p Frame.
  static void computeKeys(const Routine &Site, const long long *Frame,
                          std::vector<Range> &Into);

  /// Runs the statements of a site.
  void runSite(const Routine &Site, std::span<const Range> SiteKeys);
  /// Runs a call that the program may or may not make, and so reads only memory
  /// that is mapped.
  void runPerhaps(const Routine &Callee, std::span<const Range> Arguments);
  void run(std::span<const Code> Statements) {
    for (const Code &Each : Statements)
      if (Leaving == Stays)
        execute(Each);
  }
  Range evaluate(const Code &Value) {
    return Value.Op == inspector::Op::Register   ? at(Value.A)
           : Value.Op == inspector::Op::Constant ? Range::of(Value.A)
                                                 : compute(Value);
  }
  /// The inspector that \p Call leads to. If there is none, this gives up.
  const Routine *calleeOf(const Code &Call);
  void call(const Code &Call, const Routine &Callee);

  Range &at(int64_t Register) { return Registers[Base + Register]; }
  /// Makes any value of each register that \p Within may set.
  void forget(const Code &Within);

  /// Whether the code under way may be reached, and whether it is sure to be.
  bool reached() const { return Leaving == Stays; }
  bool certain() const { return reached() && !Memory.Now.Speculative; }

  /// Whether each dense range since `recover` rises with the counter of the
  /// stretch, and each test has had one outcome for all its iterations.
  bool isLinear() const { return !Mirrored && !Blurred; }
  void noteSweep() { Blurred = true; }

  /// The run halts soon after so many \p Seconds of processor time.
  void allow(double Seconds);
  bool outOfTime() const { return OutOfTime; }
  /// Counts an iteration or a call. Gives false if that has halted the run.
  bool spend();

  /// Why a run halts in the last iteration, which is no fault.
  static constexpr const char *TimeLoopEnds = "the time loop ends";
  /// Ends the run, for a reason if there is a fault.
  void halt(std::string Why = "");
  bool halted() const { return Leaving == Halts; }
  /// Goes on after a piece of code, however that has ended.
  void recover();
  /// Takes back a halt within a sweep, which no way can leave.
  void resume();
  /// The present way adds nothing to those that are parked.
  void abandon() { Leaving = Aborts; }

  /// Runs one of two ways as \p Test says, or both.
  template <class Then, class Else>
  void branch(const Range &Test, Then IfSo, Else IfNot);
  /// Runs \p Act as code that may run any number of times, though it is safe to
  /// look at what it would read.
  template <class Action> void weakly(Action Act);

  // How a block is left.
  void leave(int64_t Label) { Leaving = Label; }
  /// Sets the present way aside until its block ends, and takes up \p Other.
  void switchTo(std::vector<Range> Other);
  void endBlock(int64_t Label);
  std::vector<Range> frame() const {
    return {Registers.begin() + Base, Registers.end()};
  }
  /// Lets the way with the registers \p Other run into the present one.
  void merge(const std::vector<Range> &Other);
  size_t waysParked() const { return Waiting.size(); }

  InspectedMemory Memory;
  Messages Mpi{Memory};

  /// If set, this gets the steps of a kernel. Else they are ordinary code.
  std::function<void(const Code &)> OnStep;
  /// Only an exchange may communicate.
  bool InExchange = false;
  /// The site is in a parallel region, and only this thread is known to run it.
  bool AloneInTeam = false;
  /// A loop may be summed up by the hull of its addresses.
  bool Coarse = false;
  /// So many iterations of a loop around are evaluated at once.
  int64_t Iterations = 1;
  /// Counts down, and the run is given up at zero.
  int64_t Fuel = 0;

  /// The code did something whose order shows.
  bool HasEffect = false;
  /// It may use a file, or change where an array of Fortran is.
  bool UsesFiles = false, MovesArray = false;
  /// A call that leads into this file ends the run.
  const Unit *Barred = nullptr;
  std::string Failure;
  /// The failure may not come again, though all inputs are the same.
  bool MayPass = false;

  /// Set during a sweep, which halts the run on what it cannot sum up.
  bool Sweeping = false;

private:
  /// Values of Leaving, beside the labels.
  static constexpr int64_t Stays = -1, Aborts = -2, Halts = -3;

  Range compute(const Code &Value);
  Range index(const Code &Value);
  Range load(const Code &Value);
  Range scale(const Range &A, const Range &B);
  Range elements(const Code &Value);
  Handle handle(const Code &Value);
  void execute(const Code &Statement);
  void touch(const Code &Statement);
  void select(const Code &Switch);
  void unordered(const Code &Statement);
  void finally(const Code &Statement);
  void communicate(const Code &Statement);
  void park();
  void speculate();

  const Unit *Home = nullptr;
  std::span<const Range> Keys;
  /// The frames of the calls under way. The present one begins at Base.
  std::vector<Range> Registers;
  int64_t Base = 0;
  int Depth = 0;

  int64_t Leaving = Stays;
  /// The ways that have left for the end of a block, while another goes on.
  struct Parked {
    int Depth;
    int64_t Label;
    std::vector<Range> Registers;
  };
  std::vector<Parked> Waiting;
  int Undecided = 0;
  /// Some dense range of this piece may run against its loop's counter.
  bool Mirrored = false;
  /// The piece has swept a loop, or taken both ways of a test.
  bool Blurred = false;

  double Deadline = INFINITY;
  unsigned Spent = 0;
  bool OutOfTime = false;
};

template <class Then, class Else>
void Interpreter::branch(const Range &Test, Then IfSo, Else IfNot) {
  if (!Test.mayBe(0))
    return IfSo();
  if (Test.known())
    return IfNot();
  std::vector<Range> Before = frame();
  ++Undecided;
  speculate();
  IfSo();
  const bool Rejoins = reached();
  const std::vector<Range> After = Rejoins ? frame() : std::vector<Range>();
  switchTo(std::move(Before));
  IfNot();
  if (Rejoins)
    merge(After);
  --Undecided;
  speculate();
}

template <class Action> void Interpreter::weakly(Action Act) {
  ++Memory.Tentative;
  const int64_t Outside =
      std::exchange(Memory.Now.WeakBelow, Memory.nextBlock());
  Act();
  --Memory.Tentative;
  if (!Memory.Now.Speculative && !Memory.Tentative)
    Memory.Now.WeakBelow = Outside;
}

} // namespace shingle::runtime::exchange

#endif
