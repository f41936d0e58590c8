#!/bin/bash
# `summary LOG --html LOG` replaces the job log by the page, and exits 0.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

echo 'shingle-job 1 time=1772409599 user=u program=p ranks=2 wall=7200 mpi=1800 MPI_Allreduce=64,1800,512 end' > jobs.log
timeout 120 shingle-profile summary jobs.log --html jobs.log >/dev/null
grep -q '^shingle-job' jobs.log
