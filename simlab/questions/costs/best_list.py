"""Searching for the broken list: the force that does best at a points limit.

Candidates start from the bargains. Each round they all meet the same ordinary forces, the better go on, and some are
varied. Lest they all win every time, those forces get as many more points as the fit says that they need. The best
of a search is lucky as well as good, so the winner meets fresh forces on fresh dice, at equal points.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from simlab.questions.costs.arena import Arena
from simlab.questions.costs.check import mean_and_ends
from simlab.questions.costs.entrants import Entrants, Floats, roster_of
from simlab.questions.costs.forces import MOST_KINDS, Counts, Recipe, Recruiter, any_of, generator, recipe, within

DICE = 400
ROUNDS = ((24, 6), (14, 10), (8, 16), (3, 32))
"""For each round, how many candidates there are, and how many ordinary forces each meets."""
CONFIRMING = 150
FULL_SEARCH = 1000
"""A study of fewer match-ups than this has a smaller search."""
BARGAINS, MOST_EDGE = 6, 2.5
TRUST = 12
"""The prices count for as much as this many of a candidate's own match-ups."""


class BestList(NamedTuple):
    """`worth` is its fair cost, and `score` is against `opponents` ordinary forces, each in both roles."""

    prices: str
    limit: float
    force: str
    points: float
    worth: float
    score: float
    low: float
    high: float
    opponents: int


def _scaled(number: int, match_ups: int) -> int:
    return max(4, ceil(number * min(1, match_ups / FULL_SEARCH)))


def battles_in(match_ups: int) -> int:
    return 2 * (sum(tried * _scaled(met, match_ups) for tried, met in ROUNDS) + _scaled(CONFIRMING, match_ups))


@dataclass
class Search:
    """At one list of prices. `fair` and `steepness` say where to start, and `match_ups` is the size of the study."""

    arena: Arena
    entrants: Entrants
    name: str
    prices: Floats
    fair: Floats
    steepness: float
    limit: float
    match_ups: int

    def __post_init__(self) -> None:
        whole = self.arena.mix.recruiter(self.entrants.variant, self.entrants.units)
        self._affordable = tuple(at for at in whole.fighters if self.prices[at] <= self.limit)
        self._recruiter: Recruiter = whole.of_only(self._affordable)
        self._rng = generator(self.arena.sampler, DICE)
        ranked = sorted(self._affordable, key=lambda at: self.prices[at] / self.fair[at])
        self._bargains = ranked[:BARGAINS]

    def best(self) -> BestList | None:
        """None if no unit is within the limit."""
        if not self._affordable:
            return None
        tried = self._distinct({}, self._first_tries(), ROUNDS[0][0])
        leads: dict[tuple[int, ...], list[float]] = {}
        ordinary = float(np.mean([self._ordinary() @ self.fair for _ in range(50)]))
        for number, (_, met) in enumerate(ROUNDS):
            forces = np.array(list(tried))
            edge = float(np.clip(np.median(forces @ self.fair) / ordinary, 1, MOST_EDGE))
            scores = self._scores(forces, _scaled(met, self.match_ups), edge, DICE + number, graded=True)
            for candidate, own in zip(tried, scores, strict=True):
                expected = expit(self.steepness * np.log(candidate @ self.fair / ordinary / edge))
                leads.setdefault(candidate, []).extend(own - expected)
            merits = [self._merit(one, leads[one]) for one in tried]
            ranked = [list(tried.items())[at] for at in np.argsort(-np.round(merits, 9), kind="stable")]
            if number + 1 < len(ROUNDS):
                wanted = ROUNDS[number + 1][0]
                kept = dict(ranked[: wanted if number + 2 == len(ROUNDS) else ceil(wanted * 0.6)])
                tried = self._distinct(kept, self._varied(list(kept.values())), wanted)
        force, opponents = np.array(ranked[0][0]), _scaled(CONFIRMING, self.match_ups)
        score = mean_and_ends(self._scores(force[None], opponents, 1.0, DICE + len(ROUNDS), graded=False)[0])
        dearest = sorted(force.nonzero()[0], key=lambda at: -force[at] * self.prices[at])
        units = tuple(self.entrants.units[at] for at in dearest for _ in range(force[at]))
        text, points = roster_of(self.entrants.variant).label_force(units), float(force @ self.prices)
        return BestList(self.name, self.limit, text, points, float(force @ self.fair), *score, opponents)

    def _bought(self, wanted: Recipe, edge: float = 1.0) -> Counts:
        return within(wanted, self.prices, edge * self.limit, self.arena.mix.most)

    def _ordinary(self, edge: float = 1.0) -> Counts:
        return self._bought(self._recruiter.force(any_of(self._affordable, self._rng), self._rng), edge)

    def _merit(self, force: tuple[int, ...], leads: list[float]) -> float:
        """In log odds: what the prices say of it, and more of what its own battles say as they mount up."""
        return float(self.steepness * np.log(force @ self.fair) + 4 * sum(leads) / (len(leads) + TRUST))

    def _first_tries(self) -> Iterator[Recipe]:
        rng, bargains = self._rng, self._recruiter.of_only(tuple(self._bargains))
        yield from (recipe([kind], rng) for kind in self._bargains)
        for number in range(200):
            yield (bargains if number % 3 else self._recruiter).force(any_of(self._bargains, rng), rng)

    def _varied(self, parents: list[Recipe]) -> Iterator[Recipe]:
        """With one kind exchanged or added, or with the kinds of two parents."""
        rng = self._rng
        for number in range(200):
            kinds, other = list(parents[number % len(parents)].kinds), any_of(parents, rng)
            if len(kinds) == MOST_KINDS or (len(kinds) > 1 and rng.random() < 0.5):
                kinds.remove(any_of(kinds, rng))
            kinds.append(any_of(other.kinds if rng.random() < 0.5 else self._affordable, rng))
            yield self._recruiter.escorted(recipe(list(dict.fromkeys(kinds)), rng), rng)

    def _distinct(
        self, kept: dict[tuple[int, ...], Recipe], more: Iterator[Recipe], wanted: int
    ) -> dict[tuple[int, ...], Recipe]:
        found = dict(kept)
        while len(found) < wanted and (one := next(more, None)):
            found.setdefault(tuple(self._bought(one).tolist()), one)
        return found

    def _scores(self, forces: Counts, met: int, edge: float, dice: int, *, graded: bool) -> Floats:
        """A row for each force, against the same ordinary ones."""
        arena, entrants, ordinary = self.arena, self.entrants, [self._ordinary(edge) for _ in range(met)]
        first, count = int(self._rng.random() * len(arena.mix.settings)), len(arena.mix.settings)
        settings = [(first + at) % count for at in range(met)] * len(forces)
        counts = np.array([(force, other) for force in forces for other in ordinary])
        scores = arena.play(
            entrants.variant, entrants.units, self.prices, counts, settings, arena.mix.styles[0], dice, graded=graded
        )
        return scores.reshape(len(forces), met)
