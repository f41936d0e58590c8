// What shingle.fi and arrays.fi declare beyond the C interface: sites, the
// values in descriptions, and loops.
#include "Runtime/Api/Fortran.h"
#include "Runtime/Api/Handle.h"
#include "Runtime/Mpi/PerThread.h"

#include <cstring>
#include <vector>

using namespace shingle;
using namespace shingle::runtime;

namespace {

static_assert(sizeof(shingle_site) <= 16 * sizeof(int64_t));

/// More iterations than any loop makes, yet any likely step times this does
/// not overflow.
constexpr shingle_int Unreached = shingle_int{1} << 40;

/// The types shingle_strip and shingle_ticker of shingle.fi.
struct Strip {
  shingle_site *Site;
  shingle_int First, Last, Step, From, To, Before, Until, Whole, More;

  void enter(shingle_range Range) {
    More = Range.begin_ >= 0;
    Whole = Range.begin_ == 0 && Range.end_ < 0;
    Before = Range.begin_;
    Until = Range.end_ < 0 ? Unreached : Range.end_;
    From = First + Range.begin_ * Step;
    To = Range.end_ < 0 ? Last : First + (Range.end_ - 1) * Step;
  }
};
using Ticker = shingle_ticker;

/// CFI_cdesc_t as gfortran lays it out. The header comes only with gfortran.
struct ArrayDescriptor {
  void *First;
  size_t ElementBytes;
  int Version;
  int8_t Rank, Attribute;
  int16_t Type;
  struct {
    ptrdiff_t Lower, Extent, Step;
  } Dimensions[15];
};

struct MetSites {
  std::vector<bool> ByNumber;
};

const char *orNull(const char *Text) { return *Text ? Text : nullptr; }

template <class Integer> shingle_int load(const void *Address) {
  Integer Value;
  std::memcpy(&Value, Address, sizeof Value);
  return Value;
}

} // namespace

extern "C" {

shingle_site *shingle_site_in(shingle_site *Storage, int Role, const char *Name,
                              const char *File, int Line, const char *Match,
                              shingle_int Tile, int Depth, const char *Tuning) {
  // shingle_use_mpi checks the family.
  openHandle(*Storage,
             {2, sizeof(shingle_descriptor), SHINGLE_MPI_FAMILY, Role, Name,
              File, Line, orNull(Match), Tile, Depth, orNull(Tuning)});
  return Storage;
}

int shingle_is_new(shingle_site *Handle) {
  const size_t Number = siteOf(*Handle).number();
  std::vector<bool> &Met = perThread<MetSites>().ByNumber;
  if (Number < Met.size() && Met[Number])
    return 0;
  Met.resize(std::max(Met.size(), Number + 1));
  Met[Number] = true;
  return 1;
}

void shingle_borrow_into(shingle_site **Handle, const char *Key) {
  *Handle = shingle_borrow(Key);
}

void shingle_keep(const void *) {}

void shingle_keep_object(const void *) {}
WITH_UNDERSCORES(shingle_keep_object);

const void *shingle_address(const void *Object) { return Object; }
WITH_UNDERSCORES(shingle_address);

const void *shingle_first(const ArrayDescriptor *Array) {
  return Array ? Array->First : nullptr;
}

shingle_int shingle_step(const ArrayDescriptor *Array, shingle_int Dimension) {
  return Array ? Array->Dimensions[Dimension - 1].Step : 0;
}

shingle_int shingle_load(const void *Address, shingle_int Bytes) {
  return Bytes == 1   ? load<int8_t>(Address)
         : Bytes == 2 ? load<int16_t>(Address)
         : Bytes == 4 ? load<int32_t>(Address)
                      : load<int64_t>(Address);
}

void shingle_begin_strips(Strip *Present, shingle_site *Handle,
                          shingle_int First, shingle_int Last,
                          shingle_int Step) {
  Present->Site = Handle;
  Present->First = First;
  Present->Last = Last;
  Present->Step = Step;
  Present->enter(shingle_first_range(Handle));
}

void shingle_begin_offsets(Strip *Present, shingle_site *Handle) {
  shingle_begin_strips(Present, Handle, 0, Unreached, 1);
}

void shingle_advance(Strip *Present) {
  Present->enter(shingle_next_range(Present->Site));
}

void shingle_poll(Ticker *Counted) {
  Counted->end_ = Counted->next_ == 0 ? shingle_first_range(Counted->site_).end_
                                      : shingle_next_range(Counted->site_).end_;
}

void shingle_end_polling(const Ticker *Counted) {
  shingle_stop_ticker(*Counted);
}

} // extern "C"
