// Per-thread state that lasts as long as a site can run. A `thread_local`
// object would be destroyed ahead of `atexit` handlers and static destructors,
// which may hold sites.
#ifndef SHINGLE_RUNTIME_MPI_PERTHREAD_H
#define SHINGLE_RUNTIME_MPI_PERTHREAD_H

#include <pthread.h>

namespace shingle::runtime {

/// This thread's one object of type \p T. It is destroyed when the thread ends,
/// unless that ends the process.
template <class T> T &perThread() {
  [[gnu::tls_model("initial-exec")]] static thread_local T *Own = nullptr;
  if (!Own) [[unlikely]] {
    static const pthread_key_t Key = [] {
      pthread_key_t Made = 0;
      pthread_key_create(&Made, [](void *Ending) {
        delete static_cast<T *>(Ending);
        Own = nullptr;
      });
      return Made;
    }();
    Own = new T;
    pthread_setspecific(Key, Own);
  }
  return *Own;
}

} // namespace shingle::runtime

#endif
