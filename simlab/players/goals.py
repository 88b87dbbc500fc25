"""Where a unit should go, as a field: for every hex, the cost of reaching the nearest goal from it.

A field depends only on the class of mover and on the goals, so fields are kept from one battle to the next.
"""

from dataclasses import dataclass

from simlab.battle.battle import Battle
from simlab.battle.constants import HEXES_HELD, UNITS_DESTROYED, UNITS_EXITED, Score
from simlab.battle.memory import Long, blank, part, record, scratch
from simlab.battle.reach import UNREACHED, spread, spread_from_hex
from simlab.battle.terms import NONE
from simlab.battle.units import in_area

MOST_COSTS = 1 << 22
MOST_FIELDS = 1 << 13
KEY_MODULUS = (1 << 45) - 55
"""A prime, small enough that a key's next term stays within 64 bits."""


@dataclass
class Shelf:
    """How many fields there is room for, how many slots have been used, and how many goals are listed."""

    slots: int
    used: int = 0
    goals: int = 0


@dataclass
class Fields:
    """`keys` tells which goals the field in each slot is for, and `goals` lists those of the one that is wanted.

    `ends` has where each slot's field ends in `costs`. They are handed out in turn, since untouched memory is free.
    """

    shelf: Shelf
    keys: list[Long]
    ends: list[int]
    costs: list[int]
    goals: list[int]


def new_fields(battle: Battle) -> Fields:
    hexes = battle.sizes.hexes
    slots = min(MOST_COSTS // hexes, MOST_FIELDS)
    goals = blank(int, hexes * (battle.sizes.scores + 1))
    return Fields(record(Shelf(slots)), blank(Long, slots), blank(int, slots), scratch(int, MOST_COSTS), goals)


def add_goal(fields: Fields, at: int) -> None:
    fields.goals[fields.shelf.goals] = at
    fields.shelf.goals += 1


def _start_of(fields: Fields, slot: int, hexes: int) -> int:
    if fields.ends[slot] == 0:
        fields.shelf.used += 1
        fields.ends[slot] = fields.shelf.used * hexes
    return fields.ends[slot] - hexes


@part
def field_for(battle: Battle, fields: Fields, mover: int) -> int:
    """Where the field to the listed goals starts in `Fields.costs`. It holds until the next is asked for."""
    hexes, goals, key = battle.sizes.hexes, fields.shelf.goals, mover + 1
    fields.shelf.goals = 0
    for row in range(goals):
        key = (key * (hexes if row == 0 else 131_071) + fields.goals[row] + 1) % KEY_MODULUS
    slot = key % fields.shelf.slots
    start = _start_of(fields, slot, hexes)
    if fields.keys[slot] != key * 1024 + goals % 1024 + 1:
        fields.keys[slot] = key * 1024 + goals % 1024 + 1
        if goals == 1:
            spread_from_hex(battle, mover, fields.goals[0], fields.costs, start)
        else:
            for at in range(hexes):
                fields.costs[start + at] = UNREACHED
            for row in range(goals):
                fields.costs[start + fields.goals[row]] = 0
            spread(battle, mover, fields.costs, start)
    return start


@part
def field_to_hex(battle: Battle, fields: Fields, mover: int, at: int) -> int:
    add_goal(fields, at)
    return field_for(battle, fields, mover)


@part
def field_to_area(battle: Battle, fields: Fields, mover: int, area: int) -> int:
    key = -1 - (area * 1024 + mover)
    slot = fields.shelf.slots - 1 - (area * 7 + mover) % fields.shelf.slots
    start = _start_of(fields, slot, battle.sizes.hexes)
    if fields.keys[slot] != key:
        fields.keys[slot] = key
        for at in range(battle.sizes.hexes):
            fields.costs[start + at] = 0 if in_area(battle, area, at) else UNREACHED
        spread(battle, mover, fields.costs, start)
    return start


def gain_from(battle: Battle, number: int, index: int) -> int:
    """What a side gains on the enemy by a score: for each hex that this unit holds, or by its arriving or leaving."""
    score, side = battle.scores[number], battle.facts[index].side
    if score.count == UNITS_DESTROYED:
        return 0
    if score.count == HEXES_HELD and score.of != side:
        return -score.points if score.side == side else score.points
    worth = battle.worth[number * battle.sizes.units + index]
    return worth if score.side == side else -worth


def _is_ours(battle: Battle, score: Score, side: int, place: int) -> bool:
    return score.count == HEXES_HELD and battle.held[score.held + place] == (score.of == side)


@part
def list_objectives(battle: Battle, fields: Fields, index: int) -> int:
    """List the hexes that a unit has been ordered to, or else where it would gain points, and return how many they are.

    Hexes that its side holds already count only when there are no others.
    """
    side, go_to = battle.facts[index].side, battle.groups[battle.facts[index].group].go_to
    if go_to != NONE:
        for row in range(battle.areas[go_to].start, battle.areas[go_to].stop):
            add_goal(fields, battle.area_hexes[row])
    for also_ours in (False, True):
        for number in range(battle.sizes.scores if fields.shelf.goals == 0 else 0):
            score = battle.scores[number]
            if gain_from(battle, number, index) > 0:
                area = battle.areas[battle.forces[side].exits if score.area == NONE else score.area]
                for place in range(area.stop - area.start):
                    if also_ours or not _is_ours(battle, score, side, place):
                        add_goal(fields, battle.area_hexes[area.start + place])
    return fields.shelf.goals


@part
def gains_by_leaving(battle: Battle, index: int) -> bool:
    """Whether a unit or its passenger would score by leaving the map where it stands."""
    unit, gain = battle.units[index], 0
    for number in range(battle.sizes.scores):
        area = battle.scores[number].area
        if battle.scores[number].count == UNITS_EXITED and (area == NONE or in_area(battle, area, unit.hex)):
            gain += gain_from(battle, number, index)
            gain += 0 if unit.passenger == NONE else gain_from(battle, number, unit.passenger)
    return gain > 0
