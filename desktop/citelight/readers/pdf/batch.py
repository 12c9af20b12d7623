"""Call one PDFium function for many objects or characters at once.

A page has thousands of each. Passing plain addresses from `map` is several times quicker than a loop over pypdfium2.
"""

import ctypes
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]

_with_plain_addresses: dict[int, Any] = {}


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def by_address(function: Any) -> Any:
    """Return a PDFium function that takes and returns plain addresses in place of pointers."""
    if id(function) not in _with_plain_addresses:
        types = (function.restype, *function.argtypes)
        plain = (ctypes.c_void_p if hasattr(kind, "contents") else kind for kind in types)
        _with_plain_addresses[id(function)] = ctypes.PYFUNCTYPE(*plain)(address(function))
    return _with_plain_addresses[id(function)]


def results(function: Any, *arguments: int | Iterable[int]) -> list[Any]:
    """Return what each call returns. An argument is a value for each call, or one number for all of them."""
    columns = (itertools.repeat(argument) if isinstance(argument, int) else argument for argument in arguments)
    return list(map(by_address(function), *columns))


def outputs(function: Any, *arguments: int | Sequence[int]) -> Numbers:
    """Return a row for each call, of the numbers that it writes through its remaining arguments. A failure gives 0."""
    count = next(len(argument) for argument in arguments if not isinstance(argument, int))
    targets = [pointer._type_ for pointer in function.argtypes[len(arguments) :]]
    size = ctypes.sizeof(targets[0])
    number = np.dtype(ctypes.c_float if issubclass(targets[0], ctypes.Structure) else targets[0])
    table = np.zeros((count, len(targets) * size // number.itemsize), number)
    start, step = table.ctypes.data, len(targets) * size
    places = (range(start + i * size, start + count * step, step) for i in range(len(targets)))
    results(function, *arguments, *places)
    return table.astype(np.float64)
