#!/bin/bash
# `--weeks 0` is answered with a range that ends in a number of 309 digits.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

echo 'shingle-job 1 time=1772409599 user=u program=p ranks=2 wall=7200 mpi=1800 MPI_Allreduce=64,1800,512 end' > jobs.log
! timeout 120 shingle-profile summary jobs.log --weeks 0 2>&1 | grep -qE '[0-9]{40}'
