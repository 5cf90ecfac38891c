"""Prints the CPU seconds that the installed Symmetrica takes for `kostka K` or `zonal K VARIABLES`."""

import ctypes
import ctypes.util
import sys
import time

SKIPPED = 77


def main() -> int:
    name = ctypes.util.find_library("symmetrica")
    if name is None:
        return SKIPPED
    library = ctypes.CDLL(name)
    library.callocobject.restype = ctypes.c_void_p
    library.anfang()

    def new(value: int = 0) -> ctypes.c_void_p:
        result = ctypes.c_void_p(library.callocobject())
        library.m_i_i(value, result)
        return result

    degree = new(int(sys.argv[2]))
    start = time.process_time()
    if sys.argv[1] == "kostka":
        library.kostka_tafel(degree, new())
    else:
        partitions = new()
        library.makevectorofpart(degree, partitions)
        library.s_v_i.restype = ctypes.c_void_p
        for index in range(library.s_v_li(partitions)):
            partition = ctypes.c_void_p(library.s_v_i(partitions, index))
            library.compute_zonal_with_alphabet(partition, new(int(sys.argv[3])), new())
    print(f"{time.process_time() - start:.4g}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
