"""Drawing up two forces at equal points.

A kind's part of the points goes by its share and by the square root of its price. With equal parts, a machine gun at a
fortieth of a tank's price would make a horde, beside which no tank could be afforded.

Whole units never add up exactly. Each kind is bought dearest first and hands what is left to the next, and the last
part of a unit is bought with a chance equal to its size. So on average neither side gains by the remainder.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import floor, sqrt
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from simlab.core.sampling import Sampler
from simlab.questions.costs.entrants import Floats

Counts = NDArray[np.int64]

MOST_KINDS = 4
ESCORTED = 0.5
"""How often a kind that can move, and could ride, has transport."""
CARRIERS_EACH, HELPERS_EACH = (0.5, 1.1), (0.2, 0.7)
"""The least and the most of them for each unit that they serve."""

T = TypeVar("T")


class Escort(NamedTuple):
    """A kind of unit that is bought in proportion to the number of another, as trucks are for guns."""

    kind: int
    serves: int
    each: float
    luck: float = 0.5


class Lot(NamedTuple):
    """One unit of a kind with its part of any escorts, which is so many `units` at that `price`."""

    kind: int
    share: float
    luck: float
    escorts: tuple[Escort, ...]
    price: float
    units: float

    def bought(self, number: int, kinds: int) -> Counts:
        counts = np.zeros(kinds, np.int64)
        counts[self.kind] = number
        for escort in self.escorts:
            counts[escort.kind] += floor(number * escort.each + escort.luck)
        return counts


class Recipe(NamedTuple):
    """Kinds of unit, by their places among the entrants, with their shares and their luck in rounding."""

    kinds: tuple[int, ...]
    shares: tuple[float, ...]
    luck: tuple[float, ...]
    escorts: tuple[Escort, ...] = ()

    def rounded_anew(self, rng: np.random.Generator) -> "Recipe":
        luck = tuple(rng.random(len(self.kinds)).tolist())
        return self._replace(luck=luck, escorts=tuple(one._replace(luck=rng.random()) for one in self.escorts))

    def lots(self, prices: Floats) -> list[Lot]:
        """Each kind with its part of the points at those prices, which pays for its escorts too."""
        lots = []
        for kind, share, luck in zip(self.kinds, self.shares, self.luck, strict=True):
            own = tuple(one for one in self.escorts if one.serves == kind)
            price = float(prices[kind] + sum(one.each * prices[one.kind] for one in own))
            units = 1 + sum(one.each for one in own)
            lots.append(Lot(kind, share * sqrt(price / units), luck, own, price, units))
        total = sum(lot.share for lot in lots)
        return [lot._replace(share=lot.share / total) for lot in lots]


class Draw(NamedTuple):
    """All that is chosen at random about a match-up. The first force gets `handicap` times the second's points."""

    first: Recipe
    second: Recipe
    setting: int
    handicap: float = 1.0


def generator(sampler: Sampler, purpose: int) -> np.random.Generator:
    """For choosing match-ups, and never for fighting them."""
    return np.random.Generator(np.random.PCG64([sampler.seed, purpose]))


def recipe(kinds: Sequence[int], rng: np.random.Generator) -> Recipe:
    """No kind has over three times the share of another."""
    weights = 0.5 + rng.random(len(kinds))
    return Recipe(tuple(kinds), tuple((weights / weights.sum()).tolist()), ()).rounded_anew(rng)


def shuffled(count: int, rng: np.random.Generator) -> list[int]:
    return np.argsort(rng.random(count)).tolist()  # type: ignore[no-any-return]


def any_of(things: Sequence[T], rng: np.random.Generator) -> T:
    return things[int(rng.random() * len(things))]


@dataclass(frozen=True)
class Recruiter:
    """Chooses the kinds of unit in a force, as a player might: one that cannot fight comes with some that it serves.

    Attributes:
        fighters: The kinds that can fight.
        carriers: For each kind of transport, the fighters that it can carry.
        helpers: For each other kind that cannot fight, the fighters that it goes with.
        towed: The fighters that cannot move by themselves.
    """

    fighters: tuple[int, ...]
    carriers: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    helpers: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    towed: frozenset[int] = frozenset()

    def of_only(self, fighters: tuple[int, ...]) -> "Recruiter":
        return replace(self, fighters=fighters, helpers={})

    def force(self, leader: int, rng: np.random.Generator, others: int | None = None) -> Recipe:
        """One that has the leader, and that many other kinds of fighter: one to three, if None."""
        served = () if leader in self.fighters else self.carriers.get(leader) or self.helpers[leader]
        first = any_of(served, rng) if served else leader
        allies = [self.fighters[at] for at in shuffled(len(self.fighters), rng) if self.fighters[at] != first]
        wanted = recipe([first, *allies[: 1 + int(rng.random() * (MOST_KINDS - 1)) if others is None else others]], rng)
        return self.escorted(self._with(wanted, leader, first, rng) if served else wanted, rng)

    def escorted(self, wanted: Recipe, rng: np.random.Generator) -> Recipe:
        """With transport for each kind that is towed, and sometimes for each other that could ride."""
        carried = {one.serves for one in wanted.escorts if one.kind in self.carriers}
        for kind in wanted.kinds:
            able = [carrier for carrier, loads in self.carriers.items() if kind in loads and kind not in carried]
            if able and (rng.random() < ESCORTED or kind in self.towed):
                wanted = self._with(wanted, any_of(able, rng), kind, rng)
        return wanted

    def _with(self, wanted: Recipe, kind: int, serves: int, rng: np.random.Generator) -> Recipe:
        least, most = CARRIERS_EACH if kind in self.carriers else HELPERS_EACH
        escort = Escort(kind, serves, least + (most - least) * rng.random(), rng.random())
        return wanted._replace(escorts=(*wanted.escorts, escort))


def draw_up(draw: Draw, prices: Floats, size: int, most: int) -> Counts:
    """How many of each kind the two forces have. The geometric mean of their numbers is about `size`."""
    forces, points = (draw.first.lots(prices), draw.second.lots(prices)), (draw.handicap, 1.0)
    numbers = [
        sum(lot.share * lot.units / lot.price for lot in lots) * share
        for lots, share in zip(forces, points, strict=True)
    ]
    budget = min(size / sqrt(numbers[0] * numbers[1]), (most + size) / 2 / max(numbers))
    first, second = (min(lot.price for lot in lots) for lots in forces)
    coarse = int(second > first)
    counts = np.zeros((2, len(prices)), np.int64)
    counts[coarse] = _buy(forces[coarse], prices, budget * points[coarse], most)
    spent = float(counts[coarse] @ prices)
    counts[1 - coarse] = _buy(forces[1 - coarse], prices, spent * points[1 - coarse] / points[coarse], most)
    return counts


def _buy(lots: Sequence[Lot], prices: Floats, points: float, room: int) -> Counts:
    counts, unspent = np.zeros(len(prices), np.int64), 1.0
    *_, cheapest = ranked = sorted(lots, key=lambda lot: -lot.price)
    for lot in ranked:
        affordable = max(points, 0) / lot.price
        most = room if lot is cheapest else floor(affordable)
        number = min(floor(affordable * lot.share / unspent + lot.luck), most, room)
        number = max(number, lot is cheapest and not counts.any())
        while (bought := lot.bought(number, len(prices))).sum() > room:
            number -= 1
        counts += bought
        points, unspent, room = points - float(bought @ prices), unspent - lot.share, room - int(bought.sum())
    return counts


def within(wanted: Recipe, prices: Floats, limit: float, room: int) -> Counts:
    """A force near those shares that does not pass the limit. It goes without escorts if it must."""
    lots, counts = wanted.lots(prices), np.zeros(len(prices), np.int64)
    taken = dict.fromkeys(lots, 0)
    while lots:
        lot = min(lots, key=lambda one: (taken[one] + 0.5) * one.price / one.share)
        more = counts + lot.bought(taken[lot] + 1, len(prices)) - lot.bought(taken[lot], len(prices))
        if more @ prices <= limit + 1e-9 and more.sum() <= room:
            counts, taken[lot] = more, taken[lot] + 1
        else:
            lots.remove(lot)
    return counts if counts.any() or not wanted.escorts else within(wanted._replace(escorts=()), prices, limit, room)
