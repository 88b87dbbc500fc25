"""A battle on a map as a job, so that it is rolled, stored, compared and replayed like any other."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from math import gcd
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.battle.build import Layout
from simlab.battle.constants import SCORE_SCALE
from simlab.battle.log import lines_of
from simlab.battle.memory import Long, blank, record
from simlab.battle.replay import events
from simlab.battle.session import Player, Session
from simlab.battle.tables import tables_key, tables_of
from simlab.battle.tally import LONGEST_COUNTED, OUTCOMES, POINT_PARTS, common_size
from simlab.battle.trials import COUNTS_PER_UNIT, Sections, play_trials
from simlab.core.dice import Dice, SeededDice
from simlab.core.errors import OutOfReach, SimlabError
from simlab.core.fingerprint import fingerprint
from simlab.core.rules import Exact, Job, Outcome, Roller, Rule, Tally
from simlab.model.stages import Stages
from simlab.model.variant import Variant
from simlab.scenario.parts import MapScenario

NANOSECONDS_A_UNIT_TURN, NANOSECONDS_A_PAIR_TURN = 2000.0, 100.0
PLAYED_BY = ("battle", "players", "games", "model", "tables", "dice")
"""The packages whose code decides how a battle goes."""


@dataclass(frozen=True, eq=False, repr=False)
class MapSetup:
    """A scenario under a variant, with its players. It is light to send to another process, which lays it out again.

    Attributes:
        tables: The variant's `tables_key`.
        rules: A digest of its rules, and of the code that plays them.
    """

    scenario: MapScenario
    variant: Variant
    players: tuple[Player, Player]
    tables: str = field(init=False)
    rules: str = field(init=False)

    def __post_init__(self) -> None:
        for name, value in zip(("tables", "rules"), _identity(self.variant), strict=True):
            object.__setattr__(self, name, value)

    @cached_property
    def digest(self) -> str:
        """Changes with anything that could change a count."""
        return hashlib.sha256((self.unplayed + repr(self.players)).encode()).hexdigest()[:24]

    @cached_property
    def unplayed(self) -> str:
        """The same, but for the players."""
        scenario = self.scenario
        ground = scenario.map.digest, scenario.turns, scenario.first, scenario.sets_up_first
        return hashlib.sha256((self.rules + repr((ground, scenario.sides, scenario.scores))).encode()).hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MapSetup) and (self.digest, self.tables) == (other.digest, other.tables)

    def __repr__(self) -> str:
        return f"<battle on a map {self.digest}>"

    @cached_property
    def forces_hash(self) -> int:
        """Tells most setups apart, in a small part of the time that `unplayed` takes."""
        return hash((self.tables, self.scenario.sides, self.scenario.scores))

    @property
    def layout(self) -> Layout:
        return _layout(_Unplayed(self))

    @property
    def seated(self) -> tuple[Player, ...]:
        """The players, once any that practise a scenario have done so."""
        return tuple(player.ready_for(self, side) for side, player in enumerate(self.players))

    @cached_property
    def fighters(self) -> list[int]:
        """How many units of each side can fight."""
        return [force.fighters for force in self.layout.fields["forces"]]

    @property
    def points(self) -> list[int]:
        """Each side's listed points, in parts of a `point`."""
        return [sum(one.points for one in self.layout.fields["facts"] if one.side == side) for side in range(2)]

    @property
    def point(self) -> float:
        return self.layout.point

    @property
    def turns(self) -> int:
        return self.scenario.turns

    @cached_property
    def sections(self) -> Sections:
        """Where the parts of its tally are."""
        layout, levels = self.layout, sum(len(side.levels) for side in self.scenario.sides)
        sizes = 4, levels, LONGEST_COUNTED + 1, 1, COUNTS_PER_UNIT * len(layout.members), 2 * len(self.scenario.map), 1
        grain = max(gcd(*layout.fields["worth"][:], *(score.points for score in layout.fields["scores"])), 1)
        most = max(abs(end) for ends in self.score_limits for end in ends)
        unit = grain * (most // grain // POINT_PARTS + 1)
        return Sections(*accumulate(sizes, initial=common_size(*self.fighters)), unit)  # type: ignore[call-arg]

    @property
    def score_limits(self) -> list[tuple[int, int]]:
        """The least and the most victory points that each side could have, in thousandths."""
        fields, each = self.layout.fields, [list[int](), list[int]()]
        units = fields["sizes"].units
        for number, score in enumerate(self.scenario.scores):
            if score.count != "hexes_held":
                each[score.side] += fields["worth"][number * units : (number + 1) * units]
            elif score.area:
                each[score.side].append(fields["scores"][number].points * len(score.area.hexes))
        lost = [sum([one for one in points if one < 0]) for points in each]
        return [(least, sum(points) - least) for least, points in zip(lost, each, strict=True)]


class _Unplayed:
    """Stands for all the setups that differ only in their players, which share a layout."""

    def __init__(self, setup: MapSetup) -> None:
        self.setup = setup

    def __hash__(self) -> int:
        return self.setup.forces_hash

    def __eq__(self, other: object) -> bool:
        assert isinstance(other, _Unplayed)
        mine, theirs = self.setup, other.setup
        return mine is theirs or (mine.tables, mine.unplayed) == (theirs.tables, theirs.unplayed)


@lru_cache(maxsize=32)
def _layout(key: _Unplayed) -> Layout:
    return Layout(key.setup.scenario, tables_of(key.setup.variant, key.setup.tables))


@lru_cache(maxsize=4)
def _idle_sessions(layout: Layout, players: tuple[type[Player], ...]) -> list[Session]:
    """Kept between slices of trials, for what their players have worked out about the map."""
    return []


@lru_cache(maxsize=256)
def _identity(variant: Variant) -> tuple[str, str]:
    """A variant's `tables_key`, and a digest of its rules that is the same in every process."""
    game = variant.game
    theirs = [one.prepare for one in game.procedures if not isinstance(one.prepare, Stages) and one.kills]
    described = {name: one for name, one in variant.describe().items() if name not in ("variant", "stand_ins")}
    own = repr((getattr(game.book, "spec", None), game.rules))
    return tables_key(variant), fingerprint(_source(), repr(described), own, theirs)


@cache
def _source() -> str:
    root = Path(__file__).parents[1]
    files = sorted(file for package in PLAYED_BY for file in (root / package).rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _in_session(setup: MapSetup, seed: int, start: int, stop: int, *, compiled: bool) -> tuple[Tally, list[int]]:
    layout, sections, players = setup.layout, setup.sections, setup.seated
    tally, winners = blank(Long, sections.size), blank(int, stop - start)
    idle = _idle_sessions(layout, tuple(map(type, players)))
    with layout.tables.memory() as memory:
        try:
            session = idle.pop()
            session.battle.answers, session.battle.recall = memory
            session.reseat(players)
        except IndexError:
            session = Session(layout, players, memory)
        session.run(play_trials, seed, start, stop, tally, record(sections), winners, compiled=compiled)
        idle.append(session)
    return np.frombuffer(tally, np.int64).copy(), winners[: stop - start]


class MapEngagement(Rule):
    """Its tally has the three outcomes, and then the sums that `tally` and `trials` lay out."""

    def parts(self) -> tuple[object, ...]:
        return ()

    def cost(self, job: Job) -> float:
        drawn = sum(len(group.force) for side in job.setup.scenario.sides for group in side.groups)
        units = drawn or len(job.setup.layout.members)
        pace = sum(player.slowness for player in job.setup.players) / 2
        return float(pace * job.setup.turns * units * (NANOSECONDS_A_UNIT_TURN + NANOSECONDS_A_PAIR_TURN * units))

    def exact(self, job: Job) -> Exact:
        raise OutOfReach("A battle has too many ways to go for exact odds.")

    def play(self, job: Job, dice: Dice) -> Outcome:
        if not isinstance(dice, SeededDice):
            raise SimlabError("A battle on a map cannot be played on given rolls. Use --replay to see one trial.")
        happened = events(job, dice.seed, dice.trial)
        dice.log += lines_of(happened)
        return str(happened[-1]["winner"])

    def roller(self, job: Job) -> Roller:
        from simlab.battle.linking import link_all

        link_all([play_trials, *(player.choose for player in job.setup.seated)])

        def roll(seed: int, start: int, stop: int, record: NDArray[np.int32]) -> Tally:
            tally, winners = _in_session(job.setup, seed, start, stop, compiled=True)
            record[: len(winners) if record.size else 0] = winners[: record.size]
            return tally

        return roll


def _fight(dice: Dice, setup: Any) -> int:
    raise NotImplementedError("A battle is played by its rule's `roller` or `play`.")


MAP_ENGAGEMENT = MapEngagement(_fight, OUTCOMES)


def map_job(scenario: MapScenario, variant: Variant, players: Sequence[Player]) -> Job:
    """The job of a battle. It costs next to nothing to make, as the variant's tables are shared.

    Args:
        scenario: One that has been checked against the game.
        variant: The rules in force.
        players: Red's and blue's.
    """
    red, blue = players
    return MAP_ENGAGEMENT.job(MapSetup(scenario, variant, (red, blue)))


def red_lead(tally: Tally) -> float:
    """Red's victory points less blue's, over all the trials of a tally."""
    return int(tally[-1]) / SCORE_SCALE


def interpret(job: Job, seed: int, trials: Iterable[int]) -> Tally:
    """The tally of those trials, played by the same code as plain Python."""
    tallies = [_in_session(job.setup, seed, trial, trial + 1, compiled=False)[0] for trial in trials]
    return np.sum(tallies, axis=0)  # type: ignore[no-any-return]
