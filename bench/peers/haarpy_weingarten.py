"""Prints the CPU seconds that haarpy takes for every symbolic Weingarten function of `U|O K`.

haarpy is taken from the directory $QUENCH_HAARPY if it is not installed.
"""

import os
import sys
import time

SKIPPED = 77


def main() -> int:
    sys.path.append(os.environ.get("QUENCH_HAARPY", ""))
    try:
        import haarpy
        from sympy import Symbol
        from sympy.utilities.iterables import ordered_partitions
    except ImportError:
        return SKIPPED
    weingarten = haarpy.weingarten_unitary if sys.argv[1] == "U" else haarpy.weingarten_orthogonal
    types = [tuple(reversed(parts)) for parts in ordered_partitions(int(sys.argv[2]))]
    start = time.process_time()
    for cycle_type in types:
        weingarten(cycle_type, Symbol("d"))
    print(f"{time.process_time() - start:.4g}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
