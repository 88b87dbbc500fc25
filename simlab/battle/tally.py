"""Adding finished battles up. Every battle's tally starts alike, and one on a map goes on to say more."""

from math import floor, log2
from typing import Any

ENDINGS, SUMS, LENGTHS = 3, 8, 20
LONGEST_COUNTED = 100
SURVIVORS = LENGTHS + LONGEST_COUNTED + 1
"""Where each part of a tally starts: outcomes, endings, a sum and a sum of squares for each measure, histograms."""
TURNS, RED_LEFT, BLUE_LEFT, RED_LOST, BLUE_LOST, TRADED = range(6)
POINT_PARTS = 2**15
"""The dearer force's points are counted in up to this many parts, so that sums of their squares stay within 64 bits."""
OUTCOMES = ("red", "blue", "draw")


def point_of(dearer: float) -> float:
    """The listed points that one whole part stands for, in a battle whose dearer force costs so much."""
    return 2.0 ** -floor(log2(POINT_PARTS / dearer)) if dearer else 1.0


def common_size(red_fighters: int, blue_fighters: int) -> int:
    """The length of the part that every battle's tally has."""
    return SURVIVORS + red_fighters + blue_fighters + 2


def add_measure(tally: Any, at: int, amount: int) -> None:
    """Add to a sum, and to the sum of squares that follows it."""
    tally[at] += amount
    tally[at + 1] += amount * amount


def add_result(tally: Any, winner: int, ending: int, turns: int) -> None:
    tally[winner] += 1
    tally[ENDINGS + ending] += 1
    tally[LENGTHS + min(turns, LONGEST_COUNTED)] += 1
    add_measure(tally, SUMS + 2 * TURNS, turns)


def add_losses(tally: Any, red_fighters: int, red_left: int, blue_left: int, red_lost: int, blue_lost: int) -> None:
    """`left` counts units that can fight, and `lost` is in points."""
    tally[SURVIVORS + red_left] += 1
    tally[SURVIVORS + red_fighters + 1 + blue_left] += 1
    add_measure(tally, SUMS + 2 * RED_LEFT, red_left)
    add_measure(tally, SUMS + 2 * BLUE_LEFT, blue_left)
    add_measure(tally, SUMS + 2 * RED_LOST, red_lost)
    add_measure(tally, SUMS + 2 * BLUE_LOST, blue_lost)
    add_measure(tally, SUMS + 2 * TRADED, blue_lost - red_lost)
