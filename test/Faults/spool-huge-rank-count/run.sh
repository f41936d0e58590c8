#!/bin/bash
# One damaged rank count in a spool file ends the report with std::bad_alloc. It should cost only that rank.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

(ulimit -v 2500000; timeout 120 shingle-profile report --out . >/dev/null)
