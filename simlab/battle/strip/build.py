"""From a scenario to a job: the forces are drawn up, and every attack that they might make is laid out in tables."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from simlab.battle.strip.doctrine import Firepower, ThreatEstimate
from simlab.battle.strip.forces import Depot, Force, own_input, pieces_of, side_of
from simlab.battle.strip.layout import Layout
from simlab.battle.strip.records import ATTACK_KINDS, CHANCE_SCALE, DECLARE, INDIRECT, Side, table_of
from simlab.battle.strip.rule import ENGAGEMENT, Setup
from simlab.battle.strip.rules import StripRules
from simlab.battle.strip.tables import FIRED, AttackTables, Terms
from simlab.battle.tally import point_of
from simlab.battle.terms import (
    FAR,
    LAYING_TEST,
    LINGERING_TEST,
    MINE_TEST,
    MORALE_TEST,
    PANIC_TEST,
    RANGING_TEST,
    SIDES,
    TESTS,
)
from simlab.core.errors import SimlabError
from simlab.core.names import pick
from simlab.core.rules import Job
from simlab.model.book import Book
from simlab.model.plans import Given, Plan, Planner
from simlab.model.variant import Variant

MOST_REMEMBERED = 3_000_000

Units = Sequence[Any]

_lock = threading.Lock()


@lru_cache(maxsize=32)
def _attack_tables(variant: Variant, game_rules: type[StripRules], terms: Terms) -> AttackTables:
    return AttackTables(variant, game_rules, terms)


def build_battle(game_rules: type[StripRules], situation: Any, book: Book) -> Job:
    """The `prepare` of every game's battle."""
    with _reading(game_rules, situation, book) as attack_tables:
        strip = Strip(attack_tables, situation, in_part=False)
        forces = strip.forces(situation.red, situation.blue)
        setup = strip.setup(forces)
        _explain(book, situation, forces, setup.pieces["best_range"].tolist())
        return ENGAGEMENT.job(setup)


def tabulate(planner: Planner, given: Mapping[str, Given]) -> tuple[Book, Callable[[Units, Units], Job]] | None:
    """Lay out every attack between two rosters once, for many battles between forces that are drawn from them.

    Args:
        planner: For a game's `battle`.
        given: Its inputs, in which `red` and `blue` are the rosters.

    Returns:
        A book that notes all that those attacks read, and a function that gives the job for red's units and blue's.
        None if a plugin has a battle of its own, which must be planned each time.
    """
    prepare = planner.procedure.prepare
    if not (isinstance(prepare, partial) and prepare.func is build_battle):
        return None
    values, book = planner.defaults | {name: one.value for name, one in given.items()}, planner.open_book()
    book.new_inputs = {name: values[name] for name in planner.variant.new_inputs}
    situation = planner.situation(values)
    with _reading(prepare.args[0], situation, book) as attack_tables:
        strip = Strip(attack_tables, situation, in_part=True)

    def job(red: Units, blue: Units) -> Job:
        with _lock:
            return ENGAGEMENT.job(strip.setup(strip.forces(red, blue)))

    return book, job


def firepower(plan: Plan) -> tuple[Firepower, Firepower] | None:
    """Red's and blue's in a legal battle. None if a plugin has a battle of its own."""
    prepare = plan.procedure.prepare
    if not (isinstance(prepare, partial) and prepare.func is build_battle):
        return None
    situation, book = plan.planner.situation(plan.values), plan.planner.open_book()
    book.new_inputs = plan.book.new_inputs
    with _reading(prepare.args[0], situation, book) as attack_tables:
        strip = Strip(attack_tables, situation, in_part=False)
        red, blue = strip.views(strip.forces(situation.red, situation.blue))
        return red.firepower(), blue.firepower()


@contextmanager
def _reading(game_rules: type[StripRules], situation: Any, book: Book) -> Iterator[AttackTables]:
    """The variant's tables, for one thread at a time. Whatever is read of them meanwhile is noted in the book."""
    terms = Terms(tuple(book.new_inputs.items()), _condition(game_rules, situation, book), situation.frequency)
    with _lock:
        attack_tables = _attack_tables(book.variant, game_rules, terms)  # type: ignore[arg-type]
        if len(attack_tables.memo) > MOST_REMEMBERED:
            _attack_tables.cache_clear()
        attack_tables.book.used = set()
        try:
            yield attack_tables
        finally:
            for name in attack_tables.book.used:
                (book.fired if name.startswith(FIRED) else book.used).add(name.removeprefix(FIRED))


def _condition(game_rules: type[StripRules], situation: Any, book: Book) -> str:
    if not situation.frequency:
        if situation.condition != type(situation).condition:
            raise SimlabError(f"Say how often {situation.condition} holds, as in frequency=0.25.")
        return ""
    attacks = (one for one in book.variant.game.procedures if one.kills)
    inputs = [one for procedure in attacks for one in book.variant.inputs(procedure).values()]
    known = [*game_rules.CONDITIONS, *dict.fromkeys(one.name for one in inputs if one.domain.type is bool)]
    if not situation.condition:
        raise SimlabError(f"frequency needs a condition, which is a true-or-false input such as condition={known[-1]}.")
    return pick("condition", situation.condition, [*known, *book.foreign_inputs])


class Strip:
    """A situation with every attack between its two sides laid out.

    Args:
        attack_tables: The variant's.
        situation: A battle's inputs.
        in_part: Whether forces will be drawn from its sides' units, and not be just those.
    """

    def __init__(self, attack_tables: AttackTables, situation: Any, *, in_part: bool) -> None:
        self.attack_tables, self.situation, game_rules = attack_tables, situation, attack_tables.game_rules
        settings = game_rules.settings()._replace(
            gap=situation.range,
            turns=situation.turns,
            first=(*SIDES, "random").index(situation.first),
            sight=situation.sight or FAR,
            frequency=round(situation.frequency * CHANCE_SCALE),
        )
        self.depots = [Depot(attack_tables, situation, side, in_part=in_part) for side in SIDES]
        phases = game_rules.sequence()
        declared = {phase.attack_kind for phase in phases if phase.action == DECLARE}
        indirect = settings.sight < settings.gap or any(depot.batteries for depot in self.depots)
        settings = game_rules.with_artillery(settings) if indirect else settings
        settings = game_rules.with_smoke(settings) if _either_has(situation, "smoke") else settings
        self.kinds = tuple(kind for kind in ATTACK_KINDS if (indirect if kind == INDIRECT else kind in declared))
        unit_types, tests = [tuple(depot.unit_types) for depot in self.depots], _tests(situation, indirect)
        self.layout = Layout(attack_tables, settings, self.kinds, unit_types, tests)
        lay_out, key = partial(self.layout.laid_out, phases), (settings, self.kinds, *unit_types, *tests)
        self.common = attack_tables.remembered(key, lay_out) if in_part else lay_out()

    def forces(self, red: Units, blue: Units) -> list[Force]:
        return [depot.force(units) for depot, units in zip(self.depots, (red, blue), strict=True)]

    def views(self, forces: Sequence[Force]) -> list[ThreatEstimate]:
        settings, armies = self.layout.settings, [force.army for force in forces]
        return [ThreatEstimate(self.attack_tables, settings, self.kinds, *both) for both in (armies, armies[::-1])]

    def setup(self, forces: Sequence[Force]) -> Setup:
        settings, armies = self.layout.settings, [force.army for force in forces]
        views = self.views(forces)
        point = point_of(max(force.points for force in forces))
        pieces, reds = pieces_of(self.situation, forces, views, self.layout, point), len(forces[0].unit_types)
        moves, places = any(army.moves for army in armies), (range(reds), range(reds, len(pieces)))
        sides = [
            side_of(self.situation, force, settings, own, view, moves)
            for force, own, view in zip(forces, places, views, strict=True)
        ]
        return Setup(self.common, table_of(Side, sides), pieces, tuple(force.names for force in forces), point)


def _either_has(situation: Any, name: str) -> bool:
    return any(getattr(situation, f"{side}_{name}", None) for side in SIDES)


def _tests(situation: Any, indirect: bool) -> list[int]:
    """Those that may come up. The rest are not planned, so their rules are not said to bear on the battle."""
    mines = [MINE_TEST] if _either_has(situation, "mines") else []
    smoke = [LAYING_TEST, LINGERING_TEST] if _either_has(situation, "smoke") else []
    return [MORALE_TEST, PANIC_TEST, *mines, *smoke, *(range(RANGING_TEST, TESTS) if indirect else ())]


def _explain(book: Book, situation: Any, forces: Sequence[Force], best_ranges: Sequence[int]) -> None:
    priority = {"likeliest": "likeliest kill", "valuable": "most valuable unit", "dangerous": "most dangerous unit"}
    doing = {"hold": "holds its line", "close": "closes to its best range", "assault": "assaults"}
    each = iter(best_ranges)
    for force in forces:
        side, aim = force.name.title(), priority[own_input(situation, force.name, "targets")]
        book.note("{} {}, and fires at the {}.", side, doing[force.doctrine], aim)
        ranges = {one.unit.name: best for one, best in zip(force.unit_types, each, strict=False) if best < FAR}
        for name, distance in ranges.items():
            book.note("{}'s {} fights at range {}.", side, name, distance)
