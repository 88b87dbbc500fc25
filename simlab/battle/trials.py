"""Playing battles on a map to their end, and counting what happened in each."""

from dataclasses import dataclass

from simlab.battle.actions import act
from simlab.battle.battle import Battle
from simlab.battle.memory import Long, part
from simlab.battle.score import AS_IT_STANDS, level_of, points_of
from simlab.battle.sequence import start
from simlab.battle.state import DESTROYED, EXITED, OVER
from simlab.battle.tally import LONGEST_COUNTED, add_losses, add_measure, add_result
from simlab.battle.terms import BLUE, DRAW, NONE, RED

UNIT_COUNTS = LOST_UNITS, EXITED_UNITS, STEPS_LOST, ATTACKS_MADE, KILLS = range(5)
COUNTS_PER_UNIT = len(UNIT_COUNTS)


@dataclass
class Sections:
    """Where the parts of a tally start that only a battle on a map has.

    Attributes:
        points: A sum and a sum of squares of each side's victory points, in units of `point_unit` thousandths.
        levels: For each side, its wins at each of its levels of victory.
        decided: The battles by the last turn in which the side that was winning changed.
        first: The wins of the side that moved first.
        units: For each unit, each of the `UNIT_COUNTS`.
        hexes: For each side and hex, the units that it lost there.
        lead: Red's victory points less blue's, in thousandths. It comes last, so it can be read without these.
        size: The length of the whole tally.
    """

    points: int
    levels: int
    decided: int
    first: int
    units: int
    hexes: int
    lead: int
    size: int
    point_unit: Long


@part
def play_out(battle: Battle) -> None:
    """Let the players in `Battle.seats` finish a battle."""
    while battle.now.decision != OVER:
        battle.decide(battle.now.side)
        act(battle)


@part
def count(battle: Battle, tally: list[Long], sections: Sections, first: int) -> None:
    """Add a finished battle, in which `first` moved first, to a tally. A unit loses its points step by step."""
    now, red_lost, blue_lost = battle.now, 0, 0
    for index in range(battle.sizes.units):
        unit, facts, row = battle.units[index], battle.facts[index], sections.units + COUNTS_PER_UNIT * index
        lost = facts.points * unit.lost // facts.steps
        red_lost, blue_lost = (
            red_lost + (lost if facts.side == RED else 0),
            blue_lost + (0 if facts.side == RED else lost),
        )
        tally[row + EXITED_UNITS] += 1 if unit.status == EXITED else 0
        tally[row + STEPS_LOST] += unit.lost
        tally[row + ATTACKS_MADE] += unit.attacks
        tally[row + KILLS] += unit.kills
        if unit.status == DESTROYED:
            tally[row + LOST_UNITS] += 1
            tally[sections.hexes + facts.side * battle.sizes.hexes + unit.hex] += 1
    add_result(tally, now.winner, now.ending, now.turn)
    add_losses(
        tally, battle.forces[RED].fighters, battle.sides[RED].fighting, battle.sides[BLUE].fighting, red_lost, blue_lost
    )
    tally[sections.decided + min(now.decided, LONGEST_COUNTED)] += 1
    tally[sections.first] += 1 if now.winner == first else 0
    for side in range(DRAW):
        points = points_of(battle, side, AS_IT_STANDS)
        add_measure(tally, sections.points + 2 * side, points // sections.point_unit)
        tally[sections.lead] += points if side == RED else -points
        if side == now.winner and level_of(battle, side, points) > 0:
            tally[sections.levels + battle.forces[side].first_level + level_of(battle, side, points) - 1] += 1


@part
def play_trials(
    battle: Battle, seed: int, begin: int, stop: int, tally: list[Long], sections: Sections, winners: list[int]
) -> int:
    """Play those trials, and write each one's winner. Return the first that had a fault, or NONE."""
    for trial in range(begin, stop):
        start(battle, seed, trial)
        first = battle.now.leader
        play_out(battle)
        if battle.work.fault != 0:
            return trial
        count(battle, tally, sections, first)
        winners[trial - begin] = battle.now.winner
    return NONE
