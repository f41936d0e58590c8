#!/bin/bash
# The figure is nan with another number later on its line, or is coloured, grouped, or has no leading 0. All figures are made up.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

for style in nan colour grouped point; do
  STYLE=$style timeout 120 shingle-tune --fresh --figure elapsed --tile 8K,64K --depth 4 --runs 4 -- ./app >out 2>&1 || continue # An error is honest.
  grep -q '"tile": 65536' shingle-tuning/tuning.json ||
    wrong "$style: 64K is the fastest, but this is chosen: $(grep chosen out | tr -s ' ')"
done
