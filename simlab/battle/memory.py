"""Memory that Python and compiled code share, and functions that are compiled one by one.

A *record* is a class whose fields are all numbers. A *bundle* is a dataclass whose fields are records and lists.
Python reads the very bytes that compiled code does, so the engine runs either way, or partly each.
"""

import ctypes
import mmap
import weakref
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, update_wrapper
from operator import attrgetter
from typing import Annotated, Any, Generic, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import ArrayLike

Byte = Annotated[int, ctypes.c_int8]
Short = Annotated[int, ctypes.c_int16]
Long = Annotated[int, ctypes.c_int64]
"""A plain `int` is kept in 32 bits. Whatever its size in memory, a number is worked with in 64."""

_PLAIN = {int: ctypes.c_int32, float: ctypes.c_double, bool: ctypes.c_bool}
_SHARED = (ctypes.Structure, ctypes.Array)
WORD = 8
MIDDLING, LARGE = 1 << 15, 1 << 21
"""Lists of the first many bytes reuse spare pages. Those of the second get new ones, which are free until touched."""
MOST_SPARE = 8
"""Of each size. To get pages from the system and give them back would take a tenth of a short battle's time."""
_spare: dict[int, deque[mmap.mmap]] = defaultdict(lambda: deque(maxlen=MOST_SPARE))
_PRIVATE: dict[str, Any] = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}

P = ParamSpec("P")
T = TypeVar("T")


@cache
def number_type(hint: Any) -> Any:
    """The ctypes type of a field that is a number, or else None."""
    return get_args(hint)[1] if get_origin(hint) is Annotated else _PLAIN.get(hint)


@cache
def fields_of(kind: Any) -> dict[str, Any]:
    """The annotation of each field of a record or a bundle, or of each parameter of a function."""
    return get_type_hints(kind, include_extras=True)


def is_record(kind: Any) -> bool:
    return all(map(number_type, fields_of(kind).values()))


@cache
def structure_of(kind: Any) -> Any:
    """The ctypes type that holds a number or a record."""
    if found := number_type(kind):
        return found
    fields = [(name, number_type(hint)) for name, hint in fields_of(kind).items()]
    return type(kind.__name__, (ctypes.Structure,), {"_fields_": fields})


@cache
def _getter(kind: Any) -> Callable[[Any], Any]:
    names = list(fields_of(kind))
    return attrgetter(*names) if len(names) > 1 else lambda value: [getattr(value, name) for name in names]


def record(value: T) -> T:
    """A copy of a record in shared memory."""
    kind: Any = type(value)
    return structure_of(kind)(*_getter(kind)(value))  # type: ignore[no-any-return]


@lru_cache(maxsize=4096)
def _list_type(kind: Any, size: int) -> Any:
    """ctypes would forget the type with its last list, and takes long to make it again."""
    return structure_of(kind) * max(size, 1)


def blank(kind: Any, size: int, memory: Any = None, at: int = 0) -> Any:
    """A list of numbers or records, all zero. The system commits its memory only as it is used.

    Args:
        kind: A record's class, or the annotation of a number.
        size: How many.
        memory: A buffer to lie in, in place of a new one.
        at: The byte of that buffer at which to start.
    """
    shape = _list_type(kind, size)
    if memory is None and ctypes.sizeof(shape) < MIDDLING:
        return shape()
    if memory is None and ctypes.sizeof(shape) < LARGE:
        ctypes.memset(made := scratch(kind, size), 0, ctypes.sizeof(shape))
        return made
    return shape.from_buffer(mmap.mmap(-1, ctypes.sizeof(shape), **_PRIVATE) if memory is None else memory, at)


def scratch(kind: Any, size: int) -> Any:
    """A long list that may hold anything at first. Its memory is used again once it is done with."""
    shape = _list_type(kind, size)
    spare = _spare[room := 1 << (ctypes.sizeof(shape) - 1).bit_length()]
    try:
        pages = spare.pop()
    except IndexError:
        pages = mmap.mmap(-1, room, **_PRIVATE)
    made = shape.from_buffer(pages)
    weakref.finalize(made, spare.append, pages)
    return made


def from_bytes(kind: Any, data: bytes) -> Any:
    """A list of numbers or records in shared memory, from the bytes of each."""
    return _list_type(kind, len(data) // ctypes.sizeof(structure_of(kind))).from_buffer_copy(data)


def bytes_of(shared: Any) -> bytes:
    """The bytes of a record or a list in shared memory."""
    return bytes(shared)


def words_in(kind: Any, size: int) -> int:
    """The 64-bit words that a list of that many numbers or records takes."""
    return -(-ctypes.sizeof(structure_of(kind)) * max(size, 1) // WORD)


def table(kind: type[T], rows: Iterable[T]) -> list[T]:
    """A list of these records in shared memory."""
    listed = list(rows)
    made = blank(kind, len(listed))
    made[: len(listed)] = [record(row) for row in listed]
    return made  # type: ignore[no-any-return]


def numbers(kind: Any, values: ArrayLike) -> Any:
    """A list of these numbers in shared memory. An array of several dimensions is laid out row by row."""
    data = np.asarray(values, structure_of(kind)._type_).tobytes()
    return from_bytes(kind, data) if data else blank(kind, 0)


class Address:
    """Where a record, a list or a bundle is, for compiled code. It keeps what it points to alive."""

    def __init__(self, kind: Any, value: Any) -> None:
        self.kind, self._value = kind, value
        if not isinstance(value, _SHARED):
            fields = ((hint, getattr(value, name)) for name, hint in fields_of(kind).items())
            self._parts = [one if isinstance(one, _SHARED) else Address(hint, one)._kept() for hint, one in fields]
            self._value = _list_type(Long, len(self._parts))(*map(ctypes.addressof, self._parts))
        self.address = ctypes.addressof(self._value)

    def _kept(self) -> Any:
        """The table of a bundle's addresses, which then keeps the bundle's own parts alive."""
        self._value.parts = self._parts
        return self._value


class Part(Generic[P, T]):
    """A function that is compiled and cached on its own, so that a change to it recompiles nothing else.

    Calling it from Python runs it as plain Python. Its parameters are numbers, records, lists and bundles, as their
    annotations say. It returns an `int`, a `float`, a `bool` or None, allocates nothing, and never reaches itself.
    """

    def __init__(self, function: Callable[P, T]) -> None:
        update_wrapper(self, function, updated=())
        self.function = function
        self.__qualname__ = f"{function.__qualname__}{function.__annotations__}"  # all that its callers depend on

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.function(*args, **kwargs)


def part(function: Callable[P, T]) -> Part[P, T]:
    """Make a `Part` of a function."""
    return Part(function)
