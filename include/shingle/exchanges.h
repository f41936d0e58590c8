/* The part of shingle.h for exchange sites, whose exchange runs as it is
 * written. Whenever that would wait, the runtime enters the *kernel* beside it,
 * and has it run only some iterations that cannot conflict. That is an *early*
 * entry. In its own turn, the kernel runs all the others:
 *
 *   exchange first:  begin, start, the exchange, end, the kernel, finish
 *   kernel first:    begin, the kernel, start, the exchange, end, finish
 *
 * A null kernel, pass or site always means "as in the original". */
#ifndef SHINGLE_EXCHANGES_H
#define SHINGLE_EXCHANGES_H

#include <shingle/shingle.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Enters the site's kernel early, given the closure of its variables. */
typedef void shingle_interior(const shingle_kernel *kernel_,
                              const void *closure_);

/* The site's inspector is that routine of the file that has those symbols, and
 * its frame holds the values that the routine names. */
const shingle_kernel *
shingle_begin_exchange(shingle_site *site_, const shingle_int *symbols_,
                       int routine_, const shingle_int *frame_,
                       shingle_interior *interior_, const void *closure_);
void shingle_start_exchange(shingle_site *site_);
void shingle_end_exchange(shingle_site *site_);

/* Each does as its MPI namesake. Within an exchange, it works while it waits.
 */
int shingle_working_send(const void *buffer_, int count_, MPI_Datatype type_,
                         int peer_, int tag_, MPI_Comm comm_);
int shingle_working_ssend(const void *buffer_, int count_, MPI_Datatype type_,
                          int peer_, int tag_, MPI_Comm comm_);
int shingle_working_recv(void *buffer_, int count_, MPI_Datatype type_,
                         int peer_, int tag_, MPI_Comm comm_,
                         MPI_Status *status_);
int shingle_working_sendrecv(const void *send_, int send_count_,
                             MPI_Datatype send_type_, int to_, int send_tag_,
                             void *recv_, int recv_count_,
                             MPI_Datatype recv_type_, int from_, int recv_tag_,
                             MPI_Comm comm_, MPI_Status *status_);
int shingle_working_sendrecv_replace(void *buffer_, int count_,
                                     MPI_Datatype type_, int to_, int send_tag_,
                                     int from_, int receive_tag_,
                                     MPI_Comm comm_, MPI_Status *status_);
int shingle_working_iprobe(int peer_, int tag_, MPI_Comm comm_, int *flag_,
                           MPI_Status *status_);
int shingle_working_probe(int peer_, int tag_, MPI_Comm comm_,
                          MPI_Status *status_);
int shingle_working_wait(MPI_Request *request_, MPI_Status *status_);
int shingle_working_waitall(int count_, MPI_Request *requests_,
                            MPI_Status *statuses_);
int shingle_working_waitany(int count_, MPI_Request *requests_, int *index_,
                            MPI_Status *status_);
int shingle_working_waitsome(int count_, MPI_Request *requests_, int *done_,
                             int *indices_, MPI_Status *statuses_);
int shingle_working_test(MPI_Request *request_, int *flag_,
                         MPI_Status *status_);
int shingle_working_testany(int count_, MPI_Request *requests_, int *index_,
                            int *flag_, MPI_Status *status_);
int shingle_working_testsome(int count_, MPI_Request *requests_, int *done_,
                             int *indices_, MPI_Status *statuses_);
int shingle_working_testall(int count_, MPI_Request *requests_, int *flag_,
                            MPI_Status *statuses_);

/* Each does as its MPI namesake, and lets a later site know the buffer. */
int shingle_recorded_isend(const void *buffer_, int count_, MPI_Datatype type_,
                           int peer_, int tag_, MPI_Comm comm_,
                           MPI_Request *request_);
int shingle_recorded_issend(const void *buffer_, int count_, MPI_Datatype type_,
                            int peer_, int tag_, MPI_Comm comm_,
                            MPI_Request *request_);
int shingle_recorded_irecv(void *buffer_, int count_, MPI_Datatype type_,
                           int peer_, int tag_, MPI_Comm comm_,
                           MPI_Request *request_);
int shingle_recorded_send_init(const void *buffer_, int count_,
                               MPI_Datatype type_, int peer_, int tag_,
                               MPI_Comm comm_, MPI_Request *request_);
int shingle_recorded_ssend_init(const void *buffer_, int count_,
                                MPI_Datatype type_, int peer_, int tag_,
                                MPI_Comm comm_, MPI_Request *request_);
int shingle_recorded_recv_init(void *buffer_, int count_, MPI_Datatype type_,
                               int peer_, int tag_, MPI_Comm comm_,
                               MPI_Request *request_);

#ifdef __cplusplus
}
#endif

#ifdef __cplusplus
extern "C++" {
/* A lambda with a parameter of this type is private to its file. So the linker
 * cannot swap it for another file's, if both have edited the same header. */
namespace {
struct shingle_this_file;
} /* namespace */

/* The interior of a C++ site is a lambda. Each entry gets a fresh copy of it,
 * and so of the variables that it has captured by value. */
template <class shingle_lambda>
static void shingle_run_lambda(const shingle_kernel *kernel_,
                               const void *closure_) {
  shingle_lambda fresh_ = *static_cast<const shingle_lambda *>(closure_);
  fresh_(kernel_, static_cast<shingle_this_file *>(0));
}
}
#endif

#endif
