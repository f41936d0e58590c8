#!/bin/bash
# A report, or a damaged trials.log, with message_bytes of 2^63 - 1 makes shingle-tune spin.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > app <<'A'
#!/bin/sh
[ -z "$SHINGLE_REPORT" ] || echo '{"format": 1, "sites": [{"name": "t", "file": "a.c", "line": 1, "rows": [{"ranks": 2,
  "message_bytes": 9223372036854775807, "reporters": 1, "seconds": 3, "call_seconds": 1}]}]}' > "$SHINGLE_REPORT"
A
chmod +x app
(ulimit -v 2500000; timeout 120 shingle-tune -q --dry-run -- ./app)
[ $? -le 2 ]
