"""A map as the engine reads it: what each step costs each class of mover, and what blocks sight."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.battle.constants import Place
from simlab.battle.declarations import POINT
from simlab.battle.map_rules import CROWDED_ROAD, NO_ROAD, ROAD, MapRatings, MapRules, Step
from simlab.battle.memory import Byte, Short, blank, numbers, record
from simlab.battle.reach import MOST_HEXES_WITH_WAYS
from simlab.battle.tables import AttackTables
from simlab.battle.terms import NONE
from simlab.core.errors import SimlabError
from simlab.hexmap.map import OFF_MAP, HexMap

DEAREST = 2**15 - 1
MOST_FEATURE_SETS = 256


def in_parts(points: Fraction | None) -> int:
    """A cost in parts of a `POINT`. No step is free, so that every move ends."""
    return NONE if points is None else min(max(ceil(points * POINT), 1), DEAREST)


def _features(ground: HexMap, rules: MapRules, bits: int) -> frozenset[str]:
    return frozenset(name for bit, name in enumerate(ground.features) if bits >> bit & 1 and name in rules.features)


@lru_cache(maxsize=128)
def _distinct_steps(ground: HexMap) -> tuple[list[list[int]], NDArray[np.intp]]:
    """The different steps on a map, as the fields of a `Step` in numbers, and which each [hex, direction] is."""
    leaving = np.broadcast_to(ground.terrain[:, None], ground.neighbours.shape)
    entering = np.where(ground.neighbours == OFF_MAP, NONE, ground.terrain[ground.neighbours])
    from_road = np.broadcast_to(ground.roads.any(axis=1, keepdims=True), leaving.shape)
    fields = (
        np.stack([leaving, entering, ground.sides, ground.roads, from_road], axis=-1).reshape(-1, 5).astype(np.int64)
    )
    keys = (((fields[:, 0] << 14) + fields[:, 1] + 1 << 31) + fields[:, 2] << 2) + 2 * fields[:, 3] + fields[:, 4]
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return fields[first].tolist(), which


@lru_cache(maxsize=1024)
def _costs(tables: AttackTables, ground: HexMap, mover: MapRatings) -> tuple[NDArray[np.int16], ...]:
    """One class of mover's `costs`, `crowded_costs` and `entry_costs`."""
    rules, names = tables.rules, ground.terrains
    steps, which = _distinct_steps(ground)

    def cost(step: Step) -> int:
        return int(rules.remembered((mover, step), lambda: in_parts(rules.step_cost(mover, step))))

    def table(on_road: int) -> NDArray[np.int16]:
        found = [
            NONE
            if to == NONE
            else cost(Step(names[at], names[to], _features(ground, rules, bits), road and on_road, bool(out)))
            for at, to, bits, road, out in steps
        ]
        return np.array(found, np.int16)[which]

    entries = np.array([[cost(Step("", name, road=road)) for road in (NO_ROAD, ROAD)] for name in names], np.int16)
    return table(ROAD), table(CROWDED_ROAD), entries[ground.terrain, ground.roads.any(axis=1).astype(int)]


@lru_cache(maxsize=128)
def _sides_and_sight(tables: AttackTables, ground: HexMap) -> dict[str, Any]:
    rules = tables.rules
    sides, which = np.unique(ground.sides, return_inverse=True)
    features = [_features(ground, rules, bits) for bits in sides.tolist()]
    blocking = [{rules.screen(name) for name in names if rules.chart.row(name).blocks_sight} for names in features]
    numbered = [tables.features[names] if rules.map_settings().reads_sides else 0 for names in features]
    if max(numbered) >= MOST_FEATURE_SETS:
        raise SimlabError(f"{ground.source} has over {MOST_FEATURE_SETS} mixes of hexside features. Use fewer.")
    return {
        "sight_rule": record(rules.sight_rule(ground.features)),
        "grid": numbers(Short, ground.grid),
        "neighbours": numbers(Short, ground.neighbours),
        "roads": numbers(bool, ground.roads),
        "screens": numbers(Byte, np.array([sum(kinds) for kinds in blocking])[which]),
        "features": numbers(Short, np.array(numbered)[which]),
        "sightings": blank(Byte, len(ground) ** 2),
    }


def ground_of(tables: AttackTables, ground: HexMap, scored: Sequence[int]) -> dict[str, Any]:
    """The fields of a `Battle` that describe the map. Lines of sight are shared by all of a variant's battles on it.

    Args:
        tables: The variant's.
        ground: A map whose terrain the game knows.
        scored: The hexes that a side scores for holding.
    """
    rules, places = tables.rules, blank(Place, len(ground))
    columns = np.frombuffer(places, np.dtype(places._type_))
    columns["q"], columns["r"] = ground.axial.T
    columns["height"] = np.clip(ground.height, -DEAREST, DEAREST)
    columns["terrain"] = np.array([tables.terrains[name] for name in ground.terrains])[ground.terrain]
    columns["blocks"] = np.array([rules.chart.row(name).blocks_sight for name in ground.terrains])[ground.terrain]
    columns["sunken"] = np.array([rules.is_sunken(name) for name in ground.terrains])[ground.terrain]
    columns["scored"][list(scored)] = True
    return _sides_and_sight(tables, ground) | {"places": places}


@lru_cache(maxsize=1024)
def costs_of(tables: AttackTables, ground: HexMap, movers: tuple[MapRatings, ...]) -> tuple[dict[str, Any], int]:
    """The fields of a `Battle` that give what those classes of mover pay, and the least that any step costs."""
    costs, crowded, entries = map(np.array, zip(*(_costs(tables, ground, mover) for mover in movers), strict=True))
    named = {"costs": costs, "crowded_costs": crowded, "entry_costs": entries}
    ways = blank(int, len(movers) * len(ground) ** 2 if len(ground) <= MOST_HEXES_WITH_WAYS else 0)
    fields = {name: numbers(Short, one) for name, one in named.items()} | {"ways": ways}
    return fields, int(costs[costs > 0].min(initial=POINT))
