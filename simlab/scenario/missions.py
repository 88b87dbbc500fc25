"""Three stock missions that any two forces can fight on any map, for judging units over many battles.

Red comes from the west, or from the north of a tall map. A whole force is worth `FORCE` victory points, shared among
its units as the caller says, so that neither swarms nor giants gain by the way that losses are counted.
"""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import ceil
from typing import Any

import numpy as np

from simlab.core.errors import SimlabError
from simlab.hexmap.map import HexMap
from simlab.scenario.generated import depth_from, facing_edges, objectives_on
from simlab.scenario.parts import BLUE, RED, SIDES, Area, Group, MapScenario, Score, Side

MISSIONS = {
    "meeting": "both sides make for objectives in the middle",
    "attack": "the defender sets up round the objectives",
    "breakthrough": "the attacker must leave by the defender's edge",
}
FORCE = 100
OBJECTIVE = {"meeting": 15, "attack": 10}
EDGE_LINES = 3
DEFENDED = (0.5, 0.9)
"""The stretch of the way from red's edge to blue's in which a defender sets up."""
LEAST_GAP = 7
HEXES_A_TURN = 2.75
LEAST_TURNS, MOST_TURNS = 6, 20

Force = Sequence[Any]


class Stage:
    """A mission laid out on a map, ready for any forces.

    Args:
        ground: One that has been fitted to the game.
        mission: One of the `MISSIONS`.
        turns: If None, it depends on the map's length.

    Attributes:
        zones: Where red and blue set up.
    """

    def __init__(self, ground: HexMap, mission: str, turns: int | None = None) -> None:
        edges = facing_edges(ground)
        near, far = (depth_from(ground, edge) for edge in edges)
        if (gap := int((near + far).min())) < LEAST_GAP:
            raise SimlabError(f"{ground.source} is too small for missions. Use one over {LEAST_GAP} hexes long.")
        way, lines = near / (near + far), min(EDGE_LINES, gap // 3)
        defended = (DEFENDED[0] <= way) & (way <= DEFENDED[1])
        self.ground, self.mission = ground, mission
        self.turns = turns or min(max(LEAST_TURNS, ceil(gap / HEXES_A_TURN)), MOST_TURNS)
        self.zones = _area("red", near < lines), _area("blue", far < lines if mission == "meeting" else defended)
        self._exit, self._all = _area("exit", far == 0), _area("map", far >= 0)
        lean = near - far - (0 if mission == "meeting" else 2 * (gap // 10))
        chosen = objectives_on(ground, lean, int(edges[0] == "west"))
        self._objectives = Area("objectives", tuple(map(ground.find, chosen)))

    def scenario(self, red: Force, blue: Force, worth: Mapping[Any, float]) -> MapScenario:
        """The mission for those units. `worth` says what each is worth beside the others of its force."""
        forces = red, blue
        exits = self._exit.hexes * (self.mission == "breakthrough"), ()
        first, second = (
            Side(name, (Group(name, "", "", zone, force=tuple(force)),), exits=own)
            for name, zone, force, own in zip(SIDES, self.zones, forces, exits, strict=True)
        )
        moves, sets_up = (None, None) if self.mission == "meeting" else (RED, BLUE)
        scores = self._scores(forces, worth)
        return MapScenario(self.mission, "", None, {}, self.ground, self.turns, moves, sets_up, (first, second), scores)

    def _scores(self, forces: Sequence[Force], worth: Mapping[Any, float]) -> tuple[Score, ...]:
        runs = [[(unit, worth[unit], len([*run])) for unit, run in groupby(force)] for force in forces]

        def each(side: int, share: float = 1) -> tuple[tuple[Any, float], ...]:
            total = sum(one * number for _, one, number in runs[side])
            return tuple({unit: round(share * FORCE * one / total, 2) for unit, one, _ in runs[side]}.items())

        lost = Score("", BLUE, "destroyed", RED, each=each(RED))
        if self.mission == "breakthrough":
            return (
                lost,
                Score("", BLUE, "units_in", RED, area=self._all, each=each(RED, 0.5)),
                Score("", RED, "destroyed", BLUE, each=each(BLUE)),
                Score("", RED, "exited", RED, area=self._exit, each=each(RED)),
            )
        held = (Score("", side, "hexes_held", side, OBJECTIVE[self.mission], self._objectives) for side in (RED, BLUE))
        return lost, Score("", RED, "destroyed", BLUE, each=each(BLUE)), *held


def _area(name: str, chosen: Any) -> Area:
    return Area(name, tuple(np.flatnonzero(chosen).tolist()))
