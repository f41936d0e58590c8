// The MPI calls of an exchange, from Fortran. Each takes what MPI's own
// subroutine takes, and goes to its namesake in exchanges.h.
#include "Runtime/Api/Fortran.h"

using namespace shingle;
using namespace shingle::runtime;
using namespace shingle::runtime::fortran;

namespace {

MPI_Datatype type(const MPI_Fint *Handle) { return MPI_Type_f2c(*Handle); }
MPI_Comm comm(const MPI_Fint *Handle) { return MPI_Comm_f2c(*Handle); }

/// gfortran's logicals are 0 or 1.
void toLogical(int *Flag) { *Flag = *Flag != 0; }

/// Fortran numbers requests from 1.
void fromOne(int *Indices, int Count) {
  for (int I = 0; I < Count; ++I)
    Indices[I] += Indices[I] != MPI_UNDEFINED;
}

} // namespace

extern "C" {

#define SEND(NAME)                                                             \
  void shingle_fortran_##NAME(                                                 \
      void *Data, const int *Count, const MPI_Fint *Type, const int *Peer,     \
      const int *Tag, const MPI_Fint *Comm, MPI_Fint *Error) {                 \
    setError(Error, shingle_##NAME(buffer(Data), *Count, type(Type), *Peer,    \
                                   *Tag, comm(Comm)));                         \
  }

SEND(working_send)
SEND(working_ssend)

#define RECORDED(NAME)                                                         \
  void shingle_fortran_##NAME(void *Data, const int *Count,                    \
                              const MPI_Fint *Type, const int *Peer,           \
                              const int *Tag, const MPI_Fint *Comm,            \
                              MPI_Fint *Handle, MPI_Fint *Error) {             \
    setError(Error,                                                            \
             shingle_##NAME(buffer(Data), *Count, type(Type), *Peer, *Tag,     \
                            comm(Comm), fortran::NewRequest(Handle).data()));  \
  }

RECORDED(recorded_isend)
RECORDED(recorded_issend)
RECORDED(recorded_irecv)
RECORDED(recorded_send_init)
RECORDED(recorded_ssend_init)
RECORDED(recorded_recv_init)

void shingle_fortran_working_recv(void *Data, const int *Count,
                                  const MPI_Fint *Type, const int *Peer,
                                  const int *Tag, const MPI_Fint *Comm,
                                  void *Status, MPI_Fint *Error) {
  setError(Error, shingle_working_recv(buffer(Data), *Count, type(Type), *Peer,
                                       *Tag, comm(Comm), status(Status)));
}

void shingle_fortran_working_sendrecv(
    void *Send, const int *SendCount, const MPI_Fint *SendType, const int *To,
    const int *SendTag, void *Receive, const int *ReceiveCount,
    const MPI_Fint *ReceiveType, const int *From, const int *ReceiveTag,
    const MPI_Fint *Comm, void *Status, MPI_Fint *Error) {
  setError(Error, shingle_working_sendrecv(
                      buffer(Send), *SendCount, type(SendType), *To, *SendTag,
                      buffer(Receive), *ReceiveCount, type(ReceiveType), *From,
                      *ReceiveTag, comm(Comm), status(Status)));
}

void shingle_fortran_working_sendrecv_replace(
    void *Data, const int *Count, const MPI_Fint *Type, const int *To,
    const int *SendTag, const int *From, const int *ReceiveTag,
    const MPI_Fint *Comm, void *Status, MPI_Fint *Error) {
  setError(Error, shingle_working_sendrecv_replace(
                      buffer(Data), *Count, type(Type), *To, *SendTag, *From,
                      *ReceiveTag, comm(Comm), status(Status)));
}

void shingle_fortran_working_probe(const int *Peer, const int *Tag,
                                   const MPI_Fint *Comm, void *Status,
                                   MPI_Fint *Error) {
  setError(Error,
           shingle_working_probe(*Peer, *Tag, comm(Comm), status(Status)));
}

void shingle_fortran_working_iprobe(const int *Peer, const int *Tag,
                                    const MPI_Fint *Comm, int *Flag,
                                    void *Status, MPI_Fint *Error) {
  setError(Error, shingle_working_iprobe(*Peer, *Tag, comm(Comm), Flag,
                                         status(Status)));
  toLogical(Flag);
}

void shingle_fortran_working_wait(MPI_Fint *Handle, void *Status,
                                  MPI_Fint *Error) {
  setError(Error,
           shingle_working_wait(Requests(Handle, 1).data(), status(Status)));
}

void shingle_fortran_working_waitall(const int *Count, MPI_Fint *Handles,
                                     void *Statuses, MPI_Fint *Error) {
  setError(Error,
           shingle_working_waitall(*Count, Requests(Handles, *Count).data(),
                                   statuses(Statuses)));
}

void shingle_fortran_working_waitany(const int *Count, MPI_Fint *Handles,
                                     int *Index, void *Status,
                                     MPI_Fint *Error) {
  setError(Error,
           shingle_working_waitany(*Count, Requests(Handles, *Count).data(),
                                   Index, status(Status)));
  fromOne(Index, 1);
}

void shingle_fortran_working_waitsome(const int *Count, MPI_Fint *Handles,
                                      int *Completed, int *Indices,
                                      void *Statuses, MPI_Fint *Error) {
  setError(Error,
           shingle_working_waitsome(*Count, Requests(Handles, *Count).data(),
                                    Completed, Indices, statuses(Statuses)));
  fromOne(Indices, *Completed == MPI_UNDEFINED ? 0 : *Completed);
}

void shingle_fortran_working_test(MPI_Fint *Handle, int *Flag, void *Status,
                                  MPI_Fint *Error) {
  setError(Error, shingle_working_test(Requests(Handle, 1).data(), Flag,
                                       status(Status)));
  toLogical(Flag);
}

void shingle_fortran_working_testall(const int *Count, MPI_Fint *Handles,
                                     int *Flag, void *Statuses,
                                     MPI_Fint *Error) {
  setError(Error,
           shingle_working_testall(*Count, Requests(Handles, *Count).data(),
                                   Flag, statuses(Statuses)));
  toLogical(Flag);
}

void shingle_fortran_working_testany(const int *Count, MPI_Fint *Handles,
                                     int *Index, int *Flag, void *Status,
                                     MPI_Fint *Error) {
  setError(Error,
           shingle_working_testany(*Count, Requests(Handles, *Count).data(),
                                   Index, Flag, status(Status)));
  toLogical(Flag);
  fromOne(Index, 1);
}

void shingle_fortran_working_testsome(const int *Count, MPI_Fint *Handles,
                                      int *Completed, int *Indices,
                                      void *Statuses, MPI_Fint *Error) {
  setError(Error,
           shingle_working_testsome(*Count, Requests(Handles, *Count).data(),
                                    Completed, Indices, statuses(Statuses)));
  fromOne(Indices, *Completed == MPI_UNDEFINED ? 0 : *Completed);
}

} // extern "C"
