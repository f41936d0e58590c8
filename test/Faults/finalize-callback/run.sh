#!/bin/bash
# A library flushes from a delete callback on MPI_COMM_SELF, which MPI_Finalize runs. The flush holds a marked site.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

need mpicc.mpich -g app.c -o plain
need shingle-cc --strict mpicc.mpich -g app.c -o marked
want=$(timeout 120 mpiexec.mpich -n 2 ./plain)
for mode in auto stream; do
  got=$(SHINGLE_REPORT=r.json SHINGLE_MODE=$mode timeout 120 mpiexec.mpich -n 2 ./marked 2>&1); rc=$?
  { [ $rc = 0 ] && [ "$got" = "$want" ]; } ||
  wrong "SHINGLE_MODE=$mode: status $rc: $(echo "$got" | tail -3)"
  calls=$(python3 -c 'import json; print(json.load(open("r.json"))["sites"][0]["calls"])')
  [ "$calls" = 4 ] || wrong "SHINGLE_MODE=$mode: the report has $calls calls; 2 ranks made 2 each"
done
{ timeout 120 shingle-profile -q -- mpiexec.mpich -n 2 ./plain >out 2>&1 && [ "$(cat out)" = "$want" ]; } ||
  wrong "under the profiler: $(tail -2 out)"
