"""A battle as a job, so that it is rolled, stored, compared and replayed like any other."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.battle.strip import loop
from simlab.battle.strip.narrator import Narrator, Quiet, Script
from simlab.battle.strip.records import (
    Attack,
    Now,
    Phase,
    Piece,
    Settings,
    Shot,
    Side,
    StrengthStep,
    StripState,
    Volley,
    dtype_of,
    table_from,
)
from simlab.battle.tables import packed
from simlab.battle.tally import OUTCOMES, common_size
from simlab.battle.terms import SIDES, Harm, Profile
from simlab.core.dice import Dice, SeededDice
from simlab.core.errors import OutOfReach, SimlabError
from simlab.core.fingerprint import fingerprint
from simlab.core.rules import Exact, Job, Outcome, Roller, Rule, Tally
from simlab.core.setups import Words

NANOSECONDS_A_PAIR = 600.0
ROWS = {
    "settings": Settings,
    "sides": Side,
    "pieces": Piece,
    "phases": Phase,
    "profiles": Profile,
    "shots": Shot,
    "strength_steps": StrengthStep,
    "attacks": Attack,
    "harms": Harm,
}


class Tables(NamedTuple):
    """The arrays of a `StripState` that differ from one scenario to another."""

    settings: Any
    sides: Any
    pieces: Any
    phases: Any
    profiles: Any
    shots: Any
    strength_steps: Any
    attacks: Any
    harms: Any
    shot_at: NDArray[np.int32]
    band_at: NDArray[np.int32]
    test_at: NDArray[np.int32]


@dataclass(frozen=True, eq=False, repr=False)
class Common:
    """What all the battles between two rosters in one setting share: the tables, with no sides or pieces in them.

    Attributes:
        jobs, terms: The job of each attack, and its terms for a replay.
        shaking: The game's word for being shaken.
    """

    tables: Tables
    jobs: tuple[Job, ...]
    terms: tuple[str, ...]
    shaking: str

    @cached_property
    def numbers(self) -> bytes:
        return _digest(self.tables)

    @cached_property
    def attacks_digest(self) -> str:
        """Of the code and the setup of every attack."""
        rules, setups = list(dict.fromkeys(job.rule for job in self.jobs)), hashlib.sha256()
        for job in self.jobs:
            setups.update(b"%d|" % rules.index(job.rule) + packed(job)[1].tobytes())
        return fingerprint([rule.parts() for rule in rules], setups.digest())


@dataclass(frozen=True, eq=False, repr=False)
class Setup:
    """A scenario, worked out. `names` has those of each side's units, and `point` is what a piece's point is worth."""

    common: Common
    sides: Any
    pieces: Any
    names: tuple[tuple[str, ...], ...]
    point: float

    @property
    def tables(self) -> Tables:
        return self.common.tables._replace(sides=self.sides, pieces=self.pieces)

    @property
    def jobs(self) -> tuple[Job, ...]:
        return self.common.jobs

    @property
    def script(self) -> Script:
        called = tuple(
            f"{side.title()} {name}" + (f" #{names[: at + 1].count(name)}" if names.count(name) > 1 else "")
            for side, names in zip(SIDES, self.names, strict=True)
            for at, name in enumerate(names)
        )
        return Script(called, self.common.terms, self.common.shaking)

    @cached_property
    def numbers(self) -> bytes:
        return repr(self.point).encode() + self.common.numbers + _digest((self.sides, self.pieces))

    def __hash__(self) -> int:
        return hash(self.numbers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and (self.numbers, self.jobs) == (other.numbers, other.jobs)

    def __repr__(self) -> str:
        """What a fingerprint sees: every number, and the code and setup of every attack."""
        return f"<battle {self.common.attacks_digest} {hashlib.sha256(self.numbers).hexdigest()}>"

    @property
    def fighters(self) -> list[int]:
        return self.sides["fighters"].tolist()  # type: ignore[no-any-return]

    @property
    def points(self) -> list[int]:
        """Each side's listed points, in parts of a `point`."""
        pieces = self.pieces
        return [int(pieces["points"][pieces["side"] == side].sum()) for side in range(2)]

    @property
    def turns(self) -> int:
        return int(self.tables.settings["turns"][0])

    def empty_tally(self) -> Tally:
        return np.zeros(common_size(*self.fighters), np.int64)

    def in_python(self) -> StripState:
        """A field of ordinary objects, in which an attack's `setup` is its place among the jobs."""
        rows: dict[str, Any] = {name: table.tolist() for name, table in self.tables._asdict().items()}
        rows |= {name: [kind(*row) for row in rows[name]] for name, kind in ROWS.items()}
        rows["attacks"] = [attack._replace(setup=place) for place, attack in enumerate(rows["attacks"])]
        volleys = [Volley() for _ in range(len(rows["pieces"]) + 1)]
        return StripState(
            **rows | {"settings": rows["settings"][0]}, now=Now(), draft=Volley(), volleys=volleys, words=self.jobs
        )


def _digest(tables: Iterable[Any]) -> bytes:
    """Column by column, because the padding between a record's fields may hold anything."""
    digest = hashlib.sha256()
    for table in tables:
        digest.update(b"%d|" % len(table))
        for column in [table[name] for name in table.dtype.names] if table.dtype.names else [table]:
            digest.update(column.tobytes())
    return digest.digest()


@lru_cache(maxsize=50_000)
def _linked(job: Job) -> tuple[int, Words]:
    """The address of a job's compiled rule in this process, and its setup."""
    from simlab.battle.calls import address_of_rule

    shape, words = packed(job)
    return address_of_rule(job.rule, shape), words


@lru_cache(maxsize=32)
def _ready(common: Common) -> tuple[Tables, Words]:
    """Its tables with the address of each attack's rule in this process, and all the attacks' setups."""
    linked = [_linked(one) for one in common.jobs]
    words = np.concatenate([np.zeros(1, np.int64), *(words for _, words in linked)])
    tables = Tables(*(np.require(table, requirements="W") for table in common.tables))  # as unpickled, read-only
    attacks = tables.attacks.copy()
    attacks["setup"] = np.cumsum([1, *(len(words) for _, words in linked)])[:-1]
    attacks["rule"] = [address for address, _ in linked]
    return tables._replace(attacks=attacks), words


def _arrays(tables: Tables, words: Words) -> tuple[Any, ...]:
    """The arrays of a `StripState`, in its order, with fresh copies of those that a battle writes to."""
    settings, sides, pieces, *constant = tables
    scratch = (Now, 1), (Volley, 1), (Volley, len(pieces) + 1)
    now, draft, volleys = (table_from(kind, bytes(size * dtype_of(kind).itemsize)) for kind, size in scratch)
    sides, pieces = table_from(Side, sides.tobytes()), table_from(Piece, pieces.tobytes())
    return settings, now, draft, sides, pieces, volleys, *constant, words


def _example() -> tuple[Any, ...]:
    words, lanes = np.zeros(1, np.int64), np.zeros(1, np.int32)
    tables = Tables(*(np.zeros(1, dtype_of(ROWS[name])) if name in ROWS else lanes for name in Tables._fields))
    return 0, 0, 0, words, lanes, _arrays(tables, words)


class Engagement(Rule):
    """Its tally has the three outcomes, and then the sums that `loop` lays out."""

    def parts(self) -> tuple[object, ...]:
        return loop.fight, loop.count

    def cost(self, job: Job) -> float:
        return NANOSECONDS_A_PAIR * (len(job.setup.pieces) / 2 + 1) ** 2

    def exact(self, job: Job) -> Exact:
        raise OutOfReach("A battle has too many ways to go for exact odds.")

    def play(self, job: Job, dice: Dice) -> Outcome:
        field = job.setup.in_python()
        narrator = Narrator(dice, job.setup.script, field)
        winner = loop.fight(narrator, field)
        narrator.conclude(winner)
        return OUTCOMES[winner]

    def roller(self, job: Job) -> Roller:
        from simlab.battle.strip import native

        setup: Setup = job.setup
        kernel, (common, words) = native.kernel(_example), _ready(setup.common)
        tables = common._replace(sides=setup.sides, pieces=setup.pieces)

        def roll(seed: int, start: int, stop: int, record: NDArray[np.int32]) -> Tally:
            tally = setup.empty_tally()
            if (failed := kernel(seed, start, stop, tally, record, _arrays(tables, words))) >= 0:
                self.play(job, SeededDice(seed, failed))  # in Python, the rule at fault names itself
                raise SimlabError(f"A rule gave something that is not an outcome, in trial {failed} of the battle.")
            return tally

        return roll


ENGAGEMENT = Engagement(loop.fight, OUTCOMES)


def interpret(job: Job, seed: int, trials: Sequence[int]) -> Tally:
    """The tally of those trials, played by the same code in plain Python with no log."""
    field, tally = job.setup.in_python(), job.setup.empty_tally().tolist()
    for trial in trials:
        loop.count(field, loop.fight(Quiet(seed, trial), field), tally)
    return np.array(tally, np.int64)
