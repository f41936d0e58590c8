// How Fortran begins an exchange site and runs a kernel. It cannot call the
// inline functions of kernels.h, so these do. See exchanges.fi.
#include "Runtime/Mpi/Address.h"
#include "Shared/InspectorCode.h"
#include "shingle/shingle.h"

#include <array>
#include <utility>

using namespace shingle;
using namespace shingle::runtime;

namespace {

/// The type shingle_spans.
struct Spans {
  const shingle_int *Next;
  shingle_int First, Last, Step, From, To, More;

  void begin(shingle_span Present, shingle_int Start, shingle_int Bound,
             shingle_int Stride) {
    First = Start;
    Last = Bound;
    Step = Stride;
    enter(Present);
  }

  void enter(shingle_span Present) {
    More = shingle_in_span(Present);
    Next = More && Present.next_ && *Present.next_ != shingle_end()
               ? Present.next_
               : nullptr;
    From = shingle_span_from(Present, First);
    To = shingle_span_until(Present, Step < 0 ? 1 : -1, Last);
  }
};

/// Calls the interior of \p Closure with one argument for each of \p Index.
template <size_t... Index>
void runInterior(const shingle_kernel *Kernel, const void *Closure) {
  const auto *Words = static_cast<const shingle_int *>(Closure);
  using Interior = void(const shingle_kernel **, decltype(pointerTo(Index))...);
  reinterpret_cast<Interior *>(pointerTo(Words[0]))(
      &Kernel, pointerTo(Words[2 + Index])...);
}

template <size_t... Index>
constexpr shingle_interior *runnerWith(std::index_sequence<Index...>) {
  return runInterior<Index...>;
}

/// By the number of arguments.
constexpr auto Runners = []<size_t... Count>(std::index_sequence<Count...>) {
  return std::array{runnerWith(std::make_index_sequence<Count>())...};
}(std::make_index_sequence<inspector::MostInteriorArguments + 1>());

} // namespace

extern "C" {

const shingle_kernel *shingle_exchange_at(shingle_site *Handle,
                                          const shingle_int *Table, int Routine,
                                          const shingle_int *Frame,
                                          const shingle_int *Closure) {
  return shingle_begin_exchange(Handle, Table, Routine, Frame,
                                Runners.at(Closure[1]), Closure);
}

void shingle_run_closure(const shingle_kernel *Kernel,
                         const shingle_int *Closure) {
  Runners.at(Closure[1])(Kernel, Closure);
}

void shingle_take_kernel(const shingle_kernel **Kernel) {
  *Kernel = shingle_borrow_kernel();
}

void shingle_ask_to_enter(const shingle_kernel *Kernel, int Step, int *Enters) {
  *Enters = shingle_enters(Kernel, Step);
}

void shingle_find_pass(const shingle_kernel *Kernel, int Step,
                       const shingle_pass **Pass) {
  *Pass = shingle_pass_of(Kernel, Step);
}

void shingle_outer_spans(Spans *Loop, const shingle_pass *Pass,
                         shingle_int First, shingle_int Last,
                         shingle_int Step) {
  Loop->begin(shingle_outer_span(Pass), First, Last, Step);
}

void shingle_row_spans(Spans *Loop, const shingle_pass *Pass, int Levels,
                       shingle_int I, shingle_int J, shingle_int K,
                       shingle_int First, shingle_int Last, shingle_int Step) {
  Loop->begin(shingle_row_span(Pass, Levels, I, J, K), First, Last, Step);
}

void shingle_advance_span(Spans *Loop) {
  Loop->enter(shingle_span_at(Loop->Next, 0));
}

int shingle_is_due(const shingle_pass *Pass, int Levels, shingle_int I,
                   shingle_int J, shingle_int K) {
  return shingle_due(Pass, Levels, I, J, K);
}

} // extern "C"
