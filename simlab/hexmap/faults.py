"""Gathering every fault of a map or a scenario, so that the user can mend them all in one go."""

from collections.abc import Iterator
from contextlib import contextmanager

from simlab.core.errors import SimlabError

MOST_LISTED = 50


class ManyFaults(SimlabError):
    """One error that lists faults. `each` has them one by one, each with its file and place."""

    each: tuple[str, ...] = ()


class Faults:
    """The faults found so far in one file, which `source` names."""

    def __init__(self, source: object) -> None:
        self.source = str(source)
        self._found: dict[str, None] = {}

    def __len__(self) -> int:
        return len(self._found)

    def add(self, place: str, problem: object) -> None:
        """Note a fault. `place` is a line, a hex or a section, and `problem` ends with the fix."""
        self._found[f"{self.source}{f', {place}' if place else ''}: {problem}"] = None

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note any error that is raised inside as a fault at `place`, and carry on after the block."""
        try:
            yield
        except ManyFaults as error:
            self._found.update(dict.fromkeys(error.each))
        except SimlabError as error:
            self.add(place, error)

    @contextmanager
    def fatal(self) -> Iterator[None]:
        """End at any error that is raised inside, and report it with the faults found before it."""
        try:
            yield
        except ManyFaults:
            raise
        except SimlabError as error:
            self.add("", error)
            raise self._error() from None

    def check(self) -> None:
        """Raise one error for all the faults, if there are any."""
        if self._found:
            raise self._error()

    def _error(self) -> ManyFaults:
        found = tuple(self._found)
        lines = [f"There are {len(found):,} things to mend:", *(f"- {one}" for one in found[:MOST_LISTED])]
        if len(found) > MOST_LISTED:
            lines.append(f"- and {len(found) - MOST_LISTED:,} more.")
        error = ManyFaults(found[0] if len(found) == 1 else "\n".join(lines))
        error.each = found
        return error
