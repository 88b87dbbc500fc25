"""The tables that a battle is played from, and the state that it keeps.

Compiled, each class is a row of a NumPy record array. In Python it is an ordinary object with the same attributes.
"""

from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from simlab.battle.terms import ABOARD, FAR, FIRST, NONE, RED, TIME_UP, Harm, Profile

STRENGTH_SCALE = 120
"""Strengths are kept in these parts, so that halves, thirds and fifths add up exactly."""
CHANCE_SCALE = 1_000_000
REAR = 3
"""How far behind its own line a unit can be driven."""

INITIATIVE, ORDERS, DECLARE, RESOLVE, MOVE, MINEFIELDS, MORALE, RALLY, SMOKE = range(9)
ATTACK_KINDS = FIRE, INDIRECT, OPPORTUNITY, OVERRUN, ASSAULT, COUNTERATTACK = range(6)


class Phase(NamedTuple):
    """One step of a turn. A declared attack waits for the next `RESOLVE`, which is how fire can be simultaneous."""

    action: int
    player: int = FIRST
    attack_kind: int = FIRE
    movers: bool = False
    """Units that are on the move this turn may take part."""
    spent: bool = False
    """Units that have attacked this turn may take part."""
    second_move: bool = False
    on_foot: bool = False
    """Only units on foot may take part."""
    small_arms: bool = False
    """Only small arms are resolved. Those who chose an assault, or an armoured target, declare again later."""


class Settings(NamedTuple):
    """What holds for the whole battle."""

    together: int = FAR
    """The most units that may join in one attack by fire, apart from those exempt."""
    once_per_target: bool = False
    shaking_kills: bool = False
    """A unit that is shaken beyond its last level is lost."""
    mines_halt: bool = False
    order_delay: int = 0
    keep_together: int = FAR
    """How far a unit may get ahead of the last of its platoon that is still advancing."""
    recovery: int = 1
    """The levels of shaking that a rally removes. At 0 it is for good."""
    barrage_delay: int = 0
    spotting_turns: int = 0
    """The part of that delay that a preregistered point saves."""
    registered_points: int = 0
    stays_on_target: bool = False
    one_observer: bool = False
    initiative_die: int = 6
    speed_in_smoke: float = 1.0
    gap: int = 0
    turns: int = 0
    first: int = RED
    sight: int = FAR
    frequency: int = 0
    kind_stride: int = 0


class Attack(NamedTuple):
    """A planned roll. Each outcome has two `Harm`s from `harms` on: the target's, then the attackers'."""

    kill: float
    damage: float
    """The expected share of the target that it destroys."""
    value: float
    harms: int = 0
    setup: int = 0
    outcomes: int = 0
    rule: int = 0
    """Where the compiled rule is in memory."""


class Shot(NamedTuple):
    """What one unit can do to one target: alone, and as its share of a combined attack."""

    value: float
    damage: float
    attack: int
    attack_kind: int
    conditional_shot: int = NONE
    """The same shot when the scenario's chance condition holds."""
    family: int = NONE
    """Shots of one family can be combined."""
    strength: int = 0
    limited: bool = False
    rank: int = 0
    """A combined attack is made on the terms of its member of the highest rank, such as an engineer."""
    first_step: int = 0
    last_step: int = NONE


class StrengthStep(NamedTuple):
    """The attack that a combined strength of at least this much makes."""

    strength: int
    attack: int


@dataclass(slots=True)
class Piece:
    """A unit in play. Its `advance` is its distance forward of its own side's line."""

    side: int = 0
    steps: int = 1
    levels: int = 1
    fights: bool = False
    off_board: bool = False
    on_foot: bool = False
    armoured: bool = False
    observes: bool = True
    points: int = 0
    weight: float = 1.0
    """How much the enemy's doctrine wants it dead."""
    reach: int = 0
    best_range: int = FAR
    hardest_range: int = FAR
    prefers_melee: bool = False
    covers: bool = False
    overrun_cost: int = 0
    platoon: int = 0
    carrier: int = NONE
    passenger: int = NONE
    seat: int = ABOARD
    mount_cost: int = 0
    dismount_cost: int = 0
    bails_out: bool = False
    first_profile: int = 0
    first_row: int = 0
    first_column: int = 0
    row_stride: int = 0
    column_stride: int = 0
    bands: int = 0

    alive: bool = True
    lost: int = 0
    shaken: int = 0
    advance: int = 0
    stand_off: int = 0
    profile: int = 0
    row: int = NONE
    column: int = NONE
    advancing: bool = False
    moved: bool = False
    moving: bool = False
    movement_left: int = 0
    spent: bool = False
    noticed: int = 0
    pinned: bool = False
    panics: bool = False
    in_mines: bool = False
    mounted: bool = False
    has_ridden: bool = False
    mourning: bool = False
    ranging: int = 0
    shelled: int = 0
    volley: int = NONE
    survival: float = 1.0
    appeal: float = 0.0
    offer: int = NONE
    chosen: int = 0


@dataclass(slots=True)
class Side:
    start: int = 0
    stop: int = 0
    moves: bool = False
    fighters: int = 0
    breaks_at: int = 0
    """It leaves the field once it has no more fighting units than this."""
    objective: int = FAR
    """The advance at which it holds the objective."""
    mines: int = FAR
    """The advance at which it meets the enemy's mines."""
    smoke_missions: int = 0
    menacing: bool = False

    fighting: int = 0
    stale: bool = True
    front: int = 0
    eye: int = 0
    director: int = 0
    busy: bool = True
    idle_turns: int = 0
    smoke_used: int = 0
    points_used: int = 0


@dataclass(slots=True)
class Volley:
    """A declared attack, or one that is being weighed."""

    target: int = NONE
    shot: int = NONE
    attack: int = NONE
    size: int = 0
    limited: int = 0
    strength: int = 0
    conditional_strength: int = 0
    value: float = 0.0
    joiners: int = 0


@dataclass(slots=True)
class Now:
    turn: int = 0
    clock: int = 0
    leader: int = RED
    volleys: int = 0
    smoke: int = 0
    """The turns for which smoke will still lie between the sides."""
    stirred: int = 0
    """The last turn in which a unit moved or was in danger."""
    unsettled: int = 0
    """The last turn in which a unit that might have done harm could not act."""
    ending: int = TIME_UP


class StripState(NamedTuple):
    """All of it. `shot_at` is indexed by way, firer's row, target's column and band of range, added together."""

    settings: Settings
    now: Now
    draft: Volley
    sides: list[Side]
    pieces: list[Piece]
    volleys: list[Volley]
    phases: list[Phase]
    profiles: list[Profile]
    shots: list[Shot]
    strength_steps: list[StrengthStep]
    attacks: list[Attack]
    harms: list[Harm]
    shot_at: list[int]
    band_at: list[int]
    test_at: list[int]
    words: Any


@cache
def dtype_of(kind: type) -> np.dtype[Any]:
    formats = {int: np.int64, float: np.float64, bool: np.bool_}
    return np.dtype([(name, formats[hint]) for name, hint in kind.__annotations__.items()], align=True)


def table_from(kind: type, data: bytes) -> Any:
    """A table that may be written to. Copying bytes is quick, where NumPy would copy records field by field."""
    return np.frombuffer(bytearray(data), dtype_of(kind))


def table_of(kind: type, rows: Any) -> Any:
    dtype = dtype_of(kind)
    fields = tuple if issubclass(kind, tuple) else attrgetter(*dtype.names or ())
    return np.fromiter(map(fields, rows), dtype, len(rows))
