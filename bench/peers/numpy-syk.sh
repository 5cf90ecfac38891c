#!/bin/sh
# numpy-syk.sh thermal|learn N BETA REPEATS: the seconds that the NumPy and SciPy script named by
# $QUENCH_BASELINE takes, without its set-up.
[ -f "${QUENCH_BASELINE:-}" ] && "$PYTHON" -c 'import scipy' 2>/dev/null || exit 77
OPENBLAS_NUM_THREADS=1 "$PYTHON" -B "$QUENCH_BASELINE" "$1" "$2" "$3" --repeat "$4" | jq -e .cpu
