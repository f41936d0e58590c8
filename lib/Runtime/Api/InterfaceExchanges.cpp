// The C interface of exchange sites, and of their kernels.
#include "Handle.h"
#include "Runtime/Exchange/Task.h"
#include "Runtime/Mpi/Fatal.h"
#include "Support/Scoped.h"

using namespace shingle::runtime;
using namespace shingle::runtime::exchange;

namespace {

[[gnu::tls_model("initial-exec")]] thread_local const shingle_kernel *Lent =
    nullptr;

/// The schedule of \p Pass, if this thread carries its variables.
const NestSchedule *carrying(const shingle_pass *Pass) {
  const auto *Nest = static_cast<const NestSchedule *>(Pass);
  return Nest && Nest->Done > 0 && pthread_equal(Nest->Carrier, pthread_self())
             ? Nest
             : nullptr;
}

} // namespace

void shingle_add_inspectors(int Format, const char *const *Lines,
                            const shingle_int *Symbols, int SharesMemory) {
  if (Format >= 1 && Format <= shingle::inspector::InspectorFormat)
    addUnit(Lines, Symbols, SharesMemory, Binding::C);
}

void shingle_remove_inspectors(const shingle_int *Symbols) {
  removeUnit(Symbols);
}

// The site

const shingle_kernel *
shingle_begin_exchange(shingle_site *Handle, const shingle_int *Symbols,
                       int Routine, const shingle_int *Frame,
                       shingle_interior *Interior, const void *Closure) {
  static const bool HasWorld = hasWorld();
  if (!Handle || !HasWorld)
    return nullptr;
  const shingle::Scoped Kept(errno, errno);
  Task &Own = Task::of(siteOf(*Handle));
  if (Own.bypasses())
    return nullptr;
  Handle->state_ = &Own;
  return Own.begin(
      {Symbols, Routine, Frame, Interior, Closure, __builtin_frame_address(0)});
}

void shingle_start_exchange(shingle_site *Handle) {
  if (Task *Own = currentTask(Handle))
    Own->startExchange();
}

void shingle_end_exchange(shingle_site *Handle) {
  if (Task *Own = currentTask(Handle))
    Own->endExchange();
}

// The kernel

int shingle_is_early(const shingle_kernel *Kernel) {
  return Kernel && Kernel->Due >= 0;
}

int shingle_stops(const shingle_kernel *Kernel, int Step) {
  return Kernel && Kernel->Due >= 0 && Kernel->Due <= Step;
}

int shingle_enters(const shingle_kernel *Kernel, int Step) {
  if (Kernel && Kernel->Due >= 0 && Kernel->Due != Step)
    return 0;
  const shingle_kernel::Step *Found = Kernel ? Kernel->find(Step) : nullptr;
  if (Found && Found->Callee && Found->Callee->TakesPart)
    Lent = Found->Callee.get();
  return 1;
}

const shingle_kernel *shingle_borrow_kernel() {
  return std::exchange(Lent, nullptr);
}

const shingle_pass *shingle_pass_of(const shingle_kernel *Kernel, int Step) {
  if (Kernel && Kernel->Due >= 0 && Kernel->Due != Step)
    return &NestSchedule::none();
  const shingle_kernel::Step *Found = Kernel ? Kernel->find(Step) : nullptr;
  return Found && Found->Nest && Found->Nest->Done > 0 ? Found->Nest.get()
                                                       : nullptr;
}

void shingle_prefetch(const shingle_pass *Pass, const shingle_int *Place) {
  static_cast<const NestSchedule *>(Pass)->prefetch(Place);
}

void shingle_restore(const shingle_pass *Pass, int Slot, void *Value,
                     int Bytes) {
  if (const NestSchedule *Nest = carrying(Pass);
      Nest && Slot < std::ssize(Nest->Carried))
    Nest->Carried[Slot].copy(static_cast<char *>(Value), Bytes);
}

void shingle_save(const shingle_pass *Pass, int Slot, const void *Value,
                  int Bytes) {
  if (const NestSchedule *Nest = carrying(Pass); Nest && Nest->early_) {
    Nest->Carried.resize(std::max<size_t>(Nest->Carried.size(), Slot + 1));
    Nest->Carried[Slot].assign(static_cast<const char *>(Value), Bytes);
  }
}
