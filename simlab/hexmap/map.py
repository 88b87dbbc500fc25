"""A map, as arrays. A hex is known by its index, and hexes are in order of column and then row."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.core.errors import SimlabError
from simlab.hexmap.labels import Notation
from simlab.hexmap.layouts import STEPS, Layout, Pair, length

MOST_HEXES = 10_000
MOST_FEATURES = 31
OFF_MAP = -1

_LEFT_BEHIND = frozenset(("_index", "labels", "centres", "neighbours"))


@dataclass(frozen=True, eq=False)
class HexMap:
    """The ground that a battle is fought on. `Draft` makes one. Maps with the same content are equal.

    Attributes:
        layout: how its columns and rows lie.
        notation: how its labels are written.
        cells: [hex] the column and row in its label.
        terrains: the names of the kinds of terrain that occur.
        terrain: [hex] an index into `terrains`.
        height: [hex] its level, with 0 for the ground.
        roads: [hex, direction] whether a road joins it to that neighbour. The two hexes always agree.
        features: the names of the hexside features that occur, such as "river".
        sides: [hex, direction] bit `i` is set if that side has `features[i]`. The two hexes always agree.
        names: place names by hex, which are only for drawing.
        source: what to call it in messages.
        notes: what the reader assumed or left out, for the user to check.
        outside: its file, if that is outside the folder of the scenario that names it, so that no error may quote it.
    """

    layout: Layout
    notation: Notation
    cells: NDArray[np.int32]
    terrains: tuple[str, ...]
    terrain: NDArray[np.int32]
    height: NDArray[np.int32]
    roads: NDArray[np.bool_]
    features: tuple[str, ...]
    sides: NDArray[np.int32]
    names: Mapping[int, str] = field(default_factory=dict)
    source: str = "the map"
    notes: tuple[str, ...] = ()
    outside: Path | None = None

    def __len__(self) -> int:
        return len(self.cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HexMap) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __getstate__(self) -> dict[str, object]:
        """It travels with each batch of battles, so leave behind what is bulky and is needed only once."""
        return {name: one for name, one in vars(self).items() if name not in _LEFT_BEHIND}

    def __repr__(self) -> str:
        return f"HexMap({self.source}, {len(self)} hexes, {self.digest[:12]})"

    @cached_property
    def digest(self) -> str:
        """A fingerprint of all that bears on play."""
        arrays = (self.axial, self.terrain, self.height, self.roads, self.sides)
        words = repr((self.labels, self.terrains, self.features)).encode()
        return hashlib.sha256(words + b"".join(one.astype("<i4").tobytes() for one in arrays)).hexdigest()

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """[hex] its label."""
        return tuple(map(self.notation.write, self._index))

    @cached_property
    def axial(self) -> NDArray[np.int32]:
        """[hex] its (q, r), moved so that the least of each is 1. See `layouts.STEPS`."""
        places = np.array([self.layout.axial(cell) for cell in self._index], np.int32)
        moved: NDArray[np.int32] = places - places.min(axis=0) + 1
        return moved

    @cached_property
    def grid(self) -> NDArray[np.int32]:
        """[q, r] the hex there, or `OFF_MAP`. Its border is empty, so no neighbour or line falls outside."""
        grid = np.full(self.axial.max(axis=0) + 2, OFF_MAP, np.int32)
        grid[self.axial[:, 0], self.axial[:, 1]] = np.arange(len(self))
        return grid

    @cached_property
    def neighbours(self) -> NDArray[np.int32]:
        """[hex, direction] the next hex, or `OFF_MAP`."""
        around = self.axial[:, None, :] + np.array(STEPS)
        return np.ascontiguousarray(self.grid[around[..., 0], around[..., 1]])

    @cached_property
    def centres(self) -> NDArray[np.float64]:
        """[hex] where it is drawn: east, then south, from 0, with neighbours 1 apart."""
        places = np.column_stack(self.layout.centre(self.axial[:, 0], self.axial[:, 1]))
        moved: NDArray[np.float64] = places - places.min(axis=0)
        return moved

    @cached_property
    def on_edge(self) -> NDArray[np.bool_]:
        """[hex] whether a unit there could step off the map."""
        return np.asarray((self.neighbours == OFF_MAP).any(axis=1))

    @cached_property
    def span(self) -> int:
        """The greatest range between two of its hexes."""
        q, r = self.axial.T
        return int(max(np.ptp(q), np.ptp(r), np.ptp(q + r)))

    @cached_property
    def _index(self) -> dict[Pair, int]:
        return {(column, row): at for at, (column, row) in enumerate(self.cells.tolist())}

    def find(self, label: object) -> int:
        """The hex with this label, or an error that says where the map runs."""
        cell = self.notation.read(label)
        if cell not in self._index:
            raise SimlabError(f"{self.notation.write(cell)} is off the map. {self._nearest(cell)}")
        return self._index[cell]

    def block(self, corner: object, other: object) -> tuple[int, ...]:
        """The hexes whose column and row lie between those of two labels, which need not be on the map."""
        corners = np.array([self.notation.read(corner), self.notation.read(other)])
        inside = ((corners.min(axis=0) <= self.cells) & (self.cells <= corners.max(axis=0))).all(axis=1)
        if not inside.any():
            raise SimlabError(f"No hex of the map lies between {corner} and {other}. {self._nearest(corners[0])}")
        return tuple(np.flatnonzero(inside).tolist())

    def edge(self, side: str) -> tuple[int, ...]:
        """The last hex of each column to the "north" or "south", or of each row to the "east" or "west"."""
        across = int(side in ("east", "west"))
        order = np.argsort(self.cells[:, 1 - across] * (1 if side in ("south", "east") else -1), kind="stable")
        halved = self.layout.doubled and self.layout.in_columns == bool(across)
        last = {int(self.cells[at, across]) // (2 if halved else 1): int(at) for at in order}
        return tuple(sorted(last.values()))

    def distance(self, one: Any, other: Any) -> Any:
        """The range in hexes. It takes two hexes, or arrays of them."""
        apart = self.axial[other] - self.axial[one]
        return length(apart[..., 0], apart[..., 1])

    def terrain_at(self, at: int) -> str:
        return self.terrains[int(self.terrain[at])]

    def features_at(self, at: int, direction: int) -> tuple[str, ...]:
        """The names of the features on one side of a hex."""
        return tuple(name for bit, name in enumerate(self.features) if self.sides[at, direction] >> bit & 1)

    def side_has(self, features: Iterable[str]) -> NDArray[np.bool_]:
        """[hex, direction] whether that side has any of these features."""
        wanted = set(features)
        return np.asarray(self.sides & sum(1 << bit for bit, name in enumerate(self.features) if name in wanted) != 0)

    def with_terrains(self, renamed: Mapping[str, str]) -> "HexMap":
        """The same map with some kinds of terrain under other names. Kinds that get one name become one kind."""
        wanted = [renamed.get(name, name) for name in self.terrains]
        terrains = tuple(sorted(set(wanted)))
        codes = np.array([terrains.index(name) for name in wanted], np.int32)
        return replace(self, terrains=terrains, terrain=codes[self.terrain])

    def _nearest(self, cell: Any) -> str:
        nearest = self.labels[int(np.abs(self.cells - cell).sum(axis=1).argmin())]
        return f"The map runs from {self.labels[0]} to {self.labels[-1]}, and its nearest hex is {nearest}."


def check_size(hexes: int) -> None:
    """Refuse a map that is too large, before any work is spent on it."""
    if hexes > MOST_HEXES:
        raise SimlabError(
            f"The map has {hexes:,} hexes, and the limit is {MOST_HEXES:,}. Use the part that is fought on."
        )
