"""Drawing one side up: its types of unit, who rides in what, and what its doctrine makes of the enemy."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import ceil
from typing import Any

from simlab.battle.rules import Seat
from simlab.battle.strip import doctrine
from simlab.battle.strip.doctrine import Army, ThreatEstimate
from simlab.battle.strip.layout import Layout
from simlab.battle.strip.records import Piece, Settings, Side, table_from
from simlab.battle.strip.tables import AttackTables
from simlab.battle.strip.unit_types import Posting, UnitType, unit_type_of
from simlab.battle.terms import FAR, HOME, SIDES
from simlab.battle.weighing import Numbered
from simlab.core.errors import IllegalSituation, SimlabError

MOST_UNITS = 500
FORCES_KEPT = 4096

Rides = dict[int, tuple[int, Seat]]


class Force:
    """One side, as drawn up.

    Args:
        name, doctrine: The side's.
        on_board, batteries: The type of each unit on the board, and off it.
        rides: A passenger's carrier and seat, by their places among the unit types.

    Attributes:
        points: The listed cost of those on the board.
        alike: The distinct units, by their type, their pace and whether they are off the board.
        places: Each unit's place among those.
    """

    def __init__(
        self, name: str, doctrine: str, on_board: list[UnitType], batteries: list[UnitType], rides: Rides
    ) -> None:
        self.name, self.doctrine, self.rides = name, doctrine, rides
        self.unit_types, self.on_board = on_board + batteries, len(on_board)
        self.names = tuple([unit_type.unit.name for unit_type in self.unit_types])
        self.points = sum([unit_type.price for unit_type in on_board])
        fighters = {one: number for one, number in Counter(on_board).items() if one.unit.armed}
        self.army = Army(fighters, doctrine != "hold", max(1, sum(fighters.values())))
        self.alike: Numbered[tuple[UnitType, int, bool]] = Numbered()
        self.places = [
            self.alike[one, (on_board[rides[place][0]] if place in rides else one).speed, place >= self.on_board]
            for place, one in enumerate(self.unit_types)
        ]


def own_input(situation: Any, side: str, name: str) -> Any:
    """A side's own value of an input, or else the one for both."""
    own = getattr(situation, f"{side}_{name}")
    return getattr(situation, name) if own is None else own


def in_order(units: Sequence[Any]) -> list[Any]:
    """Units in an order that does not depend on how they were typed, so that no tie does."""
    return sorted(units, key=lambda unit: (unit.name, unit.nation, sorted(unit.traits)))


class Depot:
    """The units that a situation gives one side, from which it can be drawn up whole or in part.

    Args:
        attack_tables: The variant's.
        situation: A battle's inputs.
        side: "red" or "blue".
        in_part: Whether any part may be drawn up, so that a unit must be ready for any seat that there is.
    """

    def __init__(self, attack_tables: AttackTables, situation: Any, side: str, *, in_part: bool) -> None:
        game_rules, units = attack_tables.game_rules, in_order(getattr(situation, side))
        batteries = in_order(game_rules.batteries(situation, side))
        if len(units) + len(batteries) > MOST_UNITS:
            raise SimlabError(f"{side} has {len(units) + len(batteries)} units, and the limit is {MOST_UNITS} a side.")
        for unit in batteries:
            if not game_rules.fires_indirectly(unit):
                raise IllegalSituation(f"{unit.name} cannot fire indirectly, so it cannot be artillery off the board.")
        self.name, self.doctrine = side, own_input(situation, side, "doctrine")
        self._kinds: Numbered[Any] = Numbered()
        kinds = [self._kinds[unit] for unit in units]
        ways = () if self.doctrine == "hold" else (False, True)[: 1 + getattr(situation, "riders", False)]
        self._seats = [
            {
                (carrier, passenger): seat
                for one, carrier in self._kinds.items()
                for other, passenger in self._kinds.items()
                if other.armed and (seat := game_rules.seat(one, other, riding))
            }
            for riding in ways
        ]
        if in_part:
            taken = [(passenger, seat) for seats in self._seats for (_, passenger), seat in seats.items()]
        else:
            taken = [(kinds[at], seat) for at, (_, seat) in self._rides(kinds).items()]
        ground = game_rules.ground(situation, side)
        self._on_board = [
            unit_type_of(
                attack_tables, Posting(unit, *ground, frozenset(seat.place for at, seat in taken if at == kind))
            )
            for unit, kind in self._kinds.items()
        ]
        self.batteries = [unit_type_of(attack_tables, Posting(unit, *ground, off_board=True)) for unit in batteries]
        self.unit_types = [*self._on_board, *self.batteries]
        self._force = lru_cache(FORCES_KEPT)(self._drawn_up)
        if in_part:  # the same depot at another range has the same forces
            alike = "forces", side, self.doctrine, len(ways), tuple(self._on_board), tuple(self.batteries)
            self._force = attack_tables.remembered(alike, lambda: self._force)

    def force(self, units: Sequence[Any]) -> Force:
        """The side with these units on the board, each of a kind that the situation gave it."""
        return self._force(tuple(sorted([(self._kinds[unit], len([*run])) for unit, run in groupby(units)])))

    def _drawn_up(self, runs: Sequence[tuple[int, int]]) -> Force:
        kinds = [kind for kind, number in runs for _ in range(number)]
        on_board = [self._on_board[kind] for kind in kinds]
        if self.batteries and not any(unit_type.fresh[HOME].directs for unit_type in on_board):
            raise IllegalSituation(f"{self.name.title()} has no unit that may direct its artillery. Add an observer.")
        return Force(self.name, self.doctrine, on_board, self.batteries, self._rides(kinds))

    def _rides(self, kinds: Sequence[int]) -> Rides:
        """Each fighting unit in turn takes the first free carrier that can take it, and a tank as a last resort."""
        rides: Rides = {}
        taken, present = set[int](), set(kinds)
        for seats in self._seats:
            carried = {passenger for carrier in present for passenger in present if (carrier, passenger) in seats}
            for passenger, kind in enumerate(kinds):
                if kind in carried and passenger not in rides:
                    free = ((at, seats.get((other, kind))) for at, other in enumerate(kinds) if at not in taken)
                    if ride := next(((at, seat) for at, seat in free if seat), None):
                        rides[passenger] = ride
                        taken.add(ride[0])
        return rides


def pieces_of(
    situation: Any, forces: Sequence[Force], views: Sequence[ThreatEstimate], layout: Layout, point: float
) -> Any:
    """Both sides' pieces, as a table. Like units are worked out once."""
    rows: list[bytes] = []
    each_weight: list[float] = []
    for side, force in enumerate(forces):
        paced = [(one, speed) for one, speed, off_board in force.alike if one.unit.armed and not off_board]
        plans = views[side].plans(paced, force.doctrine, views[1 - side])
        priority = own_input(situation, SIDES[1 - side], "targets")
        weights = doctrine.weights(priority, [one for one, _, _ in force.alike], views[side])
        alike = [
            layout.piece(side, one, None if off_board else round(one.price / point), plans.get((one, speed)))
            for one, speed, off_board in force.alike
        ]
        rows += map(alike.__getitem__, force.places)
        each_weight += map(weights.__getitem__, force.unit_types)
    pieces = table_from(Piece, b"".join(rows))
    pieces["weight"] = each_weight
    for force, start in zip(forces, (0, len(forces[0].unit_types)), strict=True):
        _tell_apart(pieces, force, start, layout)
    return pieces


def _tell_apart(pieces: Any, force: Force, start: int, layout: Layout) -> None:
    """Give each of a side's pieces what it does not share with its like: its platoon, its seat, whether it observes."""
    count, platoon = len(force.unit_types), layout.attack_tables.game_rules.platoon_size()
    pieces["platoon"][start : start + count] = [start + at // platoon * platoon for at in range(count)]
    for passenger, (carrier, seat) in force.rides.items():
        piece = pieces[start + passenger]
        piece["carrier"], pieces["passenger"][start + carrier] = start + carrier, start + passenger
        piece["seat"], piece["mount_cost"], piece["dismount_cost"], piece["bails_out"] = seat
    if layout.settings.one_observer:
        observers = [start + at for at, one in enumerate(force.unit_types) if one.fresh[HOME].directs]
        pieces["observes"][observers[1:]] = False


def side_of(
    situation: Any, force: Force, settings: Settings, places: range, view: ThreatEstimate, anyone_moves: bool
) -> Side:
    enemy = SIDES[force.name == "red"]
    fighters = sum(view.own.counts.values())
    objective = {"none": FAR, force.name: 0, enemy: settings.gap, "middle": ceil(settings.gap / 2)}[situation.objective]
    mines = getattr(situation, f"{enemy}_mines", None)
    if mines is not None and mines >= settings.gap:
        raise IllegalSituation(f"{enemy}_mines must lie between the lines: nearer than the range, {settings.gap}.")
    if situation.objective == "middle" and settings.gap < 2:
        raise IllegalSituation("There is no middle between lines that touch. Make the range 2 or more.")
    return Side(
        start=places.start,
        stop=places.stop,
        moves=view.own.moves,
        fighters=fighters,
        breaks_at=fighters - ceil(fighters * own_input(situation, force.name, "break_off") / 100),
        objective=objective,
        mines=FAR if mines is None else settings.gap - mines,
        smoke_missions=getattr(situation, f"{force.name}_smoke", 0),
        menacing=view.is_menacing(anyone_moves) or force.on_board < len(force.unit_types),
    )
