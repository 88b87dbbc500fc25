"""A kind of unit on one side's ground: its profile in each condition, and its shots at other kinds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.battle.rules import Call, Ground, Inputs, Ratings, Stance, band_ends_of
from simlab.battle.strip.pieces import profile_index
from simlab.battle.strip.records import OVERRUN, table_of
from simlab.battle.strip.tables import AttackTables
from simlab.battle.terms import ABOARD, AFIELD, HOME, NONE, PLACES, RANGING_TEST, Profile
from simlab.battle.weighing import Numbered

Numbers = NDArray[np.int32]


class Posting(NamedTuple):
    """All that a unit type depends on. `seats` are the places in which it may be carried."""

    unit: Any
    home: Ground
    afield: Ground
    seats: frozenset[int] = frozenset()
    off_board: bool = False


@dataclass(frozen=True, eq=False)
class Role:
    """A unit as a firer or as a target. Stances that give a procedure the same inputs share one."""

    inputs: Inputs
    stance: Stance


@dataclass(frozen=True, eq=False)
class UnitType:
    unit: Any
    ratings: Ratings
    stances: tuple[Stance, ...]
    profiles: Any
    firers: tuple[Role, ...]
    targets: tuple[Role, ...]
    band_ends: tuple[int, ...] | None

    @cached_property
    def fresh(self) -> list[Profile]:
        """Its profile in each place, unharmed and unmoved."""
        return [Profile(*self.profiles[profile_index(1, 0, 0, place, False)].tolist()) for place in PLACES]

    @cached_property
    def unharmed(self) -> list[Role]:
        """For each of its roles as a target, the one that it has in the same place before any harm."""
        return [self.targets[self.fresh[role.stance.place].target] for role in self.targets]

    @cached_property
    def price(self) -> float:
        return self.unit.price or 0

    @cached_property
    def speed(self) -> int:
        return self.fresh[AFIELD].movement + self.fresh[AFIELD].second_movement

    def bands(self, furthest: int) -> list[int]:
        """The last range of each band, as far as the one that holds `furthest`."""
        if self.band_ends is None:
            return list(range(1, min(self.ratings.reach, furthest) + 1))
        return list(self.band_ends[: 1 + sum(end < furthest for end in self.band_ends)])


def unit_type_of(attack_tables: AttackTables, posting: Posting) -> UnitType:
    return attack_tables.remembered(posting, lambda: _unit_type(attack_tables, posting))


def _unit_type(attack_tables: AttackTables, posting: Posting) -> UnitType:
    game_rules, unit = attack_tables.game_rules, posting.unit
    ratings, fatal = game_rules.ratings(unit), game_rules.settings().shaking_kills
    firers: Numbered[Role] = Numbered()
    targets: Numbered[Role] = Numbered()

    def number(roles: Numbered[Role], inputs: Inputs | None, stance: Stance, *condition: object) -> int:
        if inputs is None:
            return NONE
        return roles[attack_tables.remembered((*inputs.items(), *condition), lambda: Role(inputs, stance))]

    stances, profiles = [], []
    for lost, shaken, place, moved in product(range(ratings.steps), range(ratings.levels), PLACES, (False, True)):
        ground = posting.home if place == HOME else posting.afield
        stances.append(stance := Stance(unit, lost, shaken, place, moved, ground, posting.off_board))
        firer = target = NONE
        if place < ABOARD or place in posting.seats:
            firer = number(firers, game_rules.as_firer(stance) if unit.armed else None, stance)
            if not posting.off_board:
                target = number(targets, game_rules.as_target(stance), stance, lost, fatal and shaken)
        profiles.append(game_rules.profile(stance)._replace(firer=firer, target=target))
    roles = tuple(firers), tuple(targets)
    ends = (max(ratings.reach, 1),) if posting.off_board else band_ends_of(game_rules, unit, ratings)
    return UnitType(unit, ratings, tuple(stances), table_of(Profile, profiles), *roles, ends)


def shots_of(
    attack_tables: AttackTables, attack_kind: int, firer: UnitType, target: UnitType, distance: int
) -> Numbers:
    """The tables' number for the shot of each of a unit type's roles as a firer, at each of another's as a target."""
    key = attack_kind, firer, target, distance
    return attack_tables.remembered(key, lambda: _block(attack_tables, *key))


def _block(attack_tables: AttackTables, attack_kind: int, firer: UnitType, target: UnitType, distance: int) -> Numbers:
    def calls(one: Role, other: Role) -> list[Call]:
        inputs = {**one.inputs, **other.inputs, "range": 1 if attack_kind >= OVERRUN else distance}
        return list(attack_tables.game_rules.calls(attack_kind, inputs))

    def planned(one: Role, other: Role) -> int:
        return attack_tables.remembered(
            (attack_kind, one, other, distance),
            lambda: attack_tables.best_shot(attack_kind, calls(one, other), other.stance, other, (one, distance)),
        )

    def row(one: Role) -> Iterator[int]:
        """In a plain game, the shots at a unit that has been harmed follow from that at a fresh one."""
        last = None
        for other, unharmed in zip(target.targets, target.unharmed, strict=True):
            if unharmed is not last:
                last, number, ways = unharmed, planned(one, unharmed), list[Call]()
            if other is unharmed or number == NONE:
                yield number
            elif len(ways := ways or calls(one, unharmed)) != 1 or ways[0].rank:
                yield planned(one, other)
            else:
                _, read = attack_tables.memo[attack_kind, one, unharmed, distance]
                yield attack_tables.shot_like(number, partial(calls, one, other), other.stance, other, read)

    if attack_tables.plain:
        numbers = [number for one in firer.firers for number in row(one)]
    else:
        numbers = [planned(one, other) for one in firer.firers for other in target.targets]
    return np.array(numbers, np.int32).reshape(len(firer.firers), len(target.targets))


def tests_of(attack_tables: AttackTables, unit_type: UnitType, test: int) -> Numbers:
    """The tables' number for the attack that each of a unit type's profiles rolls for a test."""

    def attack(stance: Stance) -> int:
        found = attack_tables.game_rules.test(test, stance)
        if isinstance(found, Call):
            key = "test", found.procedure, *found.inputs.items(), stance.lost
            return attack_tables.remembered(
                key, lambda: attack_tables.attack_of(found, attack_tables.plan(found), stance)
            )
        return NONE if found is None else attack_tables.attack(found, stance)

    def column() -> Numbers:
        if test >= RANGING_TEST:  # the same for every condition
            return np.full(len(unit_type.stances), attack(unit_type.stances[0]), np.int32)
        return np.array([attack(stance) for stance in unit_type.stances], np.int32)

    return attack_tables.remembered((unit_type, test), column)
