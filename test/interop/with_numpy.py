"""`with_numpy.py LIBRARY` exchanges arrays between NumPy and numpy_library.cu, built for the host back end."""
import ctypes
import sys

import numpy as np

library = ctypes.PyDLL(sys.argv[1])
library.sort_rows.restype = ctypes.c_char_p
NAME = b"dltensor"
address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi))
capsule_of = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi))


class Exported:
    def __init__(self, address: int) -> None:
        self.address = address

    def __dlpack__(self, **options: object) -> object:
        return capsule_of(self.address, NAME, None)

    def __dlpack_device__(self) -> tuple[int, int]:
        return 1, 0


def copied(function: str, array: np.ndarray) -> np.ndarray:
    capsule = array.__dlpack__()
    call = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)((function, library))
    return np.from_dlpack(Exported(call(address_in(capsule, NAME))))


def sort_rows(array: np.ndarray) -> str:
    capsule = array.__dlpack__()
    return str(library.sort_rows(ctypes.c_void_p(address_in(capsule, NAME))).decode())


def main() -> None:
    original = np.random.default_rng(1).random((6, 9), dtype=np.float32)
    for part in (np.s_[:], np.s_[1::2, 2::3], np.s_[::-1, ::-2], np.s_[:0], np.s_[:, 4:5]):
        for order in "CF":
            ours, right = original.copy(order), original.copy(order)
            for function in ("copy_matrix", "copy_to_pitched"):
                np.testing.assert_array_equal(copied(function, ours[part]), right[part], strict=True)
            assert sort_rows(ours[part]) == ""
            right[part].sort(axis=1)
            np.testing.assert_array_equal(ours, right)

    for name in ("bool", "int8", "uint16", "int64", "float16", "float64", "complex64"):
        array = (original[0] * 4).astype(int).astype(name)
        np.testing.assert_array_equal(copied(f"copy_{name}", array), array, strict=True)

    for strides in ((0, 4), (4, 0), (4, 4), (8, 4)):
        repeating = np.lib.stride_tricks.as_strided(original, (3, 3), strides)
        np.testing.assert_array_equal(copied("copy_matrix", repeating), repeating)
        assert "one element at several positions" in sort_rows(repeating)
    assert "holds float64, and not float32" in sort_rows(np.zeros((2, 2)))
    assert "has 1 axes, and not 2" in sort_rows(original[0])

    row = copied("copy_matrix", original)[2]
    assert library.live_allocations() == 1
    np.testing.assert_array_equal(row, original[2])
    del row
    assert library.live_allocations() == 0


main()
