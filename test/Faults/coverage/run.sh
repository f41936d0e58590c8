#!/bin/bash
# A marked file is built for line coverage. The report must name the real file, and its lines.
# REQUIRES: llvm-cov-19
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

need shingle-cc mpicc.mpich --coverage -c site.c
need shingle-cc mpicc.mpich --coverage site.o -o app
need mpiexec.mpich -n 2 ./app
gcov site.o >said 2>&1
grep -qE '^ +100000: +8: +mine' site.c.gcov || wrong "gcov: $(grep -m2 -E 'Cannot|File' said)"
# The mapping is read from the object, so that Clang's profile runtime need not be installed.
export MPICH_CC=clang-19
flags=(-fprofile-instr-generate -fcoverage-mapping -c site.c)
: >empty.proftext; need llvm-profdata-19 merge empty.proftext -o empty.profdata
llvm() {
  at=$(llvm-cov-19 export -format=lcov site.o -instr-profile=empty.profdata | sed -n 's/^FN:\(.*\),main$/\1/p')
  [ "$at" = 13 ] || wrong "llvm-cov, $1: main is on line 13 of the 24 in site.c, and is reported on line $at"
}
need mpicc.mpich "${flags[@]}"; llvm "without Shingle"
need shingle-cc mpicc.mpich "${flags[@]}"; llvm shingle-cc
need mpicc.mpich -fplugin="$plugin" "${flags[@]}"; llvm plugin
