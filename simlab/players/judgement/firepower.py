"""What one type of unit may expect to do to another, by range and cover, under the rules in force.

Each figure is worked out from the variant's own odds when it is first wanted. It is for fresh units, so it holds in
every battle of a scenario, and both sides share it.
"""

from dataclasses import dataclass
from functools import lru_cache

from simlab.battle.battle import PROFILE, Battle
from simlab.battle.constants import Place
from simlab.battle.declarations import CONTACT, DRIVES_IN, INDIRECT, SPLIT
from simlab.battle.memory import Short, blank, bytes_of, from_bytes, numbers, part, record
from simlab.battle.odds import MOVED, PLACE, RANGE, SHOWN, joined, lone_defence, odds_of, recall, share_of, shot
from simlab.battle.state import COVER, DUG_IN, FORT
from simlab.battle.terms import AFIELD, NONE

WAYS = STANDING, SHELLING, AFTER_MOVING, OVERRUNNING, IN_PASSING, ON_FLANK, ON_FLANK_AFTER_MOVING = range(7)
"""Ways of attacking. `IN_PASSING` is opportunity fire."""
WAY_COUNT = len(WAYS)
WORKS = DUG_IN | FORT
PARTS = 30_000
"""A figure is kept as 1 more than a whole number of these parts, so that 0 means not yet known."""
LARGEST_GROUP = 4
FLANK = 1


@dataclass
class Shape:
    """`open` is the map's commonest cover. `attacks` and `reactions` are the kinds that a turn has, as bits."""

    types: int
    covers: int
    ranges: int
    open: int
    attacks: int
    reactions: int


@dataclass
class Firepower:
    """Types and terrains have numbers of their own here, which count only those in the scenario."""

    shape: Shape
    types: list[Short]  # [unit]
    examples: list[Short]  # [type] a unit
    terrains: list[Short]  # [hex]
    grounds: list[Short]  # [terrain] its number in the variant's tables
    figures: list[Short]  # [target's type, cover, attacker's type, way, range]


@lru_cache(maxsize=256)
def _terrains(places: bytes) -> tuple[list[int], list[Short], int]:
    """The terrains among those places, each hex's among them, and the commonest's."""
    ground = [place.terrain for place in from_bytes(Place, places)]
    terrains = list(dict.fromkeys(ground))
    return terrains, numbers(Short, [*map(terrains.index, ground)]), terrains.index(max(terrains, key=ground.count))


def new_firepower(battle: Battle) -> Firepower:
    units = [(one.side, one.type) for one in battle.facts]
    types, (terrains, ground, commonest) = list(dict.fromkeys(units)), _terrains(bytes_of(battle.places))
    attacks = reactions = 0
    for phase in battle.phases:
        attacks, reactions = attacks | phase.attacks, reactions | phase.reactions
    ranges = min(max(1, *(one.reach for one in battle.facts)), battle.sizes.columns + battle.sizes.rows) + 1
    shape = Shape(len(types), len(terrains) * (WORKS + 1), ranges, commonest * (WORKS + 1), attacks, reactions)
    return Firepower(
        record(shape),
        numbers(Short, [*map(types.index, units)]),
        numbers(Short, [*map(units.index, types)]),
        ground,
        numbers(Short, terrains),
        blank(Short, shape.types**2 * shape.covers * WAY_COUNT * ranges),
    )


def cover_at(battle: Battle, table: Firepower, at: int) -> int:
    return table.terrains[at] * (WORKS + 1) + (battle.hexes[at].markers & WORKS)


def fresh_stance(battle: Battle, table: Firepower, index: int, cover: int, moved: bool) -> int:
    """The row of `Battle.profiles` for an unharmed unit of this one's type, in some cover."""
    ground = table.grounds[cover // (WORKS + 1)] * (COVER + 1) + (cover & WORKS)
    condition = AFIELD << PLACE | (1 if moved else 0) << MOVED
    return max(recall(battle, PROFILE, battle.facts[index].type, condition, ground), 0)


def firepower(battle: Battle, table: Firepower, way: int, firer: int, target: int, cover: int, apart: int) -> float:
    """The share of a target that a unit may expect to put out of action in a turn. The range must be within reach."""
    shape = table.shape
    pair = (table.types[target] * shape.covers + cover) * shape.types + table.types[firer]
    row = (pair * WAY_COUNT + way) * shape.ranges + apart
    if table.figures[row] == 0:
        table.figures[row] = 1 + int(PARTS * _best_attack(battle, table, way, firer, target, cover, apart))
    return (table.figures[row] - 1) * (1 / PARTS)


def _is_made(battle: Battle, table: Firepower, way: int, number: int, apart: int) -> bool:
    kind = battle.kinds[number]
    if (table.shape.reactions if way == IN_PASSING else table.shape.attacks) >> number & 1 == 0 or kind.aim == SPLIT:
        return False
    if (kind.needs == INDIRECT) != (way == SHELLING) or (kind.then >= DRIVES_IN) != (way == OVERRUNNING):
        return False
    moves = way in (AFTER_MOVING, ON_FLANK_AFTER_MOVING)
    return (kind.needs != CONTACT or apart == 1) and (kind.most_moved > 0 or not moves)


@part
def _best_attack(battle: Battle, table: Firepower, way: int, firer: int, target: int, cover: int, apart: int) -> float:
    """A unit that is too weak alone is credited with part of what it would add to a group of its like."""
    facts, best = battle.facts[firer], 0.0
    force, moved = battle.forces[facts.side], way in (AFTER_MOVING, OVERRUNNING, ON_FLANK_AFTER_MOVING)
    attacker = fresh_stance(battle, table, firer, table.shape.open, moved)
    defender = fresh_stance(battle, table, target, cover, way == IN_PASSING)
    line = max(battle.bands[facts.bands + min(apart, facts.reach)], 1) << RANGE | (
        FLANK << SHOWN if way >= ON_FLANK else 0
    )
    for number in range(battle.sizes.kinds):
        kind = battle.kinds[number]
        if force.attacks >> number & 1 == 0 or not _is_made(battle, table, way, number, apart):
            continue
        if (kind.on_foot and not facts.on_foot) or (way == OVERRUNNING and facts.speed == 0):
            continue
        defence = lone_defence(battle, number, defender)
        share = total = share_of(battle, battle.profiles[attacker].firer, line, defence)
        answer = (
            NONE if kind.answer == NONE or share == NONE else shot(battle, kind.answer, defender, attacker, 1 << RANGE)
        )
        alone, price = 0.0, 0.0 if answer == NONE else battle.attacks[answer].value
        for size in range(1, min(LARGEST_GROUP, max(force.fighters, 1)) + 1):
            total = share if size == 1 else joined(battle, total, share)
            attack = odds_of(battle, total, defence)
            each = 0.0 if attack == NONE else (battle.attacks[attack].value - price) / size
            alone = max(each, 0.0) if size == 1 else alone
            best = max(best, alone, 0.25 * alone + 0.75 * each)
            if alone > 0.3:
                break
    return min(best, 1.0)
