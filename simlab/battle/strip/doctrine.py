"""What a doctrine settles before the battle: the range at which each kind of unit fights, and whom it wants dead.

Both come from *rates*: the share of an enemy unit that one unit can expect to destroy in a turn at each range, when
it combines with as many of its side as pays best. The best range is the one with the best prospects in a race of the
two sides' average rates, allowing for the fire taken on the way there and for the turns left.
"""

from collections.abc import Collection, Mapping, Sequence
from math import ceil, fsum
from typing import NamedTuple

from simlab.battle.strip.records import ASSAULT, FIRE, INDIRECT, OVERRUN, Settings
from simlab.battle.strip.tables import AttackTables
from simlab.battle.strip.unit_types import UnitType, shots_of
from simlab.battle.terms import AFIELD, FAR, HOME, NONE

LARGEST_GROUP = 12
BYSTANDER = 0.001
"""The weight of a target that cannot fight, or that does no harm, beside 1 for the best."""
TIE_BREAK = 1e-4
OUTPACES = 2
"""A unit that is this many times as fast as others in an assault would arrive alone."""

Curve = list[float]
"""A rate for each range from 0."""


class Army(NamedTuple):
    """How many of each unit type can fight. Its `size` is their number, and at least 1."""

    counts: Mapping[UnitType, int]
    moves: bool
    size: int


class Rates(NamedTuple):
    """One unit type's rates against another, and the ranges within which it spots the other, active and still."""

    fire: Curve
    melee: float
    spots_active: int
    spots_still: int


class Firepower(NamedTuple):
    """A side's average unit against the enemy's: its best rate, and the longest range at which it has any."""

    rate: float = 0
    reach: int = 0


class Intent(NamedTuple):
    best_range: int = FAR
    hardest_range: int = FAR
    """Where it does most harm, even to an enemy that keeps still."""
    prefers_melee: bool = False
    covers: bool = False
    """It gives covering fire from its best range, and goes in with the slower units of an assault."""


def _rate(attack_tables: AttackTables, number: int, friends: int, together: int) -> float:
    if number == NONE:
        return 0.0
    shot = attack_tables.shots.listed[number]
    best = shot.damage
    if shot.family != NONE:
        ladder = attack_tables.ladders.listed[shot.first_step]
        for size in range(2, min(friends, together if shot.limited else FAR) + 1):
            if reached := [step for step in ladder if step.strength <= size * shot.strength]:
                best = max(best, attack_tables.attacks.listed[reached[-1].attack][1].damage / size)
    return best


class Shots(NamedTuple):
    """One unit type's at another, by their numbers: at each range from 0, and in an overrun and an assault."""

    fire: list[int]
    melee: tuple[int, int]
    spots_active: int
    spots_still: int
    known: dict[tuple[int, int], Rates]
    """Its `rates` so far."""

    def rates(self, attack_tables: AttackTables, friends: int, together: int) -> Rates:
        if (key := (friends, together)) not in self.known:
            rate = attack_tables.rates.setdefault(key, {})
            for number in {*self.fire, *self.melee}.difference(rate):
                rate[number] = _rate(attack_tables, number, friends, together)
            fire, melee = [rate[one] for one in self.fire], max(rate[one] for one in self.melee)
            self.known[key] = Rates(fire, melee, self.spots_active, self.spots_still)
        return self.known[key]


def _shots(
    attack_tables: AttackTables,
    settings: Settings,
    attack_kinds: Sequence[int],
    firer: UnitType,
    target: UnitType,
    place: int,
) -> Shots:
    mine, theirs = firer.fresh[AFIELD], target.fresh[place]

    def shot(attack_kind: int, distance: int) -> int:
        if attack_kind not in attack_kinds or NONE in (mine.firer, theirs.target):
            return NONE
        return shots_of(attack_tables, attack_kind, firer, target, distance).item(mine.firer, theirs.target)

    fire = [NONE]
    for end in firer.bands(settings.gap):
        direct, indirect = shot(FIRE, end), shot(INDIRECT, end)
        fire += [direct if one <= settings.sight else indirect for one in range(len(fire), min(end, settings.gap) + 1)]
    active, still = (
        min(hexes + mine.sees_further, settings.sight) for hexes in (theirs.seen_active, theirs.seen_still)
    )
    fire += [NONE] * (settings.gap + 1 - len(fire))
    return Shots(fire, (shot(OVERRUN, 1), shot(ASSAULT, 1)), active, still, {})


def _total(parts: Sequence[tuple[Rates, float]], eyes: int = FAR, *, still: bool = False) -> tuple[Curve, float]:
    """Rates of fire and of melee, each times its share. `eyes` is the range from which a friend spots."""
    fire = [0.0] * len(parts[0][0].fire)
    for rates, share in parts:
        spots = rates.spots_still if still else rates.spots_active
        for distance, rate in enumerate(rates.fire if eyes <= spots else rates.fire[: spots + 1]):
            fire[distance] += share * rate
    return fire, fsum([share * rates.melee for rates, share in parts])


def _with_melee(fire: Curve, melee: float) -> Curve:
    return [0.0, max(fire[1], melee), *fire[2:]]


class ThreatEstimate:
    """One side's rates against each of the enemy's unit types."""

    def __init__(
        self, attack_tables: AttackTables, settings: Settings, attack_kinds: tuple[int, ...], own: Army, enemy: Army
    ) -> None:
        self.settings, self.own, self.enemy = settings, own, enemy
        place, friends = AFIELD if enemy.moves else HOME, min(own.size, LARGEST_GROUP)

        def rates(firer: UnitType, target: UnitType) -> Rates:
            key = "shots", firer, target, place, settings.gap, settings.sight, attack_kinds
            shots = attack_tables.remembered(
                key, lambda: _shots(attack_tables, settings, attack_kinds, firer, target, place)
            )
            return shots.rates(attack_tables, friends, settings.together)

        self.rates = {(firer, target): rates(firer, target) for firer in own.counts for target in enemy.counts}
        self._of = {
            firer: [(self.rates[firer, target], count / enemy.size) for target, count in enemy.counts.items()]
            for firer in own.counts
        }
        """Each type's rates against the enemy's average unit."""

    def on(self, target: UnitType) -> Curve:
        """The whole side's rate against an enemy force made up of that unit type."""
        parts = [
            (self.rates[unit_type, target], count / self.enemy.size) for unit_type, count in self.own.counts.items()
        ]
        return _with_melee(*_total(parts))

    def firepower(self) -> Firepower:
        """At the ranges that may come about."""
        if not (self.own.counts and self.enemy.counts):
            return Firepower()
        parts = [
            (rates, share * count / self.own.size)
            for unit_type, count in self.own.counts.items()
            for rates, share in self._of[unit_type]
        ]
        curve = _with_melee(*_total(parts))
        nearest = 1 if self.own.moves or self.enemy.moves else self.settings.gap
        reach = max((distance for distance, rate in enumerate(curve) if rate), default=0)
        return Firepower(max(curve[nearest:]), reach)

    def is_menacing(self, anyone_moves: bool) -> bool:
        """Whether the side could do any harm at a range that may come about."""
        if anyone_moves or self.settings.gap == 1:
            return any(rates.melee or any(rates.fire) for rates in self.rates.values())
        return any(rates.fire[-1] for rates in self.rates.values())

    def danger(self, unit_type: UnitType) -> float:
        if not self.enemy.counts:
            return 0.0
        fire, melee = _total(self._of[unit_type], eyes=0)
        return (fsum(fire) + melee) / len(fire)

    def plans(
        self, paced: Collection[tuple[UnitType, int]], doctrine: str, enemy: "ThreatEstimate"
    ) -> dict[tuple[UnitType, int], Intent]:
        """For each type at its speed. One that outranges its friends counts on them to go ahead and spot."""
        plans: dict[tuple[UnitType, int], Intent] = {}
        for unit_type, speed in sorted(paced, key=lambda one: one[0].ratings.reach):
            scouts = (
                plan.best_range for (other, _), plan in plans.items() if other.ratings.reach < unit_type.ratings.reach
            )
            plans[unit_type, speed] = self._plan(unit_type, doctrine, speed, min(scouts, default=FAR), enemy)
        if doctrine == "assault" and not self.enemy.moves:
            in_time = (self.settings.gap - 1) / max(self.settings.turns - 2, 1)
            storming = [speed for (_, speed), plan in plans.items() if plan.best_range == 1 and speed >= in_time]
            for (unit_type, speed), plan in plans.items():
                if plan.best_range == 1 and speed >= OUTPACES * min(storming, default=FAR):
                    cover = self._plan(unit_type, "close", speed, 1, enemy)
                    plans[unit_type, speed] = plan._replace(best_range=cover.best_range, covers=True)
        return plans

    def _plan(self, unit_type: UnitType, doctrine: str, speed: int, eyes: int, enemy: "ThreatEstimate") -> Intent:
        if not self.enemy.counts:
            return Intent()
        fire, melee = _total(self._of[unit_type], eyes)
        charges = melee > fire[1] or (melee > 0 and doctrine == "assault" and melee == fire[1])
        if doctrine == "hold" or not speed or not (melee or any(fire)):
            return Intent(prefers_melee=charges)
        unbidden = _with_melee(*_total(self._of[unit_type], still=True))
        hardest = max(range(len(fire) - 1, 0, -1), key=unbidden.__getitem__)
        if doctrine == "assault":
            return Intent(1 if melee else hardest, hardest, charges)
        gains = [min(1.0, one * self.own.size / self.enemy.size) for one in _with_melee(fire, melee)]
        losses = [min(1.0, one) for one in enemy.on(unit_type)]
        useful = [distance for distance, gain in enumerate(gains) if gain]
        best = max(useful, key=lambda distance: (round(self._prospects(gains, losses, speed, distance), 9), distance))
        return Intent(best, hardest, charges)

    def _prospects(self, gains: Curve, losses: Curve, speed: int, distance: int) -> float:
        """The chance of winning less that of losing, for a side that closes to that distance and stays."""
        moves, arrives = ceil((self.settings.gap - distance) / speed), 1.0
        for move in range(1, moves + 1):
            arrives *= 1 - losses[max(self.settings.gap - move * speed, distance)]
        gain, loss = gains[distance], losses[distance]
        decided = 1 - ((1 - gain) * (1 - loss)) ** max(0, self.settings.turns - moves)
        return arrives * decided * (gain - loss) / (gain + loss) - (1 - arrives)


def weights(priority: str, unit_types: Sequence[UnitType], theirs: ThreatEstimate) -> dict[UnitType, float]:
    """How much a side with that priority wants each of the enemy's unit types dead. Ties go to the dangerous."""
    dangers = {one: theirs.danger(one) for one in theirs.own.counts}

    def worth(unit_type: UnitType) -> float:
        return dangers[unit_type] if priority == "dangerous" else (priority == "valuable" and unit_type.price) or 1.0

    figures = {one: worth(one) * (1 + TIE_BREAK * dangers[one]) for one in dangers}
    most = max(figures.values(), default=0) or 1.0
    return {unit_type: max(figures.get(unit_type, 0) / most, BYSTANDER) for unit_type in unit_types}
