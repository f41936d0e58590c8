#!/bin/bash
# The profiler shares the process with another library that cares about its place: a PMPI tool, or AddressSanitizer.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

need mpicc.mpich -g site.c -o app
need mpicc.mpich -shared -fPIC tool.c -o tool.so
LD_PRELOAD=$work/tool.so timeout 120 shingle-profile -- mpiexec.mpich -n 2 ./app >out 2>&1
# The ranks' lines may run together.
{ [ "$(grep -o 'tool saw' out | wc -l)" = 4 ] && grep -q site.c:9 out; } ||
  wrong "with a PMPI tool: $(head -5 out)"
export ASAN_OPTIONS=detect_leaks=0
need mpicc.mpich -g -fsanitize=address site.c -o app
timeout 120 mpiexec.mpich -n 2 ./app >out 2>&1 || { echo "WRONG: the original fails"; exit 2; }
timeout 120 shingle-profile -- mpiexec.mpich -n 2 ./app >out 2>&1; rc=$?
grep -q site.c:9 out || wrong "GCC's -fsanitize=address: status $rc: $(head -1 out | cut -c1-90) / $(tail -1 out)"
LD_PRELOAD=$(gcc -print-file-name=libasan.so) timeout 120 shingle-profile -- mpiexec.mpich -n 2 ./app >out 2>&1; rc=$?
grep -q site.c:9 out || wrong "and with libasan in LD_PRELOAD, as that message advises: status $rc: $(head -1 out | cut -c1-70)"
