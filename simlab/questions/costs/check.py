"""Testing prices on mixed forces that the fit never saw.

A pair of forces is bought at equal points and fought in every setting of the mix, in both roles. Its *imbalance* is
how far its average score lies from a half. The same pairs of recipes are bought at each list of prices. Dice and
rounding add a little to every imbalance, so even perfect prices would not reach 0.
"""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from simlab.questions.costs.arena import Arena
from simlab.questions.costs.entrants import Entrants, Floats
from simlab.questions.costs.forces import Draw, Recipe, generator, shuffled
from simlab.stats.intervals import LEVEL

DICE = 100
LEAST_ROUNDINGS, LEAST_MATCHES = 12, 72
"""A pair is bought afresh and plays at least this often, so that luck does not pass for imbalance."""


def in_every_setting(
    arena: Arena, pairs: Sequence[tuple[Recipe, Recipe]], rng: np.random.Generator, repeats: int = 1
) -> list[Draw]:
    settings = [*range(len(arena.mix.settings))] * repeats
    return [Draw(one.rounded_anew(rng), other.rounded_anew(rng), at) for one, other in pairs for at in settings]


def _repeats(arena: Arena) -> int:
    return ceil(max(LEAST_ROUNDINGS, LEAST_MATCHES / arena.most_trials) / len(arena.mix.settings))


def battles_in(pairs: int, arena: Arena) -> int:
    """In both roles, at two lists of prices."""
    return 4 * pairs * len(arena.mix.settings) * _repeats(arena)


def mean_and_ends(values: Floats, least: float = 0.0, most: float = 1.0) -> tuple[float, float, float]:
    """Student's interval for the mean of independent scores, left open by half of one where they all agree."""
    mean, count = float(values.mean()), len(values)
    reach = float(stdtrit(count - 1, (1 + LEVEL) / 2) * values.std(ddof=1)) / count**0.5 if count > 1 else np.inf
    reach = max(reach, 0.5 / count)
    return mean, max(least, mean - reach), min(most, mean + reach)


def held_out(arena: Arena, entrants: Entrants, prices: Mapping[str, Floats], pairs: int) -> pd.DataFrame:
    """A row for each list of prices, and one for the ratio of the last list's imbalance to the first's."""
    rng, kinds = generator(arena.sampler, DICE), len(entrants.units)
    leaders = [shuffled(kinds, rng)[:2] for _ in range(pairs)]
    recruiter = arena.mix.recruiter(entrants.variant, entrants.units)
    recipes = [(recruiter.force(one, rng), recruiter.force(other, rng)) for one, other in leaders]
    draws = in_every_setting(arena, recipes, rng, _repeats(arena))
    imbalances = {}
    for name, points in prices.items():
        fought = arena.match(entrants.variant, entrants.units, points, draws, arena.mix.styles[0], DICE)
        imbalances[name] = np.abs(fought.scores.reshape(pairs, -1).mean(axis=1) - 0.5)
    rows = [(name, *mean_and_ends(values, most=0.5)) for name, values in imbalances.items()]
    before, *_, after = imbalances.values()
    if before.any():
        ratio = after.mean() / before.mean()
        rows.append(("ratio", *mean_and_ends(ratio + (after - ratio * before) / before.mean(), most=np.inf)))
    return pd.DataFrame(rows, columns=["prices", "imbalance", "low", "high"]).assign(pairs=pairs)
