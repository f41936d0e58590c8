// Uninitialised scratch memory. Each thread keeps a little for the next
// execution, which would otherwise fault the same pages in again.
#ifndef SHINGLE_RUNTIME_BUFFER_H
#define SHINGLE_RUNTIME_BUFFER_H

#include <cstdint>
#include <memory>

namespace shingle {

class Buffer {
public:
  Buffer() = default;
  explicit Buffer(int64_t Bytes);
  Buffer(Buffer &&) = default;
  Buffer &operator=(Buffer &&) = default;
  ~Buffer();

  char *data() const { return Memory.Data.get(); }

  struct Allocation {
    std::unique_ptr<char[]> Data;
    int64_t Bytes = 0;
  };

private:
  Allocation Memory;
};

} // namespace shingle

#endif
