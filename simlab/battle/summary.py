"""Reading a battle's tally: how it ended, and the means of what was measured, with intervals."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from simlab.battle import tally as layout
from simlab.battle import trials
from simlab.battle.constants import SCORE_SCALE
from simlab.battle.declarations import POINT
from simlab.battle.job import MapSetup
from simlab.core.rules import Job, Tally
from simlab.stats.intervals import Interval, mean_interval

ENDINGS = ("wiped_out", "broke_off", "objective", "time_up", "deadlock")
MEASURES = ("turns", "red_survivors", "blue_survivors", "red_points_lost", "blue_points_lost", "points_traded")
"""Survivors are units that can fight. Points traded are blue's losses less red's."""


class Summary(NamedTuple):
    """`lengths` counts battles by their turns, the last taking all longer ones. `survivors` has red, then blue."""

    endings: dict[str, int]
    means: dict[str, Interval]
    lengths: Tally
    survivors: tuple[Tally, Tally]
    points: tuple[float, float]


def _mean(tally: Tally, at: int, least: int, most: int, unit: float) -> Interval:
    total, squares = tally[at : at + 2].tolist()
    return Interval(
        *(unit * one for one in mean_interval(total, squares, int(tally[: layout.ENDINGS].sum()), least, most))
    )


def summarise(job: Job, tally: Tally) -> Summary:
    """What the tally of any battle says."""
    setup = job.setup
    (red, blue), (red_points, blue_points) = setup.fighters, setup.points
    bounds = (0, setup.turns), (0, red), (0, blue), (0, red_points), (0, blue_points), (-red_points, blue_points)
    means = {
        name: _mean(tally, layout.SUMS + 2 * measure, *ends, setup.point if "points" in name else 1)
        for measure, (name, ends) in enumerate(zip(MEASURES, bounds, strict=True))
    }
    left = np.split(tally[layout.SURVIVORS : layout.common_size(red, blue)], [red + 1])
    return Summary(
        dict(zip(ENDINGS, tally[layout.ENDINGS : layout.SUMS].tolist(), strict=True)),
        means,
        tally[layout.LENGTHS : layout.SURVIVORS][: setup.turns + 1],
        (left[0], left[1]),
        (red_points * setup.point, blue_points * setup.point),
    )


class UnitRecord(NamedTuple):
    """What all the units of one name on one side did, added up over the trials.

    Attributes:
        number: How many the side has.
        lost, exited: How many were destroyed, and left the map.
        steps_lost, attacks: The steps that they lost, and the attacks that they took part in.
        kills: The enemy units that they destroyed. Those that attack together share the credit.
    """

    side: int
    name: str
    number: int
    lost: int
    exited: int
    steps_lost: int
    attacks: int
    kills: float


class MapSummary(NamedTuple):
    """What the tally of a battle on a map says besides.

    Attributes:
        scores: Each side's mean victory points.
        for_destroying: Each side's mean victory points for units destroyed anywhere on the map.
        levels: For each side, its wins at each level of victory, by name.
        decided: The trials by the last turn in which the side that was winning changed. 0 is never.
        first_wins: The trials that the side that moved first won.
        losses: [side, hex] The units that were destroyed there.
    """

    scores: tuple[Interval, Interval]
    for_destroying: tuple[float, float]
    levels: tuple[dict[str, int], dict[str, int]]
    decided: Tally
    first_wins: int
    units: list[UnitRecord]
    losses: Tally


def summarise_map(job: Job, tally: Tally) -> MapSummary:
    """The job must be of a battle on a map."""
    setup: MapSetup = job.setup
    at, members, roster = setup.sections, setup.layout.members, setup.variant.roster()
    red, blue = (
        _mean(
            tally, at.points + 2 * side, least // at.point_unit, -(-most // at.point_unit), at.point_unit / SCORE_SCALE
        )
        for side, (least, most) in enumerate(setup.score_limits)
    )
    wins = iter(tally[at.levels : at.decided].tolist())
    red_levels, blue_levels = ({name: next(wins) for name, _ in side.levels} for side in setup.scenario.sides)
    names = [(one.side, roster.label(one.unit)) for one in members]
    counts = tally[at.units : at.hexes].reshape(len(members), trials.COUNTS_PER_UNIT)
    units = []
    for key, number in Counter(names).items():
        *whole, kills = counts[[name == key for name in names]].sum(axis=0).tolist()
        units.append(UnitRecord(*key, number, *whole, kills / POINT))  # type: ignore[call-arg]
    decided, losses = tally[at.decided : at.first][: setup.turns + 1], tally[at.hexes : at.lead].reshape(2, -1)
    worth = np.resize(setup.layout.fields["worth"], (len(setup.scenario.scores), len(members)))
    earned = [0.0, 0.0]
    for score, total in zip(setup.scenario.scores, (worth @ counts[:, trials.LOST_UNITS]).tolist(), strict=True):
        if score.count == "destroyed" and score.area is None:
            earned[score.side] += total / SCORE_SCALE / int(tally[: layout.ENDINGS].sum())
    return MapSummary(
        (red, blue), (earned[0], earned[1]), (red_levels, blue_levels), decided, int(tally[at.first]), units, losses
    )
