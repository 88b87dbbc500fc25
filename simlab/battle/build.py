"""From a scenario to a battle: its units on its battlefield, as the engine's records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from simlab.battle import state
from simlab.battle.battle import Battle, Seat, Work
from simlab.battle.battlefield import battlefield_of, scaled, terms_of_group
from simlab.battle.board import costs_of
from simlab.battle.constants import Facts, Force, Seating, Sizes
from simlab.battle.map_rules import MapRules
from simlab.battle.memory import WORD, Long, Short, blank, bytes_of, from_bytes, numbers, record, table, words_in
from simlab.battle.tables import AttackTables, Memory
from simlab.battle.tally import point_of
from simlab.battle.terms import NONE
from simlab.battle.unit_types import UnitType, seating, unit_type
from simlab.core.errors import IllegalSituation, SimlabError
from simlab.scenario import parts
from simlab.scenario.checks import counts
from simlab.scenario.parts import MOST_UNITS, SIDES, MapScenario

_EMPTY_HEX, _START = bytes(record(state.Hex())), bytes(record(state.Now()))  # type: ignore[call-overload]


class Member(NamedTuple):
    """A unit of the battle: a row of the roster, its side, and its group, which is None off the board."""

    unit: Any
    side: int
    group: parts.Group | None


class Batch(NamedTuple):
    """Units that are alike and start together. `place` is their group's among those of its side."""

    member: Member
    place: int
    number: int


def batches_of(scenario: MapScenario, rules: MapRules) -> Iterator[Batch]:
    """The units, in an order that does not depend on how they are listed. The least free to set up come first."""
    roster = rules.book.variant.roster()

    def named(text: str) -> Sequence[Any]:
        return sorted(roster.force(text), key=_by_name) if text else ()

    for number, side in enumerate(scenario.sides):
        groups = [(group, group.force or named(group.units)) for group in side.groups]
        groups.sort(key=lambda one: (terms_of_group(one[0]), [*map(_by_name, one[1])]))
        artillery = [*named(side.artillery), *rules.off_board(side.inputs)]
        for unit in (unit for unit in artillery if not rules.fires_indirectly(unit)):
            raise IllegalSituation(f"{unit.name} cannot fire indirectly, so it cannot be artillery off the board.")
        if (size := len(artillery) + sum(len(units) for _, units in groups)) > MOST_UNITS:
            raise SimlabError(f"{SIDES[number]} has {size} units, and the limit is {MOST_UNITS} a side.")
        for place, (group, units) in enumerate((*groups, (None, artillery))):
            for unit, run in groupby(units):
                yield Batch(Member(unit, number, group), place, len(list(run)))


def _by_name(unit: Any) -> tuple[str, str, list[str]]:
    return unit.name, unit.nation, sorted(unit.traits)


class Layout:
    """A scenario under a variant, from which any number of battles can be opened.

    Args:
        scenario: One that has been checked against the game.
        tables: The variant's.

    Attributes:
        point: The listed points that each part of `Facts.points` stands for.
        fields: The constants of a `Battle`.
    """

    def __init__(self, scenario: MapScenario, tables: AttackTables) -> None:
        self.scenario, self.tables, self.rules = scenario, tables, tables.rules
        with tables.lock:
            self._field = battlefield_of(scenario, tables)
            self._batches = list(batches_of(scenario, self.rules))
            self._types = [unit_type(tables, one.member.unit, one.member.group is None) for one in self._batches]
            self._on_map = [[one.unit for one in self.members if one.side == side and one.group] for side in range(2)]
            self.point = point_of(max(sum(unit.price or 0 for unit in force) for force in self._on_map))
            self.fields = self._constants()

    @cached_property
    def members(self) -> list[Member]:
        """Each unit, by its index."""
        return self._for_each_unit([one.member for one in self._batches])

    def open(self, memory: Memory) -> Battle:
        """A battle with a state and scratch space of its own. It must be started before it is played."""
        sizes, tables = self.fields["sizes"], self.tables
        lists = {name: blank(Short, sizes.units) for name in ("aims", "party", "victims")}
        lists |= {name: blank(Short, max(sizes.units, sizes.hexes + 1)) for name in ("listed", "found", "came_from")}
        return Battle(
            **self.fields | self._state() | lists | memory._asdict(),
            profiles=tables.profiles,
            attacks=tables.attacks,
            harms=tables.harms,
            work=record(Work()),
            seats=blank(Seat, 2),
            action=record(state.Action()),
            planned=blank(int, sizes.units),
            spent=from_bytes(int, NONE.to_bytes(4, signed=True) * sizes.hexes),
            heap=blank(Long, 7 * sizes.hexes + 2),
        )

    def _for_each_unit(self, values: Sequence[Any]) -> list[Any]:
        """From a value for each batch."""
        return [value for value, batch in zip(values, self._batches, strict=True) for _ in range(batch.number)]

    def _state(self) -> dict[str, Any]:
        """A blank state, and its parts as views of it."""
        buffer, at = blank(Long, self.fields["sizes"].words), 0
        views = {"state": buffer}
        for name, (kind, size, _) in self._parts.items():
            views[name] = blank(kind, size, buffer, at)
            at += WORD * words_in(kind, size)
        return views | {"now": views["now"][0]}

    def _constants(self) -> dict[str, Any]:
        scenario, field, ground = self.scenario, self._field, self.scenario.map
        types = list({one.number: one for one in self._types}.values())
        movers = tuple(sorted({one.mover for one in types}))
        costs, cheapest = costs_of(self.tables, ground, movers)
        facts = self._facts(types, movers)
        forces = [self._force(side, facts) for side in range(2)]
        longest = min(max(one.speed for one in facts) // cheapest + 2, len(ground))
        smoke = (side.inputs.get("smoke") or 0 for side in scenario.sides)
        sides = table(
            state.Side, (state.Side(one.fighters, smoke_left=left) for one, left in zip(forces, smoke, strict=True))
        )
        self._parts = {
            "now": (state.Now, 1, _START),
            "sides": (state.Side, 2, bytes_of(sides)),
            "units": (state.Unit, len(facts), b"".join(field.starts[one.group] for one in facts)),
            "hexes": (state.Hex, len(ground), _EMPTY_HEX * len(ground)),
            "stocks": (state.Stock, len(field.groups), field.stocks),
            "held": (bool, field.held, b""),
            "path": (Short, longest, b""),
        }
        opening = from_bytes(
            Long, b"".join(data.ljust(WORD * words_in(kind, size), b"\0") for kind, size, data in self._parts.values())
        )
        first, second = (NONE if side is None else side for side in (scenario.first, scenario.sets_up_first))
        lists = len(facts), len(field.groups), len(field.fields["phases"]), len(self.tables.names), len(scenario.scores)
        columns, rows = ground.grid.shape
        sizes = Sizes(
            scenario.turns,
            first,
            second,
            len(ground),
            columns,
            rows,
            *lists,
            longest,
            len(opening),
            scenario.has_levels,
        )
        places = self._for_each_unit([types.index(one) for one in self._types])
        return {
            **field.fields,
            **costs,
            "sizes": record(sizes),
            "opening": opening,
            "forces": table(Force, forces),
            "facts": facts,
            "bands": from_bytes(Short, b"".join(one.bands for one in types)),
            "worth": numbers(Long, [points for score in scenario.scores for points in self._worth(score)]),
            "seatings": from_bytes(
                Seating, b"".join(seating(self.tables, one.number, other.number) for one in types for other in types)
            ),
            "seating_row": numbers(int, [place * len(types) for place in places]),
            "seating_column": numbers(int, places),
        }

    def _facts(self, types: Sequence[UnitType], movers: Sequence[Any]) -> Any:
        """A platoon is so many units of one type in one group."""
        facts = from_bytes(Facts, b"".join(self._for_each_unit([one.facts for one in self._types])))
        bands = dict(
            zip(
                (one.number for one in types),
                accumulate((len(one.bands) // 2 for one in types), initial=0),
                strict=False,
            )
        )
        start, size = 0, self.rules.platoon_size()
        for ((_, side, group), place, number), kind in zip(self._batches, self._types, strict=True):
            mover, row = movers.index(kind.mover), self._field.first_group[side] + place
            for offset, one in enumerate(facts[start : start + number]):
                one.side, one.group, one.mover, one.bands = side, row, mover, bands[kind.number]
                one.platoon, one.points = start + offset // size * size, round(one.cost / self.point) if group else 0
            start += number
        return facts

    def _force(self, side: int, facts: Sequence[Facts]) -> Force:
        own, start = [one for one in facts if one.side == side], sum(one.side < side for one in facts)
        stacking, fighters = self.rules.stacking(self._on_map[side]), sum(one.fights for one in own)
        return replace(
            self._field.forces[side], start=start, stop=start + len(own), stacking=stacking, fighters=fighters
        )

    def _worth(self, score: parts.Score) -> list[int]:
        """What each unit is worth to a score."""
        roster, each = self.rules.book.variant.roster(), dict(score.each)

        def worth(unit: Any) -> float:
            if each:
                return each.get(unit, 0)
            return ((unit.price or 0) if score.points == "cost" else score.points) * counts(unit, score.units, roster)

        members = (one.member for one in self._batches)
        return self._for_each_unit(
            [scaled(worth(unit)) if group and side == score.of else 0 for unit, side, group in members]
        )
