"""Pricing a roster: match, fit, and match again near the fit, since a lopsided match-up says little.

The first rounds only find the neighbourhood, and the prices come from the rest. Every variant and style gets the
same draws and the same dice, each drawn up at its own prices so far.
"""

from collections.abc import Sequence
from math import ceil, exp
from typing import NamedTuple

import numpy as np

from simlab.model.units import Unit
from simlab.model.variant import Variant
from simlab.questions.costs.arena import Arena, Fought
from simlab.questions.costs.entrants import Entrants, Floats
from simlab.questions.costs.fit import Fit, Mask, fit
from simlab.questions.costs.forces import Draw, Recruiter, generator, shuffled
from simlab.questions.costs.mix import Mix

SCOUTING, COUNTED = (0.08, 0.08, 0.09), (0.19, 0.56)
"""Each round's share of the match-ups."""
MOST_SCOUTING, LEAST_CAP = 5, 30
"""A scouting round needs no more match-ups than this for each unit, or than this in all."""
SCOUTING_PULL = 0.2
HANDICAP, HANDICAP_ON_MAPS = 0.3, 0.6
"""One force gets up to this much more or less in log points, which is what shows the steepness."""
PURE_SHARE = 1 / 3
MOST_SLACK = 1.0

Rounds = Sequence[Sequence[Draw]]


class Priced(NamedTuple):
    """A fit in each style, the main one first, with the match-ups that it was fitted to and their settings."""

    entrants: Entrants
    fits: dict[str, Fit]
    fought: Fought
    settings: list[int]

    @property
    def main(self) -> Fit:
        return next(iter(self.fits.values()))


class Settled(NamedTuple):
    """A fit, the match-ups that count towards it, and the prices at which each round was drawn up."""

    fit: Fit
    fought: Fought
    history: list[Floats]


def is_held(found: Fit) -> Mask:
    """Whether the match-ups pin each price down enough to give it a number."""
    return found.slack < MOST_SLACK


def round_sizes(match_ups: int, kinds: int) -> list[int]:
    """`kinds` is how many prices are sought."""
    scouting = [ceil(min(share * match_ups, max(MOST_SCOUTING * kinds, LEAST_CAP))) for share in SCOUTING]
    return [*scouting, *(ceil(share / sum(COUNTED) * (match_ups - sum(scouting))) for share in COUNTED)]


def handicap(rng: np.random.Generator, most: float = HANDICAP) -> float:
    return round(exp(most * (2 * rng.random() - 1)), 4)


def draw_rounds(arena: Arena, recruiter: Recruiter, kinds: int, match_ups: int) -> Rounds:
    """Units take turns to lead a force, so that each is seen about equally often."""
    rng, settings = generator(arena.sampler, 0), len(arena.mix.settings)
    most, waiting = HANDICAP_ON_MAPS if arena.mix.ON_MAP else HANDICAP, list[int]()

    def draw() -> Draw:
        if len(waiting) < 2:
            waiting[:] = shuffled(kinds, rng)
        pure = rng.random() < PURE_SHARE
        first, second = (recruiter.force(waiting.pop(), rng, 0 if pure else None) for _ in range(2))
        return Draw(first, second, int(rng.random() * settings), handicap(rng, most))

    return [[draw() for _ in range(size)] for size in round_sizes(match_ups, kinds)]


def tested(rounds: Rounds, mix: Mix) -> Rounds:
    """The rounds in which other styles are tried. Battles on maps take longer, so there the last is left out."""
    return rounds[:-1] if mix.ON_MAP else rounds


def battles_in(rounds: Rounds, mix: Mix) -> int:
    return 2 * (sum(map(len, rounds)) + (len(mix.styles) - 1) * sum(map(len, tested(rounds, mix)[len(SCOUTING) :])))


def settle(
    arena: Arena,
    variant: Variant,
    units: Sequence[Unit],
    guesses: Floats,
    rounds: Rounds,
    style: str,
    *,
    free: Mask | None = None,
    scouted: bool = False,
) -> Settled:
    """Fight the rounds, and fit. If `scouted`, the guesses are already near."""
    fought: list[Fought] = []
    prices, history = guesses, []
    for number, draws in enumerate(rounds):
        scouting = number < len(SCOUTING)
        history.append(prices)
        if not (scouting and scouted):
            fought.append(arena.match(variant, units, prices, draws, style, number, graded=True))
            if number < len(rounds) - 1:
                prices = fit(Fought.joined(fought), guesses, free=free, pull=SCOUTING_PULL).prices
    counted = Fought.joined(fought[len(SCOUTING) - len(rounds) :])
    return Settled(fit(counted, prices, free=free), counted, history)


def price_roster(arena: Arena, entrants: Entrants, rounds: Rounds) -> Priced:
    variant, units, (main, *others) = entrants.variant, entrants.units, arena.mix.styles
    arena.admit(variant, units)
    found, fought, _ = settle(arena, variant, units, entrants.guesses, rounds, main)
    fits, fewer = {main: found}, tested(rounds, arena.mix)
    for style in others:
        other, own, _ = settle(arena, variant, units, found.prices, fewer, style, scouted=True)
        fits[style] = other.among(np.arange(len(fought.scores)) < len(own.scores))
    return Priced(entrants, fits, fought, [draw.setting for draws in rounds[len(SCOUTING) :] for draw in draws])
