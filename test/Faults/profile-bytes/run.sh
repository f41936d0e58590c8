#!/bin/bash
# The manual: a persistent request counts at each start, and a call that only receives counts what it receives.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <mpi.h>
static int a[1000], b[1000];
int main(int argc, char **argv) {
  int rank; MPI_Request r;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce_init(a, b, 1000, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &r);
  for (int i = 0; i < 3; i++) { MPI_Start(&r); MPI_Wait(&r, MPI_STATUS_IGNORE); }
  MPI_Request_free(&r);
  MPI_Sendrecv(a, 1000, MPI_INT, rank ? MPI_PROC_NULL : 1, 0, b, 1000, MPI_INT, rank ? 0 : MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
END
timeout 120 mpicc.mpich a.c -o a || wrong "the control failed"
timeout 120 shingle-profile -q -- mpiexec.mpich -n 2 ./a || wrong "the control failed"
python3 - <<'END' || wrong "expected 24000 and 8000"
import json
routines = json.load(open("shingle-profile/profile.json"))["routines"]
got = [r["bytes"]["total"] for name in ("MPI_Start", "MPI_Sendrecv") for r in routines if name in r.values()]
print("bytes of MPI_Start and MPI_Sendrecv:", got)
raise SystemExit(got != [24000, 8000])
END
