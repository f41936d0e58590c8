// How a Fortran file enters its inspectors, and finds the addresses that they
// name. See exchanges.fi.
#include "Runtime/Api/Fortran.h"
#include "Runtime/Inspector/Routines.h"

#include <atomic>
#include <cstring>
#include <dlfcn.h>

using namespace shingle;
using namespace shingle::runtime;
using namespace shingle::runtime::exchange;

namespace {

/// The table that is being filled in. Its loader holds the mutex.
struct {
  std::mutex Mutex;
  shingle_int *Symbols = nullptr, *IsClosed = nullptr;
  std::string Text;
} Open;

/// MPI may not be up yet to tell this, but each family fixes it.
constexpr int OwnWorld = SHINGLE_MPI_FAMILY == 1 ? 0x44000000 : 0;

/// Fortran runs no code as a library is unloaded either, so one whose table the
/// runtime reads must stay.
void keepLoaded(const void *Data) {
  if (Dl_info Holder; dladdr(Data, &Holder))
    dlopen(Holder.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

} // namespace

extern "C" {

void shingle_load_table(void (*Loader)(shingle_int **), shingle_int **Table) {
  Loader(Table);
}

int shingle_opens_table(shingle_int *Symbols, int Entries,
                        shingle_int **Table) {
  *Table = Symbols;
  const std::atomic_ref IsClosed(Symbols[Entries]);
  if (IsClosed)
    return 0;
  std::unique_lock Lock(Open.Mutex);
  if (IsClosed)
    return 0;
  Lock.release();
  Open.Symbols = Symbols;
  Open.IsClosed = &Symbols[Entries];
  return 1;
}

void shingle_add_line(const char *Line) { Open.Text.append(Line) += '\n'; }

void shingle_close_table(int Format, int SharesMemory, int World) {
  const std::lock_guard Lock(Open.Mutex, std::adopt_lock);
  // Like the table, these last as long as the process.
  static auto *Texts = new std::deque<std::string>;
  static auto *Lines = new std::deque<std::array<const char *, 2>>;
  Lines->push_back({Texts->emplace_back(std::exchange(Open.Text, {})).c_str()});
  keepLoaded(Open.Symbols);
  if (Format <= inspector::InspectorFormat &&
      (World == -1 || World == OwnWorld))
    addUnit(Lines->back().data(), Open.Symbols, SharesMemory, Binding::Fortran);
  std::atomic_ref(*Open.IsClosed) = 1;
}

void shingle_set_symbol(shingle_int *Table, int Entry, shingle_int Address) {
  std::atomic_ref(Table[Entry]).store(Address, std::memory_order_relaxed);
}

void shingle_bind(const shingle_int *Table, int Type, shingle_int Key,
                  int Procedure) {
  addAlias(Table[Type] + Key, Table[Procedure]);
}

const void *shingle_code(const void *Procedure) { return Procedure; }
WITH_UNDERSCORES(shingle_code);

/// gfortran passes a polymorphic object as a record that begins with its
/// address.
const void *shingle_object(const void *const *Holder) {
  return Holder ? *Holder : nullptr;
}
WITH_UNDERSCORES(shingle_object);

/// The table of its dynamic type comes next.
const void *shingle_table_of(const void *const *Holder) { return Holder[1]; }
WITH_UNDERSCORES(shingle_table_of);

/// The caller declares the dummy as the variable itself is declared, and so
/// passes the very descriptor of an allocatable or a pointer.
const void *shingle_home(const void *Descriptor) { return Descriptor; }
WITH_UNDERSCORES(shingle_home);

/// An array of assumed shape, or a polymorphic dummy, has a descriptor only for
/// the length of a call.
void *shingle_copy_shape(const void *Descriptor, void *Copy, const int *Words) {
  return std::memcpy(Copy, Descriptor, *Words * sizeof(shingle_int));
}
WITH_UNDERSCORES(shingle_copy_shape);

} // extern "C"
