"""A battle on a map: its state, its constants and its scratch space, as the engine and the players see them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from simlab.battle.constants import Area, Attack, Facts, Force, Group, Place, Score, Seating, Sizes
from simlab.battle.declarations import AttackKind, MapSettings, Phase, SightRule
from simlab.battle.memory import Byte, Long, Short
from simlab.battle.state import Action, Hex, Now, Side, Stock, Unit
from simlab.battle.terms import Harm, Profile
from simlab.core.dice import SeededDice

PROFILE, STACK, CARRYING, DEFENCE, SHARE, TOTAL, ODDS, TEST = range(1, 9)
"""The questions that the variant's tables answer. See `odds`."""
PLACED, STEPPED, ROLLED, TESTED, REMOVED, CHANGED, MARKED, CARRIED, AIMED = range(16, 25)
"""The events that a watcher is told of. See `replay`."""
FINE, ILLEGAL_ACTION, BAD_OUTCOME, PYTHON_FAILED = range(4)

T = TypeVar("T")


@dataclass
class Work:
    """Scratch numbers.

    Attributes:
        python: The address through which compiled code asks Python.
        found: How many hexes the last search reached.
        watched: Events are wanted.
        fault: Why the battle cannot go on, if it cannot.
        attack, roller, event: The last roll, and the unit and the event by which it was keyed.
        battles: How many have been started here.
    """

    python: Long = 0
    found: int = 0
    watched: bool = False
    fault: int = FINE
    battles: Long = 0
    attack: int = 0
    roller: int = 0
    event: int = 0


@dataclass
class Seat:
    """Where a side's player and its mind are in memory."""

    choose: Long = 0
    mind: Long = 0


@dataclass
class Remembered:
    """A question to the variant's tables that has been asked before."""

    question: int
    first: int
    second: int
    third: int
    answer: Long


@dataclass
class Recall:
    """How many places of `Battle.answers` are in use, less one, and how many of those are filled."""

    mask: int
    filled: int


@dataclass
class Battle:
    """Lists with two or three indexes are flat, as in `neighbours[hex * 6 + direction]`."""

    # The state. The others here are views of `state`.
    state: list[Long]
    now: Now
    sides: list[Side]
    units: list[Unit]
    hexes: list[Hex]
    stocks: list[Stock]  # [group]
    held: list[bool]  # [score.held + place in its area]
    path: list[Short]  # the hexes of the move in hand

    # The game's rules.
    settings: MapSettings
    sight_rule: SightRule
    kinds: list[AttackKind]
    phases: list[Phase]

    # The scenario.
    sizes: Sizes
    opening: list[Long]  # the state before the set-up
    forces: list[Force]
    groups: list[Group]
    facts: list[Facts]  # [unit]
    seatings: list[Seating]  # [seating_row[carrier] + seating_column[passenger]]
    seating_row: list[int]
    seating_column: list[int]
    bands: list[Short]  # [facts.bands + range] the longest range at which its attacks are the same
    areas: list[Area]
    area_hexes: list[Short]
    area_places: list[Short]  # [area, hex] its place in the area, or NONE
    scores: list[Score]
    worth: list[Long]  # [score, unit]
    levels: list[Long]  # the least points of each level of victory

    # The map.
    places: list[Place]
    grid: list[Short]  # [q, r] a hex, or NONE
    neighbours: list[Short]  # [hex, direction]
    roads: list[bool]  # [hex, direction]
    screens: list[Byte]  # [hex, direction] how the side hides, as bits
    features: list[Short]  # [hex, direction] the number of its set of features in the variant's tables
    costs: list[Short]  # [mover, hex, direction] to leave that way, or NONE
    crowded_costs: list[Short]  # the same, without the benefit of a road
    entry_costs: list[Short]  # [mover, hex] to enter from off the map, or NONE where it may not stand
    ways: list[int]  # [mover, goal, hex] 1 more than the cost of getting there, as worked out; only for a small map
    sightings: list[Byte]  # [hex, hex] filled in as lines are traced

    # The variant's tables, which grow as they are asked for.
    profiles: list[Profile]
    attacks: list[Attack]
    harms: list[Harm]
    answers: list[Remembered]
    recall: Recall

    # Scratch space.
    work: Work
    seats: list[Seat]
    action: Action
    listed: list[Short]  # the attackers or the path of the action
    aims: list[Short]  # for a split attack, each attacker's target
    party: list[Short]  # the attackers of the attack that is being rolled
    victims: list[Short]
    planned: list[int]  # the attack on each victim
    found: list[Short]  # the hexes that the last search reached, nearest first
    spent: list[int]  # [hex] what it took to get there, or NONE
    came_from: list[Short]  # [hex]
    heap: list[Long]

    def __post_init__(self) -> None:
        self._shared: dict[Any, Any] = {}

    def shared(self, make: Callable[["Battle"], T]) -> T:
        """`make(battle)`, made once for all the minds at this battle. Only plain Python has this."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]  # type: ignore[no-any-return]

    def connect(self, python: Callable[..., int], jobs: list[Any], players: list[Callable[["Battle"], None]]) -> None:
        """Give the methods below what they need to run as plain Python. Their compiled twins are in `calls`."""
        self._python, self._jobs, self._players = python, jobs, players

    def ask(self, what: int, first: int, second: int, third: int) -> int:
        """Put a question to the variant's tables, or tell a watcher of an event."""
        return self._python(what, first, second, third)

    def decide(self, side: int) -> None:
        """Have a side's player fill in `action`."""
        self._players[side](self)

    def dice(self, unit: int, event: int) -> SeededDice:
        """The dice of one event of this turn. Only plain Python has this."""
        dice = SeededDice(self.now.seed, self.now.trial)
        dice.key_by(self.now.turn, unit, event)
        return dice

    def die(self, unit: int, event: int, sides: int) -> int:
        """One die, which depends only on the trial, the turn, the unit and the event."""
        return self.dice(unit, event).roll(sides)

    def roll(self, attack: int, unit: int, event: int) -> int:
        """Roll the game's own rule for a planned attack, on dice keyed likewise, and give the outcome's index."""
        job = self._jobs[attack]
        return int(job.outcomes.index(job.rule.play(job, self.dice(unit, event))))


def tell(battle: Battle, event: int, first: int, second: int, third: int) -> None:
    """Report an event, if anyone is watching."""
    if battle.work.watched:
        battle.ask(event, first, second, third)


def draw(battle: Battle, sides: int) -> int:
    """A number from 0 to `sides - 1`, for a chance that belongs to no unit."""
    battle.now.draws += 1
    return battle.die(-1, battle.now.draws, sides) - 1
