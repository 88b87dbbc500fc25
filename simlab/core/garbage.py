"""Keeping Python's collector from searching large tables again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 50_000
"""New objects between collections, for work that makes many objects that last, and few cycles."""
YOUNG_COLLECTIONS = 100
"""Those between each search of the objects that outlived one."""


@contextmanager
def collected_seldom() -> Iterator[None]:
    """Collect seldom for a while. A program that already does so, or has turned collection off, is left alone."""
    before = gc.get_threshold()
    if not 0 < before[0] < SELDOM:
        yield
        return
    gc.set_threshold(SELDOM, YOUNG_COLLECTIONS)
    try:
        yield
    finally:
        if gc.get_count()[1] > before[1] and not gc.get_freeze_count():
            gc.freeze()  # these two count all that was made as old, or the next collection would search it all at once
            gc.unfreeze()
        gc.set_threshold(*before)
