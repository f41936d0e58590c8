// Requests in containers, whose length the wait asks for.
// RUN: %verify
#include <mpi.h>

#include <array>
#include <vector>

struct Ring {
  std::vector<double> out, in;
  std::array<MPI_Request, 2> pending;
  MPI_Comm comm;
  int left, right;

  void in_a_member() {
    MPI_Irecv(in.data(), in.size(), MPI_DOUBLE, left, 0, comm, &pending[0]);
    // expected-remark@+1 {{loop is overlapped with 'MPI_Irecv', 'MPI_Isend', 'MPI_Waitall'}}
#pragma shingle overlap match(m)
    for (size_t i = 0; i < out.size(); i++)
      out[i] = i;
    MPI_Isend(out.data(), out.size(), MPI_DOUBLE, right, 0, comm, &pending[1]);
    MPI_Waitall(pending.size(), pending.data(), MPI_STATUSES_IGNORE);
  }

  void in_a_vector() {
    std::vector<MPI_Request> all(2);
    // expected-remark-re@+1 {{'MPI_Wait' as site {{.*}}; the work is the loop at line}}
#pragma shingle overlap match(m)
    for (size_t i = 0; i < out.size(); i++)
      out[i] = i;
    MPI_Irecv(in.data(), in.size(), MPI_DOUBLE, left, 0, comm, &all[0]);
    MPI_Isend(out.data(), out.size(), MPI_DOUBLE, right, 0, comm, &all[1]);
    for (size_t k = 0; k < all.size(); k++)
      MPI_Wait(&all[k], MPI_STATUS_IGNORE);
  }

  void in_a_vector_that_grows(MPI_Request other) {
    std::vector<MPI_Request> all(2);
    all.push_back(other);
    // expected-warning@+1 {{it is not known which requests 'MPI_Waitall' gets}}
#pragma shingle overlap match(m)
    for (size_t i = 0; i < out.size(); i++)
      out[i] = i;
    MPI_Irecv(in.data(), in.size(), MPI_DOUBLE, left, 0, comm, &all[0]);
    MPI_Isend(out.data(), out.size(), MPI_DOUBLE, right, 0, comm, &all[1]);
    MPI_Waitall(all.size(), all.data(), MPI_STATUSES_IGNORE); // expected-note {{constant subscript}}
  }
};
