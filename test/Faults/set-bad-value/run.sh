#!/bin/bash
# --set gives MPICH a value that it cannot parse, in the manual's own style of size. An error is right; a crash and a note about LD_PRELOAD are not.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

need mpicc.mpich -g site.c -o app
timeout 120 shingle-profile --set MPIR_CVAR_BCAST_SHORT_MSG_SIZE=4K -- mpiexec.mpich -n 2 ./app >out 2>&1; rc=$?
! grep -q 'Segmentation fault' out || wrong "status $rc: the ranks die of SIGSEGV; with that variable alone MPICH stops with a message"
! grep -q 'pass on LD_PRELOAD' out || wrong "the closing note blames static linking or LD_PRELOAD"
