// Preloaded into tests. MPICH spins while it waits, which starves the other
// ranks when they outnumber the cores; this makes an idle rank yield.
#include <dlfcn.h>
#include <sched.h>

unsigned ucp_worker_progress(void *worker) {
  static unsigned (*progress)(void *);
  if (!progress)
    progress = (unsigned (*)(void *))dlsym(RTLD_NEXT, "ucp_worker_progress");
  unsigned events = progress(worker);
  if (events == 0)
    sched_yield();
  return events;
}
